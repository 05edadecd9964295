"""What it is worth to the captain to fly one maneuver."""

import math
from typing import NamedTuple

from ...kit.bits import has
from ...kit.events import NOBODY
from ...kit.jit import rule
from ..forecast import HELM_CHANCE, clear_ahead
from ..rules import geometry, templates
from ..rules.ending import fate_on_leaving
from ..rules.geometry import Pose, compose, pose_of
from ..rules.movement import maneuvers_with, power_after
from ..rules.outfits import carries, is_ready
from ..rules.ships import in_play, is_player, moves_later
from ..state import HORIZON, MANEUVERS, Game, Phase, Scenario, Status
from ..upgrades import Upgrade
from .guesses import (
    beside,
    charted_end,
    distance,
    escorts,
    in_sights,
    prey_of,
    straight_on,
    within,
    work_together,
)
from .weights import CaptainWeights

_TYPICAL_ROLL = 3  # the face of its die that a hijacker is taken to roll
_LIKELY_ROLLS = (2, 5)
_MEAN_STRAIGHT = 180.0  # mm, under the helm die


class Outlook(NamedTuple):
    """What is the same for all of a ship's maneuvers."""

    touching: int  # a bit for each maneuver that would touch an asteroid
    friend: int  # the nearest, or NOBODY
    friend_end: Pose  # where that friend is expected to be


@rule
def worth_of(
    game: Game,
    scenario: Scenario,
    index: int,
    maneuver: int,
    outlook: Outlook,
    weights: CaptainWeights,
) -> float:
    end = compose(pose_of(game.ships[index]), templates.end_pose(maneuver))
    if geometry.off_board(end):
        return _worth_of_leaving(game, scenario, index, weights)
    power = power_after(game, scenario, index, maneuver)
    worth = weights.asteroid * has(outlook.touching, maneuver)
    worth += _worth_of_stalling(game, scenario, index, power, weights)
    worth += _power_weight(game, scenario, index, weights) * (
        power - game.ships[index].auxiliary_power
    )

    acts = scenario.cards[index].engineer or power == 0
    must_stay = _actions_needed(game, scenario, index) > int(acts)
    waits = scenario.fleet_retreat and _friends_need(game, scenario, index) > 1
    risk = _least_chance_to_leave(game, scenario, index, end, power)
    if must_stay:
        worth += risk * weights.cornered
    else:
        worth += risk * (weights.cornered_while_waiting if waits else weights.cornered_if_boarded)
        if _can_leave(scenario, index, end):
            worth += weights.exit_while_waiting if waits else weights.exit_in_reach

    for other in range(scenario.ships):
        if other != index and in_play(game.ships[other]):
            worth += _threat(game, scenario, index, other, end, weights)
    if weights.foresight:
        worth += _worth_of_course(game, scenario, index, end, must_stay, weights)
        worth += _worth_of_fight(game, scenario, index, end, weights)
        worth += _worth_of_company(game, scenario, index, end, power, outlook, weights)
    return worth


@rule
def _actions_needed(game: Game, scenario: Scenario, index: int) -> int:
    ship = game.ships[index]
    return ship.boarders + math.ceil(ship.disabled / scenario.cards[index].scan_tokens)


@rule
def _friends_need(game: Game, scenario: Scenario, index: int) -> int:
    """The actions of the friend that needs the most."""
    most = 0
    for friend in range(scenario.players):
        if friend != index and in_play(game.ships[friend]):
            most = max(most, _actions_needed(game, scenario, friend))
    return most


@rule
def _worth_of_leaving(game: Game, scenario: Scenario, index: int, weights: CaptainWeights) -> float:
    fate = fate_on_leaving(game, scenario, index)
    if fate == Status.LOST:
        return weights.desertion
    worth = weights.escape if fate == Status.ESCAPED else weights.early_exit
    if weights.foresight and scenario.judged_on_leaving and game.phase == Phase.PLANNING:
        worth += weights.boarded_on_leaving * _chance_of_boarding(game, scenario, index)
    return worth


@rule
def _chance_of_boarding(game: Game, scenario: Scenario, index: int) -> float:
    """Before the ship has moved."""
    if game.ships[index].shields > 0 or scenario.boarding_range == 0:
        return 0.0
    spared = 1.0
    for enemy in range(scenario.players, scenario.ships):
        if in_play(game.ships[enemy]) and moves_later(scenario, index, enemy):
            goal = pose_of(game.ships[prey_of(game, scenario, enemy)])
            end = charted_end(game, enemy, goal, _TYPICAL_ROLL)
            spared *= 1 - within(distance(end, pose_of(game.ships[index])), scenario.boarding_range)
    return 1 - spared


@rule
def _worth_of_stalling(
    game: Game, scenario: Scenario, index: int, power: int, weights: CaptainWeights
) -> float:
    if power == 0 or scenario.cards[index].engineer:
        return 0.0
    if _actions_needed(game, scenario, index) == 0:
        return weights.stalled_when_clear
    officer = is_ready(game, scenario, index, Upgrade.ENGINEERING_OFFICER.value)
    return weights.stalled_with_officer if officer else weights.stalled


@rule
def _power_weight(game: Game, scenario: Scenario, index: int, weights: CaptainWeights) -> float:
    if scenario.cards[index].engineer:
        return weights.power_with_engineer
    return weights.power if _actions_needed(game, scenario, index) > 0 else weights.power_when_clear


@rule
def _least_chance_to_leave(
    game: Game, scenario: Scenario, index: int, pose: Pose, power: int
) -> float:
    """In the next round, from a pose, on the safest maneuver."""
    card = scenario.cards[index]
    rolled = scenario.helm_fails and game.ships[index].disabled > card.scan_tokens
    least = 1.0
    for maneuver in range(MANEUVERS):
        if not has(maneuvers_with(card, power), maneuver):
            continue
        bearing = templates.BEARING[maneuver]
        chance = 0.0
        for speed in range(1, templates.TOP_SPEED[bearing] + 1):
            flown = templates.maneuver_at(bearing, speed) if rolled else maneuver
            if geometry.off_board(compose(pose, templates.end_pose(flown))):
                chance += HELM_CHANCE[templates.maneuver_at(bearing, speed)]
        if chance == 0:
            return 0.0
        least = min(least, chance)
    return least


@rule
def _can_leave(scenario: Scenario, index: int, pose: Pose) -> bool:
    easy = maneuvers_with(scenario.cards[index], 1)
    for maneuver in range(MANEUVERS):
        if has(easy, maneuver) and geometry.off_board(compose(pose, templates.end_pose(maneuver))):
            return True
    return False


@rule
def _has_moved(game: Game, scenario: Scenario, index: int, other: int) -> bool:
    """In this round. Only a Helmsman decides after some have."""
    return game.phase == Phase.MOVEMENT and moves_later(scenario, index, other)


@rule
def _threat(
    game: Game, scenario: Scenario, index: int, other: int, end: Pose, weights: CaptainWeights
) -> float:
    """What one other ship is worth, if the captain ends at `end`."""
    here = pose_of(game.ships[other])
    moved = _has_moved(game, scenario, index, other)
    stays = moved or moves_later(scenario, other, index)
    if is_player(scenario, other):
        return weights.bump if stays and geometry.overlap(end, here) else 0.0
    expected = here
    if not moved:
        goal = pose_of(game.ships[prey_of(game, scenario, other)])
        expected = charted_end(game, other, goal, _TYPICAL_ROLL)
    nearness = max(1 - distance(end, expected) / weights.caution, 0.0)
    shielded = game.ships[index].shields > 0
    worth = nearness * (weights.pursuit if shielded else weights.pursuit_unshielded)
    return worth + (weights.bump if geometry.overlap(end, here if stays else expected) else 0.0)


@rule
def _worth_of_course(
    game: Game, scenario: Scenario, index: int, end: Pose, must_stay: bool, weights: CaptainWeights
) -> float:
    """Room for the straights that purging needs, or else nearness to a way out."""
    if not must_stay:
        return weights.near_edge * max(1 - geometry.edge_gap(end) / HORIZON, 0.0)
    room = geometry.room_toward(end.x, end.y, end.cos, end.sin)
    wanted = _MEAN_STRAIGHT * (min(_actions_needed(game, scenario, index), 3) + 0.5)
    worth = weights.room * min(room / wanted, 1.0)
    lane = clear_ahead(game, scenario, end)
    if lane < room:
        worth += weights.asteroid_ahead * max(1 - lane / (2 * _MEAN_STRAIGHT), 0.0)
    return worth


@rule
def _worth_of_fight(
    game: Game, scenario: Scenario, index: int, end: Pose, weights: CaptainWeights
) -> float:
    """Who may fire at whom in this round, and who may board in the next."""
    ship = game.ships[index]
    danger = 0.0
    best_shot = 0.0
    for enemy in range(scenario.players, scenario.ships):
        if not in_play(game.ships[enemy]):
            continue
        prey = prey_of(game, scenario, enemy)
        later = moves_later(scenario, enemy, index)
        goal = end if later and prey == index else pose_of(game.ships[prey])
        shot = 0.0
        for die in _LIKELY_ROLLS:
            there = pose_of(game.ships[enemy])
            if not _has_moved(game, scenario, index, enemy):
                there = charted_end(game, enemy, goal, die)
            danger += _danger(game, scenario, index, end, enemy, there, weights)
            shot += _opening(scenario, index, end, there)
        toughness = game.ships[enemy].hull + game.ships[enemy].shields
        best_shot = max(best_shot, shot * 8 / (3 + toughness))
    appetite = weights.shot if ship.disabled > 0 else weights.shot_when_clear
    appetite += weights.shot_when_hunted * max(scenario.boarding_range - 1, 0)
    return (danger + appetite * best_shot * scenario.players_fire) / len(_LIKELY_ROLLS)


@rule
def _opening(scenario: Scenario, index: int, end: Pose, there: Pose) -> float:
    primary = in_sights(end, scenario.cards[index], there)
    if carries(scenario, index, Upgrade.DORSAL_PHASER_ARRAY.value):
        return max(primary, 0.45 * within(distance(end, there), 2))
    return primary


@rule
def _danger(
    game: Game,
    scenario: Scenario,
    index: int,
    end: Pose,
    enemy: int,
    there: Pose,
    weights: CaptainWeights,
) -> float:
    ship = game.ships[index]
    reach = max(scenario.boarding_range, 1)
    in_reach = within(distance(straight_on(there, weights.lead), end), reach)
    if ship.shields == 0:
        boards_now = moves_later(scenario, enemy, index) * within(distance(there, end), reach)
        return weights.in_reach_unshielded * in_reach + weights.boarded_by_elite * boards_now
    exposed = weights.exposed if ship.disabled > 0 else weights.exposed_when_clear
    return weights.in_reach * in_reach + exposed * in_sights(there, scenario.cards[enemy], end)


@rule
def _worth_of_company(
    game: Game,
    scenario: Scenario,
    index: int,
    end: Pose,
    power: int,
    outlook: Outlook,
    weights: CaptainWeights,
) -> float:
    friend = outlook.friend
    if friend == NOBODY:
        return 0.0
    apart = distance(end, outlook.friend_end)
    worth = weights.friend_in_the_way * within(apart, 0)
    if escorts(game, scenario, index, friend):
        worth += weights.escort * beside(apart) + weights.escort_gap * apart / HORIZON
    elif work_together(scenario, index, friend):
        inspiring = Upgrade.INSPIRING.value
        relief = int(carries(scenario, friend, inspiring) and power > 0)
        relief += carries(scenario, index, inspiring) and game.ships[friend].disabled > 0
        worth += (weights.beside_friend + weights.inspired * relief) * beside(apart)
    return worth
