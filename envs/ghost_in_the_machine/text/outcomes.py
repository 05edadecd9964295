"""Where a maneuver may take a ship, as a player could measure it."""

from typing import NamedTuple

from ..forecast import HELM_CHANCE
from ..rules import templates
from ..rules.geometry import Pose, compose, off_board, pose_of
from ..rules.infection import rolls_for_speed
from ..rules.movement import hits_asteroid, power_change
from ..state import MANEUVERS, Game, Scenario


class Outcome(NamedTuple):
    flown: int
    chance: float
    end: Pose
    power: int
    leaves: bool
    asteroid: bool


def outcomes(game: Game, scenario: Scenario, index: int, maneuver: int) -> list[Outcome]:
    """One for each maneuver that may really be flown."""
    if not rolls_for_speed(game, scenario, index):
        return [_outcome(game, scenario, index, maneuver, 1.0)]
    return [
        _outcome(game, scenario, index, flown, float(HELM_CHANCE[flown]))
        for flown in range(MANEUVERS)
        if templates.BEARING[flown] == templates.BEARING[maneuver]
    ]


def _outcome(game: Game, scenario: Scenario, index: int, flown: int, chance: float) -> Outcome:
    start = pose_of(game.ships[index])
    end = compose(start, templates.end_pose(flown))
    leaves = off_board(end)
    touches = hits_asteroid(game, scenario, start, end, flown, templates.full_progress(flown))
    power = power_change(scenario.cards[index], flown)
    return Outcome(flown, chance, end, power, leaves, asteroid=touches and not leaves)
