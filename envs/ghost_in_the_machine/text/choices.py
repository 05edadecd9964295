"""A ship's choices: a short name for each, and what it would do."""

from ...kit.events import NOBODY
from ...kit.game import PASS
from ...kit.guide import percent
from .. import actions
from ..forecast import clear_ahead
from ..narration import COLOURS, maneuver_name, tag_of
from ..rules import templates
from ..rules.actions import is_stalled
from ..rules.combat import is_about_reroll
from ..rules.geometry import room_toward
from ..rules.movement import may_choose, power_after
from ..rules.outfits import carries, is_asking
from ..rules.setup import slot_pose
from ..rules.ships import is_player, ship_under
from ..rules.weapons import PRIMARY, aim
from ..state import Action, Game, Phase, Scenario
from ..upgrades import PRINTED, Upgrade
from .outcomes import Outcome, outcomes
from .position import fate_in_words, place_in_words

_PLAIN_NAMES = {
    actions.SCAN: "Scan",
    actions.EVADE: "Evade",
    actions.BATTLE_STATIONS: "Battle Stations",
    actions.REPEL_STATIONS: "Repel boarders",
    actions.SUBSPACE_FIELD: "Subspace Field",
    actions.REROLL: "Reroll by the Tactical Officer",
    actions.SPEND_LOCK: "Reroll by the Target Lock",
    actions.REPAIR_SHIELD: "Repair a shield",
}


def name_action(game: Game, scenario: Scenario, index: int, action: int) -> str:
    return f"{tag_of(scenario, index)}: {short_name(game, scenario, index, action)}"


def explain_action(game: Game, scenario: Scenario, index: int, action: int) -> str:
    if actions.FIRST_MANEUVER <= action < actions.EVADE:
        return _maneuver_in_words(game, scenario, index, action - actions.FIRST_MANEUVER)
    name = short_name(game, scenario, index, action)
    return f"{name}. {effect_of(game, scenario, index, action)}".rstrip()


def short_name(game: Game, scenario: Scenario, index: int, action: int) -> str:
    if action == PASS:
        if is_about_reroll(game.question.upgrade):
            return "Keep the dice"
        if is_asking(game):
            return f"Do not use {Upgrade(game.question.upgrade).label}"
        return "Hold fire" if game.phase == Phase.COMBAT else "No action"
    if action in _PLAIN_NAMES:
        return _PLAIN_NAMES[action]
    if action < actions.EVADE:
        return maneuver_name(action - actions.FIRST_MANEUVER).capitalize()
    if action >= actions.FIRST_DEPLOY:
        return f"Start in place {action - actions.FIRST_DEPLOY}"
    if actions.FIRST_ENABLE <= action < actions.REROLL:
        return f"Enable {Upgrade(actions.ENABLED[action - actions.FIRST_ENABLE]).label}"
    target = tag_of(scenario, actions.target_of(game, scenario, index, action))
    if action < actions.FIRST_ATTACK:
        return f"Target Lock on {target}"
    if actions.is_attack(action):
        weapon = actions.weapon_of(action)
        return f"Attack {target}" + ("" if weapon == PRIMARY else f" with {Upgrade(weapon).label}")
    if action < actions.FIRST_GIFT:
        return f"{Upgrade(game.question.upgrade).label} on {target}"
    token = _PLAIN_NAMES[actions.number_of(Action(actions.gift_of(action)))]
    return f"Give {token} to {target}"


def effect_of(game: Game, scenario: Scenario, index: int, action: int) -> str:
    """Of any action but a maneuver."""
    if action == PASS:
        return ""
    if action == actions.SPEND_LOCK:
        return "Spend the lock to reroll the misses."
    if action == actions.REPAIR_SHIELD:
        return "Hijackers can then no longer board the ship, but may fire at it again."
    if is_asking(game):
        return f"{PRINTED[Upgrade(game.question.upgrade)].effect}."
    if action >= actions.FIRST_DEPLOY:
        pose = slot_pose(action - actions.FIRST_DEPLOY)
        clear = clear_ahead(game, scenario, pose)
        return f"At {place_in_words(pose)}, with {clear:.0f} clear ahead."
    if actions.is_attack(action):
        target = actions.target_of(game, scenario, index, action)
        shot = aim(game, scenario, index, target, actions.weapon_of(action))
        dice = f"{shot.attack_dice} attack dice against {shot.defence_dice} defence dice"
        return f"Range {shot.band}: {dice}."
    words = _action_in_words(scenario, index, action)
    if is_stalled(game.ships[index], scenario.cards[index]):
        words += " Acting now disables the Engineering Officer."
    return words


def _action_in_words(scenario: Scenario, index: int, action: int) -> str:
    player = is_player(scenario, index)
    if action >= actions.FIRST_ENABLE:
        return "The card can then be used again."
    if action == actions.SUBSPACE_FIELD:
        return f"{PRINTED[Upgrade.SUBSPACE_FIELD].effect}."
    if action >= actions.FIRST_LOCK:
        return "Lets you reroll your misses in one attack on that ship."
    if action == actions.SCAN:
        tokens = "Two tokens" if scenario.cards[index].scan_tokens > 1 else "One token"
        purges = ", and purges a Disabled Token" if player and scenario.purging else ""
        return f"{tokens}. Each takes a defence die from your target{purges}."
    commander = int(carries(scenario, index, Upgrade.COMMANDER))
    if action == actions.EVADE:
        return "Cancels one hit in this round." + " The Commander adds Battle Stations." * commander
    words = "Improves one roll in this round."
    if action == actions.REPEL_STATIONS:
        words = "Battle Stations, kept out of combat."
    if player and scenario.repelling:
        words += " Unspent, it repels a boarder."
    return words + " The Commander adds Evade." * commander


def _maneuver_in_words(game: Game, scenario: Scenario, index: int, maneuver: int) -> str:
    results = outcomes(game, scenario, index, maneuver)
    if len(results) == 1:
        words = f"It {_outcome_in_words(game, scenario, index, results[0])}."
        return f"{words} {helmsman_note(game, maneuver)}".rstrip()
    ship = game.ships[index]
    first = next(each for each in results if may_choose(ship, scenario.cards[index], each.flown))
    if first.flown != maneuver:
        return f"The same as {templates.NAMES[first.flown]}, since the helm die picks the speed."
    lines = [
        f"speed {templates.SPEED[each.flown]} ({percent(each.chance)}) "
        + _outcome_in_words(game, scenario, index, each)
        for each in results
    ]
    return "\n    ".join(["The helm die picks the speed:", *lines])


def helmsman_note(game: Game, maneuver: int) -> str:
    if not is_asking(game):
        return ""
    return f"This {'keeps' if maneuver == game.question.revealed else 'disables'} the Helmsman."


def _outcome_in_words(game: Game, scenario: Scenario, index: int, outcome: Outcome) -> str:
    if outcome.leaves:
        return f"leaves the board, so the ship would {fate_in_words(game, scenario, index)}"
    end = outcome.end
    room = room_toward(end.x, end.y, end.cos, end.sin)
    words = f"is {COLOURS[outcome.power]}, and ends at {place_in_words(end)}"
    words += f", {room:.0f} from the edge ahead"
    if power := power_after(game, scenario, index, outcome.flown):
        words += f", with {power} Auxiliary Power"
    if outcome.asteroid:
        words += "; it touches an asteroid"
    obstacle = ship_under(game, scenario, index, end)
    if obstacle != NOBODY:
        words += f"; {tag_of(scenario, obstacle)} stands there now"
    return words
