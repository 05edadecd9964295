"""The maneuver templates, in the frame of the ship that is about to move.

A maneuver is an index into the tables here. A move's progress is how far the base's leading edge
has gone along the template's centre line, so a whole move is the template's length and one base.
"""

import math
from enum import IntEnum

import numpy as np

from ...kit.jit import rule
from ..state import BASE
from .geometry import HALF, Pose, base_touches_circle, squared

HALF_WIDTH = 10.0
STRAIGHT_STEP = 40.0
_BANK_RADII = (80.0, 130.0, 180.0, 230.0)
_TURN_RADII = (35.0, 62.5, 90.0)


class Bearing(IntEnum):
    STRAIGHT = 0
    BANK_LEFT = 1
    BANK_RIGHT = 2
    TURN_LEFT = 3
    TURN_RIGHT = 4
    COME_ABOUT = 5
    REVERSE = 6


BEARINGS = len(Bearing)
TOP_SPEED = np.array([6, 4, 4, 3, 3, 6, 6])  # of each bearing's templates
FIRST = np.cumsum(TOP_SPEED) - TOP_SPEED  # each bearing's maneuver of speed 1

BEARING = np.repeat(np.arange(BEARINGS), TOP_SPEED)
SPEED = np.arange(len(BEARING)) - FIRST[BEARING] + 1
NAMES = tuple(
    f"{Bearing(b).name.lower()}_{s}" for b, s in zip(BEARING.tolist(), SPEED, strict=True)
)

_LEFT = np.array([0.0, 1.0, -1.0, 1.0, -1.0, 0.0, 0.0])[BEARING]
_AHEAD = np.where(BEARING == Bearing.REVERSE, -1.0, 1.0)
_RADIUS = np.zeros(len(BEARING))
_RADIUS[_LEFT != 0] = _BANK_RADII * 2 + _TURN_RADII * 2
_SWEEP = np.array([0, 1, 1, 2, 2, 0, 0])[BEARING] * math.pi / 4
# Written out, so that a quarter turn is exact and every platform agrees.
_SWEEP_COS = np.array([1.0, math.sqrt(0.5), math.sqrt(0.5), 0.0, 0.0, 1.0, 1.0])[BEARING]
_SWEEP_SIN = np.array([0.0, math.sqrt(0.5), math.sqrt(0.5), 1.0, 1.0, 0.0, 0.0])[BEARING]
LENGTH = np.where(_LEFT != 0, _RADIUS * _SWEEP, STRAIGHT_STEP * SPEED)

END_X = _AHEAD * (HALF + np.where(_LEFT != 0, _RADIUS * _SWEEP_SIN, LENGTH) + HALF * _SWEEP_COS)
END_Y = _LEFT * (_RADIUS * (1 - _SWEEP_COS) + HALF * _SWEEP_SIN)
END_COS = np.where(BEARING == Bearing.COME_ABOUT, -1.0, _SWEEP_COS)
END_SIN = _LEFT * _SWEEP_SIN


@rule
def maneuver_at(bearing: int, speed: int) -> int:
    """The maneuver of that speed, or the bearing's longest if there is no such template."""
    return int(FIRST[bearing] + min(speed, TOP_SPEED[bearing]) - 1)


@rule
def full_progress(maneuver: int) -> float:
    return float(LENGTH[maneuver] + BASE)


@rule
def end_pose(maneuver: int) -> Pose:
    return Pose(END_X[maneuver], END_Y[maneuver], END_COS[maneuver], END_SIN[maneuver])


@rule
def _sweep(maneuver: int, length: float) -> tuple[float, float]:
    """The cosine and sine of the angle through which a curved template has turned."""
    if length >= LENGTH[maneuver]:
        return _SWEEP_COS[maneuver], _SWEEP_SIN[maneuver]
    angle = length / _RADIUS[maneuver]
    return math.cos(angle), math.sin(angle)


@rule
def centre_line(maneuver: int, length: float) -> tuple[float, float]:
    """A point along the template. The line runs straight on past both ends."""
    radius = _RADIUS[maneuver]
    if radius == 0 or length <= 0:
        return _AHEAD[maneuver] * (HALF + length), 0.0
    cos, sin = _sweep(maneuver, length)
    beyond = max(length - LENGTH[maneuver], 0.0)
    return HALF + radius * sin + beyond * cos, _LEFT[maneuver] * (radius * (1 - cos) + beyond * sin)


@rule
def pose_along(maneuver: int, progress: float) -> Pose:
    """A base that straddles the template part of the way. A come-about has not flipped yet."""
    rear_x, rear_y = centre_line(maneuver, progress - BASE)
    front_x, front_y = centre_line(maneuver, progress)
    run, rise = front_x - rear_x, front_y - rear_y
    chord = _AHEAD[maneuver] * math.sqrt(squared(run, rise))
    return Pose((rear_x + front_x) / 2, (rear_y + front_y) / 2, run / chord, rise / chord)


@rule
def _beside(offset: float) -> float:
    return max(abs(offset) - HALF_WIDTH, 0.0)


@rule
def template_touches_circle(
    maneuver: int, length: float, x: float, y: float, radius: float
) -> bool:
    """Whether the first `length` of a template overlaps a circle."""
    along = _AHEAD[maneuver] * x - HALF
    curve = _RADIUS[maneuver]
    if curve == 0:
        return squared(max(max(-along, along - length), 0.0), _beside(y)) < radius * radius
    outward = curve - _LEFT[maneuver] * y  # from the centre of the curve toward its start
    cos, sin = _sweep(maneuver, length)
    past_end = along * cos - outward * sin
    if along >= 0 and past_end <= 0:
        return _beside(math.sqrt(squared(along, outward)) - curve) < radius
    from_start = squared(along, _beside(outward - curve))
    from_end = squared(past_end, _beside(along * sin + outward * cos - curve))
    return min(from_start, from_end) < radius * radius


@rule
def maneuver_touches_circle(maneuver: int, x: float, y: float, radius: float) -> bool:
    """Whether the whole template or the final base overlaps a circle."""
    return base_touches_circle(end_pose(maneuver), x, y, radius) or template_touches_circle(
        maneuver, LENGTH[maneuver], x, y, radius
    )
