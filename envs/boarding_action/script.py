"""The scripted commanders: each weighs the forecast of every legal action, as a sensible player."""

from ..kit.errors import UsageError, one_of
from ..kit.game import PASS
from ..kit.jit import rule
from ..kit.script import Script, ScriptSpec
from .actions import BREACH, FIRST_MOVE, FIRST_SITE, NAMES, is_legal
from .forecast import Forecast, fighting_models, forecast_of
from .rules.ending import objectives_destroyed, victory_points
from .state import FIRST_ENEMY, Game, Phase, Scenario, Side
from .styles import Commanders, Style

_ACTIONS = len(NAMES)
_FORCED = 1e6
_ENTRIES = {"best": 0.0, "breach": _FORCED, "deep_strike": -_FORCED}
_STANCES = {"balanced": 1.0, "bold": 0.0, "cautious": 3.0}  # multiplies the fear of losses
_FOCUSES = {"both": 1.0, "objectives": 4.0, "enemies": 0.0}  # multiplies the care for objectives


def build(
    commanders: Commanders,
    spec: ScriptSpec,
    entry: str = "best",
    stance: str = "balanced",
    focus: str = "both",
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
        for style in (commanders.attacker, commanders.defender)
    )
    return Script(pick, commanders.version, tuple(styles))


@rule
def pick(game: Game, scenario: Scenario, index: int, attacker: Style, defender: Style) -> int:
    style = attacker if game.mover == Side.ATTACKER else defender
    lead = victory_points(game, scenario, game.mover)
    lead -= victory_points(game, scenario, 1 - game.mover)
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
        y = game.sites[action - FIRST_SITE].y
        return (
            style.site_cover * cover
            - style.site_edge * forecast.edge
            - style.site_hull * min(y, game.deck.height - 1 - y)
            - style.site_spread * forecast.objective
        )
    worth = -style.start_objective * forecast.objective - style.start_friend * forecast.friend
    worth += style.start_edge * forecast.edge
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
    worth += style.edge * forecast.edge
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
