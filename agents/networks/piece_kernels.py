"""The part of the network `relational` that reads the pieces, as compiled code.

A piece's reading has three parts, each of `Pieces.part` lanes: its pointer, key and summary. The
first two line up with the two halves of an action's reading. An `mlp` has no slots.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...envs.kit.jit import rule
from ...envs.kit.lanes import Lanes, loader, store, where_positive
from ...envs.kit.records import Array, Floats, Singles
from ...envs.kit.stack import on_stack
from .relational import PER_PIECE

READING_LANES = 32  # the readings' widths are padded with zeros to multiples of this
MAX_SLOTS = 128
MAX_PIECE_FLOATS = 2**14  # of all slots' readings together

load_reading = loader(READING_LANES)
_ZEROS = np.zeros(READING_LANES, np.float32)
_ABSENT = -1


class Pieces(NamedTuple):
    """The first four have a number for each slot."""

    starts: NDArray[np.uint32]  # in the situation
    sizes: NDArray[np.uint32]
    columns: NDArray[np.uint32]  # the first row of the weights that reads it
    pools: NDArray[np.uint32]  # where its summary goes, among the trunk's inputs
    targets: NDArray[np.uint32]  # for each action, its slot from 1, or 0
    part: int


class Seen:
    """One decision's pieces. Empty slots are left out."""

    count: int
    slots: Annotated[Array[int], MAX_SLOTS]
    places: Annotated[Array[int], MAX_SLOTS + 1]  # by slot, from 1: where its reading starts
    readings: Annotated[Singles, MAX_PIECE_FLOATS]
    slopes: Annotated[Singles, MAX_PIECE_FLOATS]


new_seen = on_stack(Seen)


@rule
def read_pieces(pieces: Pieces, weights: Floats, situation: Floats, seen: Seen) -> None:
    """The weights start with a bias for each slot."""
    count = 0
    seen.places[0] = _ABSENT
    for slot in range(len(pieces.starts)):
        fields = situation[pieces.starts[slot] : pieces.starts[slot] + pieces.sizes[slot]]
        filled = False
        for field in range(len(fields)):
            filled |= fields[field] != 0
        place = count * 3 * pieces.part
        seen.places[slot + 1] = place if filled else _ABSENT
        if not filled:
            continue
        own = weights[pieces.columns[slot] :]
        for start in range(0, 3 * pieces.part, READING_LANES):
            reading = load_reading(weights[slot], start)
            for field in range(len(fields)):
                reading = reading + load_reading(own[field], start) * fields[field]
            store(seen.readings, place + start, reading)
        seen.slots[count] = slot
        count += 1
    seen.count = count


@rule
def pool_pieces(pieces: Pieces, seen: Seen, inputs: Floats) -> None:
    """Add the summaries to the trunk's inputs."""
    for piece in range(seen.count):
        pool = pieces.pools[seen.slots[piece]]
        for lane in range(0, pieces.part, READING_LANES):
            summary = load_reading(seen.readings, (3 * piece + 2) * pieces.part + lane)
            share = where_positive(summary, summary) * PER_PIECE
            store(inputs, pool + lane, load_reading(inputs, pool + lane) + share)


@rule
def with_pointer(pieces: Pieces, seen: Seen, action: int, start: int, reading: Lanes) -> Lanes:
    place = seen.places[pieces.targets[action]]
    if place == _ABSENT:
        return reading
    return reading + load_reading(seen.readings, place + start)


@rule
def relate(pieces: Pieces, seen: Seen, start: int, probe: Lanes) -> Lanes:
    sums = load_reading(_ZEROS, 0)
    for piece in range(seen.count):
        pair = probe + load_reading(seen.readings, 3 * piece * pieces.part + start)
        sums = sums + where_positive(pair, pair)
    return sums * PER_PIECE


@rule
def back_through_pools(pieces: Pieces, seen: Seen, input_slopes: Floats) -> None:
    """This starts the pieces' slopes, and the next two add to them."""
    for piece in range(seen.count):
        first = 3 * piece * pieces.part
        for start in range(0, 2 * pieces.part, READING_LANES):
            store(seen.slopes, first + start, load_reading(_ZEROS, 0))
        pool = pieces.pools[seen.slots[piece]]
        for lane in range(0, pieces.part, READING_LANES):
            place = first + 2 * pieces.part + lane
            slope = load_reading(input_slopes, pool + lane) * PER_PIECE
            store(seen.slopes, place, where_positive(load_reading(seen.readings, place), slope))


@rule
def back_through_pointer(pieces: Pieces, seen: Seen, action: int, start: int, slope: Lanes) -> None:
    place = seen.places[pieces.targets[action]]
    if place != _ABSENT:
        store(seen.slopes, place + start, load_reading(seen.slopes, place + start) + slope)


@rule
def back_through_pairs(pieces: Pieces, seen: Seen, start: int, probe: Lanes, slope: Lanes) -> Lanes:
    """Gives the probe's slope."""
    share = slope * PER_PIECE
    sums = load_reading(_ZEROS, 0)
    for piece in range(seen.count):
        place = 3 * piece * pieces.part + start
        gated = where_positive(probe + load_reading(seen.readings, place), share)
        store(seen.slopes, place, load_reading(seen.slopes, place) + gated)
        sums = sums + gated
    return sums


@rule
def add_piece_gradients(pieces: Pieces, situation: Floats, seen: Seen, gradients: Floats) -> None:
    for piece in range(seen.count):
        slot = seen.slots[piece]
        fields = situation[pieces.starts[slot] : pieces.starts[slot] + pieces.sizes[slot]]
        own = gradients[pieces.columns[slot] :]
        for start in range(0, 3 * pieces.part, READING_LANES):
            slope = load_reading(seen.slopes, 3 * piece * pieces.part + start)
            store(gradients[slot], start, load_reading(gradients[slot], start) + slope)
            for field in range(len(fields)):
                store(own[field], start, load_reading(own[field], start) + slope * fields[field])
