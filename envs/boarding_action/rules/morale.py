"""Morale, falling back and regrouping."""

from ...kit.bits import has
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Fate, Kind, Move, Reason
from ..state import FAR, MOVE_ROUTE, Game, Scenario
from .placing import Heading, mark_ground, move_each, move_together, route_for
from .rolls import total_of, two_dice
from .routes import STEP, add_sources, begin_flood, route_length
from .squares import inside
from .units import below_half, end_move, enemies_of, gap_between, remove_unit, side_of

REGROUP_RANGE = 6


@rule
def passes_morale(
    game: Game, scenario: Scenario, index: int, reason: int, penalty: int, log: Log
) -> bool:
    unit = game.units[index]
    squad = scenario.squads[index]
    leadership = 0
    for number in range(squad.count):
        if has(unit.on_deck, number):
            leadership = max(leadership, squad.models[number].leadership)
    penalty += int(below_half(unit, squad))
    dice = two_dice(game)
    emit(log, Kind.MORALE, index, NOBODY, dice, leadership - penalty, penalty, reason)
    return total_of(dice) <= leadership - penalty


@rule
def breaks_under_fire(game: Game, scenario: Scenario, index: int, log: Log) -> bool:
    """At the end of a Shooting phase."""
    unit = game.units[index]
    if not unit.on_deck or unit.falling_back or 4 * unit.models_left > 3 * unit.models_before:
        return False
    return not passes_morale(game, scenario, index, Reason.FIRE.value, 0, log)


@rule
def regroups(game: Game, scenario: Scenario, index: int, log: Log) -> bool:
    """At the start of its move. It then counts as having moved."""
    unit = game.units[index]
    squad = scenario.squads[index]
    start, stop = enemies_of(scenario, index)
    for other in range(start, stop):
        if gap_between(unit, game.units[other]) <= REGROUP_RANGE**2:
            return False
    if not squad.steadfast and (
        below_half(unit, squad)
        or not passes_morale(game, scenario, index, Reason.REGROUP.value, 0, log)
    ):
        return False
    unit.falling_back = False
    unit.moved = unit.on_deck
    emit(log, Kind.REGROUP, index)
    return True


@rule
def roll_and_fall_back(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    dice = two_dice(game)
    emit(log, Kind.FALL_BACK, index, NOBODY, dice)
    fall_back(game, scenario, index, total_of(dice), log)


@rule
def fall_back(game: Game, scenario: Scenario, index: int, inches: int, log: Log) -> None:
    """By the shortest route to the nearest edge. The unit is gone once a model gets there."""
    unit = game.units[index]
    side = side_of(scenario, index)
    work = game.work
    unit.falling_back = True
    mark_ground(game, side, True, False)
    begin_flood(work.flood)
    for x in range(game.deck.width):
        add_sources(work.flood, x, work.passable[x] & ~inside(game.deck, x, 1))
    route_for(game, unit, unit.on_deck, work.passable, inches)
    way = FAR
    for number in range(scenario.squads[index].count):
        if has(unit.on_deck, number):
            way = min(
                way,
                route_length(game.routes[MOVE_ROUTE], unit.models[number].x, unit.models[number].y),
            )
    if way == FAR or way <= inches * STEP:
        fate = Fate.TRAPPED if way == FAR else Fate.FLED
        remove_unit(game, scenario, index, fate.value, log)
        return
    models = unit.on_deck
    allowance = inches * STEP
    if scenario.shortest_retreat or not move_together(
        game, scenario, index, models, game.routes[MOVE_ROUTE], Heading(0, 0), allowance, True
    ):
        mark_ground(game, side, True, False)
        move_each(game, scenario, index, models, allowance)
    end_move(game, scenario, index, Move.FALL_BACK.value, log)
