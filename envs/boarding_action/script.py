"""The scripted commanders: each weighs the forecast of every legal action, as a sensible player."""

from ..kit.errors import UsageError, one_of
from ..kit.game import PASS
from ..kit.jit import rule
from ..kit.script import Script, ScriptSpec
from .actions import BREACH, FIRST_MOVE, FIRST_SITE, NAMES, is_legal
from .forecast import Forecast, fighting_models, forecast_of
from .rules.arrival import MOVE
from .rules.ending import objectives_destroyed, victory_points
from .state import FIRST_ENEMY, Game, Phase, Scenario, Side
from .styles import Commanders, Style

_ACTIONS = len(NAMES)
_FORCED = 1e6
_ENTRIES = {"best": 0.0, "breach": _FORCED, "deep_strike": -_FORCED}
_STANCES = {"balanced": 1.0, "bold": 0.0, "cautious": 3.0}  # multiplies the fear of losses
_FOCUSES = {"both": 1.0, "objectives": 4.0, "enemies": 0.0}  # multiplies the care for objectives
_FEARS = ("fire", "threat", "counter")
_CARES = ("wreck", "objective", "objective_late", "approach", "strike_objective")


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
            **{key: getattr(style, key) * fear for key in _FEARS},
            **{key: getattr(style, key) * care for key in _CARES},
        )
        for style in (commanders.attacker, commanders.defender)
    )
    return Script(pick, commanders.version, tuple(styles), honest=True)


@rule
def pick(game: Game, scenario: Scenario, index: int, attacker: Style, defender: Style) -> int:
    style = attacker if game.mover == Side.ATTACKER else defender
    lead = victory_points(game, scenario, game.mover)
    lead -= victory_points(game, scenario, 1 - game.mover)
    idle = _is_idle(game, scenario)
    best = PASS
    most = -2 * _FORCED
    for action in range(_ACTIONS):
        if is_legal(game, action):
            forecast = forecast_of(game, scenario, action)
            if game.phase == Phase.OBJECTIVES:
                worth = _in_naming(game, action, forecast, style)
            elif game.phase <= Phase.ARRIVAL:
                worth = _in_set_up(game, action, forecast, style, idle)
            elif game.phase == Phase.MOVEMENT:
                worth = _in_movement(game, action, forecast, style, lead > 0, idle)
            else:
                worth = _in_attack(game, action, forecast, style)
            if worth > most:
                best = action
                most = worth
    return best


@rule
def _is_idle(game: Game, scenario: Scenario) -> bool:
    """No objective stands, or the acting unit is a boarder that cannot harm one."""
    if objectives_destroyed(game) == game.objective_count:
        return True
    models = fighting_models(game.units[game.acting])
    odds = scenario.squads[game.acting].against_objective
    armed = odds.melee[models] + odds.fire[models][0][1] > 0
    return game.mover == Side.ATTACKER and not armed


@rule
def _in_naming(game: Game, action: int, forecast: Forecast, style: Style) -> float:
    """Cover by an objective helps the defender."""
    cover = forecast.cover if game.mover == Side.DEFENDER else -forecast.cover
    y = game.sites[action - FIRST_SITE].y
    return (
        style.site_cover * cover
        - style.site_edge * forecast.edge
        - style.site_hull * min(y, game.deck.height - 1 - y)
        - style.site_spread * forecast.objective
    )


@rule
def _in_set_up(game: Game, action: int, forecast: Forecast, style: Style, idle: bool) -> float:
    pull = style.start_objective + (style.breach_objective if action == BREACH else 0.0)
    if idle:
        pull *= 1 - style.start_idle
    worth = -pull * forecast.objective - style.start_friend * forecast.friend
    worth += style.start_edge * forecast.edge
    if game.phase == Phase.DEPLOYMENT:
        return worth + style.cover * forecast.cover
    worth += style.start_shot * forecast.shot + style.start_wreck * forecast.wreck
    exposure = forecast.fire + forecast.counter
    worth += style.start_room * forecast.room - style.start_fire * exposure
    worth -= style.start_threat * forecast.threat + style.start_enemy * forecast.enemy
    if action == BREACH:
        worth += style.breach + (style.breach_idle if idle else 0.0)
    return worth


@rule
def _in_movement(
    game: Game, action: int, forecast: Forecast, style: Style, ahead: bool, idle: bool
) -> float:
    fear = (
        style.fire * forecast.fire
        + style.threat * forecast.threat
        + style.counter * forecast.counter
    )
    caution = style.caution_ahead if ahead else 1.0
    pull = style.objective + style.objective_late * game.turn
    chase = style.enemy_ahead if ahead else style.enemy
    if idle:
        caution *= 1 + style.caution_idle
        pull = 0.0
        chase += style.enemy_idle
    worth = (
        style.shot * forecast.shot + style.charge * forecast.charge + style.wreck * forecast.wreck
    )
    worth += style.cover * forecast.cover - fear * caution
    worth -= style.friend * forecast.friend + pull * forecast.objective
    worth += style.edge * forecast.edge
    worth -= chase * forecast.enemy
    if action >= FIRST_MOVE + FIRST_ENEMY:
        # The forecast of a chase stops at a bulkhead, and the chase itself goes round.
        worth += chase * MOVE * (1 - forecast.room)
    elif action >= FIRST_MOVE and not idle:
        worth += style.approach
    return worth + (style.hold if action == PASS else 0.0)


@rule
def _in_attack(game: Game, action: int, forecast: Forecast, style: Style) -> float:
    worth = forecast.shot + style.strike_objective * forecast.wreck + style.menace * forecast.threat
    worth += style.points * forecast.points if forecast.shot or forecast.charge else 0.0
    if game.phase == Phase.SHOOTING:
        return worth + style.keep_charge * forecast.charge
    worth += forecast.charge - style.fire * forecast.fire - style.counter * forecast.counter
    return worth - (style.reluctance if action != PASS else 0.0)
