"""The fields that every mission's game record starts with."""

from typing import Any

from .dice import Stream, derive, seed_stream
from .jit import rule

PASS = 0
ANY_SIDE = -1
NO_WINNER = -1


class Task:
    """What the engine's `play` does with a game. Starting shares it so that the rules link once."""

    WAIT = 0  # so that a product with False means it
    STEP = 1
    START = 2


class BaseGame:
    game_id: int
    setup: Stream  # the layout, which is the same whoever plays
    dice: Stream
    agent_key: int  # the source of the seeds that views give to agents
    steps: int
    mover: int  # the side that must decide now
    over: bool
    winner: int  # once over: a side, or NO_WINNER for a draw


@rule
def seed_game(game: BaseGame, key: int) -> None:
    seed_stream(game.setup, derive(key, 0))
    seed_stream(game.dice, derive(key, 1))
    # `derive` can be undone, and an agent must not get from its seeds to the dice.
    game.agent_key = derive(key, 2) ^ derive(key, 3)


@rule
def no_secrets(game: Any, scenario: Any, side: int) -> None:
    """The `resample_hidden` of a mission in which both sides know all but the dice."""
