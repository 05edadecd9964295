"""Decks that are drawn as text."""

from statistics import mode

import numpy as np

from ...kit.records import Bools, Ints, new_records, record_at
from ..rules.deck import objective_squares
from ..state import MAX_HEIGHT, MAX_WIDTH, Deck

FLOOR = "."
BULKHEAD = "#"
CRATES = "c"
SMALLEST = 8


def place(x: int, y: int) -> str:
    return f"row {y + 1}, column {x + 1}"


def tidy_plan(text: str) -> str:
    """Without indentation or blank lines, and checked for all that needs no other setting."""
    rows = [line.strip().lower() for line in text.splitlines() if line.strip()]
    if not rows:
        return ""
    for y, row in enumerate(rows):
        for x, square in enumerate(row):
            if square not in (FLOOR, BULKHEAD, CRATES):
                raise ValueError(
                    f"{place(x, y)} has {square!r}. A square is "
                    f"{FLOOR!r} (floor), {BULKHEAD!r} (bulkhead) or {CRATES!r} (crates)"
                )
    lengths = [len(row) for row in rows]
    width = mode(lengths)
    for y, length in enumerate(lengths):
        if length != width:
            raise ValueError(f"row {y + 1} has {length} squares, and most rows have {width}")
    if not (SMALLEST <= width <= MAX_WIDTH and SMALLEST <= len(rows) <= MAX_HEIGHT):
        raise ValueError(
            f"it is {width} x {len(rows)}, and a deck is from "
            f"{SMALLEST} x {SMALLEST} to {MAX_WIDTH} x {MAX_HEIGHT}"
        )
    plan = "\n".join(rows)
    _check_connected(squares_of(plan) != BULKHEAD)
    return plan


def squares_of(plan: str) -> np.ndarray:
    """Characters, at [x, y]."""
    return np.array([list(row) for row in plan.splitlines()]).T


def _check_connected(floor: Bools) -> None:
    from scipy.ndimage import label

    parts, count = label(floor)  # side by side only, since no step cuts a corner
    if count == 0:
        raise ValueError("it has no floor")
    if count > 1:
        largest = np.bincount(parts[floor]).argmax()
        y, x = np.argwhere((floor & (parts != largest)).T)[0]
        raise ValueError(f"the floor at {place(x, y)} is cut off from the rest")


def as_columns(squares: Bools) -> Ints:
    columns: Ints = (squares.astype(np.int64) << np.arange(squares.shape[1])).sum(axis=1)
    return columns


def fill_deck(deck: Deck, squares: np.ndarray) -> None:
    deck.width, deck.height = squares.shape
    np.asarray(deck.floor)[: deck.width] = as_columns(squares != BULKHEAD)
    np.asarray(deck.crates)[: deck.width] = as_columns(squares == CRATES)


def as_deck(squares: np.ndarray) -> Deck:
    deck: Deck = record_at(new_records(Deck, 1))
    fill_deck(deck, squares)
    return deck


def objectives_that_fit(squares: np.ndarray, zone: Bools, margin: int, spacing: int) -> int:
    """How many of three can be named, wherever the earlier ones are put."""
    deck = as_deck(squares)
    columns = np.array([objective_squares(deck, x, margin) for x in range(deck.width)], np.int64)
    spots = np.argwhere((columns[:, None] >> np.arange(deck.height)) & zone)
    if len(spots) > 2 * (2 * spacing) ** 2:
        return 3
    apart = ((spots[:, None] - spots) ** 2).sum(axis=2) >= spacing**2
    if not apart.any(axis=1).all() or not len(spots):
        return min(len(spots), 1)
    ways = apart.astype(np.float32)
    return 3 if (ways @ ways)[apart].all() else 2
