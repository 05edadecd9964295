"""Whole numbers as small sets."""

from typing import Any

from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from .dice import Stream, roll
from .jit import rule


def lowest_bit(bits: int) -> int:
    return int(bits & -bits).bit_length() - 1


def count_bits(bits: int) -> int:
    return int(bits).bit_count()


@type_callable(lowest_bit)
@type_callable(count_bits)
def _from_bits_to_number(context: Any) -> Any:
    def signature(bits: Any) -> Any:
        return types.int64(types.int64) if isinstance(bits, types.Integer) else None

    return signature


@lower_builtin(lowest_bit, types.int64)  # type: ignore[no-untyped-call, untyped-decorator]
def _count_trailing_zeros(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.cttz(arguments[0], cgutils.false_bit)


@lower_builtin(count_bits, types.int64)  # type: ignore[no-untyped-call, untyped-decorator]
def _count_ones(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


@rule
def has(bits: int, index: int) -> bool:
    return (bits >> index) & 1 != 0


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
