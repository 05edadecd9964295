"""Rough measures, and guesses at where ships will be."""

import math

from ...kit.jit import rule
from ..rules import templates
from ..rules.geometry import Pose, compose, pose_of, squared, to_local
from ..rules.hijack import chart_maneuver
from ..rules.ships import nearest_enemy
from ..state import BASE, MAX_RANGE, RANGE_BAND, Card, Game, Scenario
from ..upgrades import Upgrade

_TEAMWORK = sum(
    1 << upgrade
    for upgrade in (
        Upgrade.INSPIRING,
        Upgrade.COORDINATED_ASSAULT,
        Upgrade.EXTEND_SHIELDS,
        Upgrade.SUBSPACE_FIELD,
        Upgrade.BATTLE_PLAN,
    )
)
_WEAPON_REACH = MAX_RANGE * RANGE_BAND + BASE


@rule
def work_together(scenario: Scenario, index: int, friend: int) -> bool:
    """Whether either has a card that needs the other at Range 1."""
    return (scenario.cards[index].upgrades | scenario.cards[friend].upgrades) & _TEAMWORK != 0


@rule
def escorts(game: Game, scenario: Scenario, index: int, friend: int) -> bool:
    """Whether a purged ship has a card that helps a friend that is still infected."""
    helps = scenario.cards[index].upgrades & _TEAMWORK != 0
    return helps and game.ships[index].disabled == 0 and game.ships[friend].disabled > 0


@rule
def distance(first: Pose, second: Pose) -> float:
    return math.sqrt(squared(first.x - second.x, first.y - second.y))


@rule
def within(apart: float, band: int) -> float:
    """Roughly the chance that two ships, guessed to be so far apart, are within a range."""
    return min(max(0.5 + (band * RANGE_BAND + BASE - apart) / 200, 0.0), 1.0)


@rule
def beside(apart: float) -> float:
    return within(apart, 1)


@rule
def straight_on(pose: Pose, length: float) -> Pose:
    return compose(pose, Pose(length, 0.0, 1.0, 0.0))


@rule
def in_sights(pose: Pose, card: Card, target: Pose) -> float:
    """From 0, for a target that is well out of arc or range, to 1 for one close ahead."""
    ahead, left = to_local(pose, target.x, target.y)
    inside = ahead * card.arc_sin - abs(left) * card.arc_cos if card.arc < 360 else math.inf
    in_arc = min(max(0.6 + inside / 100, 0.0), 1.0)
    apart = distance(pose, target)
    return in_arc * within(apart, MAX_RANGE) * (1 - 0.5 * min(apart / _WEAPON_REACH, 1.0))


@rule
def prey_of(game: Game, scenario: Scenario, hijacker: int) -> int:
    return nearest_enemy(game, scenario, hijacker, False)


@rule
def charted_end(game: Game, hijacker: int, goal: Pose, die: int) -> Pose:
    maneuver = chart_maneuver(game, hijacker, goal, die)
    return compose(pose_of(game.ships[hijacker]), templates.end_pose(maneuver))
