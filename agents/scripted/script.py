"""A compiled rule as an agent."""

import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ...envs.core.engine import compile_script
from ...envs.core.jit import announce_compiling, source_digest
from ...envs.core.records import Ints
from ...envs.core.view import Spec, View
from ...envs.registry import find_mission

Pick = Callable[..., int]


@cache
def _kernel(mission_id: str, name: str, pick: Pick) -> Callable[..., None]:
    file = Path(inspect.getfile(pick))
    own = file.parent.glob("*.py") if file.parent.parent == Path(__file__).parent else [file]
    sources = {*find_mission(mission_id).compiled_sources, *own}  # a script may be a package
    return compile_script(pick, f"{mission_id}_{name}".replace("-", "_"), source_digest(sources))


class Script:
    """Plays on the games as its side knows them, so it cannot cheat.

    `pick` takes the game, the scenario, the agent, and then `style`.
    """

    stateless, reads_features = True, False

    def __init__(self, spec: Spec, name: str, pick: Pick, version: str, *style: Any) -> None:
        self.version = version
        self._config, self._name, self._pick, self._style = spec.config, name, pick, style

    def act(self, view: View) -> Ints:
        kernel = _kernel(self._config.mission.id, self._name, self._pick)
        games, actions = view.known_games(), np.zeros(view.active.shape, np.int64)
        with announce_compiling(f"the agent {self._name!r}"):
            kernel(self._config.record, self._style, games, view.agent, view.active, actions)
        return actions
