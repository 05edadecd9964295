"""The layout and colours of every mission's picture. Blue and orange suit colour-blind eyes."""

from .scene import Colour, Label

WIDTH, HEIGHT = 1200, 832
MARGIN = 26
BOARD_PIXELS = HEIGHT - 2 * MARGIN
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
