"""The next act of an activation. The plan is made anew for each."""

from typing import NamedTuple

from ...kit.bits import lowest_bit
from ...kit.game import PASS
from ...kit.jit import rule
from .. import actions, forecast
from ..forecast import Outlook
from ..routes import Routes, find_routes, new_routes, route_to
from ..rules.cache import count_interrupters
from ..rules.cycles import budget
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


class Start(NamedTuple):
    """What the model could do before it moves."""

    attack: int  # an action, or PASS
    strike: float  # the attack's worth
    act: int  # a capture, an escape, a pick-up or an .EXE, or PASS
    gain: float  # the act's worth
    cost: int  # and its CS
    exe_targets: int


@rule
def _best_attack(game: Game, scenario: Scenario) -> tuple[float, int]:
    """The action is a change of facing if that comes first."""
    best = PASS
    most = 0.0
    for slot in range(MAX_MODELS):
        if game.options[actions.FIRST_ATTACK + slot]:
            enemy = (1 - game.playing) * MAX_MODELS + slot
            dice = forecast.dice_against(game, scenario, enemy)
            worth = forecast.attack_worth(game, scenario, dice, enemy) + 1e-6
            if worth > most:
                best = actions.FIRST_ATTACK + slot
                most = worth
    facing = game.models[game.now.model].facing
    for action in range(actions.FIRST_FACING, actions.FIRST_ATTACK):
        if game.options[action] and not game.now.attacked:
            strike, _ = forecast.facing_outlook(game, scenario, facing + actions.turn_of(action))
            if strike > most:
                best = action
                most = strike
    return most, best


@rule
def _exe_here(game: Game, scenario: Scenario, style: Style) -> int:
    best = PASS
    most = 0.0
    for slot in range(MAX_MODELS):
        for side in range(2):
            action = slot + (actions.FIRST_REPAIR if side == game.playing else actions.FIRST_SHOVE)
            if game.options[action]:
                worth = worth_of_exe(game, scenario, side * MAX_MODELS + slot, style)
                if worth > most:
                    best = action
                    most = worth
    return best


@rule
def _act_here(game: Game) -> int:
    for action in (actions.PICK_UP, actions.ESCAPE, actions.CAPTURE):
        if game.options[action]:
            return action
    return PASS


@rule
def _start(game: Game, scenario: Scenario, style: Style) -> Start:
    here = game.models[game.now.model]
    cs = budget(game)
    targets = exe_targets(game, scenario, style)
    strike, attack = _best_attack(game, scenario)
    gain, cost = best_act(game, scenario, here.x, here.y, cs, game.now.stepped, style)
    exe_gain, exe_cost = best_exe(game, scenario, targets, here.x, here.y, cs, style)
    if exe_gain > gain:
        return Start(attack, strike, _exe_here(game, scenario, style), exe_gain, exe_cost, targets)
    return Start(attack, strike, _act_here(game), gain, cost, targets)


@rule
def _gain_of_acting_there(
    game: Game,
    scenario: Scenario,
    routes: Routes,
    number: int,
    outlook: Outlook,
    targets: int,
    aims: Aims,
    style: Style,
) -> tuple[float, bool]:
    """What the best act at the end of a route adds, and whether it is an escape."""
    x, y = routes.x[number], routes.y[number]
    spent, _ = route_to(routes, x, y)
    left = budget(game) - spent
    gain, cost = best_act(game, scenario, x, y, left, True, style)
    exe_gain, exe_cost = best_exe(game, scenario, targets, x, y, left, style)
    if exe_gain > gain:
        gain, cost = exe_gain, exe_cost
    if not cost:
        return _NEVER, False
    escapes = game.carrier == game.now.model and outlook.way_out == 0 and gain > exe_gain
    gain += aims.fear * outlook.threat if escapes else style.spare_cs * (left - cost)
    gain -= price_of_ram(game, scenario, spent + cost - game.now.cs, style)
    return gain, escapes


@rule
def _gain_of_acting_first(
    game: Game, scenario: Scenario, start: Start, spent: int, danger: float, style: Style
) -> float:
    """What the start's act adds to a route that costs `spent`. An escape avoids the `danger`."""
    cs = budget(game)
    if start.act == PASS or start.gain <= 0 or start.cost > cs - spent:
        return _NEVER
    gain = start.gain - price_of_ram(game, scenario, spent + start.cost - game.now.cs, style)
    if start.act == actions.ESCAPE:
        return _NEVER if spent else gain + danger
    return gain + style.spare_cs * (cs - start.cost)


@rule
def _plan_route(
    game: Game,
    scenario: Scenario,
    routes: Routes,
    number: int,
    start: Start,
    aims: Aims,
    style: Style,
) -> tuple[float, int, bool]:
    """The worth of the best plan along a route, its first action, and whether it escapes."""
    now = game.now
    moves = number > 0
    x, y = routes.x[number], routes.y[number]
    spent, firsts = route_to(routes, x, y)
    left = budget(game) - spent
    outlook = forecast.outlook_at_rest(game, scenario, now.model, x, y, not now.attacked)
    attacks_there = moves and outlook.strike > start.strike

    base = worth_of_square(outlook, aims) - _PER_CS * spent
    base += style.attack * (outlook.strike if attacks_there else start.strike)
    if attacks_there:  # it can then draw back
        base += style.draw_back * min(left, 4) * aims.fear * outlook.threat
    worth = base - price_of_ram(game, scenario, spent - now.cs, style)
    action = actions.FIRST_STEP + lowest_bit(firsts) if moves else PASS
    escapes = False

    if moves:
        gain, is_escape = _gain_of_acting_there(
            game, scenario, routes, number, outlook, start.exe_targets, aims, style
        )
        if base + gain > worth:
            worth = base + gain
            escapes = is_escape

    gain = _gain_of_acting_first(game, scenario, start, spent, aims.fear * outlook.threat, style)
    if base + gain > worth:
        worth = base + gain
        action = start.act
        escapes = start.act == actions.ESCAPE

    # A pick-up must come right after its step, and so before the attack.
    if start.attack != PASS and not attacks_there and action != actions.PICK_UP:
        action = start.attack
    return worth, action, escapes


@rule
def _plan(game: Game, scenario: Scenario, aims: Aims, style: Style) -> tuple[int, bool]:
    """The first action of the best plan, and whether that plan is to escape.

    A plan goes to a square, and may attack and do one more thing, either here or there.
    """
    start = _start(game, scenario, style)
    routes = new_routes()
    find_routes(game, scenario, routes)
    best = PASS
    most = _NEVER
    best_escapes = False
    for number in range(routes.count):
        worth, action, escapes = _plan_route(game, scenario, routes, number, start, aims, style)
        if worth > most:
            best = action
            most = worth
            best_escapes = escapes
    return best, best_escapes


@rule
def _best_schema_move(
    game: Game, scenario: Scenario, aims: Aims, style: Style, for_escape: bool
) -> int:
    best = PASS
    most = 0.01
    for action in range(actions.FIRST_SCHEMA_MOVE, ACTIONS):
        if game.options[action]:
            row = action - actions.FIRST_SCHEMA_MOVE
            number, move = actions.schema_move(game, *divmod(row, actions.MOVES))
            riders = forecast.riders_of(game, number)
            change = forecast.schema_move_effect(game, number, move, riders)
            worth = -style.shift_escape * change.escape
            if not for_escape:
                worth -= style.shift_own * (aims.cache * change.cache + aims.pylon * change.pylon)
                worth += style.shift_enemies * change.enemies - style.shift_friends * change.friends
            worth -= price_of_ram(game, scenario, ram_to_move(scenario, move), style)
            if worth > most:
                best = action
                most = worth
    return best


@rule
def _safest_facing(game: Game, scenario: Scenario) -> int:
    facing = game.models[game.now.model].facing
    best = PASS
    _, least = forecast.facing_outlook(game, scenario, facing)
    for action in range(actions.FIRST_FACING, actions.FIRST_ATTACK):
        if game.options[action] and (game.now.free_facing or game.now.cs):
            _, rear = forecast.facing_outlook(game, scenario, facing + actions.turn_of(action))
            if rear < least:
                best = action
                least = rear
    return best


@rule
def _downloads(game: Game, scenario: Scenario, style: Style) -> bool:
    model = game.now.model
    side = game.playing
    outlook = forecast.current_outlook(game, scenario, model)
    contested = count_interrupters(game, scenario, model) > 0
    # A carrier's card comes second in the next deck at the earliest.
    until_its_card = scenario.agent_count[side] - game.decks[side].played + 2
    enemy_cards = min(until_its_card, game.decks[1 - side].to_come)
    threat = outlook.threat / forecast.model_value(game, scenario, model)
    danger = threat * enemy_cards / scenario.agent_count[1 - side]
    worth = style.download_last if is_last_deck(game, scenario, side) else style.download
    worth -= style.download_contested * contested + style.download_danger * danger
    return worth > style.attack * outlook.hunt


@rule
def next_act(game: Game, scenario: Scenario, style: Style) -> int:
    if game.options[actions.DOWNLOAD] and _downloads(game, scenario, style):
        return actions.DOWNLOAD
    aims = aims_of(game, scenario, game.now.model, style)
    action, escapes = _plan(game, scenario, aims, style)
    running = game.carrier == game.now.model and not escapes and not game.now.stepped
    if action == PASS or running:
        action = _best_schema_move(game, scenario, aims, style, action != PASS) or action
    return action or _safest_facing(game, scenario)
