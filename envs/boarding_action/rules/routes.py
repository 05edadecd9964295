"""Shortest routes. A flood spreads half an inch at a time, a whole column in one word."""

import numpy as np

from ...kit.bits import lowest_bit, widen
from ...kit.jit import rule
from ...kit.lanes import Lanes, any_set, loader, low_shorts, moved_down, moved_up, store
from ..state import COLUMNS, FAR, MAX_HEIGHT, MAX_WIDTH, Bitboard, Flood, Route

STEP = 2
DIAGONAL = 3
_AT_ONCE = 4  # columns
_load_columns = loader(_AT_ONCE)

# A patch is a set of 16 x 16 squares: a lane for each column, and in it a bit for each row.
PATCH = 16
PATCH_RADIUS = PATCH // 2 - 1
_load_patch = loader(PATCH)
_ONE_IN_THE_MIDDLE = (np.arange(2 * PATCH) == PATCH).astype(np.uint16)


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
def _beside(squares: Lanes) -> Lanes:
    return (squares << 1) | (squares >> 1)


@rule
def _west_of(board: Bitboard, x: int) -> Lanes:
    return _load_columns(board, x - 1) if x else moved_up(_load_columns(board, 0))


@rule
def spread(flood: Flood, passable: Bitboard, limit: int) -> bool:
    """Go on to `limit` half inches, and say if there may be more. No step cuts a corner."""
    while flood.cost < limit and flood.idle < DIAGONAL:
        flood.cost += 1
        ring = flood.rings[flood.cost & 3]
        straight = flood.rings[(flood.cost - STEP) & 3]
        diagonal = flood.rings[(flood.cost - DIAGONAL) & 3]
        left = max(flood.left - 1, 0)
        right = min(flood.right + 1, MAX_WIDTH - 1)
        found = False
        for x in range(left & -_AT_ONCE, right + 1, _AT_ONCE):
            here = _load_columns(passable, x)
            seen = _load_columns(flood.seen, x)
            sideways = _west_of(straight, x) | _load_columns(straight, x + 1)
            from_west = _beside(_west_of(diagonal, x) & here) & _west_of(passable, x)
            from_east = _beside(_load_columns(diagonal, x + 1) & here)
            from_east = from_east & _load_columns(passable, x + 1)
            new = _beside(_load_columns(straight, x)) | sideways | from_west | from_east
            new = new & here & ~seen
            store(ring, x, new)
            store(flood.seen, x, seen | new)
            found |= any_set(new)
        flood.idle = 0 if found else flood.idle + 1
        if ring[left]:
            flood.left = left
        if ring[right]:
            flood.right = right
    return flood.idle < DIAGONAL


@rule
def patch_corner(x: int, y: int) -> tuple[int, int]:
    """The north-west square of a patch that holds all within PATCH_RADIUS of a square."""
    return min(max(x - PATCH_RADIUS, 0), COLUMNS - PATCH), max(y - PATCH_RADIUS, 0)


@rule
def patch_of(board: Bitboard, west: int, north: int) -> Lanes:
    return low_shorts(_load_patch(board, west) >> north)


@rule
def spread_in_patch(passable: Lanes, column: int, row: int, limit: int) -> Lanes:
    """The squares that `spread` would reach from one. A patch stays in registers, so it is fast."""
    open_west = moved_up(passable)
    open_east = moved_down(passable)
    latest = _load_patch(_ONE_IN_THE_MIDDLE, PATCH - column) << int(row)
    # What had been reached a step and a diagonal step before the next half inch.
    straight = diagonal = latest & 0
    for _ in range(limit):
        new = moved_up(straight) | moved_down(straight) | _beside(straight)
        new = new | _beside(moved_up(diagonal) & passable) & open_west
        new = new | _beside(moved_down(diagonal) & passable) & open_east
        diagonal = straight
        straight = latest
        latest = latest | new & passable
    return latest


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
