"""Boarding Action: boarders against a ship's defenders."""

from functools import partial
from typing import Any

from ..adapters.aec import MissionAECEnv
from ..adapters.parallel import MissionParallelEnv
from ..making import aec_env, parallel_env_of
from ..registry import register
from ..scenarios.files import ScenarioChoice
from . import script
from .mission import FOLDER, V0, V1
from .styles import V0_COMMANDERS, V1_COMMANDERS

__all__ = ["env", "parallel_env"]

# Both sides judge best just after a turn of the attacker's. One is too few for the defender.
_SEARCH = {"budget": 224, "attacker": {"horizon": 3}, "defender": {"horizon": 4}}
_EXPERT = {"budget": 128, "horizon": 4, "actions": 5, "weight": 2.5, "expects": "script"}

MISSION_V0 = register(
    V0,
    script=partial(script.build, V0_COMMANDERS),
    presets=FOLDER / "presets_v0.toml",
    pretrained=FOLDER / "pretrained/v0",
    search=_SEARCH,
    expert=_EXPERT,
)
MISSION = register(
    V1,
    script=partial(script.build, V1_COMMANDERS),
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
