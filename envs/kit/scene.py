"""A picture as plain shapes, which any back end can draw. The origin is at the top left."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Point = tuple[float, float]


class Colour(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int = 255

    def faded(self, alpha: int) -> "Colour":
        return self._replace(alpha=alpha)


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> "Box":
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height)

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2

    def moved_into(self, bounds: "Box") -> "Box":
        left = min(max(self.left, bounds.left), bounds.left + bounds.width - self.width)
        top = min(max(self.top, bounds.top), bounds.top + bounds.height - self.height)
        return self._replace(left=left, top=top)

    def shared_area(self, other: "Box") -> float:
        left, top, width, height = self
        other_left, other_top, other_width, other_height = other
        if other_left >= left + width or left >= other_left + other_width:
            return 0
        across = min(left + width, other_left + other_width) - max(left, other_left)
        down = min(top + height, other_top + other_height) - max(top, other_top)
        return across * max(down, 0)


class Polygon(NamedTuple):
    points: list[Point]
    fill: Colour | None
    outline: Colour | None = None
    width: float = 1.0


class Circle(NamedTuple):
    centre: Point
    radius: float
    fill: Colour | None
    outline: Colour | None = None
    width: float = 1.0


class Line(NamedTuple):
    points: list[Point]
    colour: Colour
    width: float = 1.0


class Label(NamedTuple):
    """`place` is on the text's middle line."""

    place: Point
    text: str
    colour: Colour
    size: float
    anchor: Literal["start", "middle", "end"] = "start"


class Glyph(NamedTuple):
    """What stands for a piece in a terminal. `place` runs from 0 to 1 across the board."""

    place: Point
    text: str


Shape = Polygon | Circle | Line | Label


@dataclass
class Scene:
    width: int
    height: int
    background: Colour
    shapes: list[Shape] = field(default_factory=list)  # later ones lie on top
    glyphs: list[Glyph] = field(default_factory=list)
    grid: tuple[int, int] = (62, 27)  # the board's columns and rows in a terminal
    caption: list[str] = field(default_factory=list)  # the side panel, in words


def rectangle(left: float, top: float, width: float, height: float) -> list[Point]:
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def towards(start: Point, end: Point, distance: float) -> Point:
    share = distance / (math.dist(start, end) or 1)
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def dashes(line: Line) -> list[Line]:
    """A straight line in pieces."""
    (x, y), (to_x, to_y) = line.points
    pieces = 1 + 2 * int(math.dist(*line.points) / 12)
    stops = [(x + (to_x - x) * n / pieces, y + (to_y - y) * n / pieces) for n in range(pieces + 1)]
    return [line._replace(points=stops[n : n + 2]) for n in range(0, pieces, 2)]


def regular(place: Point, radius: float, corners: int) -> list[Point]:
    angles = (n * math.tau / corners for n in range(corners))
    return [(place[0] + radius * math.sin(a), place[1] - radius * math.cos(a)) for a in angles]


def figure(
    place: Point, size: float, side: int, fill: Colour | None, rim: Colour, width: float = 1
) -> Shape:
    """The first side is round and the second square, so colour is not all that tells them apart."""
    if side == 0:
        return Circle(place, size / 2, fill, rim, width)
    half = 0.44 * size
    square = rectangle(place[0] - half, place[1] - half, 2 * half, 2 * half)
    return Polygon(square, fill, rim, width)
