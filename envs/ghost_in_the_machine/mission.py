"""The parts of the mission, put together."""

from dataclasses import replace
from pathlib import Path

from ..kit import Automaton, Mission, Rules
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
    actions=actions.BASIC_MEANINGS,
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
    observers=observation.BASIC_OBSERVERS,
    state_features=observation.State,
    settings=scenario.BasicSettings,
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

V1 = replace(
    V0,
    version=1,
    scenarios=(*V0.scenarios, FOLDER / "scenarios/v1"),
    actions=actions.MEANINGS,
    rules=V0.rules._replace(fill_state=observation.fill_upgraded_state),
    observers=observation.OBSERVERS,
    state_features=observation.UpgradedState,
    settings=scenario.Settings,
    points=scenario.points,
)
