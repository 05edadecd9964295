"""Labels that belong to a place on the board, and may be drawn beside it if it is crowded."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from .placing import Placer, text_width
from .scene import Box, Circle, Colour, Label, Line, Point, Polygon, Shape, rectangle, towards
from .theme import BOARD_AREA, FRAME, SPACE, TEXT

_FONT = 13
_HEIGHT = 20
_PIN_RADIUS = 11
_NOSE = 5
_SHORTEST_LEADER = 5


class Callout(NamedTuple):
    """A frame says that it can be clicked, so a note has none."""

    place: Point
    text: str
    colour: Colour = TEXT
    style: Literal["badge", "pin", "tile", "note"] = "badge"
    size: float = 0  # the width of a tile, or else of the piece that it names
    facing: Point | None = None  # a unit vector, which gives a pin a nose


class Placed(NamedTuple):
    callout: Callout
    box: Box

    @property
    def rounding(self) -> float:
        return _rounding(self.callout)


def _rounding(callout: Callout) -> float:
    return _PIN_RADIUS if callout.style == "pin" else 0


def _wanted(callout: Callout) -> Box:
    if callout.style == "pin":
        return Box.around(callout.place, 2 * _PIN_RADIUS, 2 * _PIN_RADIUS)
    if callout.style == "tile":
        return Box.around(callout.place, callout.size, callout.size)
    return Box.around(callout.place, text_width(callout.text, _FONT) + 8, _HEIGHT)


def place_all(callouts: Sequence[Callout], placer: Placer) -> list[Placed]:
    """Those with room at their own place go first, so that one which moves displaces no other."""
    boxes: dict[int, Box] = {}
    for number, callout in enumerate(callouts):
        if placer.is_free(_wanted(callout), _rounding(callout)):
            boxes[number] = placer.place(_wanted(callout), _rounding(callout))
    for number, callout in enumerate(callouts):
        if number not in boxes:
            boxes[number] = placer.place(_wanted(callout), _rounding(callout))
    return [Placed(callout, boxes[number]) for number, callout in enumerate(callouts)]


def draw_label(placed: Placed) -> list[Shape]:
    """Its ground comes first."""
    callout, box = placed
    text = Label(box.centre, callout.text, callout.colour, _FONT, "middle")
    match callout.style:
        case "pin":
            disc = Circle(box.centre, _PIN_RADIUS, SPACE, callout.colour, 2)
            return [disc, *_nose(placed), text._replace(size=_FONT - 1)]
        case "tile":
            return [Polygon(rectangle(*box), FRAME.faded(215), callout.colour, 1.5), text]
        case "note":
            return [Polygon(rectangle(*box), SPACE.faded(215)), text]
    return [Polygon(rectangle(*box), SPACE, callout.colour, 1.5), text]


def _nose(placed: Placed) -> list[Shape]:
    if placed.callout.facing is None:
        return []
    x, y = placed.box.centre
    dx, dy = placed.callout.facing
    corners = ((_PIN_RADIUS + _NOSE, 0), (_PIN_RADIUS - 1, _NOSE), (_PIN_RADIUS - 1, -_NOSE))
    points = [(x + dx * out - dy * side, y + dy * out + dx * side) for out, side in corners]
    return [Polygon(points, placed.callout.colour)]


def draw_leader(placed: Placed) -> list[Shape]:
    """A line from a label that had to move to its own place."""
    callout, box = placed
    place = Box.around(callout.place, 0, 0).moved_into(BOARD_AREA).centre
    end = Box.around(place, 0, 0).moved_into(box).centre
    radius = 0 if callout.style == "tile" else callout.size / 2
    if math.dist(place, end) < radius + _SHORTEST_LEADER:
        return []
    start = towards(place, end, radius)
    end = box.centre if callout.style == "pin" else end
    return [Line([start, end], callout.colour.faded(190), 1.5), Circle(start, 2.5, callout.colour)]
