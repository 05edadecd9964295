"""Which actions a ship may take."""

from typing import NamedTuple

from ..kit.bits import count_bits, has, lowest_bit
from ..kit.events import NOBODY
from ..kit.game import PASS
from ..kit.jit import rule
from . import actions
from .actions import BASIC_ACTIONS, FIRST_MANEUVER, sets_dial, slot_of
from .rules.actions import may_lock
from .rules.combat import has_lock, is_about_reroll
from .rules.movement import helmsman_maneuvers, open_maneuvers
from .rules.outfits import is_asking, is_beside, is_ready
from .rules.pursuit import pursuing_maneuvers
from .rules.setup import slot_pose
from .rules.ships import enemies_of, in_play, is_player, ship_under
from .rules.support import may_extend_shields, may_inspire, tokens_to_give
from .rules.weapons import DORSAL, PHOTON, QUANTUM, has_shot, may_fire
from .state import DEPLOYMENT_SLOTS, Game, Phase, Scenario
from .upgrades import RENEWABLE_CREW, Upgrade

_PASS = 1 << PASS


class Options(NamedTuple):
    """A bit for each legal action. There are too many for one number."""

    basic: int
    further: int  # counted from BASIC_ACTIONS


@rule
def offered(game: Game, scenario: Scenario, index: int) -> Options:
    """Nothing, unless the ship has a real choice now."""
    further = game.outfits[index].options if is_player(scenario, index) else 0
    return Options(game.ships[index].options, further)


@rule
def allows(options: Options, action: int) -> bool:
    if action < BASIC_ACTIONS:
        return has(options.basic, action)
    return has(options.further, action - BASIC_ACTIONS)


@rule
def is_real_choice(options: Options) -> bool:
    return count_bits(options.basic) + count_bits(options.further) > 1


@rule
def first_option(options: Options) -> int:
    if options.basic:
        return lowest_bit(options.basic)
    return BASIC_ACTIONS + lowest_bit(options.further)


@rule
def _further(action: int) -> int:
    return 1 << (action - BASIC_ACTIONS)


@rule
def legal_actions(game: Game, scenario: Scenario, index: int) -> Options:
    """Of a ship whose turn it is to choose."""
    if scenario.upgraded and is_asking(game):
        return _answers(game, scenario, index)
    if scenario.players_deploy and game.phase == Phase.DEPLOYMENT:
        return Options(0, _free_slots(game, scenario, index))
    if scenario.pursuit and sets_dial(game) and not is_player(scenario, index):
        return Options(pursuing_maneuvers(game, scenario, index) << FIRST_MANEUVER, 0)
    if sets_dial(game):
        return Options(
            open_maneuvers(game.ships[index], scenario.cards[index]) << FIRST_MANEUVER, 0
        )
    if game.phase == Phase.ACTION:
        return _actions(game, scenario, index)
    return _attacks(game, scenario, index)


@rule
def _free_slots(game: Game, scenario: Scenario, index: int) -> int:
    free = 0
    for slot in range(DEPLOYMENT_SLOTS):
        if ship_under(game, scenario, index, slot_pose(slot)) == NOBODY:
            free |= _further(actions.FIRST_DEPLOY + slot)
    return free


@rule
def _actions(game: Game, scenario: Scenario, index: int) -> Options:
    basic = _PASS | 1 << actions.EVADE | 1 << actions.SCAN | 1 << actions.BATTLE_STATIONS
    start, stop = enemies_of(scenario, index)
    for enemy in range(start, stop):
        if in_play(game.ships[enemy]) and may_lock(game.ships[index], game.ships[enemy]):
            basic |= 1 << (actions.FIRST_LOCK + slot_of(game, scenario, index, enemy))
    if not is_player(scenario, index):
        return Options(basic, 0)
    further = _card_actions(game, scenario, index) if scenario.upgraded else 0
    return Options(basic | 1 << actions.REPEL_STATIONS, further)


@rule
def _card_actions(game: Game, scenario: Scenario, index: int) -> int:
    further = _enabling(game.outfits[index].face_down)
    if is_ready(game, scenario, index, Upgrade.SUBSPACE_FIELD.value):
        further |= _further(actions.SUBSPACE_FIELD)
    return further


@rule
def _enabling(cards: int) -> int:
    further = 0
    for place in range(len(actions.ENABLED) if cards else 0):
        if has(cards, actions.ENABLED[place]):
            further |= _further(actions.FIRST_ENABLE + place)
    return further


@rule
def _attacks(game: Game, scenario: Scenario, index: int) -> Options:
    basic = _PASS
    further = 0
    start, stop = enemies_of(scenario, index)
    for enemy in range(start, stop):
        if not in_play(game.ships[enemy]):
            continue
        if has_shot(game, scenario, index, enemy):
            basic |= 1 << (actions.FIRST_ATTACK + slot_of(game, scenario, index, enemy))
        if not scenario.upgraded:
            continue
        if may_fire(game, scenario, index, enemy, DORSAL):
            further |= _further(actions.FIRST_DORSAL + slot_of(game, scenario, index, enemy))
        if may_fire(game, scenario, index, enemy, PHOTON):
            further |= _further(actions.FIRE_PHOTON)
        if may_fire(game, scenario, index, enemy, QUANTUM):
            further |= _further(actions.FIRE_QUANTUM)
    return Options(basic, further)


@rule
def _answers(game: Game, scenario: Scenario, index: int) -> Options:
    """A card whose use is never worse cannot be declined."""
    upgrade = game.question.upgrade
    if upgrade == Upgrade.HELMSMAN:
        return Options(helmsman_maneuvers(game.question.revealed) << FIRST_MANEUVER, 0)
    if is_about_reroll(upgrade):
        by_officer = _further(actions.REROLL) if upgrade == Upgrade.TACTICAL_OFFICER else 0
        by_lock = _further(actions.SPEND_LOCK) if has_lock(game) else 0
        return Options(_PASS, by_officer | by_lock)
    if upgrade == Upgrade.OPERATIONS_OFFICER:
        return Options(_PASS, _further(actions.REPAIR_SHIELD))
    if upgrade == Upgrade.EMH:
        uses = _enabling(game.outfits[index].face_down & RENEWABLE_CREW)
        worth_saving = count_bits(scenario.cards[index].upgrades & RENEWABLE_CREW) > 1
    else:
        uses = _favours(game, scenario, index)
        worth_saving = upgrade != Upgrade.INSPIRING
    return Options(_PASS if worth_saving or uses == 0 else 0, uses)


@rule
def _favours(game: Game, scenario: Scenario, index: int) -> int:
    """What the card in question can do for each friend."""
    upgrade = game.question.upgrade
    further = 0
    for friend in range(scenario.players):
        if not is_beside(game, index, friend):
            continue
        slot = slot_of(game, scenario, index, friend)
        if upgrade == Upgrade.COORDINATED_ASSAULT:
            for place in range(len(actions.GIFTS)):
                if tokens_to_give(game.ships[index], actions.GIFTS[place]) > 0:
                    further |= _further(actions.FIRST_GIFT + place * actions.FRIEND_SLOTS + slot)
        elif (
            may_inspire(game, index, friend)
            if upgrade == Upgrade.INSPIRING
            else may_extend_shields(game, scenario, index, friend)
        ):
            further |= _further(actions.FIRST_HELP + slot)
    return further
