"""The game as a picture: the deck, and a panel of unit cards beside it."""

from ...kit.guide import Guide
from ...kit.scene import Scene
from ...kit.theme import HEIGHT, PANEL, WIDTH
from ..state import Game, Scenario, Side
from ..text import name_action
from . import briefing, choices, style
from .board import draw_board
from .panel import draw_panel
from .pieces import draw_pieces, piece_boxes
from .recap import recap

GUIDE = Guide(style.SIDES, name_action, choices.offer, briefing.standing, piece_boxes, recap)


def draw(game: Game, scenario: Scenario, side: int) -> Scene:
    """The attacker is never shown which defender a marker stands for."""
    scene = Scene(WIDTH, HEIGHT, PANEL, grid=(2 * game.deck.width, game.deck.height))
    draw_board(scene, game.deck, game.breach, scenario)
    draw_pieces(scene, game, scenario, game.revealed or side != Side.ATTACKER)
    draw_panel(scene, game, scenario)
    return scene
