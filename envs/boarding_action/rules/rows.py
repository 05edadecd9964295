"""A row of squares as the bits of a number."""

from ...core.jit import rule


@rule
def span(first: int, last: int) -> int:
    """The bits from `first` to `last`."""
    return (2 << last) - (1 << first)


@rule
def widen(bits: int) -> int:
    return bits | (bits << 1) | (bits >> 1)
