"""Several dice as one number, so that an event can report them. Each die takes four bits."""

from ...kit.dice import roll
from ...kit.jit import rule
from ..state import Game

DIE_BITS = 4
FACE = 0b0111
SUCCESS = 0b1000
NOT_ROLLED = 7  # as a face: the result was certain


@rule
def add_die(dice: int, face: int, success: bool) -> int:
    return dice << DIE_BITS | face | (SUCCESS if success else 0)


@rule
def two_dice(game: Game) -> int:
    first = add_die(0, roll(game.dice, 6), False)
    return add_die(first, roll(game.dice, 6), False)


@rule
def total_of(dice: int) -> int:
    total = 0
    while dice:
        total += dice & FACE
        dice >>= DIE_BITS
    return total


@rule
def highest_of(dice: int) -> int:
    """Of two dice."""
    return max(dice & FACE, dice >> DIE_BITS)
