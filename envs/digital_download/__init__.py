"""Digital Download: two collectives race for a data cache."""

from pathlib import Path
from typing import Any

from ..adapters.aec import MissionAECEnv
from ..adapters.factory import make_aec, make_parallel
from ..adapters.parallel import MissionParallelEnv
from ..core import turn_based
from ..core.config import ScenarioChoice
from ..core.mission import Mission, Rules
from . import actions, narration, observation, play, rewards, scenario, scene, state

__all__ = ["env", "parallel_env"]

MISSION = Mission(
    name="digital_download",
    version=0,
    title="Digital Download",
    summary="Two collectives of programs race to download a data cache and escape with it",
    folder=Path(__file__).parent,
    sides=scenario.SIDES,
    automaton=None,
    actions=actions.MEANINGS,
    rules=Rules(
        start=play.advance,
        choose=turn_based.choose,
        advance=play.advance,
        seat=turn_based.seat,
        legal=play.legal,
        observe=observation.observe,
        survey=observation.survey,
        score=rewards.score,
        redraw=play.redraw,
    ),
    game=state.Game,
    observation=observation.Observation,
    state=observation.State,
    settings=scenario.Settings,
    build=scenario.build,
    cast=scenario.cast,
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
