"""What a player could measure with the templates before setting the dial."""

import math
from typing import Annotated

import numpy as np

from ..core.jit import rule
from ..core.records import Array, Feature
from .rules.geometry import (
    CORNER,
    TOLERANCE,
    compose,
    edge_gap,
    overlap,
    pose_of,
    relative,
    room_toward,
    squared,
    to_local,
)
from .rules.infection import helm_is_out
from .rules.movement import may_choose, power_change
from .rules.ships import enemies_of, in_play
from .rules.templates import (
    BEARINGS,
    END_X,
    END_Y,
    FIRST,
    LENGTH,
    TOP_SPEED,
    centre_line,
    end_pose,
    maneuver_touches_circle,
)
from .state import MANEUVERS, Game, Scenario

HORIZON = 400.0  # the distance that features count as 1
_REACH = float(np.hypot(END_X, END_Y).max()) + CORNER
# A box around each template and final base, to rule out most asteroids quickly.
_START_X = np.array([centre_line(maneuver, 0.0)[0] for maneuver in range(len(LENGTH))])
_BOX_X, _BOX_HALF_X = (_START_X + END_X) / 2, np.abs(END_X - _START_X) / 2 + CORNER
_BOX_Y, _BOX_HALF_Y = END_Y / 2, np.abs(END_Y) / 2 + CORNER


class Forecast:
    """Of one legal maneuver, averaged over the helm die while the ship is infected."""

    leaves: Annotated[float, Feature("Chance of ending off the board")]
    asteroid: Annotated[float, Feature("Chance of touching an asteroid")]
    bump: Annotated[float, Feature("Chance of ending where another ship now stands")]
    power: Annotated[float, Feature("Auxiliary Power: 1 for red, 0 for white, -1 for green")]
    enemy_distance: Annotated[float, Feature("From its end to the nearest enemy, at most 1")]
    edge_gap: Annotated[float, Feature("From its end to the nearest edge, at most 1")]
    room_ahead: Annotated[float, Feature("From its end to the edge straight ahead, at most 1")]


@rule
def asteroid_maneuvers(game: Game, scenario: Scenario, index: int) -> int:
    """A bit for each maneuver that would touch an asteroid."""
    pose, touching = pose_of(game.ships[index]), 0
    for number in range(scenario.asteroids):
        asteroid = game.asteroids[number]
        x, y = to_local(pose, asteroid.x, asteroid.y)
        radius = asteroid.radius
        if squared(x, y) > (_REACH + radius) * (_REACH + radius):
            continue
        near = 0
        for maneuver in range(MANEUVERS):
            inside_x = abs(x - _BOX_X[maneuver]) < _BOX_HALF_X[maneuver] + radius
            inside_y = abs(y - _BOX_Y[maneuver]) < _BOX_HALF_Y[maneuver] + radius
            near |= int(inside_x & inside_y) << maneuver
        maneuver = 0
        while near >> maneuver:
            if (near >> maneuver) & 1 and maneuver_touches_circle(maneuver, x, y, radius):
                touching |= 1 << maneuver
            maneuver += 1
    return touching


@rule
def bumping_maneuvers(game: Game, scenario: Scenario, index: int) -> int:
    """A bit for each maneuver that would end where another ship now stands."""
    pose, bumping = pose_of(game.ships[index]), 0
    for other in range(scenario.ships):
        if other == index or not in_play(game.ships[other]):
            continue
        seen = relative(pose, pose_of(game.ships[other]))
        if squared(seen.x, seen.y) > (_REACH + CORNER) * (_REACH + CORNER):
            continue
        for maneuver in range(MANEUVERS):
            bumping |= int(overlap(end_pose(maneuver), seen)) << maneuver
    return bumping


@rule
def helm_chance(bearing: int, speed: int) -> float:
    """The chance that the helm die gives a template. The longest takes all higher rolls too."""
    return (7 - speed) / 6 if speed == TOP_SPEED[bearing] else 1 / 6


@rule
def forecast_dial(game: Game, scenario: Scenario, index: int, dial: Array[Forecast]) -> None:
    ship, card = game.ships[index], scenario.cards[index]
    touching = asteroid_maneuvers(game, scenario, index)
    bumping = bumping_maneuvers(game, scenario, index)
    rolled = helm_is_out(ship, scenario)
    for bearing in range(BEARINGS):
        first, shared = FIRST[bearing], -1
        for chosen in range(first, first + TOP_SPEED[bearing]):
            if not may_choose(ship, card, chosen):
                continue
            if shared >= 0:  # the die makes all speeds of a bearing alike
                dial[chosen] = dial[shared]
                continue
            shared = chosen if rolled else -1
            for flown in range(first if rolled else chosen, first + TOP_SPEED[bearing]):
                chance = helm_chance(bearing, flown - first + 1) if rolled else 1.0
                out = dial[chosen]
                out.asteroid += chance * ((touching >> flown) & 1)
                out.bump += chance * ((bumping >> flown) & 1)
                out.power += chance * power_change(card, flown)
                _add_end(game, scenario, index, flown, chance, out)
                if not rolled:
                    break


@rule
def _add_end(
    game: Game, scenario: Scenario, index: int, maneuver: int, chance: float, out: Forecast
) -> None:
    end = compose(pose_of(game.ships[index]), end_pose(maneuver))
    margin, scale = edge_gap(end), chance / HORIZON
    nearest = HORIZON * HORIZON
    start, stop = enemies_of(scenario, index)
    for other in range(start, stop):
        enemy = game.ships[other]
        if in_play(enemy):
            nearest = min(nearest, squared(enemy.x - end.x, enemy.y - end.y))
    out.enemy_distance += scale * math.sqrt(nearest)
    if margin < -TOLERANCE:
        out.leaves += chance
    else:
        out.edge_gap += scale * min(margin, HORIZON)
        out.room_ahead += scale * min(room_toward(end.x, end.y, end.cos, end.sin), HORIZON)
