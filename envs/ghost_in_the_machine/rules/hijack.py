"""Hijack orders, and the Hijack AI that flies by them."""

import math

import numpy as np

from ...kit.bits import has
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import MANEUVERS, NO_MANEUVER, Action, Game, Scenario
from .geometry import Pose, compose, off_board, pose_of, squared, to_local, within_range
from .movement import hits_asteroid, may_choose
from .pursuit import LEAVES, SAFE, edge_risk, pursuing_maneuvers
from .ships import nearest_enemy
from .templates import BEARING, Bearing, end_pose, full_progress, maneuver_at
from .weapons import has_shot

# Far, then near; a maneuver for each face of the die. K is a come-about.
CHART = {
    "ahead": ("S4 S4 S4 S3 S3 S2", "S1 S1 S1 S2 S2 K3"),
    "fore quarter": ("B3 B3 B3 B2 B2 T3", "B1 B1 B1 B2 T2 S1"),
    "abeam": ("T2 T2 T2 T3 T3 B2", "T2 T2 T2 T2 B1 K3"),
    "aft quarter": ("T2 T2 T2 T2 T3 K3", "T2 T2 T2 T3 K3 K3"),
    "astern": ("K3 K3 K3 T2 T2 T2", "K3 K3 K3 K3 T2 T2"),
}
_LETTERS = {
    "S": (Bearing.STRAIGHT, Bearing.STRAIGHT),
    "B": (Bearing.BANK_LEFT, Bearing.BANK_RIGHT),
    "T": (Bearing.TURN_LEFT, Bearing.TURN_RIGHT),
    "K": (Bearing.COME_ABOUT, Bearing.COME_ABOUT),
}


def _left_and_right(entry: str) -> list[int]:
    return [maneuver_at(bearing, int(entry[1])) for bearing in _LETTERS[entry[0]]]


_CHART = np.array(
    [[[_left_and_right(e) for e in row.split()] for row in rows] for rows in CHART.values()]
)
_TURN_TWO = np.array(_left_and_right("T2"))
_SECTOR_SLOPE = math.sqrt(2) - 1  # the tangent of half a sector


@rule
def attack_target(game: Game, scenario: Scenario, index: int) -> int:
    """The one ship that Hijack orders let a ship attack, or NOBODY."""
    target = nearest_enemy(game, scenario, index, False)
    if target == NOBODY or (scenario.spare_unshielded and game.ships[target].shields == 0):
        return NOBODY
    return target


@rule
def pick_action(game: Game, scenario: Scenario, index: int) -> Action:
    target = attack_target(game, scenario, index)
    if target != NOBODY and has_shot(game, scenario, index, target):
        return Action.BATTLE_STATIONS
    return Action.EVADE


@rule
def sector_of(ahead: float, left: float) -> int:
    """The chart's row for a direction."""
    if abs(left) <= _SECTOR_SLOPE * abs(ahead):
        return 0 if ahead > 0 else 4
    if abs(ahead) <= _SECTOR_SLOPE * abs(left):
        return 2
    return 1 if ahead > 0 else 3


@rule
def chart_maneuver(game: Game, index: int, goal: Pose, die: int) -> int:
    """The chart's answer for a target at `goal`, before any swerve."""
    ship = game.ships[index]
    ahead, left = to_local(pose_of(ship), goal.x, goal.y)
    in_front = to_local(goal, ship.x, ship.y)[0] >= 0
    near = within_range(pose_of(ship), goal, 2 if in_front else 1)
    right = int(left < 0)
    maneuver = int(_CHART[sector_of(ahead, left), int(near), die - 1, right])
    if ship.auxiliary_power > 0 and BEARING[maneuver] == Bearing.COME_ABOUT:
        return int(_TURN_TWO[right])
    return maneuver


@rule
def pick_maneuver(game: Game, scenario: Scenario, index: int, die: int) -> int:
    ship = game.ships[index]
    target = nearest_enemy(game, scenario, index, False)
    if target == NOBODY:  # only when the AI is set to fly a player's ship
        return _swerve(game, scenario, index, pose_of(ship))
    goal = pose_of(game.ships[target])
    maneuver = chart_maneuver(game, index, goal, die)
    legal = may_choose(ship, scenario.cards[index], maneuver)
    if legal and _hazard(game, scenario, index, maneuver) == 0:
        return maneuver
    return _swerve(game, scenario, index, goal)


@rule
def correct_course(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    """Hijackers of one skill pick together, so an earlier one may have moved into the way."""
    ship = game.ships[index]
    if edge_risk(game, scenario, index, ship.maneuver) == SAFE:
        return
    if not has(pursuing_maneuvers(game, scenario, index), ship.maneuver):
        goal = pose_of(game.ships[nearest_enemy(game, scenario, index, False)])
        ship.maneuver = _swerve(game, scenario, index, goal)
        emit(log, Kind.SWERVE, index)


@rule
def _hazard(game: Game, scenario: Scenario, index: int, maneuver: int) -> int:
    """0 for a safe maneuver. Any risk from the edge counts for more than an asteroid."""
    start = pose_of(game.ships[index])
    end = compose(start, end_pose(maneuver))
    if scenario.pursuit:
        risk = edge_risk(game, scenario, index, maneuver)
    else:
        risk = LEAVES if off_board(end) else SAFE
    if risk == LEAVES:
        return 2 * risk
    touches = hits_asteroid(game, scenario, start, end, maneuver, full_progress(maneuver))
    return 2 * risk + int(touches)


@rule
def _swerve(game: Game, scenario: Scenario, index: int, goal: Pose) -> int:
    """The least hazardous legal maneuver, and of those the one that ends nearest the goal."""
    ship = game.ships[index]
    best = NO_MANEUVER
    least_hazard = 2 * LEAVES
    shortest = math.inf
    for maneuver in range(MANEUVERS):
        if not may_choose(ship, scenario.cards[index], maneuver):
            continue
        end = compose(pose_of(ship), end_pose(maneuver))
        distance = squared(end.x - goal.x, end.y - goal.y)
        if least_hazard == 0 and distance >= shortest:
            continue
        hazard = _hazard(game, scenario, index, maneuver)
        if hazard < least_hazard or (hazard == least_hazard and distance < shortest):
            best = maneuver
            least_hazard = hazard
            shortest = distance
    return best
