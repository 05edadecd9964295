"""The parts of the mission, put together."""

from dataclasses import replace
from pathlib import Path

from ..kit import Mission, Rules, turn_based
from . import actions, narration, observation, play, rewards, scenario, scene, state, text

FOLDER = Path(__file__).parent

V0 = Mission(
    name="boarding_action",
    version=0,
    title="Boarding Action",
    summary="Boarders breach a ship to wreck its systems, and hidden defenders hold them off",
    scenarios=(FOLDER / "scenarios",),
    sides=("attacker", "defender"),
    actions=actions.MEANINGS,
    rules=Rules(
        start=play.advance,
        choose=turn_based.choose,
        advance=play.advance,
        seat=turn_based.seat,
        legal=play.legal,
        fill_state=observation.fill_state,
        score=rewards.score,
        resample_hidden=play.resample_hidden,
    ),
    game=state.Game,
    observers=observation.OBSERVERS,
    state_features=observation.State,
    settings=scenario.Settings,
    build=scenario.build,
    seating=scenario.seating,
    report=rewards.report,
    points=scenario.points,
    draw=scene.draw,
    narrate=narration.narrate,
    describe=text.describe,
    explain_action=text.explain_action,
    reminder=text.reminder,
    guide=scene.GUIDE,
)
V1 = replace(V0, version=1, scenarios=(*V0.scenarios, FOLDER / "scenarios/v1"))
