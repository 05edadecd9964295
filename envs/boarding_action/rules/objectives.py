"""Naming, finding and damaging objectives."""

from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import DESTROYED, Kind
from ..state import FAR, MAX_OBJECTIVES, MAX_WIDTH, DamageTable, Game, Scenario, Weapon
from .deck import objective_squares
from .rolls import add_die, total_of
from .routes import add_contacts, begin_flood, route_length, write_route
from .sites import snap_sites
from .squares import squared
from .units import is_standing


@rule
def penetration_dice(weapon: Weapon, close: bool) -> int:
    return 2 if weapon.melta and close else weapon.dice


@rule
def wreck_chance(weapon: Weapon, close: bool) -> float:
    return weapon.wreck_close if close else weapon.wreck


@rule
def hit_objective(
    game: Game, scenario: Scenario, number: int, weapon: Weapon, close: bool, log: Log
) -> None:
    """One hit. `close` is within half range."""
    if game.objectives[number].destroyed:
        return
    dice = 0
    for _ in range(penetration_dice(weapon, close)):
        die = roll(game.dice, 6)
        dice = add_die(dice, die, False)
        if weapon.rending and die == 6:
            dice = add_die(dice, roll(game.dice, 6), False)
    penetration = weapon.strength + total_of(dice)
    emit(log, Kind.PENETRATION, NOBODY, NOBODY, number, penetration, dice)
    if penetration >= scenario.armour:
        table = scenario.glancing if penetration == scenario.armour else scenario.penetrating
        _roll_damage(game, number, table, log)


@rule
def _roll_damage(game: Game, number: int, table: DamageTable, log: Log) -> None:
    objective = game.objectives[number]
    before = objective.damage
    die = roll(game.dice, 6)
    if die + before >= table.destroyed_from:
        objective.destroyed = True
    elif die + before >= table.damaged_from:
        objective.damage += 1
    after = DESTROYED if objective.destroyed else objective.damage
    emit(log, Kind.DAMAGE, NOBODY, NOBODY, number, die, before, after)
    if objective.destroyed:
        emit(log, Kind.OBJECTIVE_DESTROYED, NOBODY, NOBODY, number)


@rule
def open_objective_sites(game: Game, scenario: Scenario) -> None:
    free = game.work.free
    spacing = scenario.objective_spacing
    for x in range(game.deck.width):
        free[x] = objective_squares(game.deck, x, scenario.objective_margin)
        free[x] &= scenario.objective_zone[x]
    for number in range(game.objectives_named):
        other = game.objectives[number]
        for x in range(max(other.x - spacing, 0), min(other.x + spacing, game.deck.width)):
            for y in range(max(other.y - spacing, 0), min(other.y + spacing, game.deck.height)):
                if squared(x - other.x, y - other.y) < spacing * spacing:
                    free[x] &= ~(1 << y)
    snap_sites(game, 1)


@rule
def name_objective(game: Game, site: int, log: Log) -> None:
    objective = game.objectives[game.objectives_named]
    place = game.sites[site]
    objective.x, objective.y = place.x, place.y
    game.walkable[place.x] &= ~(1 << place.y)
    emit(log, Kind.OBJECTIVE, game.acting, NOBODY, game.objectives_named, place.x, place.y)
    begin_flood(game.work.flood)
    add_contacts(game.work.flood, game.walkable, place.x, place.y)
    # Over the floor, so that objectives named later need no new routes.
    floor = game.deck.floor
    write_route(game.work.flood, floor, floor, MAX_WIDTH, game.routes[game.objectives_named])
    game.objectives_named += 1


@rule
def nearest_objective(game: Game, x: int, y: int) -> tuple[int, int]:
    """The standing one with the shortest route, or NOBODY, and the length of that."""
    nearest = NOBODY
    least = FAR
    for number in range(MAX_OBJECTIVES):
        if is_standing(game, number) and route_length(game.routes[number], x, y) < least:
            nearest = number
            least = route_length(game.routes[number], x, y)
    return nearest, least
