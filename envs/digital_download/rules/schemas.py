"""Sliding and rotating schemas.

A move is a slide in one of the four facings' directions, or one of the two rotations below.
"""

from ...kit.bits import lowest_bit
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import CACHE, FREE, PYLON, SCHEMAS, SIZE, Cache, Game, Ground, Place, Scenario, Schema
from .squares import EAST, NORTH, SOUTH, WEST, in_noise, is_free, offset, turned

CLOCKWISE, ANTICLOCKWISE = 8 + EAST, 8 + WEST  # as directions, what they make of north


@rule
def covers(schema: Schema, x: int, y: int) -> bool:
    return abs(x - schema.x) <= schema.across and abs(y - schema.y) <= schema.down


@rule
def index_squares(game: Game) -> None:
    """Fill the tables of each square's ground and piece."""
    server = game.server
    for square in range(SIZE * SIZE):
        game.ground[square] = Ground.NOISE.value
        game.pieces[square] = FREE
    for number in range(SCHEMAS):
        schema = server.schemas[number]
        for x in range(schema.x - schema.across, schema.x + schema.across + 1):
            for y in range(schema.y - schema.down, schema.y + schema.down + 1):
                game.ground[x * SIZE + y] = Ground.SCHEMA.value
        game.pieces[schema.x * SIZE + schema.y] = PYLON
    for number in range(server.resistor_count):
        resistor = server.resistors[number]
        game.ground[resistor.x * SIZE + resistor.y] = Ground.RESISTOR.value
    models = game.in_play
    while models:
        model = lowest_bit(models)
        models &= models - 1
        game.pieces[game.models[model].x * SIZE + game.models[model].y] = model + 1
    if game.cache == Cache.DROPPED:
        game.pieces[game.dropped_at.x * SIZE + game.dropped_at.y] = CACHE


@rule
def ram_to_move(scenario: Scenario, move: int) -> int:
    return scenario.rotate_ram if move >= CLOCKWISE else scenario.slide_ram


@rule
def _has_room(game: Game, schema: Schema, direction: int, half_width: int) -> bool:
    """Along one edge, the next row of squares is empty Noise."""
    dx, dy = offset(direction)
    middle_x, middle_y = schema.x + dx * (schema.across + 1), schema.y + dy * (schema.down + 1)
    for along in range(-half_width, half_width + 1):
        x, y = middle_x + dy * along, middle_y + dx * along
        if not (is_free(game, x, y) and in_noise(game, x, y)):
            return False
    return True


@rule
def may_move(game: Game, scenario: Scenario, number: int, move: int) -> bool:
    schema = game.server.schemas[number]
    if schema.holder == 1 - game.playing or game.ram[game.playing] < ram_to_move(scenario, move):
        return False
    if move < CLOCKWISE:
        return _has_room(game, schema, move, schema.down if move & EAST else schema.across)
    if schema.across == schema.down:
        return True
    # A medium schema grows by a row on each of its long sides.
    half_width = min(schema.across, schema.down)
    one, other = (EAST, WEST) if schema.across < schema.down else (NORTH, SOUTH)
    return _has_room(game, schema, one, half_width) and _has_room(game, schema, other, half_width)


@rule
def carried(schema: Schema, move: int, x: int, y: int) -> tuple[int, int]:
    """Where a move would leave what now stands at (x, y)."""
    if not covers(schema, x, y):
        return x, y
    if move < CLOCKWISE:
        dx, dy = offset(move)
        return x + dx, y + dy
    dx, dy = turned(x - schema.x, y - schema.y, move)
    return schema.x + dx, schema.y + dy


@rule
def _carry(schema: Schema, move: int, place: Place) -> None:
    place.x, place.y = carried(schema, move, place.x, place.y)


@rule
def _carry_models(game: Game, schema: Schema, move: int, log: Log) -> None:
    models = game.in_play
    while models:
        model = lowest_bit(models)
        models &= models - 1
        figure = game.models[model]
        if covers(schema, figure.x, figure.y):
            _carry(schema, move, figure)
            if move >= CLOCKWISE:
                figure.facing = (figure.facing + move) & 7
            emit(log, Kind.RIDES, model, NOBODY, figure.x, figure.y, figure.facing)


@rule
def move_schema(game: Game, scenario: Scenario, number: int, move: int, log: Log) -> None:
    if move < CLOCKWISE:
        emit(log, Kind.SLIDE, game.playing, NOBODY, number, move)
    else:
        emit(log, Kind.ROTATE, game.playing, NOBODY, number, int(move == CLOCKWISE))
    schema = game.server.schemas[number]
    _carry_models(game, schema, move, log)
    for resistor in range(game.server.resistor_count):
        _carry(schema, move, game.server.resistors[resistor])
    cache = game.dropped_at
    if game.cache == Cache.DROPPED and covers(schema, cache.x, cache.y):
        _carry(schema, move, cache)
        emit(log, Kind.CACHE_RIDES, NOBODY, NOBODY, cache.x, cache.y)
    if move < CLOCKWISE:
        _carry(schema, move, schema)
    else:
        schema.across, schema.down = schema.down, schema.across
    game.ram[game.playing] -= ram_to_move(scenario, move)
    game.schema_moves += 1
    game.now.stepped = False
    index_squares(game)
