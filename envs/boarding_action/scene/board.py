"""The deck itself: floor, bulkheads, crates, the hull's sections and the breach."""

from collections.abc import Iterator
from itertools import groupby

from ...kit import theme
from ...kit.bits import has
from ...kit.grid import Grid
from ...kit.scene import Label, Line, Polygon, Scene
from ...kit.snapshots import reused
from ..rules.deck import SECTIONS, breach_area
from ..state import Deck, Scenario, Side
from . import style


@reused
def draw_board(scene: Scene, deck: Deck, breach: int, scenario: Scenario) -> None:
    grid = Grid(deck.width, deck.height)
    whole = grid.area(0, 0, grid.width, grid.height)
    scene.shapes.append(Polygon(whole, style.FLOOR))
    _draw_ruling(scene, grid)
    _draw_terrain(scene, deck, grid)
    scene.shapes.append(Polygon(whole, None, style.BULKHEAD, 4))
    if scenario.hull_breach:
        _draw_sections(scene, deck, breach, scenario, grid)


def _draw_ruling(scene: Scene, grid: Grid) -> None:
    """A line for each inch, and a stronger one for each move of 6"."""
    for x in range(1, grid.width):
        ends = grid.area(x, 0, 0, grid.height)[::2]
        scene.shapes.append(Line(ends, theme.FRAME.faded(36 if x % 6 else 100)))
    for y in range(1, grid.height):
        ends = grid.area(0, y, grid.width, 0)[::2]
        scene.shapes.append(Line(ends, theme.FRAME.faded(36 if y % 6 else 100)))


def _runs(column: int, height: int) -> Iterator[range]:
    for filled, group in groupby(range(height), key=lambda y: has(column, y)):
        if filled:
            rows = list(group)
            yield range(rows[0], rows[-1] + 1)


def _draw_terrain(scene: Scene, deck: Deck, grid: Grid) -> None:
    for x in range(grid.width):
        for rows in _runs(~deck.floor[x], grid.height):
            area = grid.area(x, rows[0], 1, len(rows))
            scene.shapes.append(Polygon(area, style.BULKHEAD, style.BULKHEAD))  # leaves no seam
            scene.glyphs += [grid.glyph(x, y, "##") for y in rows]
        for y in range(grid.height):
            if has(deck.crates[x], y):
                box = grid.area(x + 0.04, y + 0.04, 0.86, 0.86)
                scene.shapes.append(Polygon(box, style.CRATES))
                scene.glyphs.append(grid.glyph(x, y, "::"))


def _draw_sections(scene: Scene, deck: Deck, breach: int, scenario: Scenario, grid: Grid) -> None:
    width = scenario.breach_width
    depth = scenario.breach_depth
    colour = style.SIDES[Side.ATTACKER]
    for section in range(1, SECTIONS + 1):
        west, hull, inward = breach_area(deck, width, section)
        x, y = grid.centre(west + (width - 1) / 2, hull - inward / 2)
        place = x, y - inward * theme.MARGIN / 2
        if section != breach:
            scene.shapes.append(Label(place, str(section), theme.DIM, 12, "middle"))
            continue
        north = min(hull, hull + inward * (depth - 1))
        half = width * grid.pitch / 2
        scene.shapes += [
            Polygon(grid.area(west, north, width, depth), colour.faded(36)),
            Line([(x - half, y), (x + half, y)], colour, 6),
            Label(place, "breach", colour, 12, "middle"),
        ]
        scene.glyphs += [grid.glyph(west + across, hull, "~~") for across in range(width)]
