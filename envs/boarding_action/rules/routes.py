"""Shortest routes. A flood spreads half an inch at a time, a whole column in one word."""

import numpy as np

from ...core.bits import lowest_bit
from ...core.jit import rule
from ..state import COLUMNS, FAR, MAX_HEIGHT, MAX_WIDTH, Board, Flood, Route
from .rows import widen

STEP, DIAGONAL = 2, 3


@rule
def begin_flood(flood: Flood) -> None:
    seen, rings = flood.seen, flood.rings
    for x in range(flood.left, flood.right + 1):
        seen[x] = rings[0][x] = rings[1][x] = rings[2][x] = rings[3][x] = 0
    flood.cost, flood.idle, flood.left, flood.right = 0, 0, MAX_WIDTH, -1


@rule
def add_sources(flood: Flood, x: int, squares: int) -> None:
    if squares:
        flood.seen[x] |= squares
        flood.rings[0][x] |= squares
        flood.left, flood.right = min(flood.left, x), max(flood.right, x)


@rule
def add_contacts(flood: Flood, within: Board, x: int, y: int) -> None:
    """The squares next to one become sources."""
    for column in range(x - 1, x + 2):
        add_sources(flood, column, widen(1 << y) & within[column])


@rule
def spread(flood: Flood, passable: Board, limit: int) -> bool:
    """Go on to `limit` half inches, and say if there may be more. No step cuts a corner."""
    seen = flood.seen
    while flood.cost < limit and flood.idle < DIAGONAL:
        flood.cost += 1
        ring = flood.rings[flood.cost & 3]
        straight = flood.rings[(flood.cost - STEP) & 3]
        diagonal = flood.rings[(flood.cost - DIAGONAL) & 3]
        left, right = max(flood.left - 1, 0), min(flood.right + 1, MAX_WIDTH - 1)
        found = 0
        for x in range(left, right + 1):
            here = passable[x]
            west, east = diagonal[x - 1] & here, diagonal[x + 1] & here
            new = straight[x - 1] | straight[x + 1] | (straight[x] << 1) | (straight[x] >> 1)
            new |= ((west << 1) | (west >> 1)) & passable[x - 1]
            new |= ((east << 1) | (east >> 1)) & passable[x + 1]
            new &= here & ~seen[x]
            ring[x] = new
            seen[x] |= new
            found |= new
        flood.idle = 0 if found else flood.idle + 1
        if ring[left]:
            flood.left = left
        if ring[right]:
            flood.right = right
    return flood.idle < DIAGONAL


@rule
def chart(flood: Flood, passable: Board, wanted: Board, route: Route) -> None:
    """Write down the way to the flood's sources, until all wanted squares are on it."""
    for square in range(MAX_WIDTH * MAX_HEIGHT):
        route[square] = FAR
    pending = 0
    while True:
        ring, cost = flood.rings[flood.cost & 3], min(flood.cost, FAR - 1)
        for x in range(max(flood.left, 0), flood.right + 1):
            squares = ring[x]
            while squares:
                route[x * MAX_HEIGHT + lowest_bit(squares)] = cost
                squares &= squares - 1
        while pending < COLUMNS and wanted[pending] & ~flood.seen[pending] == 0:
            pending += 1
        if pending == COLUMNS or not spread(flood, passable, flood.cost + 1):
            return


@rule
def way_from(route: Route, x: int, y: int) -> int:
    return int(np.int64(route[x * MAX_HEIGHT + y]))
