"""The cheapest ways to every square that the active model can reach."""

from typing import Annotated

import numpy as np

from ..kit.jit import rule
from ..kit.records import Array, Bytes
from ..kit.stack import on_stack
from .actions import FIRST_ENTRY, FIRST_STEP
from .forecast import destination
from .rules.cycles import budget
from .rules.movement import cost_to_leave, ground_cost
from .state import FREE, SIZE, Game, Scenario

_SQUARES = SIZE * SIZE
_BLOCKED = 100


class Routes:
    """Route 0 stays put. Their order breaks the ties of the scripted player, which is frozen."""

    count: int
    # By route. One spare, since a square is written down before it is known to be new.
    x: Annotated[Array[int], _SQUARES + 1]
    y: Annotated[Array[int], _SQUARES + 1]
    # By square.
    entry_cost: Annotated[Bytes, _SQUARES]
    cost: Annotated[Bytes, _SQUARES]  # above the budget, if it is out of reach
    firsts: Annotated[Array[int], _SQUARES]  # a bit for each action from FIRST_STEP that starts it


new_routes = on_stack(Routes)


@rule
def route_to(routes: Routes, x: int, y: int) -> tuple[int, int]:
    """Its cost and first actions."""
    return int(np.int64(routes.cost[x * SIZE + y])), routes.firsts[x * SIZE + y]


@rule
def _add_route(
    routes: Routes, count: int, x: int, y: int, cost: int, firsts: int, most: int
) -> int:
    """Gives the new count. It has no branches, which would be guessed wrongly half of the time."""
    square = np.uint64(x * SIZE + y)  # unsigned, which saves the test for a negative index
    known = int(np.int64(routes.cost[square]))
    routes.x[np.uint64(count)], routes.y[np.uint64(count)] = x, y
    routes.cost[square] = min(cost, known)
    # The negative of True has every bit set.
    new_firsts = firsts & -int(cost <= known)
    old_firsts = routes.firsts[square] & -int(cost >= known)
    routes.firsts[square] = new_firsts | old_firsts
    return count + (int(known > most) & int(cost <= most))


@rule
def _bring_forward(routes: Routes, first: int, count: int, cost: int) -> int:
    """Move the routes of a cost to the places from `first` on. Gives the place after them."""
    end = first
    for number in range(first, count):
        x, y = routes.x[number], routes.y[number]
        if route_to(routes, x, y)[0] == cost:
            routes.x[number], routes.y[number] = routes.x[end], routes.y[end]
            routes.x[end], routes.y[end] = x, y
            end += 1
    return end


@rule
def find_routes(game: Game, scenario: Scenario, routes: Routes) -> None:
    """Dijkstra's search, a cost at a time. A route may start with a Blink."""
    figure = game.models[game.now.model]
    most = budget(game)
    noise_cost = scenario.noise_cost
    for square in range(_SQUARES):
        blocked = _BLOCKED * int(game.pieces[square] != FREE)
        routes.cost[square] = most + 1
        routes.entry_cost[square] = ground_cost(game.ground[square], noise_cost) + blocked
    for square in range(_SQUARES):
        routes.firsts[square] = 0
    count = _add_route(routes, 0, figure.x, figure.y, 0, 0, most)
    for action in range(FIRST_STEP, FIRST_ENTRY):
        if game.options[action]:
            x, y, cost = destination(game, scenario, action)
            count = _add_route(routes, count, x, y, cost, 1 << (action - FIRST_STEP), most)
    extended = 1
    for spent in range(1, most):
        end = _bring_forward(routes, extended, count, spent)
        for number in range(extended, end):
            count = _extend(game, routes, count, routes.x[number], routes.y[number], most)
        extended = end
    routes.count = count


@rule
def _extend(game: Game, routes: Routes, count: int, x: int, y: int, most: int) -> int:
    spent, firsts = route_to(routes, x, y)
    leaving = spent + cost_to_leave(game, x, y)
    for dx in range(-1, 2):
        for dy in range(-1, 2):
            # Past the grid's edge a square comes up twice, which costs less than a test would.
            to_x = min(max(x + dx, 0), SIZE - 1)
            to_y = min(max(y + dy, 0), SIZE - 1)
            cost = leaving + int(np.int64(routes.entry_cost[np.uint64(to_x * SIZE + to_y)]))
            count = _add_route(routes, count, to_x, to_y, cost, firsts, most)
    return count
