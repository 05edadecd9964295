"""The scripted captain: purge, repel, keep away from the hijackers, and leave.

This is a baseline, and frozen: a better captain gets a new name. It scores each maneuver by rules
of thumb, averaged over the helm die. On the hijackers' side it is the Hijack AI.
"""

import math

from ..kit.game import PASS
from ..kit.jit import rule
from ..kit.script import Script, ScriptSpec
from . import actions
from .forecast import HELM_CHANCE, asteroid_maneuvers
from .play import hijack_action
from .rules import geometry, templates
from .rules.combat import measure_shot
from .rules.geometry import Pose, compose, pose_of, squared
from .rules.hijack import chart_maneuver
from .rules.infection import helm_is_out
from .rules.movement import may_choose, power_change
from .rules.ships import in_play, is_player, moves_later, nearest_enemy
from .state import MANEUVERS, Difficulty, Game, Phase, Scenario

VERSION = "1"


# What each thing is worth to the captain as it sets the dial.
ESCAPE = 45.0
EXIT_IN_REACH = 1.5
DESERTION = -90.0  # leaving when it may not
ASTEROID = -16.0
BUMP = -7.0
POWER = -0.1  # for each Auxiliary Power token gained
POWER_WITHOUT_ENGINEER = -35.0
STALLED = -9.0  # no action in this round, for want of an engineer
CORNERED = -85.0  # times the least chance of leaving in the next round
CORNERED_IF_BOARDED = -14.0  # the same, when only fresh boarders would make it matter
PURSUIT = -5.0  # times a hijacker's nearness
PURSUIT_UNSHIELDED = -8.0
CAUTION = 630.0  # mm, at which nearness falls to nothing
TYPICAL_ROLL = 3  # the face of its die that a hijacker is taken to roll


def build(spec: ScriptSpec) -> Script:
    return Script(pick, VERSION)


@rule
def pick(game: Game, scenario: Scenario, index: int) -> int:
    if not is_player(scenario, index):
        return hijack_action(game, scenario, index)
    if game.phase == Phase.PLANNING:
        return actions.FIRST_MANEUVER + _pick_maneuver(game, scenario, index)
    if game.phase == Phase.ACTION:
        return _pick_action(game, index)
    return _pick_target(game, scenario, index)


@rule
def _pick_action(game: Game, index: int) -> int:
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
def _pick_maneuver(game: Game, scenario: Scenario, index: int) -> int:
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
                worth += HELM_CHANCE[flown] * _worth(game, scenario, index, flown, touching)
        else:
            worth = _worth(game, scenario, index, maneuver, touching)
        if worth > best_worth:
            best, best_worth = maneuver, worth
    return best


@rule
def _worth(game: Game, scenario: Scenario, index: int, maneuver: int, touching: int) -> float:
    ship, card = game.ships[index], scenario.cards[index]
    end = compose(pose_of(ship), templates.end_pose(maneuver))
    if geometry.off_board(end):
        return ESCAPE if ship.may_retreat else DESERTION
    power = max(ship.auxiliary_power + power_change(card, maneuver), 0)
    acts = card.engineer or power == 0
    worth = ASTEROID * ((touching >> maneuver) & 1) + (0.0 if acts else STALLED)
    worth += (POWER if card.engineer else POWER_WITHOUT_ENGINEER) * (power - ship.auxiliary_power)
    actions_needed = ship.boarders + math.ceil(ship.disabled / card.scan_tokens)
    must_stay = actions_needed > int(acts)
    risk = _least_chance_to_leave(game, scenario, index, end, power)
    worth += risk * (CORNERED if must_stay else CORNERED_IF_BOARDED)
    if not must_stay and _can_leave(scenario, index, end):
        worth += EXIT_IN_REACH
    for other in range(scenario.ships):
        if other != index and in_play(game.ships[other]):
            worth += _threat(game, scenario, index, other, end)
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
    return card.dial[maneuver] != Difficulty.ABSENT and (
        power == 0 or power_change(card, maneuver) <= 0
    )


@rule
def _can_leave(scenario: Scenario, index: int, pose: Pose) -> bool:
    for maneuver in range(MANEUVERS):
        end = compose(pose, templates.end_pose(maneuver))
        if _on_dial(scenario, index, maneuver, 1) and geometry.off_board(end):
            return True
    return False


@rule
def _threat(game: Game, scenario: Scenario, index: int, other: int, end: Pose) -> float:
    """What one other ship is worth, if the captain ends at `end`."""
    here, later = pose_of(game.ships[other]), moves_later(scenario, other, index)
    if is_player(scenario, other):
        return BUMP if later and geometry.overlap(end, here) else 0.0
    prey = pose_of(game.ships[nearest_enemy(game, scenario, other, False)])
    expected = compose(here, templates.end_pose(chart_maneuver(game, other, prey, TYPICAL_ROLL)))
    nearness = max(1 - math.sqrt(squared(end.x - expected.x, end.y - expected.y)) / CAUTION, 0.0)
    worth = nearness * (PURSUIT if game.ships[index].shields > 0 else PURSUIT_UNSHIELDED)
    return worth + (BUMP if geometry.overlap(end, here if later else expected) else 0.0)
