"""Where the squares of a board are drawn."""

from .scene import Glyph, Point, rectangle
from .theme import BOARD_PIXELS, MARGIN


class Grid:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.pitch = BOARD_PIXELS / max(width, height)  # the pixels of one square
        self.left = MARGIN + (BOARD_PIXELS - width * self.pitch) / 2
        self.top = MARGIN + (BOARD_PIXELS - height * self.pitch) / 2

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.width, self.height))

    def centre(self, x: float, y: float) -> Point:
        return self.left + (x + 0.5) * self.pitch, self.top + (y + 0.5) * self.pitch

    def area(self, x: float, y: float, width: float = 1, height: float = 1) -> list[Point]:
        return rectangle(*self.centre(x - 0.5, y - 0.5), width * self.pitch, height * self.pitch)

    def glyph(self, x: int, y: int, text: str) -> Glyph:
        return Glyph(((x + 0.5) / self.width, (y + 0.5) / self.height), text)
