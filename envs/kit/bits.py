"""Whole numbers as small sets."""

from typing import Any

from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from .dice import Stream, roll
from .jit import rule


def lowest_bit(bits: int) -> int:
    return int(bits & -bits).bit_length() - 1


@type_callable(lowest_bit)  # type: ignore[no-untyped-call, untyped-decorator]
def _type_lowest_bit(context: Any) -> Any:
    return lambda bits: types.unliteral(bits) if isinstance(bits, types.Integer) else None


@lower_builtin(lowest_bit, types.Integer)  # type: ignore[no-untyped-call, untyped-decorator]
def _count_trailing_zeros(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.cttz(arguments[0], cgutils.false_bit)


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
