"""Digital Download: two collectives race for a data cache."""

from typing import Any

from ..adapters.aec import MissionAECEnv
from ..adapters.parallel import MissionParallelEnv
from ..making import aec_env, parallel_env_of
from ..registry import register
from ..scenarios.files import ScenarioChoice
from . import script
from .mission import FOLDER, V0

__all__ = ["env", "parallel_env"]

MISSION = register(
    V0,
    script=script.build,
    presets=FOLDER / "presets.toml",
    retired_presets=FOLDER / "retired_presets.toml",
    pretrained=FOLDER / "pretrained/v0",
    ladders=FOLDER / "ladders/v0",
    protocols=FOLDER / "protocols/v0",
    expert={"budget": 64, "horizon": 2, "actions": 8, "weight": 25.0, "expects": "script"},
)


def env(scenario: ScenarioChoice = "default", **keywords: Any) -> MissionAECEnv:
    """The AEC form. Keywords are options, or else override the scenario's settings."""
    return aec_env(MISSION.name, scenario, keywords)


def parallel_env(scenario: ScenarioChoice = "default", **keywords: Any) -> MissionParallelEnv:
    """The Parallel form. Keywords are options, or else override the scenario's settings."""
    return parallel_env_of(MISSION.name, scenario, keywords)
