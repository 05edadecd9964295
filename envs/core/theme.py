"""The layout and colours of every mission's picture. Blue and orange suit colour-blind eyes."""

from .scene import Colour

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
