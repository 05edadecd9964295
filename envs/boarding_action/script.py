"""The scripted commanders: each weighs the forecast of every legal action, as a sensible player.

This is a baseline, and frozen: a better commander gets a new name.
"""

from typing import NamedTuple

from ..kit.errors import UsageError, one_of
from ..kit.game import PASS
from ..kit.jit import rule
from ..kit.script import Script, ScriptSpec
from .actions import BREACH, FIRST_MOVE, NAMES, is_legal
from .forecast import Forecast, fighting_models, forecast_of
from .rules.ending import objectives_destroyed, victory_points
from .state import FIRST_ENEMY, Game, Phase, Scenario, Side

VERSION = "1"
_ACTIONS = len(NAMES)
_FORCED = 1e6


class Style(NamedTuple):
    """What each thing is worth, in points. Distances count for each inch."""

    # Moving.
    shot: float
    charge: float
    wreck: float
    fire: float
    threat: float
    counter: float
    cover: float
    objective: float
    enemy: float
    friend: float
    hold: float
    caution_ahead: float  # multiplies the fear of losses while its side leads
    # Attacking.
    points: float
    menace: float
    keep_charge: float
    strike_objective: float
    reluctance: float  # to charge
    # Naming objectives, then setting up or arriving.
    site_edge: float
    site_spread: float
    site_cover: float
    start_objective: float
    start_friend: float
    start_fire: float
    start_shot: float
    start_wreck: float
    start_room: float
    breach: float


ATTACKER = Style(
    shot=1.2, charge=5.4, wreck=43.0, fire=0.44, threat=0.06, counter=0.48, cover=1.3,
    objective=6.6, enemy=2.5, friend=0.13, hold=0.5, caution_ahead=0.6,
    points=0.48, menace=0.2, keep_charge=5.9, strike_objective=58.0, reluctance=-1.2,
    site_edge=0.1, site_spread=1.0, site_cover=6.7,
    start_objective=7.1, start_friend=-0.54, start_fire=0.64, start_shot=1.2, start_wreck=70.0,
    start_room=400.0, breach=96.0,
)  # fmt: skip
DEFENDER = Style(
    shot=6.5, charge=0.65, wreck=0.0, fire=0.27, threat=0.23, counter=0.44, cover=8.6,
    objective=0.63, enemy=0.01, friend=-0.03, hold=5.9, caution_ahead=2.6,
    points=0.7, menace=0.12, keep_charge=3.0, strike_objective=55.0, reluctance=1.2,
    site_edge=1.55, site_spread=-2.0, site_cover=2.0,
    start_objective=1.45, start_friend=1.5, start_fire=0.0, start_shot=0.0, start_wreck=0.0,
    start_room=0.0, breach=0.0,
)  # fmt: skip
_ENTRIES = {"best": 0.0, "breach": _FORCED, "deep_strike": -_FORCED}
_STANCES = {"balanced": 1.0, "bold": 0.0, "cautious": 3.0}  # multiplies the fear of losses
_FOCUSES = {"both": 1.0, "objectives": 4.0, "enemies": 0.0}  # multiplies the care for objectives


def build(
    spec: ScriptSpec, entry: str = "best", stance: str = "balanced", focus: str = "both"
) -> Script:
    entry = one_of("entry", entry, _ENTRIES)
    rule_name = {"breach": "hull_breach"}.get(entry, entry)
    if entry != "best" and spec.side != "defender":
        if not spec.settings[rule_name]["enabled"]:
            raise UsageError(f"entry={entry} needs {rule_name}, which is off in this scenario")
        if spec.settings["setup"] == "random":
            raise UsageError(f'entry={entry} has no effect with setup = "random"')
    fear = _STANCES[one_of("stance", stance, _STANCES)]
    care = _FOCUSES[one_of("focus", focus, _FOCUSES)]
    styles = (
        style._replace(
            breach=style.breach + _ENTRIES[entry],
            **{key: getattr(style, key) * fear for key in ("fire", "threat", "counter")},
            **{
                key: getattr(style, key) * care
                for key in ("wreck", "objective", "strike_objective")
            },
        )
        for style in (ATTACKER, DEFENDER)
    )
    return Script(pick, VERSION, tuple(styles))


@rule
def pick(game: Game, scenario: Scenario, index: int, attacker: Style, defender: Style) -> int:
    style = attacker if game.mover == Side.ATTACKER else defender
    lead = victory_points(game, scenario, game.mover) - victory_points(
        game, scenario, 1 - game.mover
    )
    best = PASS
    most = -2 * _FORCED
    for action in range(_ACTIONS):
        if is_legal(game, action):
            forecast = forecast_of(game, scenario, action)
            if game.phase <= Phase.ARRIVAL:
                worth = _in_set_up(game, action, forecast, style)
            elif game.phase == Phase.MOVEMENT:
                worth = _in_movement(game, scenario, action, forecast, style, lead > 0)
            else:
                worth = _in_attack(game, action, forecast, style)
            if worth > most:
                best = action
                most = worth
    return best


@rule
def _in_set_up(game: Game, action: int, forecast: Forecast, style: Style) -> float:
    """The defender wants objectives far apart and by cover; the attacker, the opposite."""
    if game.phase == Phase.OBJECTIVES:
        cover = forecast.cover if game.mover == Side.DEFENDER else -forecast.cover
        return (
            style.site_cover * cover
            - style.site_edge * forecast.edge
            - style.site_spread * forecast.objective
        )
    worth = -style.start_objective * forecast.objective - style.start_friend * forecast.friend
    if game.phase == Phase.DEPLOYMENT:
        return worth + style.cover * forecast.cover
    worth += style.start_shot * forecast.shot + style.start_wreck * forecast.wreck
    worth += style.start_room * forecast.room - style.start_fire * (
        forecast.fire + forecast.counter
    )
    return worth + (style.breach if action == BREACH else 0.0)


@rule
def _in_movement(
    game: Game, scenario: Scenario, action: int, forecast: Forecast, style: Style, ahead: bool
) -> float:
    squad = scenario.squads[game.acting]
    models = fighting_models(game.units[game.acting])
    odds = squad.against_objective
    armed = odds.melee[models] + odds.fire[models][0][1] > 0
    drawn = armed or game.mover == Side.DEFENDER
    busy = drawn and objectives_destroyed(game) < game.objective_count
    fear = (
        style.fire * forecast.fire
        + style.threat * forecast.threat
        + style.counter * forecast.counter
    )
    worth = (
        style.shot * forecast.shot + style.charge * forecast.charge + style.wreck * forecast.wreck
    )
    worth += style.cover * forecast.cover - fear * (style.caution_ahead if ahead else 1.0)
    worth -= style.friend * forecast.friend + (
        style.objective * forecast.objective if busy else 0.0
    )
    if not ahead:
        worth -= style.enemy * forecast.enemy
        # The forecast of a chase stops at a bulkhead, and the chase itself goes round.
        worth += (
            style.enemy * 6 * (1 - forecast.room) if action >= FIRST_MOVE + FIRST_ENEMY else 0.0
        )
    return worth + (style.hold if action == PASS else 0.0)


@rule
def _in_attack(game: Game, action: int, forecast: Forecast, style: Style) -> float:
    worth = forecast.shot + style.strike_objective * forecast.wreck + style.menace * forecast.threat
    worth += style.points * forecast.points if forecast.shot or forecast.charge else 0.0
    if game.phase == Phase.SHOOTING:
        return worth + style.keep_charge * forecast.charge
    worth += forecast.charge - style.fire * forecast.fire - style.counter * forecast.counter
    return worth - (style.reluctance if action != PASS else 0.0)
