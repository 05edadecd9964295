"""Roughly where each action would leave the acting unit."""

from typing import NamedTuple

from ..kit.bits import count_bits, has
from ..kit.game import PASS
from ..kit.jit import rule
from .actions import (
    BREACH,
    FIRST_CHARGE,
    FIRST_HEADING,
    FIRST_MOVE,
    FIRST_SHOT,
    FIRST_SITE,
    TAKE_COVER,
)
from .rules.arrival import LANDING, MOVE, breach_point
from .rules.charges import may_charge
from .rules.movement import COMPASS, nearest_cover
from .rules.routes import DIAGONAL, STEP, route_length
from .rules.shooting import bars_charge, shots_at
from .rules.sites import CRATE_BONUS, SNAP, nearest
from .rules.squares import distance, may_step, on_deck, squared
from .rules.units import centre_of, cover_of, enemy_at
from .state import FIRST_ENEMY, Game, Phase, Route, Scenario

_DIFFICULT_MOVE = 9  # half inches, on average


class Destination(NamedTuple):
    """Where an action would leave the unit, and in what state."""

    x: int
    y: int
    moved: bool
    may_charge: bool
    cover: float
    room: float


@rule
def _walk(game: Game, x: int, y: int, point: int, budget: int) -> tuple[int, int, int]:
    """One step in a direction, or nearly so. Gives the square and the budget left, 0 if stuck."""
    for turn in (0, 1, -1):
        dx, dy = COMPASS[(point + turn) & 7, 0], COMPASS[(point + turn) & 7, 1]
        cost = DIAGONAL if dx and dy else STEP
        if cost <= budget and may_step(game.walkable, x, y, dx, dy):
            return x + dx, y + dy, budget - cost
    return x, y, 0


@rule
def _point_toward(dx: int, dy: int) -> int:
    if 2 * abs(dx) < abs(dy):
        return 0 if dy < 0 else 4
    if 2 * abs(dy) < abs(dx):
        return 6 if dx < 0 else 2
    return (7 if dy < 0 else 5) if dx < 0 else (1 if dy < 0 else 3)


@rule
def _point_along(game: Game, route: Route, x: int, y: int) -> int:
    best = 0
    least = route_length(route, x, y)
    for point in range(len(COMPASS)):
        dx, dy = COMPASS[point, 0], COMPASS[point, 1]
        if may_step(game.walkable, x, y, dx, dy) and route_length(route, x + dx, y + dy) < least:
            best = point
            least = route_length(route, x + dx, y + dy)
    return best


@rule
def _after_move(game: Game, scenario: Scenario, action: int) -> Destination:
    unit = game.units[game.acting]
    start = centre_of(unit)
    x, y = start.x, start.y
    target = action - FIRST_MOVE
    budget = _DIFFICULT_MOVE if unit.models_in_cover else MOVE * STEP
    if action == TAKE_COVER:
        _, x, y = nearest_cover(game, unit)
        budget = 0
    while budget:
        point = action - FIRST_HEADING
        if target >= FIRST_ENEMY:
            enemy = centre_of(game.units[enemy_at(scenario, game.acting, target)])
            if squared(enemy.x - x, enemy.y - y) <= 9:
                break
            point = _point_toward(enemy.x - x, enemy.y - y)
        elif target >= 0:
            if route_length(game.routes[target], x, y) == 0:
                break
            point = _point_along(game, game.routes[target], x, y)
        x, y, budget = _walk(game, x, y, point, budget)
    inches = distance(x - start.x, y - start.y)
    cover = 0.0
    if action == TAKE_COVER:
        cover = min(1.3 - inches / MOVE, 0.9)  # the further, the more will fall short
    elif unit.models_in_cover and has(game.deck.crates[x], y):
        cover = 0.5
    return Destination(x, y, True, True, cover, inches / MOVE)


@rule
def _at_site(game: Game, scenario: Scenario, site: int) -> Destination:
    x, y = game.sites[site].x, game.sites[site].y
    models = game.units[game.acting].models_left
    if game.phase != Phase.ARRIVAL:
        crates = nearest(game.deck, game.deck.crates, x, y, SNAP, CRATE_BONUS).score < 0
        return Destination(x, y, False, False, 1.0 if crates else 0.0, 1.0)
    free = 0
    for place in range(len(LANDING)):
        column, row = x + LANDING[place, 0], y + LANDING[place, 1]
        free += int(on_deck(game.deck, column, row) and has(game.work.free[column], row))
    on_target = (7 - scenario.on_target_from) / 6
    room = scenario.stays_on_deck[site] - on_target * max(1 - free / models, 0.0)
    return Destination(x, y, True, False, 0.0, room)


@rule
def _in_breach(game: Game, scenario: Scenario) -> Destination:
    x, y = breach_point(game, scenario)
    free = scenario.breach_width * scenario.breach_depth
    for index in range(game.acting):
        free -= count_bits(game.units[index].on_deck) * int(not game.units[index].just_landed)
    return Destination(
        x, y, False, True, 0.0, min(max(free, 0) / game.units[game.acting].models_left, 1)
    )


@rule
def destination_of(game: Game, scenario: Scenario, action: int) -> Destination:
    unit = game.units[game.acting]
    squad = scenario.squads[game.acting]
    if action >= FIRST_SITE:
        return _at_site(game, scenario, action - FIRST_SITE)
    if action == BREACH:
        return _in_breach(game, scenario)
    if PASS < action < FIRST_SHOT:
        return _after_move(game, scenario, action)
    charges = may_charge(unit) and (game.phase != Phase.ASSAULT or action != PASS)
    for number in range(squad.count if FIRST_SHOT <= action < FIRST_CHARGE else 0):
        if charges and bars_charge(squad.models[number]):
            charges = shots_at(game, scenario, game.acting, number, action - FIRST_SHOT) == 0
    centre = centre_of(unit)
    return Destination(centre.x, centre.y, unit.moved != 0, charges, cover_of(unit), 0.0)
