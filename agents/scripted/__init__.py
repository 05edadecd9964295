"""Scripted agents: a module for each mission, named after it, with `build(spec, **options)`."""

from collections.abc import Callable
from importlib import import_module
from typing import cast

from ...envs.engine.view import Spec
from ...envs.kit.errors import UsageError
from ...envs.kit.mission import Mission
from .script import Script


def scripted_agent(mission: Mission) -> Callable[..., Script]:
    return cast(Callable[..., Script], import_module(f".{mission.name}", __name__).build)


def automaton(spec: Spec) -> Script:
    """The play that is part of the mission's rules."""
    mission = spec.config.mission
    if mission.automaton is None:
        raise UsageError(f"{mission.name} has no side that the rules play")
    return Script(spec, mission.automaton.agent, mission.automaton.pick, mission.rules_label)
