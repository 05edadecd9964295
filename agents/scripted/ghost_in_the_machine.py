"""The scripted captain: purge, repel, keep away from the hijackers, and leave.

This is a baseline, and frozen: a better captain gets a new name. It scores each maneuver by rules
of thumb, averaged over the helm die. On the hijackers' side it is the Hijack AI.
"""

import math
from typing import NamedTuple

from ...envs.core.game import PASS
from ...envs.core.jit import rule
from ...envs.ghost_in_the_machine import actions
from ...envs.ghost_in_the_machine.forecast import HELM_CHANCE, asteroid_maneuvers
from ...envs.ghost_in_the_machine.play import hijack_action
from ...envs.ghost_in_the_machine.rules import geometry, templates
from ...envs.ghost_in_the_machine.rules.combat import measure_shot
from ...envs.ghost_in_the_machine.rules.geometry import Pose, compose, pose_of, squared
from ...envs.ghost_in_the_machine.rules.hijack import chart_maneuver
from ...envs.ghost_in_the_machine.rules.infection import helm_is_out
from ...envs.ghost_in_the_machine.rules.movement import may_choose, power_change
from ...envs.ghost_in_the_machine.rules.ships import in_play, is_player, nearest_enemy
from ...envs.ghost_in_the_machine.state import (
    MANEUVERS,
    Game,
    Phase,
    Scenario,
)

VERSION = "1"


class Weights(NamedTuple):
    """What each thing is worth when the captain sets the dial."""

    escape: float = 17.0
    desertion: float = 100.0  # leaving when it may not
    asteroid: float = 7.5
    bump: float = 3.2
    power: float = 0.15  # for each Auxiliary Power token after the move
    power_without_engineer: float = 5.0
    stalled: float = 5.0  # no action in this round, for want of an engineer
    cornered: float = 36.0  # times the least chance of leaving in the next round
    cornered_if_boarded: float = 4.0  # the same, when only fresh boarders would make it matter
    exit_in_reach: float = 3.3
    under_fire: float = 0.5
    pursuit: float = 10.0  # times a hijacker's nearness, with shields up
    pursuit_unshielded: float = 7.0
    caution: float = 600.0  # mm, at which nearness falls to nothing


_TYPICAL_ROLL = 3
_DIAL = Weights()


@rule
def pick(game: Game, scenario: Scenario, index: int) -> int:
    return pick_with(game, scenario, index, _DIAL)


@rule
def pick_with(game: Game, scenario: Scenario, index: int, weights: Weights) -> int:
    if not is_player(scenario, index):
        return hijack_action(game, scenario, index)
    if game.phase == Phase.PLANNING:
        return actions.FIRST_MANEUVER + _pick_maneuver(game, scenario, index, weights)
    if game.phase == Phase.ACTION:
        return _pick_action(game, scenario, index)
    return _pick_target(game, scenario, index)


@rule
def _pick_action(game: Game, scenario: Scenario, index: int) -> int:
    ship = game.ships[index]
    if ship.disabled > 0:
        return actions.SCAN
    if ship.boarders > 0:
        return actions.REPEL_STATIONS
    # An elite may still board in this round if the shields are down.
    return actions.REPEL_STATIONS if ship.shields == 0 else actions.EVADE


@rule
def _pick_target(game: Game, scenario: Scenario, index: int) -> int:
    """The hijacker that is likeliest to fall."""
    best, least_effort = PASS, math.inf
    for enemy in range(scenario.players, scenario.ships):
        ship = game.ships[enemy]
        band = measure_shot(game, scenario, index, enemy)[0] if in_play(ship) else 0
        effort = ship.hull + ship.shields + 0.6 * band + ship.evade
        if band > 0 and effort < least_effort:
            best = actions.FIRST_ATTACK + actions.slot_of(game, scenario, index, enemy)
            least_effort = effort
    return best


@rule
def _pick_maneuver(game: Game, scenario: Scenario, index: int, weights: Weights) -> int:
    ship, card = game.ships[index], scenario.cards[index]
    touching = asteroid_maneuvers(game, scenario, index)
    best, best_worth, last_bearing = 0, -math.inf, -1
    for maneuver in range(MANEUVERS):
        bearing = templates.BEARING[maneuver]
        if not may_choose(ship, card, maneuver) or bearing == last_bearing:
            continue
        if helm_is_out(ship, scenario):
            worth, last_bearing = 0.0, bearing
            for speed in range(1, templates.TOP_SPEED[bearing] + 1):
                flown = templates.maneuver_at(bearing, speed)
                worth += HELM_CHANCE[flown] * _worth(
                    game, scenario, index, flown, touching, weights
                )
        else:
            worth = _worth(game, scenario, index, maneuver, touching, weights)
        if worth > best_worth:
            best, best_worth = maneuver, worth
    return best


@rule
def _worth(
    game: Game, scenario: Scenario, index: int, maneuver: int, touching: int, weights: Weights
) -> float:
    ship, card = game.ships[index], scenario.cards[index]
    end = compose(pose_of(ship), templates.end_pose(maneuver))
    if geometry.off_board(end):
        return weights.escape if ship.may_retreat else -weights.desertion
    worth = -weights.asteroid * ((touching >> maneuver) & 1)
    power = max(ship.auxiliary_power + power_change(card, maneuver), 0)
    if card.engineer:
        worth -= weights.power * power
    elif power > 0:
        worth -= weights.stalled + weights.power_without_engineer * power
    actions_needed = ship.boarders + -(-ship.disabled // card.scan_tokens)
    must_stay = actions_needed > int(card.engineer or power == 0)
    cornered = weights.cornered if must_stay else weights.cornered_if_boarded
    worth -= cornered * _least_chance_to_leave(game, scenario, index, end, power)
    if not must_stay and _can_leave(scenario, index, end):
        worth += weights.exit_in_reach
    for other in range(scenario.ships):
        if other != index and in_play(game.ships[other]):
            worth -= _danger(game, scenario, index, other, end, weights)
    return worth


@rule
def _least_chance_to_leave(
    game: Game, scenario: Scenario, index: int, pose: Pose, power: int
) -> float:
    """In the next round, from a pose, on the safest maneuver."""
    ship, card = game.ships[index], scenario.cards[index]
    rolled = scenario.helm_fails and ship.disabled > card.scan_tokens
    least = 1.0
    for maneuver in range(MANEUVERS):
        if least == 0 or not _on_dial(scenario, index, maneuver, power):
            continue
        bearing, chance = templates.BEARING[maneuver], 0.0
        for speed in range(1, templates.TOP_SPEED[bearing] + 1):
            flown = templates.maneuver_at(bearing, speed) if rolled else maneuver
            if geometry.off_board(compose(pose, templates.end_pose(flown))):
                chance += HELM_CHANCE[templates.maneuver_at(bearing, speed)]
        least = min(least, chance)
    return least


@rule
def _on_dial(scenario: Scenario, index: int, maneuver: int, power: int) -> bool:
    card = scenario.cards[index]
    return card.dial[maneuver] != 0 and (power == 0 or power_change(card, maneuver) <= 0)


@rule
def _can_leave(scenario: Scenario, index: int, pose: Pose) -> bool:
    for maneuver in range(MANEUVERS):
        end = compose(pose, templates.end_pose(maneuver))
        if _on_dial(scenario, index, maneuver, 1) and geometry.off_board(end):
            return True
    return False


@rule
def _danger(
    game: Game, scenario: Scenario, index: int, other: int, end: Pose, weights: Weights
) -> float:
    """What one other ship threatens, if the captain ends at `end`."""
    ship, rival = game.ships[index], game.ships[other]
    if is_player(scenario, other):
        return weights.bump if other > index and geometry.overlap(end, pose_of(rival)) else 0.0
    moves_first = scenario.cards[other].skill < scenario.cards[index].skill
    prey = nearest_enemy(game, scenario, other, False)
    maneuver = chart_maneuver(game, other, pose_of(game.ships[prey]), _TYPICAL_ROLL)
    expected = compose(pose_of(rival), templates.end_pose(maneuver))
    danger = 0.0
    if geometry.overlap(end, expected if moves_first else pose_of(rival)):
        danger += weights.bump
    ahead, left = geometry.to_local(expected, end.x, end.y)
    distance = math.sqrt(squared(ahead, left))
    if ship.shields > 0 and ahead > abs(left) and distance < 340:
        danger += weights.under_fire * (1 - distance / 500)
    nearness = max(1 - distance / weights.caution, 0.0)
    return danger + nearness * (
        weights.pursuit_unshielded if ship.shields == 0 else weights.pursuit
    )
