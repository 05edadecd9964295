"""The parts of the mission, put together."""

from pathlib import Path

from ..kit import Mission, Observer, Rules, turn_based
from . import actions, narration, observation, play, rewards, scenario, scene, state
from .scene import briefing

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
    observers={"forecast": Observer(observation.Observation, observation.observe)},
    state_features=observation.State,
    settings=scenario.Settings,
    build=scenario.build,
    seating=scenario.seating,
    report=rewards.report,
    draw=scene.draw,
    narrate=narration.narrate,
    reminder=briefing.reminder,
    guide=scene.GUIDE,
)
