"""Steps and facing."""

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import SIZE, Game, Ground, Scenario
from .cycles import budget, spend
from .models import is_engaged, put
from .squares import offset

_LEAVING_AN_ENEMY = _RESISTOR = 1


@rule
def cost_to_leave(game: Game, x: int, y: int) -> int:
    """A step of the active model from a square, but for the ground that it enters."""
    return 1 + _LEAVING_AN_ENEMY * int(is_engaged(game, game.now.model, x, y))


@rule
def ground_cost(ground: int, noise_cost: int) -> int:
    noise = int(ground == Ground.NOISE.value)
    resistor = int(ground == Ground.RESISTOR.value)
    return noise_cost * noise + _RESISTOR * resistor


@rule
def cost_to_enter(game: Game, scenario: Scenario, x: int, y: int) -> int:
    return ground_cost(game.ground[x * SIZE + y], scenario.noise_cost)


@rule
def step(game: Game, scenario: Scenario, turn: int, log: Log) -> None:
    """`turn` is the step's direction, in eighths clockwise from the model's facing."""
    model = game.now.model
    figure = game.models[model]
    dx, dy = offset(figure.facing + turn)
    x, y = figure.x + dx, figure.y + dy
    cost = cost_to_leave(game, figure.x, figure.y) + cost_to_enter(game, scenario, x, y)
    spend(game, cost, log)
    put(game, model, x, y)
    # A diagonal lies between two facings, and the model takes the nearer.
    figure.facing = (figure.facing + (turn if turn <= 4 else turn + 1)) & 6
    game.now.stepped = True
    emit(log, Kind.STEP, model, NOBODY, x, y, cost, figure.facing)


@rule
def cost_to_face(game: Game) -> int:
    return 0 if game.now.free_facing else 1


@rule
def may_face(game: Game) -> bool:
    """Two changes in a row do no more than one, and learners stall with them."""
    return not game.now.just_turned and cost_to_face(game) <= budget(game)


@rule
def change_facing(game: Game, turn: int, log: Log) -> None:
    figure = game.models[game.now.model]
    cost = cost_to_face(game)
    if cost:
        spend(game, cost, log)
    else:
        game.now.free_facing = False
    figure.facing = (figure.facing + turn) & 7
    emit(log, Kind.FACE, game.now.model, NOBODY, figure.facing, cost)
