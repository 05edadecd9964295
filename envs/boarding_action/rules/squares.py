"""Range, contact and sight."""

import math

from ...kit.bits import has, span, widen
from ...kit.jit import rule
from ..state import MAX_WIDTH, Bitboard, Deck

CONTACT = 2  # the square of the greatest range at which two pieces touch

# Sight lines are traced in fixed point. A line misses a corner by 1/144 or more, or not at all.
_SHIFT = 24
_ONE = 1 << _SHIFT
_GRAZE = _ONE >> 10


@rule
def squared(dx: int, dy: int) -> int:
    return dx * dx + dy * dy


@rule
def on_deck(deck: Deck, x: int, y: int) -> bool:
    return 0 <= x < deck.width and 0 <= y < deck.height


@rule
def edge_gap(deck: Deck, x: int, y: int) -> int:
    """Whole squares between this one and the nearest edge."""
    return min(x, y, deck.width - 1 - x, deck.height - 1 - y)


@rule
def inside(deck: Deck, x: int, margin: int) -> int:
    """The squares of a column that lie wholly `margin` or more from every edge."""
    if margin <= x < deck.width - margin and 2 * margin < deck.height:
        return span(margin, deck.height - 1 - margin)
    return 0


@rule
def near(board: Bitboard, x: int) -> int:
    """The squares of a column that are on or next to any of a board's."""
    return widen(board[x - 1] | board[x] | board[x + 1])


@rule
def fill(board: Bitboard, bits: int) -> None:
    for x in range(MAX_WIDTH):
        board[x] = bits


@rule
def may_step(board: Bitboard, x: int, y: int, dx: int, dy: int) -> bool:
    """A diagonal step cuts no corner."""
    if y + dy < 0:
        return False
    return has(board[x + dx] & board[x], y + dy) and has(board[x + dx], y)


@rule
def in_sight(deck: Deck, x: int, y: int, to_x: int, to_y: int) -> bool:
    """The line between the centres touches no bulkhead, not even at a corner."""
    if to_x < x:
        x, y, to_x, to_y = to_x, to_y, x, y
    floor = deck.floor
    entering = y * _ONE + _ONE // 2
    last = to_y * _ONE + _ONE // 2
    slope = int((to_y - y) * _ONE / max(to_x - x, 1))
    leaving = entering + (slope >> 1)
    for column in range(x, to_x + 1):
        if column == to_x:
            leaving = last
        north, south = min(entering, leaving) - _GRAZE, max(entering, leaving) + _GRAZE
        if span(north >> _SHIFT, south >> _SHIFT) & ~floor[column]:
            return False
        entering = leaving
        leaving = leaving + slope
    return True


@rule
def distance(dx: int, dy: int) -> float:
    return math.sqrt(squared(dx, dy))
