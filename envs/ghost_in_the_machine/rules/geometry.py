"""Measuring between square bases. In a pose's own frame, x is ahead and y is to the left."""

import math
from typing import NamedTuple

from ...kit.jit import rule
from ..state import BASE, BOARD, RANGE_BAND, Ship

HALF = BASE / 2
CORNER = HALF * math.sqrt(2)  # from a base's centre
# Ships often line up exactly, and rounding must not turn a touch into an overlap.
TOLERANCE = 1e-6
_CORNERS = ((HALF, HALF), (-HALF, HALF), (-HALF, -HALF), (HALF, -HALF))


class Pose(NamedTuple):
    x: float
    y: float
    cos: float
    sin: float


class Ruler(NamedTuple):
    """The shortest line from a base to something, in the base's frame."""

    squared: float  # length
    from_x: float
    from_y: float
    to_x: float
    to_y: float


@rule
def pose_of(ship: Ship) -> Pose:
    return Pose(ship.x, ship.y, ship.cos, ship.sin)


@rule
def place(ship: Ship, pose: Pose) -> None:
    ship.x, ship.y, ship.cos, ship.sin = pose


@rule
def squared(x: float, y: float) -> float:
    return x * x + y * y


@rule
def to_local(frame: Pose, x: float, y: float) -> tuple[float, float]:
    east, north = x - frame.x, y - frame.y
    return east * frame.cos + north * frame.sin, north * frame.cos - east * frame.sin


@rule
def from_local(frame: Pose, x: float, y: float) -> tuple[float, float]:
    return frame.x + x * frame.cos - y * frame.sin, frame.y + x * frame.sin + y * frame.cos


@rule
def relative(frame: Pose, pose: Pose) -> Pose:
    """`pose` as seen from `frame`."""
    x, y = to_local(frame, pose.x, pose.y)
    cos = pose.cos * frame.cos + pose.sin * frame.sin
    return Pose(x, y, cos, pose.sin * frame.cos - pose.cos * frame.sin)


@rule
def compose(frame: Pose, pose: Pose) -> Pose:
    """The inverse of `relative`."""
    x, y = from_local(frame, pose.x, pose.y)
    cos = pose.cos * frame.cos - pose.sin * frame.sin
    return Pose(x, y, cos, pose.sin * frame.cos + pose.cos * frame.sin)


@rule
def edge_gap(pose: Pose) -> float:
    """From a base to the nearest edge; negative if part of it is past the edge."""
    centre_gap = min(min(pose.x, BOARD - pose.x), min(pose.y, BOARD - pose.y))
    return centre_gap - HALF * (abs(pose.cos) + abs(pose.sin))


@rule
def off_board(pose: Pose) -> bool:
    return edge_gap(pose) < -TOLERANCE


@rule
def room_toward(x: float, y: float, cos: float, sin: float) -> float:
    """From a point on the board to the edge, in one direction."""
    across = (BOARD - x if cos > 0 else x) / max(abs(cos), TOLERANCE)
    up = (BOARD - y if sin > 0 else y) / max(abs(sin), TOLERANCE)
    return min(across, up)


@rule
def overlap(first: Pose, second: Pose) -> bool:
    seen = relative(first, second)
    apart = HALF * (1 + abs(seen.cos) + abs(seen.sin)) - TOLERANCE
    x, y = to_local(seen, 0.0, 0.0)
    return max(max(abs(seen.x), abs(seen.y)), max(abs(x), abs(y))) < apart


@rule
def _squared_from_base(x: float, y: float) -> float:
    return squared(max(abs(x) - HALF, 0.0), max(abs(y) - HALF, 0.0))


@rule
def base_touches_circle(pose: Pose, x: float, y: float, radius: float) -> bool:
    ahead, left = to_local(pose, x, y)
    return _squared_from_base(ahead, left) < radius * radius


@rule
def _squared_to_corners(seen: Pose) -> float:
    """From a base at the origin to the nearest corner of another."""
    u, v = HALF * (seen.cos - seen.sin), HALF * (seen.cos + seen.sin)
    return min(
        min(_squared_from_base(seen.x + u, seen.y + v), _squared_from_base(seen.x - u, seen.y - v)),
        min(_squared_from_base(seen.x - v, seen.y + u), _squared_from_base(seen.x + v, seen.y - u)),
    )


@rule
def gap(first: Pose, second: Pose) -> float:
    """Between the nearest points of two bases that do not overlap."""
    one_way = _squared_to_corners(relative(first, second))
    return math.sqrt(min(one_way, _squared_to_corners(relative(second, first))))


@rule
def range_band(distance: float) -> int:
    return 1 + int(max(distance - TOLERANCE, 0.0) / RANGE_BAND)


@rule
def within_range(first: Pose, second: Pose, band: int) -> bool:
    """Most pairs are settled by the distance between their centres, which is quicker."""
    centres = math.sqrt(squared(first.x - second.x, first.y - second.y)) - band * RANGE_BAND
    if centres > 2 * CORNER + TOLERANCE:
        return False
    return centres < BASE or range_band(gap(first, second)) <= band


@rule
def nearest_on_segment(
    x0: float, y0: float, x1: float, y1: float, x: float, y: float
) -> tuple[float, float]:
    run, rise = x1 - x0, y1 - y0
    share = ((x - x0) * run + (y - y0) * rise) / max(squared(run, rise), TOLERANCE * TOLERANCE)
    share = min(max(share, 0.0), 1.0)
    return x0 + share * run, y0 + share * rise


@rule
def _shorter(ruler: Ruler, x: float, y: float) -> Ruler:
    """The line from a base at the origin to a point, if that is shorter than `ruler`."""
    length = _squared_from_base(x, y)
    if length >= ruler.squared - TOLERANCE:
        return ruler
    return Ruler(length, min(max(x, -HALF), HALF), min(max(y, -HALF), HALF), x, y)


@rule
def _clip(low: float, high: float, start: float, end: float) -> tuple[float, float]:
    """Narrow a stretch of a segment to where a value, running from start to end, is positive."""
    if start < 0 and end < 0:
        return 1.0, 0.0
    if start < 0:
        return max(low, start / (start - end)), high
    if end < 0:
        return low, min(high, start / (start - end))
    return low, high


@rule
def line_of_fire(seen: Pose, arc_sin: float, arc_cos: float) -> Ruler:
    """To the nearest point inside the arc of a base seen from the attacker; endless if none is."""
    ruler = Ruler(math.inf, 0.0, 0.0, 0.0, 0.0)
    if seen.x * arc_sin - abs(seen.y) * arc_cos < -CORNER:
        return ruler
    for corner_x, corner_y in _CORNERS:
        x0, y0 = from_local(seen, corner_x, corner_y)
        x1, y1 = from_local(seen, -corner_y, corner_x)
        start, end = x0 * arc_sin + TOLERANCE, x1 * arc_sin + TOLERANCE
        low, high = _clip(0.0, 1.0, start - y0 * arc_cos, end - y1 * arc_cos)
        low, high = _clip(low, high, start + y0 * arc_cos, end + y1 * arc_cos)
        if low > high:
            continue
        run, rise = x1 - x0, y1 - y0
        x0, y0, x1, y1 = x0 + low * run, y0 + low * rise, x0 + high * run, y0 + high * rise
        ruler = _shorter(_shorter(ruler, x0, y0), x1, y1)
        for own_x, own_y in _CORNERS:
            x, y = nearest_on_segment(x0, y0, x1, y1, own_x, own_y)
            ruler = _shorter(ruler, x, y)
    return ruler
