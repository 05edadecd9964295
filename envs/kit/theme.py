"""The layout and colours of every mission's picture. Blue and orange suit colour-blind eyes."""

from collections.abc import Callable

from .scene import Box, Colour, Label, Polygon, Shape, rectangle

WIDTH, HEIGHT = 1200, 832
MARGIN = 26
BOARD_PIXELS = HEIGHT - 2 * MARGIN
BOARD_AREA = Box(2, 2, HEIGHT - 4, HEIGHT - 4)  # with its margin, where labels may lie
PANEL_LEFT = HEIGHT + 8
PANEL_WIDTH = WIDTH - PANEL_LEFT - MARGIN

SPACE = Colour(9, 13, 26)
PANEL = Colour(19, 25, 42)
CARD = Colour(30, 38, 61)
FRAME = Colour(66, 79, 112)
TEXT = Colour(232, 237, 247)
DIM = Colour(146, 158, 186)
BLUE = Colour(86, 180, 233)
ORANGE = Colour(240, 160, 30)


def heading(title: str, clock: str, stage: str, over: bool) -> list[Label]:
    """The top of the panel."""
    return [
        Label((PANEL_LEFT, 38), title, TEXT, 24),
        Label((PANEL_LEFT, 66), clock, DIM, 14),
        Label((PANEL_LEFT, 86), stage, TEXT if over else DIM, 14),
    ]


def card(top: float, height: float, colour: Colour, lit: bool, ringed: bool = False) -> list[Shape]:
    """The ground of one piece's row in the panel."""
    whole = rectangle(PANEL_LEFT, top, PANEL_WIDTH, height)
    return [
        Polygon(whole, CARD.faded(255 if lit else 130), TEXT if ringed else None),
        Polygon(rectangle(PANEL_LEFT, top, 3, height), colour),
    ]


def key(
    signs_at: Callable[[float, float], dict[str, list[Shape]]], top: float, pitch: float
) -> list[Shape]:
    """Each sign beside its name, in three columns."""
    shapes: list[Shape] = []
    for item, name in enumerate(signs_at(0, 0)):
        x, y = PANEL_LEFT + 9 + (item % 3) * pitch, top + 14 + (item // 3) * 25
        shapes += [*signs_at(x, y)[name], Label((x + 15, y), name, DIM, 12)]
    return shapes
