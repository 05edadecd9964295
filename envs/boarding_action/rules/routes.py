"""Shortest routes. A flood spreads half an inch at a time, a whole column in one word."""

import numpy as np

from ...kit.bits import lowest_bit, widen
from ...kit.jit import rule
from ..state import FAR, MAX_HEIGHT, MAX_WIDTH, Bitboard, Flood, Route

STEP = 2
DIAGONAL = 3


@rule
def begin_flood(flood: Flood) -> None:
    seen = flood.seen
    rings = flood.rings
    for x in range(flood.left, flood.right + 1):
        column = np.uint64(x)
        seen[column] = rings[0][column] = rings[1][column] = rings[2][column] = rings[3][column] = 0
    flood.cost = 0
    flood.idle = 0
    flood.left, flood.right = MAX_WIDTH, -1


@rule
def add_sources(flood: Flood, x: int, squares: int) -> None:
    if squares:
        flood.seen[x] |= squares
        flood.rings[0][x] |= squares
        flood.left, flood.right = min(flood.left, x), max(flood.right, x)


@rule
def add_contacts(flood: Flood, within: Bitboard, x: int, y: int) -> None:
    """The squares next to one become sources."""
    for column in range(x - 1, x + 2):
        add_sources(flood, column, widen(1 << y) & within[column])


@rule
def _beside(squares: int) -> int:
    return (squares << 1) | (squares >> 1)


@rule
def spread(flood: Flood, passable: Bitboard, limit: int) -> bool:
    """Go on to `limit` half inches, and say if there may be more. No step cuts a corner."""
    seen = flood.seen
    while flood.cost < limit and flood.idle < DIAGONAL:
        flood.cost += 1
        ring = flood.rings[flood.cost & 3]
        straight = flood.rings[(flood.cost - STEP) & 3]
        diagonal = flood.rings[(flood.cost - DIAGONAL) & 3]
        left, right = max(flood.left - 1, 0), min(flood.right + 1, MAX_WIDTH - 1)
        # Each column hands on what it has read, to the one that is east of it.
        found = 0
        west = straight[left - 1]
        own = straight[left]
        from_west = diagonal[left - 1]
        open_west = passable[left - 1]
        slanting = diagonal[left]
        here = passable[left]
        for x in range(left, right + 1):
            column = np.uint64(x)
            next_column = np.uint64(x + 1)
            east = straight[next_column]
            from_east = diagonal[next_column]
            open_east = passable[next_column]
            new = west | east | _beside(own)
            new |= _beside(from_west & here) & open_west | _beside(from_east & here) & open_east
            new &= here & ~seen[column]
            ring[column] = new
            seen[column] |= new
            found |= new
            west = own
            own = east
            from_west = slanting
            slanting = from_east
            open_west = here
            here = open_east
        flood.idle = 0 if found else flood.idle + 1
        if ring[left]:
            flood.left = left
        if ring[right]:
            flood.right = right
    return flood.idle < DIAGONAL


@rule
def _surroundings(wanted: Bitboard, inches: int) -> tuple[int, int, int]:
    """The first and last columns, and the rows, that are within some inches of a wanted square."""
    west = MAX_WIDTH
    east = 0
    rows = 0
    for x in range(MAX_WIDTH):
        west = min(west, x if wanted[x] else MAX_WIDTH)
        east = max(east, x if wanted[x] else 0)
        rows = rows | wanted[x]
    for _ in range(inches):
        rows = widen(rows)
    return max(west - inches, 0), min(east + inches, MAX_WIDTH - 1), rows


@rule
def write_route(
    flood: Flood, passable: Bitboard, wanted: Bitboard, inches: int, route: Route
) -> None:
    """Write down the way to the flood's sources, for moves of some inches from wanted squares."""
    west, east, rows = _surroundings(wanted, inches)
    for square in range(west * MAX_HEIGHT, (east + 1) * MAX_HEIGHT):
        route[np.uint64(square)] = FAR
    pending = west
    while True:
        ring = flood.rings[flood.cost & 3]
        for x in range(max(flood.left, west), min(flood.right, east) + 1):
            squares = ring[x] & rows
            while squares:
                route[np.uint64(x * MAX_HEIGHT + lowest_bit(squares))] = flood.cost
                squares &= squares - 1
        while pending <= east and wanted[pending] & ~flood.seen[pending] == 0:
            pending += 1
        if pending > east or not spread(flood, passable, flood.cost + 1):
            return


@rule
def route_length(route: Route, x: int, y: int) -> int:
    return int(np.int64(route[x * MAX_HEIGHT + y]))
