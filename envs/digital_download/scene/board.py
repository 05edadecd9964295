"""The server itself: Noise, schemas, resistors, pylons and the Node."""

from ...kit import theme
from ...kit.grid import Grid
from ...kit.scene import Label, Line, Polygon, Scene
from ...kit.snapshots import reused
from ..names import SCHEMA_TAGS
from ..rules.schemas import covers
from ..state import LARGE, SCHEMAS, SIZE, Server
from . import style


@reused
def draw_board(scene: Scene, server: Server, grid: Grid) -> None:
    schemas = [server.schemas[number] for number in range(SCHEMAS)]
    areas = [(s.x - s.across, s.y - s.down, 2 * s.across + 1, 2 * s.down + 1) for s in schemas]
    scene.shapes.append(Polygon(grid.area(0, 0, SIZE, SIZE), style.NOISE, theme.FRAME))
    scene.shapes += [Polygon(grid.area(*area), style.SCHEMA) for area in areas]
    _draw_ruling(scene, grid)
    squares = ((x, y) for x in range(SIZE) for y in range(SIZE))
    covered = ((x, y) for x, y in squares if any(covers(schema, x, y) for schema in schemas))
    scene.glyphs += [grid.glyph(x, y, " .  ") for x, y in covered]
    for number in range(server.resistor_count):
        resistor = server.resistors[number]
        scene.shapes.append(style.resistor(grid.centre(resistor.x, resistor.y), 0.6 * grid.pitch))
        scene.glyphs.append(grid.glyph(resistor.x, resistor.y, " ~  "))
    for number, (schema, (x, y, width, height)) in enumerate(zip(schemas, areas, strict=True)):
        rim = grid.area(x + 0.04, y + 0.04, width - 0.08, height - 0.08)
        scene.shapes.append(Polygon(rim, None, style.colour_of(schema.holder), 2))
        place = grid.centre(schema.x, schema.y)
        size = grid.pitch * (1.04 if number == LARGE else 0.94)
        scene.shapes += style.pylon(place, size, schema.holder, SCHEMA_TAGS[number])
        tag = "NN" if number == LARGE else SCHEMA_TAGS[number]
        scene.glyphs.append(grid.glyph(schema.x, schema.y, f"{tag}{'rb-'[schema.holder]} "))


@reused
def _draw_ruling(scene: Scene, grid: Grid) -> None:
    for line in range(SIZE):
        x, y = grid.centre(line, line)
        scene.shapes += [
            Line(grid.area(line, 0, 0, SIZE)[::2], theme.FRAME.faded(70)),
            Line(grid.area(0, line, SIZE, 0)[::2], theme.FRAME.faded(70)),
            Label((x, theme.MARGIN / 2), str(line), theme.DIM, 11, "middle"),
            Label((theme.MARGIN / 2, y), str(line), theme.DIM, 11, "middle"),
        ]
