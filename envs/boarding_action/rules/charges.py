"""Moves in the Assault phase: charging, piling in and consolidating."""

from ...kit.bits import has, lowest_bit
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind, Move
from ..state import FIRST_ENEMY, Game, Profile, Scenario, Unit
from .movement import add_models, any_in_crates, difficult_ground, may_move
from .objectives import nearest_objective
from .placing import Heading, mark_ground, move_each, move_together, route_for
from .routes import STEP, add_contacts, begin_flood, spread
from .squares import CONTACT, near
from .units import (
    centre_of,
    end_move,
    enemy_at,
    gap_between,
    gap_to,
    main_body,
    may_attack_objective,
    side_of,
)

CHARGE = 6
PILE_IN = 6
CONSOLIDATE = 3
_BEYOND_ANY_CHARGE = (CHARGE + 2) ** 2


@rule
def may_charge(unit: Unit) -> bool:
    return may_move(unit) and not unit.fired_heavily


@rule
def can_wreck_in_melee(profile: Profile) -> bool:
    return profile.melee.wreck > 0 or profile.grenade.wreck > 0


@rule
def may_charge_at(game: Game, scenario: Scenario, index: int, target: int) -> bool:
    unit = game.units[index]
    squad = scenario.squads[index]
    if target >= FIRST_ENEMY:
        gap = gap_between(unit, game.units[enemy_at(scenario, index, target)])
    else:
        armed = False
        for number in range(squad.count):
            armed |= has(unit.on_deck, number) and can_wreck_in_melee(squad.models[number])
        if not (armed and may_attack_objective(game, scenario, index, target)):
            return False
        gap = gap_to(unit, game.objectives[target].x, game.objectives[target].y)
    return gap < _BEYOND_ANY_CHARGE and _reaches(game, scenario, index, target, CHARGE, True)


@rule
def _add_enemy_contacts(game: Game, enemy: Unit) -> None:
    models = enemy.on_deck
    while models:
        model = enemy.models[lowest_bit(models)]
        add_contacts(game.work.flood, game.work.free, model.x, model.y)
        models &= models - 1


@rule
def _flood_from_target(
    game: Game, scenario: Scenario, index: int, target: int, crates: bool
) -> None:
    """Start a flood from the squares in which the unit could touch its target."""
    unit = game.units[index]
    work = game.work
    mark_ground(game, side_of(scenario, index), crates, target >= FIRST_ENEMY)
    begin_flood(work.flood)
    if target >= FIRST_ENEMY:
        _add_enemy_contacts(game, game.units[enemy_at(scenario, index, target)])
        return
    objective = game.objectives[target]
    add_contacts(work.flood, work.free, objective.x, objective.y)
    for number in range(scenario.squads[index].count):
        dx, dy = unit.models[number].x - objective.x, unit.models[number].y - objective.y
        if dx * dx + dy * dy <= CONTACT:
            add_models(game, unit, unit.on_deck & (1 << number))


@rule
def _reaches(
    game: Game, scenario: Scenario, index: int, target: int, inches: int, crates: bool
) -> bool:
    unit = game.units[index]
    flood = game.work.flood
    _flood_from_target(game, scenario, index, target, crates)
    spread(flood, game.work.passable, inches * STEP)
    for number in range(scenario.squads[index].count):
        model = unit.models[number]
        if has(unit.on_deck, number) and has(flood.seen[model.x], model.y):
            return True
    return False


@rule
def _crosses_crates(game: Game, scenario: Scenario, index: int, target: int) -> bool:
    unit = game.units[index]
    if any_in_crates(game, unit, unit.on_deck):
        return True
    return not _reaches(game, scenario, index, target, CHARGE, False)


@rule
def chance_to_arrive(game: Game, scenario: Scenario, index: int, target: int) -> float:
    """Of a legal charge."""
    if not _crosses_crates(game, scenario, index, target):
        return 1.0
    too_short = CHARGE - 1  # the greatest roll that fails
    while too_short > 0 and _reaches(game, scenario, index, target, too_short, True):
        too_short -= 1
    return 1 - too_short * too_short / 36


@rule
def charge(game: Game, scenario: Scenario, index: int, target: int, log: Log) -> None:
    """It falls short if difficult ground lets no model reach the target."""
    unit = game.units[index]
    crates = _crosses_crates(game, scenario, index, target)
    inches = difficult_ground(game, index, log) if crates else CHARGE
    arrives = _reaches(game, scenario, index, target, inches, crates)
    enemy = enemy_at(scenario, index, target) if target >= FIRST_ENEMY else NOBODY
    emit(log, Kind.CHARGE, index, enemy, target, int(arrives))
    if not (arrives or scenario.short_charges_move):
        return
    _flood_from_target(game, scenario, index, target, crates)
    route_for(game, unit, unit.on_deck, game.work.passable, inches)
    if arrives:
        unit.charged = True
        unit.charged_at = 1 << target
    else:  # so that it touches no other enemy on its way
        mark_ground(game, side_of(scenario, index), crates, False)
    move_each(game, scenario, index, unit.on_deck, inches * STEP)
    end_move(game, scenario, index, Move.CHARGE.value, log)


@rule
def charged_an_enemy(unit: Unit) -> bool:
    return unit.charged and unit.charged_at >= 1 << FIRST_ENEMY


@rule
def pile_in(game: Game, scenario: Scenario, index: int, enemies: int, log: Log) -> None:
    """Models that touch no enemy close in on some enemy units."""
    unit = game.units[index]
    side = side_of(scenario, index)
    loose = 0
    for number in range(scenario.squads[index].count):
        model = unit.models[number]
        if has(unit.on_deck, number) and not has(near(game.held[1 - side], model.x), model.y):
            loose |= 1 << number
    if not loose:
        return
    mark_ground(game, side, True, True)
    begin_flood(game.work.flood)
    while enemies:
        _add_enemy_contacts(game, game.units[lowest_bit(enemies)])
        enemies &= enemies - 1
    route_for(game, unit, loose, game.work.passable, PILE_IN)
    move_each(game, scenario, index, loose, PILE_IN * STEP)
    end_move(game, scenario, index, Move.PILE_IN.value, log)


@rule
def consolidate(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    """Toward the nearest standing objective, unless that would give up cover."""
    unit = game.units[index]
    goal = nearest_objective(game, centre_of(unit).x, centre_of(unit).y)[0]
    if goal != NOBODY and not unit.models_in_cover:
        body = main_body(game.deck, unit)
        route = game.routes[goal]
        move_together(game, scenario, index, body, route, Heading(0, 0), CONSOLIDATE * STEP, True)
        end_move(game, scenario, index, Move.CONSOLIDATION.value, log)
