"""Boarding Action: boarders against a ship's defenders."""

from pathlib import Path
from typing import Any

from ..adapters.aec import MissionAECEnv
from ..adapters.factory import make_aec, make_parallel
from ..adapters.parallel import MissionParallelEnv
from ..kit import turn_based
from ..kit.mission import Mission, Rules
from ..scenarios.files import ScenarioChoice
from . import actions, narration, observation, play, rewards, scenario, scene, state

__all__ = ["env", "parallel_env"]

MISSION = Mission(
    name="boarding_action",
    version=0,
    title="Boarding Action",
    summary="Boarders breach a ship to wreck its systems, and hidden defenders hold them off",
    folder=Path(__file__).parent,
    sides=("attacker", "defender"),
    automaton=None,
    actions=actions.MEANINGS,
    rules=Rules(
        start=play.advance,
        choose=turn_based.choose,
        advance=play.advance,
        seat=turn_based.seat,
        legal=play.legal,
        observe=observation.observe,
        fill_state=observation.fill_state,
        score=rewards.score,
        resample_hidden=play.resample_hidden,
    ),
    game=state.Game,
    observation=observation.Observation,
    state_features=observation.State,
    settings=scenario.Settings,
    build=scenario.build,
    seating=scenario.seating,
    report=rewards.report,
    draw=scene.draw,
    narrate=narration.narrate,
    guide=scene.GUIDE,
)


def env(scenario: ScenarioChoice = "default", **keywords: Any) -> MissionAECEnv:
    """The AEC form. Keywords are options, or else override the scenario's settings."""
    return make_aec(MISSION, scenario, **keywords)


def parallel_env(scenario: ScenarioChoice = "default", **keywords: Any) -> MissionParallelEnv:
    """The Parallel form. Keywords are options, or else override the scenario's settings."""
    return make_parallel(MISSION, scenario, **keywords)
