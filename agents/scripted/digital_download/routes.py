"""The cheapest way to every square that the active model can reach."""

from typing import Annotated

from ....envs.core.bits import lowest_bit
from ....envs.core.game import PASS
from ....envs.core.jit import rule
from ....envs.core.records import Array, new_records
from ....envs.digital_download.actions import FIRST_ENTRY, FIRST_STEP
from ....envs.digital_download.forecast import destination
from ....envs.digital_download.rules.cycles import budget
from ....envs.digital_download.rules.models import enemies_of
from ....envs.digital_download.rules.movement import cost_to_enter
from ....envs.digital_download.rules.squares import DIRECTIONS, is_free, offset, steps
from ....envs.digital_download.state import SIZE, Game, Scenario


class Route:
    x: int
    y: int
    cost: int
    first: int  # the action that starts it


class Routes:
    """Rules cannot allocate, so the agent brings this to work in. Route 0 stays put."""

    count: int
    found: Annotated[Array[Route], SIZE * SIZE]
    number_at: Annotated[Array[int], SIZE * SIZE]  # true only where `found` agrees


def new_routes() -> Array[Routes]:
    return new_records(Routes, 1)


@rule
def _note(routes: Routes, x: int, y: int, cost: int, first: int) -> None:
    number = routes.number_at[x * SIZE + y]
    route = routes.found[number]
    if number >= routes.count or route.x != x or route.y != y:
        routes.number_at[x * SIZE + y], route = routes.count, routes.found[routes.count]
        routes.count += 1
    elif route.cost <= cost:
        return
    route.x, route.y, route.cost, route.first = x, y, cost, first


@rule
def _cost_to_leave(game: Game, x: int, y: int) -> int:
    enemies = enemies_of(game, game.now.model)
    while enemies:
        enemy = game.models[lowest_bit(enemies)]
        if steps(enemy.x - x, enemy.y - y) == 1:
            return 2
        enemies &= enemies - 1
    return 1


@rule
def find_routes(game: Game, scenario: Scenario, routes: Routes) -> None:
    """A route may start with a Blink."""
    figure, most, routes.count = game.models[game.now.model], budget(game), 0
    _note(routes, figure.x, figure.y, 0, PASS)
    for action in range(FIRST_STEP, FIRST_ENTRY):
        if game.options[action]:
            x, y, cost = destination(game, scenario, action)
            _note(routes, x, y, cost, action)
    for spent in range(1, most):
        for number in range(routes.count):
            route = routes.found[number]
            if route.cost != spent:
                continue
            leaving = spent + _cost_to_leave(game, route.x, route.y)
            for direction in range(DIRECTIONS if leaving <= most else 0):
                dx, dy = offset(direction)
                x, y = route.x + dx, route.y + dy
                if is_free(game, x, y):
                    cost = leaving + cost_to_enter(game, scenario, x, y)
                    if cost <= most:
                        _note(routes, x, y, cost, route.first)
