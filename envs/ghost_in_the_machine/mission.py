"""The parts of the mission, put together."""

from pathlib import Path

from ..kit import Automaton, Mission, Observer, Rules
from . import actions, narration, observation, play, rewards, scenario, scene, state, text

FOLDER = Path(__file__).parent

V0 = Mission(
    name="ghost_in_the_machine",
    version=0,
    title="Ghost in the Machine",
    summary="2 to 6 infected ships purge a virus and repel boarders, against the Hijack AI",
    scenarios=(FOLDER / "scenarios",),
    sides=("players", "hijackers"),
    automaton=Automaton("hijackers", "hijack", play.hijack_action, {"hijackers": "agents"}),
    actions=actions.MEANINGS,
    rules=Rules(
        start=play.start,
        choose=actions.choose,
        advance=play.advance,
        seat=play.seat,
        legal=play.legal,
        fill_state=observation.fill_state,
        score=rewards.score,
        resample_hidden=play.resample_hidden,
    ),
    game=state.Game,
    observers={
        "forecast": Observer(observation.Observation, observation.observe, actions.TARGETS),
        "entities": Observer(observation.Entities, observation.observe_entities, actions.TARGETS),
    },
    state_features=observation.State,
    settings=scenario.Settings,
    build=scenario.build,
    seating=scenario.seating,
    report=rewards.report,
    draw=scene.draw,
    narrate=narration.narrate,
    describe=text.describe,
    explain_action=text.explain_action,
    reminder=text.reminder,
    guide=scene.GUIDE,
)
