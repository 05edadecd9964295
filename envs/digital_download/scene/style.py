"""What each piece looks like."""

from ...kit.events import NOBODY
from ...kit.scene import Colour, Label, Line, Point, Polygon, Shape, figure, regular
from ...kit.theme import BLUE, DIM, SPACE, TEXT
from ..state import ProgramType

NOISE = Colour(12, 15, 27)
SCHEMA = Colour(40, 51, 80)
RESISTOR = Colour(178, 160, 220)
CACHE = Colour(240, 228, 66)
# A red with orange in it, which colour-blind eyes tell from the blue.
SIDES = (Colour(244, 112, 72), BLUE)
_SIZES = {ProgramType.AVATAR: 0.88, ProgramType.FUNCTION: 0.76, ProgramType.SUBROUTINE: 0.6}


def colour_of(holder: int) -> Colour:
    return DIM if holder == NOBODY else SIDES[holder]


def model(place: Point, size: float, side: int, rim: Colour = SPACE, width: float = 1) -> Shape:
    return figure(place, size, side, SIDES[side], rim, width)


def size_of(kind: int, pitch: float) -> float:
    return _SIZES[ProgramType(kind)] * pitch


def nose(place: Point, size: float, facing: Point) -> Shape:
    x, y = place
    dx, dy = facing
    base = 0.36 * size
    tip = x + dx * (base + 10), y + dy * (base + 10)
    wings = [(x + dx * base + dy * wing, y + dy * base + dx * wing) for wing in (-7, 7)]
    return Polygon([tip, *wings], TEXT, SPACE)


def pylon(place: Point, size: float, holder: int, text: str = "") -> list[Shape]:
    """A held one carries its side's shape."""
    x, y = place
    colour = colour_of(holder)
    shapes: list[Shape] = [Polygon(regular(place, size / 2, 6), SPACE, colour, size / 16)]
    if text:
        shapes.append(Label(place, text, colour, min(12, 46 / len(text)), "middle"))
    if text and holder != NOBODY:
        shapes.append(model((x, y + 0.27 * size), 8, holder))
    return shapes


def cache(place: Point, size: float) -> Shape:
    return Polygon(regular(place, size / 2, 4), CACHE, SPACE, 1.5)


def resistor(place: Point, size: float) -> Shape:
    zigzag = zip(range(-3, 4), (0, -1, 1, -1, 1, -1, 0), strict=True)
    return Line(
        [(place[0] + x * size / 6, place[1] + y * size / 5) for x, y in zigzag], RESISTOR, 2
    )
