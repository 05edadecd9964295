"""Where things on the board are drawn."""

from collections.abc import Iterable

from ...kit import theme
from ...kit.scene import Box, Point
from ...kit.theme import BOARD_PIXELS, MARGIN
from ..rules.geometry import HALF, Pose, from_local
from ..state import BOARD

SCALE = BOARD_PIXELS / BOARD
CORNERS = [(HALF, HALF), (-HALF, HALF), (-HALF, -HALF), (HALF, -HALF)]
_FAR = MARGIN + BOARD_PIXELS
SURROUND = (
    Box(0, 0, theme.WIDTH, MARGIN),
    Box(0, _FAR, theme.WIDTH, MARGIN),
    Box(0, 0, MARGIN, theme.HEIGHT),
    Box(_FAR, 0, theme.WIDTH - _FAR, theme.HEIGHT),
)


def pixel(x: float, y: float) -> Point:
    return MARGIN + x * SCALE, MARGIN + (BOARD - y) * SCALE


def outline(pose: Pose, points: Iterable[Point]) -> list[Point]:
    return [pixel(*from_local(pose, x, y)) for x, y in points]
