"""Ghost in the Machine: infected ships against the Hijack AI."""

from pathlib import Path
from typing import Any

from ..adapters.aec import MissionAECEnv
from ..adapters.factory import make_aec, make_parallel
from ..adapters.parallel import MissionParallelEnv
from ..kit.mission import Automaton, Mission, Rules
from ..scenarios.files import ScenarioChoice
from . import actions, narration, observation, play, rewards, scenario, scene, state

__all__ = ["env", "parallel_env"]

MISSION = Mission(
    name="ghost_in_the_machine",
    version=0,
    title="Ghost in the Machine",
    summary="2 to 6 infected ships purge a virus and repel boarders, against the Hijack AI",
    folder=Path(__file__).parent,
    sides=("players", "hijackers"),
    automaton=Automaton("hijackers", "hijack", play.hijack_action, {"hijackers": "agents"}),
    actions=actions.MEANINGS,
    rules=Rules(
        start=play.start,
        choose=actions.choose,
        advance=play.advance,
        seat=play.seat,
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
