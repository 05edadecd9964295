"""Keeping the hijackers on the board.

A corner can trap a ship several rounds before it flies off, so a hijacker looks that far ahead.
"""

from collections.abc import Callable

from ...kit.bits import lowest_bit
from ...kit.jit import rule
from ..state import BASE, Card, Game, Scenario
from .geometry import TOLERANCE, Pose, compose, edge_gap, off_board
from .movement import landing_of, maneuvers_with, open_maneuvers, power_change
from .templates import end_pose

Lookahead = Callable[[Card, Pose, int, float], int]
ROUNDS_AHEAD = 3
SAFE = 0
TIGHT = 1  # it can stay, but so near the edge that a bump might push it off
LEAVES = TIGHT + ROUNDS_AHEAD + 1
_MARGIN = BASE


@rule
def _no_further(card: Card, pose: Pose, power: int, margin: float) -> int:
    return 0


def _looking_ahead(rounds: int) -> Lookahead:
    """A rule cannot call itself, so each depth gets its own."""
    later_rounds = _looking_ahead(rounds - 1) if rounds > 1 else _no_further

    @rule
    def rounds_on_board(card: Card, pose: Pose, power: int, margin: float) -> int:
        most = 0
        remaining = maneuvers_with(card, power)
        while remaining and most < rounds:
            maneuver = lowest_bit(remaining)
            remaining &= remaining - 1
            end = compose(pose, end_pose(maneuver))
            if edge_gap(end) >= margin:
                new_power = max(power + power_change(card, maneuver), 0)
                most = max(most, 1 + later_rounds(card, end, new_power, margin))
        return most

    return rounds_on_board


_rounds_on_board = _looking_ahead(ROUNDS_AHEAD)


@rule
def edge_risk(game: Game, scenario: Scenario, index: int, maneuver: int) -> int:
    """From SAFE to LEAVES: higher, the sooner a maneuver forces the ship off the board.

    It allows for a bump into a ship where that now stands.
    """
    card = scenario.cards[index]
    end = landing_of(game, scenario, index, maneuver).pose
    if off_board(end):
        return LEAVES
    power = max(game.ships[index].auxiliary_power + power_change(card, maneuver), 0)
    if _rounds_on_board(card, end, power, _MARGIN) == ROUNDS_AHEAD:
        return SAFE
    return TIGHT + ROUNDS_AHEAD - _rounds_on_board(card, end, power, -TOLERANCE)


@rule
def pursuing_maneuvers(game: Game, scenario: Scenario, index: int) -> int:
    """A bit for each legal maneuver that has the least risk."""
    remaining = open_maneuvers(game.ships[index], scenario.cards[index])
    least = LEAVES
    safest = 0
    while remaining:
        maneuver = lowest_bit(remaining)
        remaining &= remaining - 1
        risk = edge_risk(game, scenario, index, maneuver)
        if risk < least:
            least = risk
            safest = 0
        if risk == least:
            safest |= 1 << maneuver
    return safest
