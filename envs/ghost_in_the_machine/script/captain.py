"""The captain's decisions: purge, repel, help a friend, and fire at what is likeliest to fall."""

import math

from ...kit.events import NOBODY
from ...kit.game import PASS
from ...kit.jit import rule
from .. import actions
from ..forecast import clear_ahead
from ..options import allows, first_option, offered
from ..rules.actions import is_stalled
from ..rules.combat import has_lock, is_about_reroll, misses_of
from ..rules.outfits import carries, is_asking, is_beside, is_ready
from ..rules.setup import slot_pose
from ..rules.ships import in_play
from ..rules.weapons import PHOTON, PRIMARY, QUANTUM, aim, has_shot
from ..state import BOARD, DEPLOYMENT_SLOTS, HORIZON, Action, Game, Phase, Scenario
from ..upgrades import Upgrade
from .dial import adjust_speed, pick_maneuver
from .guesses import beside, work_together
from .weights import CaptainWeights


@rule
def captain_action(game: Game, scenario: Scenario, index: int, weights: CaptainWeights) -> int:
    if scenario.upgraded and is_asking(game):
        return _answer(game, scenario, index, weights)
    if scenario.players_deploy and game.phase == Phase.DEPLOYMENT:
        return _pick_place(game, scenario, index, weights)
    if game.phase == Phase.PLANNING:
        return actions.FIRST_MANEUVER + pick_maneuver(game, scenario, index, weights)
    if game.phase == Phase.ACTION:
        return _pick_action(game, scenario, index)
    return _pick_attack(game, scenario, index, weights)


@rule
def _pick_place(game: Game, scenario: Scenario, index: int, weights: CaptainWeights) -> int:
    best = PASS
    best_worth = -math.inf
    for slot in range(DEPLOYMENT_SLOTS):
        if not allows(offered(game, scenario, index), actions.FIRST_DEPLOY + slot):
            continue
        pose = slot_pose(slot)
        east = (pose.x - BOARD / 2) / (BOARD / 4)
        worth = weights.start_clear * math.sqrt(clear_ahead(game, scenario, pose) / HORIZON)
        worth += weights.start_east * east - weights.start_central * east * east
        for friend in range(index):
            apart = abs(game.ships[friend].x - pose.x)
            worth += weights.start_apart * apart / HORIZON / index
            if work_together(scenario, index, friend):
                worth += weights.start_beside * beside(apart) / index
        if worth > best_worth:
            best = actions.FIRST_DEPLOY + slot
            best_worth = worth
    return best


@rule
def _pick_action(game: Game, scenario: Scenario, index: int) -> int:
    ship = game.ships[index]
    if scenario.upgraded and _frees_fleet(game, scenario, index):
        return actions.SUBSPACE_FIELD
    if ship.disabled > 0:
        return actions.SCAN
    if ship.boarders > 0:
        return actions.REPEL_STATIONS
    if scenario.upgraded and scenario.cards[index].upgrades:
        action = _action_for_cards(game, scenario, index)
        if action != NOBODY:
            return action
    # An elite may still board in this round if the shields are down.
    return actions.REPEL_STATIONS if ship.shields == 0 else actions.EVADE


@rule
def _frees_fleet(game: Game, scenario: Scenario, index: int) -> bool:
    """Whether the Subspace Field would give back more actions than the one that it takes."""
    if not is_ready(game, scenario, index, Upgrade.SUBSPACE_FIELD.value):
        return False
    power = 0
    for other in range(scenario.players):
        if other == index or is_beside(game, index, other):
            ship = game.ships[other]
            power += ship.auxiliary_power * is_stalled(ship, scenario.cards[other])
    return power > (2 if game.ships[index].disabled > 0 else 0)


@rule
def _action_for_cards(game: Game, scenario: Scenario, index: int) -> int:
    """What a clear ship does to get the most from its cards, or NOBODY if they need nothing."""
    ship = game.ships[index]
    if is_stalled(ship, scenario.cards[index]) and ship.shields > 0:
        return PASS  # the Engineering Officer is kept for boarders
    if carries(scenario, index, Upgrade.COORDINATED_ASSAULT.value):
        for friend in range(scenario.players):
            if is_beside(game, index, friend) and game.ships[friend].disabled > 0:
                return actions.SCAN
            if is_beside(game, index, friend) and game.ships[friend].boarders > 0:
                return actions.REPEL_STATIONS
    if ship.shields == 0:
        repairs = carries(scenario, index, Upgrade.OPERATIONS_OFFICER.value)
        commands = carries(scenario, index, Upgrade.COMMANDER.value)
        return actions.EVADE if repairs and not commands else NOBODY
    options = offered(game, scenario, index)
    if _has_torpedoes(game, scenario, index) and ship.lock == NOBODY:
        for enemy in range(scenario.players, scenario.ships):
            if in_play(game.ships[enemy]) and has_shot(game, scenario, index, enemy):
                lock = actions.FIRST_LOCK + actions.slot_of(game, scenario, index, enemy)
                return lock if allows(options, lock) else NOBODY
    if not _is_threatened(game, scenario, index):
        for action in range(actions.FIRST_ENABLE, actions.REROLL):
            if allows(options, action):
                return action
    return NOBODY


@rule
def _is_threatened(game: Game, scenario: Scenario, index: int) -> bool:
    for enemy in range(scenario.players, scenario.ships):
        if in_play(game.ships[enemy]) and has_shot(game, scenario, enemy, index):
            return True
    return False


@rule
def _pick_attack(game: Game, scenario: Scenario, index: int, weights: CaptainWeights) -> int:
    options = offered(game, scenario, index)
    best = PASS
    least_effort = math.inf
    first_target = scenario.ships
    last = actions.FIRE_QUANTUM if scenario.upgraded else actions.BASIC_ACTIONS - 1
    for action in range(actions.FIRST_ATTACK, last + 1):
        if not allows(options, action):
            continue
        target = actions.target_of(game, scenario, index, action)
        weapon = actions.weapon_of(action)
        shot = aim(game, scenario, index, target, weapon)
        enemy = game.ships[target]
        effort = enemy.hull + enemy.shields + 0.6 * shot.band + enemy.evade
        rerolls = weapon == PRIMARY and game.ships[index].lock == target
        dice = shot.attack_dice + int(rerolls) + 2 * int(weapon == QUANTUM) - shot.defence_dice / 2
        effort -= weights.firepower * dice
        if effort < least_effort or (effort == least_effort and target < first_target):
            best = action
            least_effort = effort
            first_target = target
    return best


@rule
def _answer(game: Game, scenario: Scenario, index: int, weights: CaptainWeights) -> int:
    upgrade = game.question.upgrade
    if upgrade == Upgrade.HELMSMAN:
        return actions.FIRST_MANEUVER + adjust_speed(game, scenario, index, weights)
    if is_about_reroll(upgrade):
        return _pick_reroll(game, scenario, index)
    if upgrade == Upgrade.OPERATIONS_OFFICER:
        return actions.REPAIR_SHIELD  # a ship that is shot down does not fail the mission
    options = offered(game, scenario, index)
    best = first_option(options)
    best_worth = 0.0
    for action in range(actions.FIRST_ENABLE, actions.FIRST_DEPLOY):
        if allows(options, action):
            worth = _worth_of_answer(game, scenario, index, action)
            if worth > best_worth:
                best = action
                best_worth = worth
    return best


@rule
def _pick_reroll(game: Game, scenario: Scenario, index: int) -> int:
    """A lock is cheaper than the officer, unless torpedoes are waiting for it."""
    spare_lock = has_lock(game) and not _has_torpedoes(game, scenario, index)
    if spare_lock:
        return actions.SPEND_LOCK
    if misses_of(game.attack) == 1:
        return PASS
    by_officer = game.question.upgrade == Upgrade.TACTICAL_OFFICER
    return actions.REROLL if by_officer else actions.SPEND_LOCK


@rule
def _has_torpedoes(game: Game, scenario: Scenario, index: int) -> bool:
    return is_ready(game, scenario, index, PHOTON) or is_ready(game, scenario, index, QUANTUM)


@rule
def _worth_of_answer(game: Game, scenario: Scenario, index: int, action: int) -> float:
    """Above 0 if it is better than declining."""
    ship = game.ships[index]
    if game.question.upgrade == Upgrade.EMH:
        # While the ship is infected, the EMH is kept for the crew that help it to purge.
        tactical = actions.ENABLED[action - actions.FIRST_ENABLE] == Upgrade.TACTICAL_OFFICER
        return 0.0 if tactical and ship.disabled > 0 else 1.0
    friend = game.ships[actions.target_of(game, scenario, index, action)]
    if game.question.upgrade == Upgrade.INSPIRING:
        return (1 + friend.disabled + friend.boarders) / friend.auxiliary_power
    if game.question.upgrade == Upgrade.EXTEND_SHIELDS:
        affordable = ship.disabled == 0 or not is_stalled(ship, scenario.cards[index])
        return 1.0 if affordable and friend.shields == 0 else 0.0
    gift = actions.gift_of(action)
    if gift == Action.SCAN:
        return 3.0 * (ship.scan > ship.disabled and friend.disabled > friend.scan)
    if gift == Action.BATTLE_STATIONS:
        spare = ship.battle_stations + ship.repel_stations > ship.boarders
        return 2.0 * (spare and friend.boarders > friend.battle_stations + friend.repel_stations)
    return 1.0 if ship.shields > friend.shields > 0 else 0.0
