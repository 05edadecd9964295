"""Finding room on the board for labels, so that none covers a piece or another label."""

import math
from collections.abc import Iterable

import numpy as np

from .scene import Box, Label, Shape

_GAP = 2
_STEP = 4
_RINGS_AT_ONCE = 12
# The most upright come first, so a label goes above or below its piece when all else is equal.
_ANGLES = sorted(np.arange(24) * math.tau / 24, key=lambda angle: round(abs(math.sin(angle)), 6))
_DIRECTIONS = np.array([(math.sin(angle), math.cos(angle)) for angle in _ANGLES])


def _letter_width(letter: str) -> float:
    """As a share of the font's size. It errs on the wide side for bold Helvetica."""
    if letter in " .,:iljft-":
        return 0.34
    if letter in "MWmw%" or not letter.isascii():
        return 0.95
    return 0.76 if letter.isupper() else 0.6


def text_width(text: str, size: float) -> float:
    return size * sum(map(_letter_width, text))


def text_box(label: Label) -> Box:
    x, y = label.place
    width = text_width(label.text, label.size)
    shift = {"start": 0.0, "middle": 0.5, "end": 1.0}[label.anchor] * width
    return Box(x - shift, y - label.size / 2, width, label.size)


def text_boxes(shapes: Iterable[Shape]) -> list[Box]:
    return [text_box(shape) for shape in shapes if isinstance(shape, Label) and shape.text]


def _outline(box: Box, rounding: float) -> list[float]:
    """A box with round corners is all within `rounding` of a smaller box, given by half-sizes."""
    return [*box.centre, box.width / 2 - rounding, box.height / 2 - rounding, rounding]


class Placer:
    """Puts each box at the nearest free place, and keeps later ones off it."""

    def __init__(self, bounds: Box, taken: Iterable[Box] = ()) -> None:
        self._bounds = bounds
        self._taken = np.array([_outline(box, 0) for box in taken]).reshape(-1, 5)

    def take(self, box: Box, rounding: float = 0) -> None:
        self._taken = np.vstack([self._taken, _outline(box, rounding)])

    def is_free(self, box: Box, rounding: float = 0) -> bool:
        return bool(self._are_free(np.array([box.centre]), box, rounding)[0])

    def place(self, wanted: Box, rounding: float = 0) -> Box:
        box = self._nearest_free(wanted.moved_into(self._bounds), rounding)
        self.take(box, rounding)
        return box

    def _nearest_free(self, box: Box, rounding: float) -> Box:
        farthest = math.hypot(self._bounds.width, self._bounds.height)
        for nearest in range(0, int(farthest), _STEP * _RINGS_AT_ONCE):
            distances = nearest + _STEP * np.arange(_RINGS_AT_ONCE)
            centres = (distances[:, None, None] * _DIRECTIONS).reshape(-1, 2) + box.centre
            free = self._are_free(centres, box, rounding)
            if free.any():
                x, y = centres[free.argmax()].tolist()
                return Box.around((x, y), box.width, box.height)
        return box  # the board is full

    def _are_free(self, centres: np.ndarray, box: Box, rounding: float) -> np.ndarray:
        """For the box at each of these centres."""
        half = np.array([box.width, box.height]) / 2
        room = np.array([self._bounds.width, self._bounds.height]) / 2 - half
        inside = (abs(centres - self._bounds.centre) <= room + 1e-6).all(axis=1)
        x, y, half_width, half_height, roundings = self._taken.T
        across = abs(centres[:, :1] - x) - (half_width + half[0] - rounding)
        down = abs(centres[:, 1:] - y) - (half_height + half[1] - rounding)
        squared_gaps = np.maximum(across, 0) ** 2 + np.maximum(down, 0) ** 2
        clear = (squared_gaps >= (roundings + rounding + _GAP) ** 2).all(axis=1)
        free: np.ndarray = inside & clear
        return free
