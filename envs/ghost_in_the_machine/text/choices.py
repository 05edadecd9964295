"""A ship's choices: a short name for each, and what it would do."""

from ...kit.events import NOBODY
from ...kit.game import PASS
from ...kit.guide import percent
from ..actions import (
    BATTLE_STATIONS,
    EVADE,
    FIRST_ATTACK,
    FIRST_LOCK,
    FIRST_MANEUVER,
    REPEL_STATIONS,
    SCAN,
    enemy_in,
)
from ..narration import COLOURS, maneuver_name, tag_of
from ..rules import templates
from ..rules.combat import is_obstructed, measure_shot
from ..rules.geometry import room_toward
from ..rules.movement import may_choose
from ..rules.ships import is_player, ship_under
from ..state import MAX_RANGE, Game, Phase, Scenario
from .outcomes import Outcome, outcomes
from .position import fate_on_leaving, place_in_words

TOKEN_NAMES = {
    SCAN: "Scan",
    EVADE: "Evade",
    BATTLE_STATIONS: "Battle Stations",
    REPEL_STATIONS: "Repel boarders",
}
LOCK_EFFECT = "Lets you reroll your misses in one attack on that ship."


def target_of(game: Game, scenario: Scenario, index: int, action: int) -> int:
    first = FIRST_ATTACK if action >= FIRST_ATTACK else FIRST_LOCK
    return enemy_in(game, scenario, index, action - first)


def name_action(game: Game, scenario: Scenario, index: int, action: int) -> str:
    return f"{tag_of(scenario, index)}: {_short_name(game, scenario, index, action)}"


def _short_name(game: Game, scenario: Scenario, index: int, action: int) -> str:
    if action >= FIRST_LOCK:
        verb = "Attack" if action >= FIRST_ATTACK else "Target Lock on"
        return f"{verb} {tag_of(scenario, target_of(game, scenario, index, action))}"
    if action == PASS:
        return "Hold fire" if game.phase == Phase.COMBAT else "No action"
    return TOKEN_NAMES.get(action) or maneuver_name(action - FIRST_MANEUVER).capitalize()


def explain_action(game: Game, scenario: Scenario, index: int, action: int) -> str:
    name = _short_name(game, scenario, index, action)
    if action == PASS:
        return f"{name}."
    if action in TOKEN_NAMES:
        return f"{name}. {token_effect(scenario, index, action)}"
    if action >= FIRST_ATTACK:
        target = target_of(game, scenario, index, action)
        return f"{name} {_shot_in_words(game, scenario, index, target)}."
    if action >= FIRST_LOCK:
        return f"{name}. {LOCK_EFFECT}"
    return _maneuver_in_words(game, scenario, index, action - FIRST_MANEUVER)


def token_effect(scenario: Scenario, index: int, action: int) -> str:
    player = is_player(scenario, index)
    if action == EVADE:
        return "Cancels one hit in this round."
    if action == SCAN:
        tokens = "Two tokens" if scenario.cards[index].scan_tokens > 1 else "One token"
        purges = " It also purges a Disabled Token." if player and scenario.purging else ""
        return f"{tokens}. Each takes a defence die from your target.{purges}"
    repels = " Unspent, it repels a boarder." if player and scenario.repelling else ""
    if action == BATTLE_STATIONS:
        return f"Improves one roll in this round.{repels}"
    return f"Battle Stations, kept out of combat.{repels}"


def _shot_in_words(game: Game, scenario: Scenario, index: int, target: int) -> str:
    band, ruler = measure_shot(game, scenario, index, target)
    attack_dice = scenario.cards[index].attack + (band == 1)
    defence_dice = scenario.cards[target].agility + (band == MAX_RANGE)
    defence_dice += is_obstructed(game, scenario, index, ruler)
    defence_dice = max(defence_dice - game.ships[index].scan, 0)
    return f"at Range {band}: {attack_dice} attack dice against {defence_dice} defence dice"


def _maneuver_in_words(game: Game, scenario: Scenario, index: int, maneuver: int) -> str:
    results = outcomes(game, scenario, index, maneuver)
    if len(results) == 1:
        return f"It {_outcome_in_words(game, scenario, index, results[0])}."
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


def _outcome_in_words(game: Game, scenario: Scenario, index: int, outcome: Outcome) -> str:
    if outcome.leaves:
        return f"leaves the board, so the ship would {fate_on_leaving(game, scenario, index)}"
    end = outcome.end
    room = room_toward(end.x, end.y, end.cos, end.sin)
    words = f"is {COLOURS[outcome.power]}, and ends at {place_in_words(end)}"
    words += f", {room:.0f} from the edge ahead"
    if outcome.asteroid:
        words += "; it touches an asteroid"
    obstacle = ship_under(game, scenario, index, end)
    if obstacle != NOBODY:
        words += f"; {tag_of(scenario, obstacle)} stands there now"
    return words
