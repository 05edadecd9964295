"""What has happened on the board since a person last chose, as arrows and notes."""

import math
from collections import Counter, defaultdict

from .callouts import Callout
from .scene import Circle, Colour, Line, Point, Polygon, Shape, towards
from .theme import SPACE

HARM = Colour(255, 140, 170)
_HEAD = 13
_WIDTH = 2.5


def _arrow(path: list[Point], colour: Colour, short_by: float) -> list[Shape]:
    """It stops short of its end, where a piece stands."""
    *earlier, before, end = path
    length = math.dist(before, end)
    if length < 1:
        return []
    tip = towards(end, before, min(short_by, max(length - _HEAD, 0)))
    base = towards(end, before, math.dist(end, tip) + _HEAD)
    dx = (tip[0] - base[0]) / 2
    dy = (tip[1] - base[1]) / 2
    head = [tip, (base[0] - dy, base[1] + dx), (base[0] + dy, base[1] - dx)]
    shaft = [*earlier, before, base]
    # The dark edge sets it off from pieces of its own colour.
    return [
        Line(shaft, SPACE, _WIDTH + 2),
        Line(shaft, colour, _WIDTH),
        Polygon(head, colour, SPACE),
    ]


class Recap:
    """A mission reports its events to this, in order. A piece is known by its name."""

    def __init__(self, piece_size: float) -> None:
        self._size = piece_size
        self._paths: dict[str, list[Point]] = {}
        self._colours: dict[str, Colour] = {}
        self._attacks: dict[tuple[Point, Point], None] = {}  # an ordered set
        self._targets: list[str] = []
        self._losses = defaultdict[str, Counter[str]](Counter)
        self._remarks = defaultdict[str, list[str]](list)

    def put(self, piece: str, place: Point, colour: Colour) -> None:
        """Where it starts. Nothing is shown of a piece that was never put."""
        self._paths[piece] = [place]
        self._colours[piece] = colour

    def move(self, piece: str, place: Point) -> None:
        if piece in self._paths and math.dist(self._paths[piece][-1], place) > 2:
            self._paths[piece].append(place)

    def attack(self, piece: str, target: str) -> None:
        if piece in self._paths and target in self._paths:
            self._attacks[self._paths[piece][-1], self._paths[target][-1]] = None
            self._targets.append(target)

    def lose(self, piece: str, amount: int, what: str) -> None:
        if amount:
            self._losses[piece][what] += amount

    def remark(self, piece: str, words: str) -> None:
        if words not in self._remarks[piece]:
            self._remarks[piece].append(words)

    def arrows(self) -> list[Shape]:
        shapes: list[Shape] = []
        for piece, path in self._paths.items():
            if len(path) > 1:
                colour = self._colours[piece]
                shapes.append(Circle(path[0], 4, colour))
                shapes += _arrow(path, colour, self._size / 2)
        for start, end in self._attacks:
            edge = towards(start, end, min(self._size / 2, math.dist(start, end) / 3))
            shapes += _arrow([edge, end], HARM, self._size / 3)
        return shapes

    def notes(self) -> list[Callout]:
        return [
            Callout(path[-1], f"{piece} {words}", self._colours[piece], "note", self._size)
            for piece, path in self._paths.items()
            if (words := self._words(piece))
        ]

    def _words(self, piece: str) -> str:
        words = list(self._remarks[piece])
        if losses := self._losses[piece]:
            words.insert(0, "lost " + " and ".join(f"{n} {what}" for what, n in losses.items()))
        if piece in self._targets and not words:
            return "unharmed"
        return ", ".join(words)
