"""The scripted hijacker: board, strip shields, and stand where a player is about to land."""

import math

from ...kit.events import NOBODY
from ...kit.jit import rule
from .. import actions
from ..forecast import HELM_CHANCE, LEAD, asteroid_maneuvers
from ..options import allows, offered
from ..rules import templates
from ..rules.geometry import (
    Pose,
    compose,
    off_board,
    overlap,
    pose_of,
    to_local,
    within_range,
)
from ..rules.infection import helm_is_out
from ..rules.movement import landing_of, power_after
from ..rules.ships import in_play, moves_later
from ..state import MANEUVERS, Game, Phase, Scenario
from .guesses import distance, in_sights, straight_on, within
from .weights import HunterWeights

_FAR = 900.0  # mm, at which a player is no longer worth chasing
_STRAIGHTS = int(templates.TOP_SPEED[templates.Bearing.STRAIGHT])
_GOOD_SHOT = 0.15


@rule
def hunter_action(game: Game, scenario: Scenario, index: int, weights: HunterWeights) -> int:
    if game.phase == Phase.ACTION:
        return _pick_action(game, scenario, index, weights)
    options = offered(game, scenario, index)
    touching = asteroid_maneuvers(game, scenario, index)
    best = NOBODY
    best_worth = -math.inf
    for maneuver in range(MANEUVERS):
        if allows(options, actions.FIRST_MANEUVER + maneuver):
            worth = _worth_of(game, scenario, index, maneuver, touching, weights)
            if worth > best_worth or best == NOBODY:
                best = maneuver
                best_worth = worth
    return actions.FIRST_MANEUVER + best


@rule
def _expected(
    game: Game, scenario: Scenario, index: int, player: int, weights: HunterWeights
) -> Pose:
    """Where a player will be when shots are fired."""
    here = pose_of(game.ships[player])
    return straight_on(here, weights.speed) if moves_later(scenario, player, index) else here


@rule
def _pick_action(game: Game, scenario: Scenario, index: int, weights: HunterWeights) -> int:
    """Battle Stations for a likely shot, a lock for a later one, or else Evade."""
    ship = game.ships[index]
    action = actions.EVADE
    for player in range(scenario.players):
        prey = game.ships[player]
        if not in_play(prey) or (scenario.spare_unshielded and prey.shields == 0):
            continue
        there = _expected(game, scenario, index, player, weights)
        if in_sights(pose_of(ship), scenario.cards[index], there) > _GOOD_SHOT:
            return actions.BATTLE_STATIONS
        lock = actions.FIRST_LOCK + actions.slot_of(game, scenario, index, player)
        if ship.lock == NOBODY and allows(offered(game, scenario, index), lock):
            action = lock
    return action


@rule
def _worth_of(
    game: Game, scenario: Scenario, index: int, maneuver: int, touching: int, weights: HunterWeights
) -> float:
    end, _, obstacle = landing_of(game, scenario, index, maneuver)
    if obstacle != NOBODY and _picks_with(scenario, index, obstacle) and obstacle < index:
        end = compose(pose_of(game.ships[index]), templates.end_pose(maneuver))
        obstacle = NOBODY  # it will have moved on
    if off_board(end):
        return -math.inf
    acts = obstacle == NOBODY and not (touching >> maneuver) & 1
    worth = 0.0 if acts else weights.lost_action
    worth += weights.power * power_after(game, scenario, index, maneuver)
    best_prey = -math.inf
    for player in range(scenario.players):
        if in_play(game.ships[player]):
            prey = _worth_of_prey(game, scenario, index, end, acts, player, weights)
            best_prey = max(best_prey, prey)
            worth += weights.block * _chance_to_block(game, scenario, index, end, player)
    for friend in range(scenario.players, index):
        if in_play(game.ships[friend]) and _picks_with(scenario, index, friend):
            there = straight_on(pose_of(game.ships[friend]), LEAD)
            worth += weights.crowding * within(distance(end, there), 0)
    return worth + best_prey


@rule
def _picks_with(scenario: Scenario, index: int, other: int) -> bool:
    return scenario.cards[index].skill == scenario.cards[other].skill


@rule
def _worth_of_prey(
    game: Game,
    scenario: Scenario,
    index: int,
    end: Pose,
    acts: bool,
    player: int,
    weights: HunterWeights,
) -> float:
    prey = game.ships[player]
    there = _expected(game, scenario, index, player, weights)
    # A hijacker that moves first boards where the player still stands.
    next_round = there
    if not moves_later(scenario, player, index):
        next_round = straight_on(there, weights.speed)
    nearness = 1 - distance(straight_on(end, weights.lead), next_round) / _FAR
    worth = nearness * (weights.chase if prey.shields > 0 else weights.chase_unshielded)
    ahead = to_local(end, next_round.x, next_round.y)[0]
    worth += weights.facing * ahead / max(distance(end, next_round), 1.0)
    worth += weights.exposed * in_sights(there, scenario.cards[player], end)
    if prey.shields > 0:
        shot = in_sights(end, scenario.cards[index], there)
        return worth + shot * (weights.shot + weights.close_shot * within(distance(end, there), 1))
    reach = scenario.boarding_range
    if acts and reach > 0 and within_range(end, pose_of(prey), reach):
        worth += weights.boarding + weights.boarding_purged * (prey.disabled == 0)
    return worth


@rule
def _chance_to_block(game: Game, scenario: Scenario, index: int, end: Pose, player: int) -> float:
    """An infected ship mostly flies straight, and a bump costs it its Scan."""
    prey = game.ships[player]
    if not (moves_later(scenario, player, index) and helm_is_out(prey, scenario)):
        return 0.0
    chance = 0.0
    for straight in range(_STRAIGHTS):
        if overlap(end, compose(pose_of(prey), templates.end_pose(straight))):
            chance += HELM_CHANCE[straight]
    return chance
