"""Capturing pylons and the Node, and entering beside a pylon."""

from ...kit.bits import count_bits
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import LARGE, SCHEMAS, Game, Scenario
from .cycles import spend
from .models import models_of, put
from .squares import DIRECTIONS, facing_toward, is_free, offset, steps

PYLON_COST = 3
NODE_COST = 4
COST_IF_HELD = 1


@rule
def schema_beside(game: Game, x: int, y: int) -> int:
    """The one whose pylon or Node is next to a square. Two are never near enough to share it."""
    for number in range(SCHEMAS):
        schema = game.server.schemas[number]
        if steps(schema.x - x, schema.y - y) == 1:
            return number
    return NOBODY


@rule
def may_capture(game: Game, side: int, number: int) -> bool:
    protected = (number == game.homes[1 - side]) & (game.waiting & models_of(1 - side) != 0)
    return (game.server.schemas[number].holder != side) & (not protected)


@rule
def cost_to_capture(game: Game, number: int) -> int:
    cost = NODE_COST if number == LARGE else PYLON_COST
    return cost + COST_IF_HELD * int(game.server.schemas[number].holder != NOBODY)


@rule
def capture(game: Game, log: Log) -> None:
    figure = game.models[game.now.model]
    number = schema_beside(game, figure.x, figure.y)
    cost = cost_to_capture(game, number)
    spend(game, cost, log)
    schema = game.server.schemas[number]
    emit(log, Kind.CAPTURE, game.now.model, NOBODY, number, cost, schema.holder)
    schema.holder = game.playing


@rule
def pylons_held(game: Game, side: int) -> int:
    held = 0
    for number in range(LARGE + 1, SCHEMAS):
        held += int(game.server.schemas[number].holder == side)
    return held


@rule
def may_enter_at(game: Game, scenario: Scenario, program: int, number: int) -> bool:
    schema = game.server.schemas[number]
    if number == LARGE or schema.holder != scenario.programs[program].side:
        return False
    room = 0
    for direction in range(DIRECTIONS):
        dx, dy = offset(direction)
        room += int(is_free(game, schema.x + dx, schema.y + dy))
    return room >= count_bits(scenario.programs[program].models)


@rule
def facing_of_entry(game: Game, number: int) -> int:
    pylon = game.server.schemas[number]
    node = game.server.schemas[LARGE]
    return facing_toward(node.x - pylon.x, node.y - pylon.y)


@rule
def line_up(game: Game, model: int, number: int) -> None:
    """A model that is about to enter is taken to stand on its pylon."""
    figure = game.models[model]
    pylon = game.server.schemas[number]
    figure.x, figure.y = pylon.x, pylon.y
    figure.facing = facing_of_entry(game, number)
    game.now.model = model


@rule
def enter(game: Game, turn: int, log: Log) -> int:
    """Place the model that is lined up, and give the schema."""
    model = game.now.model
    figure = game.models[model]
    dx, dy = offset(figure.facing + turn)
    figure.x, figure.y = figure.x + dx, figure.y + dy
    put(game, model, figure.x, figure.y)
    game.waiting &= ~(1 << model)
    game.in_play |= 1 << model
    number = schema_beside(game, figure.x, figure.y)
    emit(log, Kind.ENTER, model, NOBODY, figure.x, figure.y, number, figure.facing)
    return number
