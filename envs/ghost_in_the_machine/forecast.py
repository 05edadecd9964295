"""What a player could measure with the templates before setting the dial."""

from typing import Annotated, Any

import numpy as np

from ..kit.bits import lowest_bit
from ..kit.features import FEATURE_LIMIT
from ..kit.jit import rule
from ..kit.records import Array, Feature
from .rules.geometry import (
    CORNER,
    HALF,
    TOLERANCE,
    Pose,
    compose,
    edge_gap,
    overlap,
    pose_of,
    relative,
    room_toward,
    squared,
    to_local,
)
from .rules.infection import rolls_for_speed
from .rules.movement import power_change
from .rules.outfits import is_asking
from .rules.ships import in_play, is_player, moves_later
from .rules.templates import (
    BEARING,
    BEARINGS,
    END_X,
    END_Y,
    FIRST,
    LENGTH,
    NAMES,
    SPEED,
    TOP_SPEED,
    centre_line,
    end_pose,
    maneuver_touches_circle,
)
from .state import HORIZON, MANEUVERS, Game, Scenario

# That the helm die gives each template of a bearing. The longest takes all higher rolls too.
HELM_CHANCE = np.where(TOP_SPEED[BEARING] == SPEED, 7 - SPEED, 1) / 6
_HELM_CHANCE = HELM_CHANCE.astype(np.float32)
_TURN_LEFT = NAMES.index("turn_left_3")
_TURN_RIGHT = NAMES.index("turn_right_3")
_STRAIGHTS = 0b111111
_COME_ABOUT = NAMES.index("come_about_1")
LEAD = 120.0  # how far another ship is taken to fly straight on
_HALF_CLOSE = 200.0  # the distance at which closeness is one half
Row = Array[Any]  # of float32
_REACH = float(np.hypot(END_X, END_Y).max()) + CORNER
_WIDEST = float(END_Y.max()) + 2 * CORNER
SCALED_X = (END_X / HORIZON).astype(np.float32)
SCALED_Y = (END_Y / HORIZON).astype(np.float32)
# A box around each template and final base, to rule out most asteroids quickly.
_START_X = np.array([centre_line(maneuver, 0.0)[0] for maneuver in range(len(LENGTH))])
_BOX_X = (_START_X + END_X) / 2
_BOX_HALF_X = np.abs(END_X - _START_X) / 2 + CORNER
_BOX_Y = END_Y / 2
_BOX_HALF_Y = np.abs(END_Y) / 2 + CORNER


class Forecast:
    """Of each maneuver, legal or not, averaged over the helm die while the ship is infected."""

    leaves: Annotated[Row, NAMES, Feature("Chance of ending off the board")]
    asteroid: Annotated[Row, NAMES, Feature("Chance of touching an asteroid")]
    bump: Annotated[Row, NAMES, Feature("Chance of ending on a ship that moves later")]
    power: Annotated[Row, NAMES, Feature("Auxiliary Power: 1 for red, 0 for white, -1 for green")]
    pursuit: Annotated[Row, NAMES, Feature("Closeness of its end to where the enemies are heading")]
    cornered: Annotated[Row, NAMES, Feature("Chance that a turn 3 either way would then leave")]
    edge_gap: Annotated[Row, NAMES, Feature("From its end to the nearest edge, at most 1")]
    room_ahead: Annotated[Row, NAMES, Feature("From its end to the edge ahead, at most 1")]


@rule
def asteroid_maneuvers(game: Game, scenario: Scenario, index: int) -> int:
    """A bit for each maneuver that would touch an asteroid."""
    pose = pose_of(game.ships[index])
    touching = 0
    for number in range(scenario.asteroids):
        asteroid = game.asteroids[number]
        x, y = to_local(pose, asteroid.x, asteroid.y)
        radius = asteroid.radius
        if (abs(y) > _WIDEST - CORNER + radius) | (abs(x) > _REACH + radius):
            continue
        near = 0
        for maneuver in range(MANEUVERS):
            inside_x = abs(x - _BOX_X[maneuver]) < _BOX_HALF_X[maneuver] + radius
            inside_y = abs(y - _BOX_Y[maneuver]) < _BOX_HALF_Y[maneuver] + radius
            near |= int(inside_x & inside_y) << maneuver
        near &= ~(_STRAIGHTS << _COME_ABOUT) & ~touching
        while near:
            maneuver = lowest_bit(near)
            near = near & (near - 1)
            touching |= int(maneuver_touches_circle(maneuver, x, y, radius)) << maneuver
    return touching | (touching & _STRAIGHTS) << _COME_ABOUT  # which fly the same templates


@rule
def clear_ahead(game: Game, scenario: Scenario, pose: Pose) -> float:
    """From a base's centre to the first asteroid in its lane, or else to the edge."""
    room = room_toward(pose.x, pose.y, pose.cos, pose.sin)
    for number in range(scenario.asteroids):
        asteroid = game.asteroids[number]
        ahead, left = to_local(pose, asteroid.x, asteroid.y)
        if ahead > 0 and abs(left) < asteroid.radius + HALF:
            room = min(room, max(ahead - asteroid.radius, 0.0))
    return room


@rule
def forecast_dial(game: Game, scenario: Scenario, index: int, out: Forecast) -> None:
    """The loops run over every template and do not branch, so they compile to vector code."""
    ship = game.ships[index]
    card = scenario.cards[index]
    _measure_edges(pose_of(ship), out)
    bumping = _measure_ships(game, scenario, index, out)
    touching = asteroid_maneuvers(game, scenario, index)
    for maneuver in range(MANEUVERS):
        out.asteroid[maneuver] = (touching >> maneuver) & 1
        out.power[maneuver] = power_change(card, maneuver)
    if rolls_for_speed(game, scenario, index):
        average_over_die(out.leaves)
        if touching:
            average_over_die(out.asteroid)
        if bumping:
            average_over_die(out.bump)
        average_over_die(out.power)
        average_over_die(out.pursuit)
        average_over_die(out.cornered)
        average_over_die(out.edge_gap)
        average_over_die(out.room_ahead)


@rule
def _measure_edges(pose: Pose, out: Forecast) -> None:
    for maneuver in range(MANEUVERS):
        end = compose(pose, end_pose(maneuver))
        margin = edge_gap(end)
        room = room_toward(end.x, end.y, end.cos, end.sin)
        scale = 0.0 if margin < -TOLERANCE else 1 / HORIZON
        left, right = compose(end, end_pose(_TURN_LEFT)), compose(end, end_pose(_TURN_RIGHT))
        out.leaves[maneuver] = margin < -TOLERANCE
        out.cornered[maneuver] = (margin >= -TOLERANCE) & (max(edge_gap(left), edge_gap(right)) < 0)
        out.edge_gap[maneuver] = scale * min(margin, HORIZON)
        out.room_ahead[maneuver] = scale * min(room, HORIZON)


@rule
def _measure_ships(game: Game, scenario: Scenario, index: int, out: Forecast) -> int:
    """Gives a bit for each maneuver that would bump."""
    pose = pose_of(game.ships[index])
    bumping = 0
    for other in range(scenario.ships):
        if other == index or not in_play(game.ships[other]):
            continue
        seen = relative(pose, pose_of(game.ships[other]))
        if is_player(scenario, other) != is_player(scenario, index):
            _add_pursuer(seen, out.pursuit)
        stays = is_asking(game) or moves_later(scenario, other, index)
        if stays and squared(seen.x, seen.y) < (_REACH + CORNER) ** 2:
            for maneuver in range(MANEUVERS):
                bumping |= int(overlap(end_pose(maneuver), seen)) << maneuver
    for maneuver in range(MANEUVERS):
        out.bump[maneuver] = (bumping >> maneuver) & 1
    return bumping


@rule
def _add_pursuer(seen: Pose, pursuit: Row) -> None:
    x = np.float32((seen.x + LEAD * seen.cos) / HORIZON)
    y = np.float32((seen.y + LEAD * seen.sin) / HORIZON)
    half = np.float32((_HALF_CLOSE / HORIZON) ** 2)
    for maneuver in range(MANEUVERS):
        run, rise = SCALED_X[maneuver] - x, SCALED_Y[maneuver] - y
        closeness = half / (half + run * run + rise * rise)
        pursuit[maneuver] = np.minimum(pursuit[maneuver] + closeness, np.float32(FEATURE_LIMIT))


@rule
def average_over_die(row: Row) -> None:
    """The helm die makes all speeds of a bearing alike."""
    for bearing in range(BEARINGS):
        mean = np.float32(0)
        first = FIRST[bearing]
        for maneuver in range(first, first + TOP_SPEED[bearing]):
            mean += _HELM_CHANCE[maneuver] * row[maneuver]
        for maneuver in range(first, first + TOP_SPEED[bearing]):
            row[maneuver] = mean
