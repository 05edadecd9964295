"""The next act of an activation. The plan is made anew for each."""

from ...kit.bits import lowest_bit
from ...kit.game import PASS
from ...kit.jit import rule
from .. import actions, forecast
from ..routes import find_routes, new_routes, route_to
from ..rules.cache import may_interrupt
from ..rules.cycles import budget
from ..rules.models import enemies_in_play
from ..rules.schemas import ram_to_move
from ..state import ACTIONS, MAX_MODELS, Game, Scenario
from .style import Style
from .worth import (
    Aims,
    aims_of,
    best_act,
    best_exe,
    exe_targets,
    is_last_deck,
    price_of_ram,
    worth_of_exe,
    worth_of_square,
)

_NEVER = -1e6
_PER_CS = 0.002  # so that it does not wander between squares that are equally good


@rule
def _best_attack(game: Game, scenario: Scenario) -> tuple[float, int]:
    """The action is a change of facing if that comes first."""
    best, most = PASS, 0.0
    for slot in range(MAX_MODELS):
        if game.options[actions.FIRST_ATTACK + slot]:
            enemy = (1 - game.playing) * MAX_MODELS + slot
            blow = forecast.blow(
                game, scenario, forecast.dice_against(game, scenario, enemy), enemy
            )
            if blow * forecast.stake(game, scenario, enemy) + 1e-6 > most:
                best, most = (
                    actions.FIRST_ATTACK + slot,
                    blow * forecast.stake(game, scenario, enemy) + 1e-6,
                )
    facing = game.models[game.now.model].facing
    for action in range(actions.FIRST_FACING, actions.FIRST_ATTACK):
        if game.options[action] and not game.now.attacked:
            strike, _ = forecast.facing_outlook(game, scenario, facing + actions.turn_of(action))
            if strike > most:
                best, most = action, strike
    return most, best


@rule
def _act_here(game: Game, scenario: Scenario, style: Style, by_exe: bool) -> int:
    best, most = PASS, 0.0
    for slot in range(MAX_MODELS if by_exe else 0):
        for side in range(2):
            action = slot + (actions.FIRST_REPAIR if side == game.playing else actions.FIRST_SHOVE)
            if (
                game.options[action]
                and worth_of_exe(game, scenario, side * MAX_MODELS + slot, style) > most
            ):
                best, most = action, worth_of_exe(game, scenario, side * MAX_MODELS + slot, style)
    for action in (actions.CAPTURE, actions.ESCAPE, actions.PICK_UP):
        if game.options[action] and not by_exe:
            best = action
    return best


@rule
def _plan(game: Game, scenario: Scenario, aims: Aims, style: Style) -> tuple[int, bool]:
    """The first action of the best plan, and whether that plan is to escape.

    A plan goes to a square, and may attack and do one more thing, either here or there.
    """
    model, now, cs = game.now.model, game.now, budget(game)
    targets, here = exe_targets(game, scenario, style), game.models[game.now.model]
    strike, attack = _best_attack(game, scenario)
    first_gain, first_cost = best_act(game, scenario, here.x, here.y, cs, now.stepped, style)
    exe_gain, exe_cost = best_exe(game, scenario, targets, here.x, here.y, cs, style)
    first = _act_here(game, scenario, style, exe_gain > first_gain)
    if exe_gain > first_gain:
        first_gain, first_cost = exe_gain, exe_cost
    routes = new_routes()
    find_routes(game, scenario, routes)
    best, most, escapes = PASS, _NEVER, False
    for number in range(routes.count):
        x, y = routes.x[number], routes.y[number]
        spent, firsts = route_to(routes, x, y)
        left = cs - spent
        lot = forecast.outlook(game, scenario, model, x, y, left, not now.attacked)
        base = worth_of_square(lot, aims) - _PER_CS * spent
        base += style.attack * max(strike, lot.strike if number else 0.0)
        if number and lot.strike > strike:  # it can then draw back
            base += style.draw_back * min(left, 4) * aims.fear * lot.threat
        attacks_first = attack != PASS and (number == 0 or strike >= lot.strike)
        worth, action = (
            base - price_of_ram(game, scenario, spent - now.cs, style),
            actions.FIRST_STEP + lowest_bit(firsts) if number else PASS,
        )
        leaves = False
        if number:
            gain, cost = best_act(game, scenario, x, y, left, True, style)
            exe_gain, exe_cost = best_exe(game, scenario, targets, x, y, left, style)
            if exe_gain > gain:
                gain, cost = exe_gain, exe_cost
            way_out = game.carrier == model and lot.way_out == 0 and gain > exe_gain
            gain += aims.fear * lot.threat if way_out else style.spare_cs * (left - cost)
            gain -= price_of_ram(game, scenario, spent + cost - now.cs, style)
            if cost and base + gain > worth:
                worth, leaves = base + gain, way_out
        if first != PASS and first_cost <= left and (first != actions.ESCAPE or number == 0):
            gain = first_gain - price_of_ram(game, scenario, spent + first_cost - now.cs, style)
            gain += (
                aims.fear * lot.threat
                if first == actions.ESCAPE
                else style.spare_cs * (cs - first_cost)
            )
            if first_gain > 0 and base + gain > worth:
                worth, action, leaves = base + gain, first, first == actions.ESCAPE
        if worth > most:
            attacks_first &= action != actions.PICK_UP
            best, most, escapes = attack if attacks_first else action, worth, leaves
    return best, escapes


@rule
def _best_shift(game: Game, scenario: Scenario, aims: Aims, style: Style, for_escape: bool) -> int:
    best, most = PASS, 0.01
    for action in range(actions.FIRST_SCHEMA_MOVE, ACTIONS):
        if game.options[action]:
            row = action - actions.FIRST_SCHEMA_MOVE
            number, move = actions.schema_move(game, *divmod(row, actions.MOVES))
            change = forecast.shift(game, number, move, forecast.riders_of(game, number))
            worth = -style.shift_escape * change.escape
            if not for_escape:
                worth -= style.shift_own * (aims.cache * change.cache + aims.pylon * change.pylon)
                worth += style.shift_enemies * change.enemies - style.shift_friends * change.friends
            worth -= price_of_ram(game, scenario, ram_to_move(scenario, move), style)
            if worth > most:
                best, most = action, worth
    return best


@rule
def _safest_facing(game: Game, scenario: Scenario) -> int:
    facing = game.models[game.now.model].facing
    best, least = PASS, forecast.facing_outlook(game, scenario, facing)[1]
    for action in range(actions.FIRST_FACING, actions.FIRST_ATTACK):
        if game.options[action] and (game.now.free_facing or game.now.cs):
            _, rear = forecast.facing_outlook(game, scenario, facing + actions.turn_of(action))
            if rear < least:
                best, least = action, rear
    return best


@rule
def _downloads(game: Game, scenario: Scenario, style: Style) -> bool:
    model, last = game.now.model, is_last_deck(game, scenario, game.playing)
    lot, shovers, contested = (
        forecast.standing(game, scenario, model),
        enemies_in_play(game, model),
        False,
    )
    while shovers:
        contested |= may_interrupt(game, scenario, lowest_bit(shovers), model)
        shovers &= shovers - 1
    side = game.playing
    # A carrier's card comes second in the next deck at the earliest.
    waits = min(
        scenario.agent_count[side] - game.decks[side].played + 2, game.decks[1 - side].to_come
    )
    danger = (
        lot.threat / forecast.stake(game, scenario, model) * waits / scenario.agent_count[1 - side]
    )
    worth = style.download_last if last else style.download
    worth -= style.download_contested * contested + style.download_danger * danger
    return worth > style.attack * lot.hunt


@rule
def next_act(game: Game, scenario: Scenario, style: Style) -> int:
    if game.options[actions.DOWNLOAD] and _downloads(game, scenario, style):
        return actions.DOWNLOAD
    aims = aims_of(game, scenario, game.now.model, style)
    action, escapes = _plan(game, scenario, aims, style)
    running = game.carrier == game.now.model and not escapes and not game.now.stepped
    if action == PASS or running:
        action = _best_shift(game, scenario, aims, style, action != PASS) or action
    return action or _safest_facing(game, scenario)
