"""A player's upgrade cards, as small labels under its row of the panel."""

from typing import NamedTuple

from ...kit import theme
from ...kit.scene import Label, Line, Polygon, Shape, rectangle
from ..rules.outfits import is_ready
from ..state import Game, Scenario
from ..upgrades import Upgrade, upgrades_in
from . import style

LINE_HEIGHT = 16
_LEFT = theme.PANEL_LEFT + 10
_WIDTH = theme.PANEL_WIDTH - 14
_LETTER_WIDTH = 5.6
_PADDING = 9


class Chip(NamedTuple):
    text: str
    ready: bool
    line: int
    left: float
    width: float


def lay_out_cards(game: Game, scenario: Scenario, index: int, in_full: bool) -> list[Chip]:
    """By name, on as many lines as that takes, or else by initials on one line."""
    upgrades = upgrades_in(scenario.cards[index].upgrades)
    chips = []
    line = 0
    left = 0.0
    for upgrade in upgrades:
        text = upgrade.label if in_full else _initials(upgrade)
        # Room is always left for time tokens, so that nothing moves as the game goes on.
        width = _LETTER_WIDTH * (len(text) + 2) + _PADDING
        if not in_full:
            width = min(36.0, _WIDTH / len(upgrades))
        elif left + width > _WIDTH:
            line += 1
            left = 0.0
        if time_tokens := game.outfits[index].time_tokens[upgrade]:
            text += f" {time_tokens}"
        chips.append(Chip(text, is_ready(game, scenario, index, upgrade), line, left, width))
        left += width
    return chips


def height_of(chips: list[Chip]) -> int:
    return LINE_HEIGHT * (chips[-1].line + 1) if chips else 0


def draw_cards(chips: list[Chip], top: float) -> list[Shape]:
    shapes: list[Shape] = []
    for chip in chips:
        left = _LEFT + chip.left
        upper = top + chip.line * LINE_HEIGHT
        width = chip.width - 3
        middle = left + width / 2, upper + 7
        ground = style.PLAYER.faded(60) if chip.ready else theme.SPACE
        size = 10 if width > 24 else 7
        shapes += [
            Polygon(rectangle(left, upper, width, 13), ground),
            Label(middle, chip.text, theme.TEXT if chip.ready else theme.DIM, size, "middle"),
        ]
        if not chip.ready:
            stroke = [(left, upper + 13), (left + width, upper)]
            shapes.append(Line(stroke, style.BOARDERS.colour.faded(170), 1))
    return shapes


def _initials(upgrade: Upgrade) -> str:
    words = upgrade.label.split()
    return "".join(word[0] for word in words) if len(words) > 1 else upgrade.label[:3]
