"""A compiled rule as an agent."""

import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ...envs.engine.autoplay import Autoplay, Autoplayer
from ...envs.engine.compiling import announce_compiling, source_digest
from ...envs.engine.games import Games
from ...envs.engine.kernels import compile_script
from ...envs.engine.view import Spec, View
from ...envs.kit.records import Bools, Ints, Records
from ...envs.registry import find_mission

Pick = Callable[..., int]


@cache
def _kernel(mission_id: str, name: str, pick: Pick) -> Callable[..., None]:
    file = Path(inspect.getfile(pick))
    own = file.parent.rglob("*.py") if file.parent.parent == Path(__file__).parent else [file]
    sources = {*find_mission(mission_id).compiled_sources, *own}  # a script may be a package
    return compile_script(pick, f"{mission_id}_{name}", source_digest(sources))


_autoplay = cache(Autoplay)


class Script(Autoplayer):
    """Plays on the games as its side knows them, so it cannot cheat.

    `pick` takes the game, the scenario, the agent, and then `style`.
    """

    stateless, reads_features = True, False

    def __init__(self, spec: Spec, name: str, pick: Pick, version: str, *style: Any) -> None:
        self.version = version
        self._config, self._name, self._pick, self._style = spec.config, name, pick, style

    def act(self, view: View) -> Ints:
        return self.choose(view.known_games(), view.agent, view.active)

    def choose(self, records: Records, agents: Ints, active: Bools) -> Ints:
        actions = np.zeros(active.shape, np.int64)
        with announce_compiling(f"the agent {self._name!r}"):
            self._kernel(self._config.record, self._style, records, agents, active, actions)
        return actions

    def play_on(self, games: Games, side: int, records: Records, turns: Ints) -> None:
        if not self._kernel.signatures:
            self.choose(records[:0], np.empty((0, 0), np.int64), np.empty((0, 0), np.bool_))
        _autoplay(self._kernel, games.engine).run(games, self._style, side, records, turns)

    @property
    def _kernel(self) -> Any:
        return _kernel(self._config.mission.id, self._name, self._pick)
