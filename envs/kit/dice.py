"""All randomness. A stream is a key and a count, so it is copied with its game."""

from typing import Any

import numpy as np

from .jit import rule

_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)
_SPAN = float(2**53)


class Stream:
    key: int
    drawn: int


@rule
def derive(key: Any, index: Any) -> Any:
    """The top 63 bits of output `index` of SplitMix64 seeded with `key`. Takes arrays too."""
    bits = np.uint64(key) + (np.uint64(index) + np.uint64(1)) * _GAMMA
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MULTIPLIER
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MULTIPLIER
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1))


@rule
def fraction(key: Any, index: Any) -> Any:
    """`derive` as a number from 0 up to 1."""
    return (derive(key, index) >> 10) / _SPAN


@rule
def seed_stream(stream: Stream, key: int) -> None:
    stream.key = key
    stream.drawn = 0


@rule
def uniform(stream: Stream, low: float, high: float) -> float:
    stream.drawn += 1
    return float(low + (high - low) * fraction(stream.key, stream.drawn))


@rule
def _throw(stream: Stream, sides: int) -> int:
    return 1 + int(uniform(stream, 0.0, float(sides)))


@rule
def roll(stream: Stream, sides: int) -> int:
    """One die, from 1 to `sides`. Tests script every roll by replacing `_throw`."""
    return _throw(stream, sides)
