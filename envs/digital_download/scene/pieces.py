"""What stands on the server: models and the cache."""

from ...kit import theme
from ...kit.bits import has
from ...kit.grid import Grid
from ...kit.scene import Box, Label, Line, Polygon, Scene, rectangle
from ...kit.snapshots import reused
from ..names import tag_of
from ..rules.models import program_of
from ..rules.positions import cache_square
from ..rules.squares import offset
from ..rules.turns import is_activating
from ..state import LARGE, MAX_MODELS, SCHEMAS, SIZE, Cache, Game, Scenario
from . import style


def piece_boxes(game: Game, scenario: Scenario) -> list[Box]:
    """Of the models and the pylons."""
    grid = Grid(SIZE, SIZE)
    size = 0.9 * grid.pitch
    squares = [(game.server.schemas[n].x, game.server.schemas[n].y) for n in range(SCHEMAS)]
    for model in range(2 * MAX_MODELS):
        if has(game.in_play, model):
            squares.append((game.models[model].x, game.models[model].y))
    return [Box.around(grid.centre(*square), size, size) for square in squares]


def _draw_activation(scene: Scene, game: Game, grid: Grid) -> None:
    figure = game.models[game.now.model]
    square = grid.area(figure.x, figure.y)
    scene.shapes.append(Polygon(square, theme.TEXT.faded(90), theme.TEXT, 2))
    if game.now.downloading:
        node = game.server.schemas[LARGE]
        nodes_edge = grid.centre((node.x + figure.x * 0.6) / 1.6, (node.y + figure.y * 0.6) / 1.6)
        scene.shapes.append(Line([grid.centre(figure.x, figure.y), nodes_edge], style.CACHE, 6))


@reused
def draw_pieces(scene: Scene, game: Game, scenario: Scenario, grid: Grid) -> None:
    if is_activating(game):
        _draw_activation(scene, game, grid)
    for model in range(2 * MAX_MODELS):
        if has(game.in_play, model):
            _draw_model(scene, game, scenario, grid, model)
    if game.cache < Cache.ESCAPED:
        x, y = cache_square(game)
        if game.cache == Cache.DROPPED:
            scene.shapes.append(style.cache(grid.centre(x, y), 0.7 * grid.pitch))
            scene.glyphs.append(grid.glyph(x, y, " $  "))
        else:
            scene.shapes.append(style.cache(grid.centre(x + 0.32, y - 0.34), 0.46 * grid.pitch))


def _draw_model(scene: Scene, game: Game, scenario: Scenario, grid: Grid, model: int) -> None:
    figure = game.models[model]
    program = program_of(scenario, model)
    x, y = grid.centre(figure.x, figure.y)
    size = style.size_of(program.kind, grid.pitch)
    rim = (style.CACHE, 3) if game.carrier == model else (theme.SPACE, 1)
    bar = 0.5 * size
    share = figure.stability / program.stability
    scene.shapes += [
        style.model((x, y), size, program.side, *rim),
        style.nose((x, y), size, offset(figure.facing)),
        Label((x, y - 2), tag_of(model), theme.SPACE, 0.2 * size + 6, "middle"),
        Polygon(rectangle(x - bar / 2, y + 0.16 * size, bar, 3), theme.SPACE.faded(70)),
        Polygon(rectangle(x - bar / 2, y + 0.16 * size, bar * share, 3), theme.SPACE),
    ]
    text = f"{tag_of(model)}{'^>v<'[figure.facing // 2]}{'$' if game.carrier == model else ' '}"
    scene.glyphs.append(grid.glyph(figure.x, figure.y, text))
