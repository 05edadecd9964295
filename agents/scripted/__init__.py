"""Scripted agents: a module for each mission, named after it, with `pick` and `VERSION`."""

import inspect
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ...envs.core.engine import compile_script
from ...envs.core.errors import UsageError
from ...envs.core.jit import announce_compiling, source_digest
from ...envs.core.records import Ints
from ...envs.core.view import Spec, View
from ...envs.registry import find_mission

Pick = Callable[[Any, Any, int], int]


@cache
def _kernel(mission_id: str, name: str, pick: Pick) -> Callable[..., None]:
    sources = {*find_mission(mission_id).compiled_sources, Path(inspect.getfile(pick))}
    return compile_script(pick, f"{mission_id}_{name}".replace("-", "_"), source_digest(sources))


class Script:
    """Plays a compiled rule on the games as its side knows them, so it cannot cheat."""

    def __init__(self, spec: Spec, name: str, pick: Pick, version: str) -> None:
        self.version = version
        self._config, self._name, self._pick = spec.config, name, pick

    def act(self, view: View) -> Ints:
        kernel = _kernel(self._config.mission.id, self._name, self._pick)
        games, actions = view.known_games(), np.zeros(view.active.shape, np.int64)
        with announce_compiling(f"the agent {self._name!r}"):
            kernel(self._config.record, games, view.agent, view.active, actions)
        return actions


def scripted(spec: Spec) -> Script:
    module = import_module(f".{spec.mission}", __name__)
    return Script(spec, "scripted", module.pick, module.VERSION)


def automaton(spec: Spec) -> Script:
    """The play that is part of the mission's rules."""
    mission = spec.config.mission
    if mission.automaton is None:
        raise UsageError(f"{mission.name} has no side that the rules play")
    return Script(
        spec, mission.automaton.agent, mission.automaton.pick, f"rules-v{mission.version}"
    )
