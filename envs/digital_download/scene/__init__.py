"""The game as a picture: the server, and a panel with the score, RAM and cards beside it."""

from ...kit.grid import Grid
from ...kit.guide import Guide
from ...kit.scene import Scene
from ...kit.theme import HEIGHT, PANEL, WIDTH
from ..state import SIZE, Game, Scenario
from . import briefing, choices, style
from .board import draw_board
from .panel import draw_panel
from .pieces import draw_pieces, piece_boxes
from .recap import recap

GUIDE = Guide(
    style.SIDES, choices.name_action, choices.offer, briefing.standing, piece_boxes, recap
)


def draw(game: Game, scenario: Scenario, side: int) -> Scene:
    """A side is never shown the order of the enemy's unplayed cards."""
    scene = Scene(WIDTH, HEIGHT, PANEL, grid=(4 * SIZE, SIZE))
    grid = Grid(SIZE, SIZE)
    draw_board(scene, game.server, grid)
    draw_pieces(scene, game, scenario, grid)
    draw_panel(scene, game, scenario, side)
    return scene
