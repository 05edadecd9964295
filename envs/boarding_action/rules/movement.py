"""Orders in the Movement phase."""

import numpy as np

from ...kit.bits import count_bits, has, lowest_bit, span
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind, Move
from ..state import FIRST_ENEMY, MOVE_ROUTE, Game, Route, Scenario, Unit
from .arrival import MOVE
from .placing import (
    INCH,
    Candidate,
    Heading,
    best_move,
    mark_ground,
    move_each,
    move_together,
    rearmost,
    route_for,
)
from .rolls import highest_of, two_dice
from .routes import STEP, add_sources, begin_flood
from .sites import nearest
from .units import centre_of, end_move, enemy_at, main_body, side_of

# Clockwise from north.
COMPASS = np.array([(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)])
# Orders. The first eight are the points of the compass.
TAKE_COVER = 8
HOLD = 9
TOWARD = 10  # plus a target
_DETOUR = 3 * INCH // 2  # a unit gives up this much to keep out of crates
_STACK = 3  # crates within this many squares of the nearest are part of the same cover


@rule
def may_move(unit: Unit) -> bool:
    return unit.on_deck != 0 and not (unit.contacts or unit.just_landed or unit.falling_back)


@rule
def nearest_cover(game: Game, unit: Unit) -> Candidate:
    centre = centre_of(unit)
    return nearest(game.deck, game.deck.crates, centre.x, centre.y, MOVE, 0)


@rule
def may_take_cover(game: Game, unit: Unit) -> bool:
    exposed = unit.models_in_cover < count_bits(unit.on_deck)
    return exposed and nearest_cover(game, unit).score <= MOVE * MOVE


@rule
def any_in_crates(game: Game, unit: Unit, models: int) -> bool:
    while models:
        model = unit.models[lowest_bit(models)]
        if has(game.deck.crates[model.x], model.y):
            return True
        models &= models - 1
    return False


@rule
def difficult_ground(game: Game, index: int, log: Log) -> int:
    dice = two_dice(game)
    emit(log, Kind.DIFFICULT_GROUND, index, NOBODY, dice)
    return highest_of(dice)


@rule
def add_models(game: Game, unit: Unit, models: int) -> None:
    """They become sources of the flood."""
    while models:
        model = unit.models[lowest_bit(models)]
        add_sources(game.work.flood, model.x, 1 << model.y)
        models &= models - 1


@rule
def move(game: Game, scenario: Scenario, index: int, order: int, log: Log) -> None:
    """The main body follows the order. Whatever that is, stragglers make for the main body."""
    unit = game.units[index]
    side = side_of(scenario, index)
    work = game.work
    body = main_body(game.deck, unit)
    heading = Heading(0, 0)
    route = game.routes[MOVE_ROUTE]
    if order < TAKE_COVER:
        tenths = 7 if order % 2 else 10
        heading = Heading(tenths * COMPASS[order, 0], tenths * COMPASS[order, 1])
    elif TOWARD <= order < TOWARD + FIRST_ENEMY:
        route = game.routes[order - TOWARD]
    elif order != HOLD:
        _route_order(game, scenario, index, order, body)
    if order != HOLD:
        crates = order == TAKE_COVER or _crosses_crates(game, unit, side, body, route, heading)
        inches = difficult_ground(game, index, log) if crates else MOVE
        move_together(game, scenario, index, body, route, heading, inches * STEP, crates)
        unit.moved |= body
    stragglers = unit.on_deck & ~body
    if stragglers:
        begin_flood(work.flood)
        add_models(game, unit, body)
        route_for(game, unit, stragglers, game.walkable, MOVE)
        crates = _crosses_crates(
            game, unit, side, stragglers, game.routes[MOVE_ROUTE], Heading(0, 0)
        )
        inches = difficult_ground(game, index, log) if crates else MOVE
        mark_ground(game, side, crates, False)
        move_each(game, scenario, index, stragglers, inches * STEP)
        unit.moved |= stragglers
    if order != HOLD or stragglers:
        end_move(game, scenario, index, Move.ORDER.value, log)


@rule
def _route_order(game: Game, scenario: Scenario, index: int, order: int, body: int) -> None:
    unit = game.units[index]
    deck = game.deck
    begin_flood(game.work.flood)
    if order == TAKE_COVER:
        _, x, y = nearest_cover(game, unit)
        rows = span(max(y - _STACK, 0), y + _STACK)
        for column in range(max(x - _STACK, 0), min(x + _STACK + 1, deck.width)):
            add_sources(game.work.flood, column, deck.crates[column] & rows)
    else:
        enemy = game.units[enemy_at(scenario, index, order - TOWARD)]
        add_models(game, enemy, enemy.on_deck)
    route_for(game, unit, body, game.walkable, MOVE)


@rule
def _crosses_crates(
    game: Game, unit: Unit, side: int, models: int, route: Route, heading: Heading
) -> bool:
    """They do if one starts in crates, or if going round would hold the rearmost back too much."""
    if any_in_crates(game, unit, models):
        return True
    last = unit.models[rearmost(unit, models, route, heading)]
    gain = 0
    for crates in (False, True):
        mark_ground(game, side, crates, False)
        game.work.free[last.x] |= 1 << last.y
        gain = best_move(game, last, route, heading, MOVE * STEP).score - gain
    return -gain > _DETOUR
