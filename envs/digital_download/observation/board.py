"""The observer `board`: the entities, and planes of the whole server."""

from ...kit.bits import lowest_bit
from ...kit.jit import rule
from ..rules.models import side_of
from ..rules.positions import cache_square, square_of
from ..state import LARGE, SCHEMAS, SIZE, Cache, Game, Ground, Scenario
from .entities import observe_entities
from .entity_features import EntitiesAndBoard, Planes
from .frames import allegiance, facing_for_side, square_for_side, viewing_model


@rule
def observe_board(game: Game, scenario: Scenario, agent: int, out: EntitiesAndBoard) -> None:
    observe_entities(game, scenario, agent, out)
    side = scenario.programs[agent].side
    planes = out.board
    _fill_ground(game, side, planes)
    _fill_schemas(game, side, planes)
    _fill_models(game, side, planes)
    x, y = square_of(game, viewing_model(game, scenario, agent))
    planes.own[_cell(side, x, y)] = 1.0
    if game.cache < Cache.ESCAPED:
        x, y = cache_square(game)
        planes.cache[_cell(side, x, y)] = 1.0


@rule
def _cell(side: int, x: int, y: int) -> tuple[int, int]:
    column, row = square_for_side(side, x, y)
    return row, column


@rule
def _fill_ground(game: Game, side: int, out: Planes) -> None:
    for x in range(SIZE):
        for y in range(SIZE):
            ground = game.ground[x * SIZE + y]
            out.noise[_cell(side, x, y)] = ground == Ground.NOISE.value
            out.resistor[_cell(side, x, y)] = ground == Ground.RESISTOR.value


@rule
def _fill_schemas(game: Game, side: int, out: Planes) -> None:
    for number in range(SCHEMAS):
        schema = game.server.schemas[number]
        middle = out.node if number == LARGE else out.pylon
        middle[_cell(side, schema.x, schema.y)] = 1.0
        holder = allegiance(side, schema.holder)
        for x in range(schema.x - schema.across, schema.x + schema.across + 1):
            for y in range(schema.y - schema.down, schema.y + schema.down + 1):
                out.holder[_cell(side, x, y)] = holder


@rule
def _fill_models(game: Game, side: int, out: Planes) -> None:
    models = game.in_play
    while models:
        model = lowest_bit(models)
        models &= models - 1
        figure = game.models[model]
        cell = _cell(side, figure.x, figure.y)
        team = out.friend if side_of(model) == side else out.enemy
        team[cell] = 1.0
        out.stability[cell] = figure.stability / 6
        out.faces_x[cell], out.faces_y[cell] = facing_for_side(side, figure.facing)
