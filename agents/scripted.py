"""A mission's script, and the play that is part of its rules."""

from collections.abc import Callable
from typing import Any

from ..envs.engine.spec import Spec
from ..envs.kit.errors import UsageError
from ..envs.kit.mission import Mission
from ..envs.kit.script import Script


def scripted_builder(mission: Mission) -> Callable[..., Any]:
    script = mission.baselines.script
    if script is None:
        raise UsageError(f"{mission.id} has no script: it was registered without `script`")
    return (lambda spec: script) if isinstance(script, Script) else script


def automaton(spec: Spec) -> Script:
    mission = spec.config.mission
    assert mission.automaton  # or it would be no built-in agent
    return Script(mission.automaton.pick, mission.rules_label)
