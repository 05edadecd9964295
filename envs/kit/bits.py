"""Whole numbers as small sets."""

from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import overload

from .dice import Stream, roll
from .jit import rule


def lowest_bit(bits: int) -> int:
    return int(bits & -bits).bit_length() - 1


@overload(lowest_bit, inline="always")
def _compiled_lowest_bit(bits):  # type: ignore[no-untyped-def]
    def one_instruction(bits):  # type: ignore[no-untyped-def]
        return trailing_zeros(bits)  # type: ignore[call-arg]

    return one_instruction


@rule
def has(bits: int, index: int) -> bool:
    return (bits >> index) & 1 != 0


@rule
def count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@rule
def random_bit(stream: Stream, bits: int) -> int:
    for _ in range(roll(stream, count_bits(bits)) - 1):
        bits &= bits - 1
    return lowest_bit(bits)


@rule
def span(first: int, last: int) -> int:
    """The bits from `first` to `last`."""
    return (2 << last) - (1 << first)


@rule
def widen(bits: int) -> int:
    return bits | (bits << 1) | (bits >> 1)
