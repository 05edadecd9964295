"""Ghost in the Machine: infected ships against the Hijack AI."""

from typing import Any

from ..adapters.aec import MissionAECEnv
from ..adapters.parallel import MissionParallelEnv
from ..making import aec_env, parallel_env_of
from ..registry import register
from ..scenarios.files import ScenarioChoice
from . import script
from .mission import FOLDER, V0, V1

__all__ = ["env", "parallel_env"]

_SEARCH = {"horizon": 1000}  # games are short, and their shaping says little about the end
_EXPERT = {"budget": 256, "horizon": 3, "actions": 4, "weight": 10.0}

MISSION_V0 = register(
    V0,
    script=script.SCRIPT_V0,
    presets=FOLDER / "presets_v0.toml",
    pretrained=FOLDER / "pretrained/v0",
    search=_SEARCH,
    expert=_EXPERT,
)
MISSION = register(
    V1,
    script=script.SCRIPT_V1,
    presets=FOLDER / "presets.toml",
    pretrained=FOLDER / "pretrained/v1",
    ladders=FOLDER / "ladders/v1",
    protocols=FOLDER / "protocols/v1",
    search=_SEARCH,
    expert=_EXPERT,
)


def env(scenario: ScenarioChoice = "default", **keywords: Any) -> MissionAECEnv:
    """The AEC form. Keywords are options, or else override the scenario's settings."""
    return aec_env(MISSION.name, scenario, keywords)


def parallel_env(scenario: ScenarioChoice = "default", **keywords: Any) -> MissionParallelEnv:
    """The Parallel form. Keywords are options, or else override the scenario's settings."""
    return parallel_env_of(MISSION.name, scenario, keywords)
