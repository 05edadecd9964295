"""The game as a picture: the board, and a panel of ship cards beside it."""

from ...kit.guide import Guide
from ...kit.scene import Scene
from ...kit.theme import HEIGHT, PANEL, WIDTH
from ..state import Game, Scenario
from ..text import name_action
from . import choices, style
from .board import draw_board
from .panel import draw_panel, standing
from .pieces import piece_boxes
from .recap import recap

GUIDE = Guide(
    style.SIDES,
    name_action,
    choices.offer,
    standing,
    piece_boxes,
    recap,
)


def draw(game: Game, scenario: Scenario, side: int) -> Scene:
    """Unflown dials are the only secret and are never drawn, so all sides see the same."""
    scene = Scene(WIDTH, HEIGHT, PANEL)
    draw_board(scene, game, scenario)
    draw_panel(scene, game, scenario)
    return scene
