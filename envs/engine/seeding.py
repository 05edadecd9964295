"""From a user's seed to the key from which each game's dice are derived."""

import os
from typing import Any

import numpy as np

from ..kit.errors import one_of, whole_number

# One seed gives each purpose its own games, so that no training game can be in a test.
STREAMS = ("training", "validation", "evaluation")


class GameKey:
    """Without a seed it is drawn from the system, and drawn again in each copy and each fork.

    So copies of an unseeded environment finish the game that they are in alike, and then differ.
    """

    def __init__(self, seed: int | None, stream: str) -> None:
        self.seed = None if seed is None else whole_number("seed", seed, 0)
        self.stream = one_of("stream", stream, STREAMS)
        self.draw(self.seed)

    def __reduce__(self) -> tuple[Any, ...]:
        return GameKey, (self.seed, self.stream)

    def draw(self, entropy: int | None) -> None:
        """Gymnasium draws an unseeded environment's entropy itself, and shows it to the user."""
        sequence = np.random.SeedSequence(entropy, spawn_key=(STREAMS.index(self.stream),))
        self._value = int(sequence.generate_state(1, np.uint64)[0]) >> 1
        self._process = os.getpid()

    @property
    def value(self) -> int:
        if self._process != os.getpid():
            self.draw(self.seed)
        return self._value
