"""Directions, range and sight."""

import numpy as np

from ...kit.jit import rule
from ..state import CACHE, FREE, SIZE, Game, Ground

# Directions run clockwise from the north. The even ones are the facings.
NORTH, EAST, SOUTH, WEST = 0, 2, 4, 6
DIRECTIONS = 8
_EASTWARD = np.array([0, 1, 1, 1, 0, -1, -1, -1])


@rule
def offset(direction: int) -> tuple[int, int]:
    """Any whole number names a direction, so that turns can be added up."""
    return _EASTWARD[direction & 7], _EASTWARD[(direction - 2) & 7]


@rule
def turned(dx: int, dy: int, direction: int) -> tuple[int, int]:
    """An offset that has been turned clockwise from north to a facing."""
    to_x, to_y = offset(direction)
    return -dx * to_y - dy * to_x, dx * to_x - dy * to_y


@rule
def steps(dx: int, dy: int) -> int:
    return max(abs(dx), abs(dy))


@rule
def straight_away(dx: int, dy: int) -> tuple[int, int]:
    """The step that is nearest to an offset's direction."""
    across = int(5 * abs(dx) > 2 * abs(dy))
    down = int(5 * abs(dy) > 2 * abs(dx))
    return across if dx > 0 else -across, down if dy > 0 else -down


@rule
def facing_toward(dx: int, dy: int) -> int:
    if abs(dx) >= abs(dy):
        return EAST if dx > 0 else WEST
    return SOUTH if dy > 0 else NORTH


@rule
def in_front(facing: int, dx: int, dy: int) -> bool:
    """The squares level with a model belong to its front half."""
    ahead_x, ahead_y = offset(facing)
    return dx * ahead_x + dy * ahead_y >= 0


@rule
def on_grid(x: int, y: int) -> bool:
    return (min(x, y) >= 0) & (max(x, y) < SIZE)


@rule
def is_free(game: Game, x: int, y: int) -> bool:
    return on_grid(x, y) and game.pieces[x * SIZE + y] == FREE


@rule
def in_noise(game: Game, x: int, y: int) -> bool:
    return game.ground[x * SIZE + y] == Ground.NOISE.value


@rule
def in_sight(game: Game, model: int, x: int, y: int, dx: int, dy: int) -> bool:
    """For a model that stands, or would stand, at (x, y). A line may graze a corner."""
    across, down = abs(dx), abs(dy)
    if across + down == 0:
        return True
    square = x * SIZE + y
    last = (x + dx) * SIZE + y + dy
    # Below 0, the line leaves a square by its east or west side, and at 0 by a corner.
    lean = down - across
    while True:
        before = lean
        if before <= 0:
            square += SIZE if dx > 0 else -SIZE
            lean += 2 * down
        if before >= 0:
            square += 1 if dy > 0 else -1
            lean -= 2 * across
        if square == last:
            return True
        piece = game.pieces[square]
        if FREE < piece < CACHE and piece != model + 1:
            return False
