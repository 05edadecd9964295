"""The Hull Breach and Deep Strike."""

import math

import numpy as np

from ...kit.bits import count_bits, has, lowest_bit
from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind, Move
from ..state import MOVE_ROUTE, Entry, Game, Scenario, Side
from .deck import SECTIONS, breach_area
from .placing import NOWHERE, Heading, best_reached, mark_ground
from .rolls import total_of, two_dice
from .routes import STEP, add_sources, begin_flood, spread, write_route
from .sites import snap_sites
from .squares import fill, on_deck, squared
from .units import bring_on, centre_of, end_move

MOVE = 6
LANDING_RADIUS = 2.5
DEGREES = 360
EAST = np.array([math.sin(math.radians(bearing)) for bearing in range(DEGREES + 1)])
SOUTH = np.array([-math.cos(math.radians(bearing)) for bearing in range(DEGREES + 1)])
_AROUND = [(x, y) for x in range(-2, 3) for y in range(-2, 3)]
LANDING = np.array(
    sorted((s for s in _AROUND if squared(*s) <= LANDING_RADIUS**2), key=lambda s: squared(*s))
)


@rule
def roll_breach(game: Game, scenario: Scenario, log: Log) -> None:
    if scenario.hull_breach:
        game.breach = scenario.breach_section or roll(game.setup, SECTIONS)
        emit(log, Kind.BREACH, NOBODY, NOBODY, game.breach, int(not scenario.breach_section))


@rule
def breach_point(game: Game, scenario: Scenario) -> tuple[int, int]:
    """The middle of the breach area."""
    west, hull, inward = breach_area(game.deck, scenario.breach_width, game.breach)
    return west + scenario.breach_width // 2, hull + inward * (scenario.breach_depth // 2)


@rule
def open_landing_sites(game: Game, scenario: Scenario) -> None:
    game.open_sites = 0
    if scenario.deep_strike:
        mark_ground(game, Side.ATTACKER.value, True, False)
        snap_sites(game, 1)


@rule
def enter_by_breach(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    """Fill the breach area from the front. What does not fit stays outside."""
    unit = game.units[index]
    unit.entry = Entry.BREACH
    mark_ground(game, Side.ATTACKER.value, True, False)
    west, hull, inward = breach_area(game.deck, scenario.breach_width, game.breach)
    for depth in range(scenario.breach_depth - 1, -1, -1):
        for x in range(west, west + scenario.breach_width):
            if unit.outside and has(game.work.free[x], hull + inward * depth):
                bring_on(game, scenario, index, x, hull + inward * depth)
    emit(log, Kind.BOARDING, index, NOBODY, count_bits(unit.on_deck), count_bits(unit.outside))
    end_move(game, scenario, index, Move.ARRIVAL.value, log)
    unit.from_x, unit.from_y = centre_of(unit).x, centre_of(unit).y


@rule
def walk_on(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    """Models outside step in at the hull and make for their unit, or straight in if it is new."""
    unit = game.units[index]
    work = game.work
    west, hull, inward = breach_area(game.deck, scenario.breach_width, game.breach)
    heading = Heading(0, 0 if unit.on_deck else 10 * inward)
    models = unit.on_deck
    begin_flood(work.flood)
    while models:
        model = unit.models[lowest_bit(models)]
        add_sources(work.flood, model.x, 1 << model.y)
        models &= models - 1
    fill(work.wanted, 0)
    work.wanted[west] = work.wanted[west + scenario.breach_width - 1] = 1 << hull
    write_route(work.flood, game.walkable, work.wanted, MOVE, game.routes[MOVE_ROUTE])

    mark_ground(game, Side.ATTACKER.value, False, False)
    begin_flood(work.flood)
    for x in range(west, west + scenario.breach_width):
        add_sources(work.flood, x, work.passable[x] & (1 << hull))
    spread(work.flood, work.passable, (MOVE - 1) * STEP)
    before = unit.outside
    while unit.outside:
        candidate = best_reached(
            game, game.routes[MOVE_ROUTE], heading, west + scenario.breach_width // 2, hull
        )
        if candidate.score == NOWHERE:
            break
        unit.moved |= 1 << bring_on(game, scenario, index, candidate.x, candidate.y)
        work.free[candidate.x] &= ~(1 << candidate.y)
    entered = count_bits(before ^ unit.outside)
    emit(log, Kind.BOARDING, index, NOBODY, entered, count_bits(unit.outside))
    end_move(game, scenario, index, Move.ARRIVAL.value, log)
    if heading.y:
        unit.from_x, unit.from_y = centre_of(unit).x, hull


@rule
def deep_strike(game: Game, scenario: Scenario, index: int, site: int, log: Log) -> None:
    unit = game.units[index]
    aim = game.sites[site]
    unit.entry = Entry.DEEP_STRIKE
    unit.just_landed = True
    unit.moved = unit.outside
    unit.from_x, unit.from_y = x, y = aim.x, aim.y
    die = roll(game.dice, 6)
    emit(log, Kind.DEEP_STRIKE, index, NOBODY, aim.x, aim.y, die)
    if die < scenario.on_target_from:
        bearing = roll(game.dice, DEGREES)
        dice = two_dice(game)
        inches = total_of(dice)
        x += math.floor(inches * EAST[bearing] + 0.5)
        y += math.floor(inches * SOUTH[bearing] + 0.5)
        emit(log, Kind.SCATTER, index, NOBODY, dice, bearing, x, y)
    mark_ground(game, Side.ATTACKER.value, True, False)
    for place in range(len(LANDING) if on_deck(game.deck, x, y) else 0):
        column, row = x + LANDING[place, 0], y + LANDING[place, 1]
        if unit.outside and on_deck(game.deck, column, row) and has(game.work.free[column], row):
            bring_on(game, scenario, index, column, row)
    if unit.outside:
        missed = not on_deck(game.deck, x, y)
        emit(log, Kind.MISHAP, index, NOBODY, count_bits(unit.outside), int(missed))
    unit.outside = 0
    end_move(game, scenario, index, Move.ARRIVAL.value, log)
