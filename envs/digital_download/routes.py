"""The cheapest ways to every square that the active model can reach."""

from typing import Annotated

import numpy as np

from ..kit.jit import rule
from ..kit.records import Array, Bytes
from ..kit.stack import on_stack
from .actions import FIRST_ENTRY, FIRST_STEP
from .forecast import destination
from .rules.cycles import budget
from .rules.movement import cost_to_leave, toll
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
    tolls: Annotated[Bytes, _SQUARES]  # for entering it
    cost: Annotated[Bytes, _SQUARES]  # above the budget, if it is out of reach
    firsts: Annotated[Array[int], _SQUARES]  # a bit for each action from FIRST_STEP that starts it


new_routes = on_stack(Routes)


@rule
def route_to(routes: Routes, x: int, y: int) -> tuple[int, int]:
    """Its cost and first actions."""
    return int(np.int64(routes.cost[x * SIZE + y])), routes.firsts[x * SIZE + y]


@rule
def _note(routes: Routes, count: int, x: int, y: int, cost: int, firsts: int, most: int) -> int:
    """Gives the new count. It has no branches, which would be guessed wrongly half of the time."""
    square = np.uint64(x * SIZE + y)  # unsigned, which saves the test for a negative index
    known = int(np.int64(routes.cost[square]))
    routes.x[np.uint64(count)], routes.y[np.uint64(count)] = x, y
    routes.cost[square] = min(cost, known)
    routes.firsts[square] = firsts & -int(cost <= known) | routes.firsts[square] & -int(
        cost >= known
    )
    return count + (int(known > most) & int(cost <= most))


@rule
def find_routes(game: Game, scenario: Scenario, routes: Routes) -> None:
    """A route may start with a Blink."""
    figure, most, noise = game.models[game.now.model], budget(game), scenario.noise_cost
    for square in range(_SQUARES):
        blocked = _BLOCKED * int(game.pieces[square] != FREE)
        routes.cost[square] = most + 1
        routes.tolls[square] = toll(game.ground[square], noise) + blocked
    for square in range(_SQUARES):
        routes.firsts[square] = 0
    count = _note(routes, 0, figure.x, figure.y, 0, 0, most)
    for action in range(FIRST_STEP, FIRST_ENTRY):
        if game.options[action]:
            x, y, cost = destination(game, scenario, action)
            count = _note(routes, count, x, y, cost, 1 << (action - FIRST_STEP), most)
    done = 1  # these routes are extended already
    for spent in range(1, most):
        start = done
        for number in range(done, count):
            x, y = routes.x[number], routes.y[number]
            if route_to(routes, x, y)[0] == spent:
                routes.x[number], routes.y[number] = routes.x[done], routes.y[done]
                routes.x[done], routes.y[done], done = x, y, done + 1
        for number in range(start, done):
            count = _extend(game, routes, count, routes.x[number], routes.y[number], most)
    routes.count = count


@rule
def _extend(game: Game, routes: Routes, count: int, x: int, y: int, most: int) -> int:
    spent, firsts = route_to(routes, x, y)
    leaving = spent + cost_to_leave(game, x, y)
    for dx in range(-1, 2):
        for dy in range(-1, 2):
            # Past the grid's edge a square comes up twice, which costs less than a test would.
            to_x, to_y = min(max(x + dx, 0), SIZE - 1), min(max(y + dy, 0), SIZE - 1)
            cost = leaving + int(np.int64(routes.tolls[np.uint64(to_x * SIZE + to_y)]))
            count = _note(routes, count, to_x, to_y, cost, firsts, most)
    return count
