"""How the engine picks a square for each model of a unit that moves."""

from typing import NamedTuple

from ...kit.bits import has, lowest_bit, widen
from ...kit.jit import rule
from ...kit.lanes import word_of
from ..state import MAX_MODELS, MOVE_ROUTE, Bitboard, Game, Model, Route, Scenario, Unit
from .routes import (
    PATCH,
    PATCH_RADIUS,
    STEP,
    add_sources,
    begin_flood,
    patch_corner,
    patch_of,
    route_length,
    spread,
    spread_in_patch,
    write_route,
)
from .squares import fill, near, squared
from .units import lift, put, side_of

INCH = 200  # of progress, in a square's score
NOWHERE = 1 << 30
EVERYWHERE = -1
_COLUMNS_IN_A_WORD = 64 // PATCH


class Heading(NamedTuple):
    """In tenths of an inch for each inch. With both at 0, a move follows a route instead."""

    x: int
    y: int


class Candidate(NamedTuple):
    score: int  # the lower the better, or NOWHERE
    x: int
    y: int


@rule
def mark_ground(game: Game, side: int, crates: bool, assault: bool) -> None:
    """Models pass through friends, but not enemies, and end next to one only in an assault."""
    work = game.work
    enemy = game.held[1 - side]
    own = game.held[side]
    barred = 0 if crates else EVERYWHERE
    for x in range(game.deck.width):
        work.passable[x] = game.walkable[x] & ~enemy[x] & ~(game.deck.crates[x] & barred)
        work.free[x] = work.passable[x] & ~own[x]
        work.zone[x] = EVERYWHERE
    if not assault:  # the first column is apart, so that the others compile to vector code
        work.free[0] &= ~near(enemy, 0)
        for x in range(1, game.deck.width):
            work.free[x] &= ~near(enemy, x)


@rule
def route_for(game: Game, unit: Unit, models: int, passable: Bitboard, inches: int) -> None:
    """Turn the sources of the flood into a route that serves some models for a move."""
    work = game.work
    fill(work.wanted, 0)
    while models:
        model = unit.models[lowest_bit(models)]
        work.wanted[model.x] |= 1 << model.y
        models &= models - 1
    write_route(work.flood, passable, work.wanted, inches, game.routes[MOVE_ROUTE])


@rule
def _ranked(route: Route, heading: Heading, x: int, y: int, column: int, row: int) -> int:
    """The score of a move from (x, y), with its end in the low bits. So the least is the best."""
    dx, dy = column - x, row - y
    if heading.x or heading.y:
        drift = abs(dx * heading.y - dy * heading.x)
        score = (drift - 4 * (dx * heading.x + dy * heading.y)) * (INCH // 40)
    else:
        score = route_length(route, column, row) * (INCH // 2) + min(squared(dx, dy), 99)
    return score << 16 | column << 8 | row


@rule
def _unranked(rank: int) -> Candidate:
    return Candidate(rank >> 16, rank >> 8 & 255, rank & 255)


@rule
def best_reached(game: Game, route: Route, heading: Heading, x: int, y: int) -> Candidate:
    """The best free square that the flood has reached from (x, y)."""
    work = game.work
    best = NOWHERE << 16 | x << 8 | y
    for column in range(work.flood.left, work.flood.right + 1):
        squares = work.flood.seen[column] & work.free[column] & work.zone[column]
        while squares:
            best = min(best, _ranked(route, heading, x, y, column, lowest_bit(squares)))
            squares &= squares - 1
    return _unranked(best)


@rule
def best_move(
    game: Game, model: Model, route: Route, heading: Heading, allowance: int
) -> Candidate:
    work = game.work
    x, y = model.x, model.y
    if allowance > PATCH_RADIUS * STEP:
        begin_flood(work.flood)
        add_sources(work.flood, x, 1 << y)
        spread(work.flood, work.passable, allowance)
        return best_reached(game, route, heading, x, y)
    west, north = patch_corner(x, y)
    reached = spread_in_patch(patch_of(work.passable, west, north), x - west, y - north, allowance)
    ends = reached & patch_of(work.free, west, north) & patch_of(work.zone, west, north)
    best = NOWHERE << 16 | x << 8 | y
    for word in range(PATCH // _COLUMNS_IN_A_WORD):
        squares = word_of(ends, word)
        while squares:
            square = 64 * word + lowest_bit(squares)
            column = west + square // PATCH
            best = min(best, _ranked(route, heading, x, y, column, north + square % PATCH))
            squares &= squares - 1
    return _unranked(best)


@rule
def rearmost(unit: Unit, models: int, route: Route, heading: Heading) -> int:
    last = 0
    greatest = -NOWHERE
    while models:
        number = lowest_bit(models)
        x, y = unit.models[number].x, unit.models[number].y
        lag = (
            -(x * heading.x + y * heading.y)
            if heading.x or heading.y
            else route_length(route, x, y)
        )
        if lag > greatest:
            last = number
            greatest = lag
        models &= models - 1
    return last


@rule
def claim(game: Game, x: int, y: int, first: bool) -> None:
    """Take a square, and let the next model stand within two steps of it."""
    work = game.work
    floor = game.deck.floor
    work.free[x] &= ~(1 << y)
    if first:
        fill(work.zone, 0)
    for column in range(x - 1, x + 2):
        squares = widen(widen(1 << y) & floor[column])
        for beside in range(max(column - 1, 0), min(column + 2, game.deck.width)):
            work.zone[beside] |= squares


@rule
def move_together(
    game: Game,
    scenario: Scenario,
    index: int,
    models: int,
    route: Route,
    heading: Heading,
    allowance: int,
    crates: bool,
) -> bool:
    """Move models so that they end in coherency, the rearmost first, or else leave them."""
    unit = game.units[index]
    side = side_of(scenario, index)
    plan = game.work.plan
    count = scenario.squads[index].count
    for number in range(count):
        if has(models, number):
            lift(game, side, unit.models[number])
    unplaced = models
    for pace in (allowance, allowance // 2):  # the others may not be able to follow the first
        mark_ground(game, side, crates, False)
        unplaced = models
        while unplaced:
            number = rearmost(unit, unplaced, route, heading)
            first = unplaced == models
            reach = pace if first else allowance
            candidate = best_move(game, unit.models[number], route, heading, reach)
            if candidate.score == NOWHERE:
                break
            plan[number].x, plan[number].y = candidate.x, candidate.y
            claim(game, candidate.x, candidate.y, first)
            unplaced ^= 1 << number
        if not unplaced:
            break
    for number in range(count):
        if has(models, number):
            model = unit.models[number]
            x, y = (model.x, model.y) if unplaced else (plan[number].x, plan[number].y)
            put(game, side, model, x, y)
    return not unplaced


@rule
def move_each(game: Game, scenario: Scenario, index: int, models: int, allowance: int) -> None:
    """Over the ground as marked, each model follows MOVE_ROUTE. The costliest go first."""
    unit = game.units[index]
    side = side_of(scenario, index)
    work = game.work
    for number in range(MAX_MODELS - 1, -1, -1):
        if has(models, number):
            model = unit.models[number]
            touching = has(near(game.held[1 - side], model.x), model.y)
            work.free[model.x] |= 0 if touching else 1 << model.y
            candidate = best_move(game, model, game.routes[MOVE_ROUTE], Heading(0, 0), allowance)
            lift(game, side, model)
            put(game, side, model, candidate.x, candidate.y)
            work.free[candidate.x] &= ~(1 << candidate.y)
