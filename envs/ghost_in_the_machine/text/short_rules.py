"""The rules in short, as a scenario has them. They hold all that decides a game."""

from collections import defaultdict
from collections.abc import Iterable

from ..narration import tag_of
from ..state import ROLLED_BEARING, Scenario
from ..upgrades import PRINTED, upgrades_in
from .symbols import symbols


def reminder(scenario: Scenario) -> dict[str, str]:
    topics = {
        "Goal": _goal(scenario),
        "Leaving": _leaving(scenario),
        "The virus": _virus(scenario),
        "Shields": _shields(scenario),
        "Boarding": _boarding(scenario),
        "The board": _BOARD,
        "Deployment": _DEPLOYMENT if scenario.players_deploy else "",
        "A round": _ROUND,
        "Moving": _MOVING,
        "Actions": _actions(scenario),
        "Attacks": _ATTACKS + ("" if scenario.players_fire else " The players may not attack."),
        "Hijackers": _hijackers(scenario),
        "Arrivals": _arrivals(scenario),
        "Ships": _ships(scenario),
        "XP": _xp(scenario),
        **_cards(scenario),
        **symbols(scenario),
    }
    return {topic: words for topic, words in topics.items() if words}


_BOARD = (
    "It is 914 mm square. A place is x, y in mm from the south-west corner, and headings turn "
    "anticlockwise from east. A ship is 40 mm square. Range 1, 2 and 3 are gaps of up to 100, 200 "
    "and 300 mm between ships. Hijackers arrive at bearings 1 and 2 on the west edge, 3 and 4 on "
    "the north, and 5 and 6 on the east, clockwise."
)
_DEPLOYMENT = "The players pick their places in turn, near the south edge and facing north."
_CARDS = (
    "A disabled card is out of use until its ship spends an action to enable it. A card with time "
    "tokens is out of use, and loses one in each End Phase. A friend is another player. You are "
    "asked whenever using a card is a real choice, and otherwise it works by itself. No die is "
    "rerolled twice, and range adds no dice to an attack with a weapon card. A maneuver that a "
    "card takes off the dial is red."
)
_ROUND = (
    "Each player picks a maneuver on its dial, in secret. From the lowest skill up, ships move and "
    "take one action. From the highest skill down, each attacks once. In the End Phase, unspent "
    "Evade, Scan and Battle Stations tokens are removed."
)
_MOVING = (
    "A straight moves 40 mm for each point of speed, and 40 more. A bank turns 45 degrees and a "
    "turn 90. A come about is a straight that ends facing back, and a reverse is one flown "
    "backwards. A red (r) maneuver gives an Auxiliary Power token, a green (g) one takes one away, "
    "and a white (w) one does neither. A ship that has any cannot dial red, and cannot act. A ship "
    "that would end on another stops short, and loses its action. One that touches an asteroid "
    "loses its action and suffers one attack die."
)
_ATTACKS = (
    "The target must be in the attacker's forward arc and within Range 3. The attacker rolls as "
    "many dice as its attack, and the target as many as its agility. Of 8 faces, an attack die has "
    "3 hits, 1 critical and 2 Battle Stations, and a defence die has 3 evades and 2 Battle "
    "Stations. Range 1 adds an attack die. Range 3 adds a defence die, and so does an asteroid in "
    "the way. Each evade cancels a hit, or else a critical. Every hit or critical that is left "
    "takes a shield, or else a point of hull. On the hull, a critical counts twice 4 times in 33. "
    "A ship with no hull is destroyed."
)


def _goal(scenario: Scenario) -> str:
    return (
        f"The players (S) have {scenario.rounds} rounds to clear their ships of Disabled Tokens "
        "and boarders. The game ends after the last round, or when no player is on the board. The "
        "hijackers (H) win if a ship on the board then has either token, or if no player has "
        "survived or escaped. Otherwise the players win. A destroyed ship's tokens do not count."
    )


def _leaving(scenario: Scenario) -> str:
    moment = "as it left" if scenario.judged_on_leaving else "when it set its dial"
    words = f"A player that flies off the board fails the mission if it had either token {moment}. "
    if not scenario.fleet_retreat:
        return words + "Otherwise it escapes."
    return words + (
        "It escapes if every player on the board was clear at that moment, and otherwise counts as "
        "destroyed."
    )


def _xp(scenario: Scenario) -> str:
    return (
        f"A win pays each player {scenario.success_xp} experience points (XP), and "
        f"{scenario.bonus_xp} more if every hijacker is destroyed. A destroyed player gets "
        f"{scenario.destroyed_xp} less, down to 0. A loss pays nothing. The hijackers lose what "
        "the players get."
    )


def _actions(scenario: Scenario) -> str:
    words = (
        "An Evade token cancels one hit. A Battle Stations token turns those faces into hits or "
        "evades in one roll. Each Scan token takes a defence die from the ship's target, and is "
        "not spent by that. A Target Lock, taken within Range 3, lasts until it rerolls the "
        "misses of one attack. Tokens are spent by themselves whenever they help."
    )
    if scenario.house_science_officer:
        words += " A player's Scan gives two tokens."
    if scenario.cards[0].engineer:
        words += " The players have engineers, so they can act even with Auxiliary Power."
    return words


def _virus(scenario: Scenario) -> str:
    if scenario.disabled_tokens == 0:
        return ""
    plural = "" if scenario.disabled_tokens == 1 else "s"
    sentences = [f"Each player starts with {scenario.disabled_tokens} Disabled Token{plural}."]
    if scenario.helm_fails:
        sentences.append(
            "While it has any, a six-sided die replaces the speed on its dial, up to 4 for a bank "
            "and 3 for a turn. The result is red if it is not on the dial, and is flown whatever "
            "its colour."
        )
    if scenario.weapons_fail:
        sentences += _weak_weapons(scenario)
    if scenario.purging:
        sentences.append(
            "The Scan action is the cure: in the End Phase, each of a ship's Scan tokens removes "
            "one of its Disabled Tokens."
        )
    else:
        sentences.append("Nothing removes them.")
    return " ".join(sentences)


def _weak_weapons(scenario: Scenario) -> list[str]:
    sentences = []
    if scenario.fails_up_to:
        sentences.append(
            f"While it has any, {scenario.fails_up_to} in 6 of its attacks deal no damage."
        )
    if (halved := scenario.halved_up_to - scenario.fails_up_to) > 0:
        opening = "Another" if sentences else "While it has any,"
        sentences.append(f"{opening} {halved} in 6 of its attacks deal half, rounded up.")
    return sentences


def _shields(scenario: Scenario) -> str:
    sentences = []
    if scenario.shield_fraction < 1:
        share = "half" if scenario.shield_fraction == 0.5 else f"{scenario.shield_fraction:.0%} of"
        sentences.append(f"Each player starts with {share} its shields, rounded down.")
    sentences.append("Lost shields do not come back by themselves.")
    if scenario.disabled_tokens and scenario.purging and scenario.purge_restores_shields:
        sentences.append("Removing a ship's last Disabled Token restores all its shields.")
    if scenario.boarding_range:
        sentences.append("A player with no shields can be boarded.")
    return " ".join(sentences)


def _hijackers(scenario: Scenario) -> str:
    pilot = "Agents pick" if scenario.hijacker_agents else "A chart and a die pick"
    aim = "" if scenario.hijacker_agents else ", to chase the nearest player"
    spared = ", and only while that player has shields" if scenario.spare_unshielded else ""
    edge = " They keep away from the edge whenever they can." if scenario.pursuit else ""
    return (
        f"{pilot} their maneuvers just before they move{aim}. A hijacker fires by itself, only at "
        f"the nearest player{spared}. One that flies off the board is gone, but not destroyed."
        + edge
    )


def _boarding(scenario: Scenario) -> str:
    if not scenario.boarding_range:
        return ""
    power = "even with" if scenario.board_despite_power else "unless it has"
    words = (
        f"A hijacker that ends its move within Range {scenario.boarding_range} of a player with no "
        f"shields boards the nearest such ship as its action, {power} Auxiliary Power. That adds "
        f"{scenario.boarding_tokens} to the ship's boarders."
    )
    if scenario.repelling:
        return words + (
            " In the End Phase each unspent Battle Stations token repels one boarder. The action "
            "Repel boarders (repel_stations) takes such a token, and keeps it out of combat."
        )
    return words + " Nothing removes them."


def _arrivals(scenario: Scenario) -> str:
    sentences = []
    for number in range(scenario.formation_count):
        formation = scenario.formations[number]
        ships = range(formation.first_ship, formation.first_ship + formation.ships)
        verb = "arrives" if formation.ships == 1 else "arrive"
        rolled = formation.bearing == ROLLED_BEARING
        place = "a rolled bearing" if rolled else f"bearing {formation.bearing}"
        sentences.append(
            f"{_named(scenario, ships)} {verb} in round {formation.arrival_round}, at {place}."
        )
    return " ".join(sentences)


def _ships(scenario: Scenario) -> str:
    """Ships with the same numbers share a sentence."""
    ships_by_numbers = defaultdict[str, list[int]](list)
    for index in range(scenario.ships):
        card = scenario.cards[index]
        numbers = (
            f"skill {card.skill}, attack {card.attack}, agility {card.agility}, hull {card.hull}, "
            f"full shields {card.shields} and an arc of {card.arc} degrees"
        )
        ships_by_numbers[numbers].append(index)
    sentences = []
    for numbers, ships in ships_by_numbers.items():
        verb = "has" if len(ships) == 1 else "have"
        sentences.append(f"{_named(scenario, ships)} {verb} {numbers}.")
    return " ".join(sentences)


def _named(scenario: Scenario, ships: Iterable[int]) -> str:
    *others, last = (tag_of(scenario, index) for index in ships)
    return f"{', '.join(others)} and {last}" if others else last


def _cards(scenario: Scenario) -> dict[str, str]:
    """Those that are in this game."""
    carried = 0
    for index in range(scenario.players):
        carried |= scenario.cards[index].upgrades
    effects = {upgrade.label: f"{PRINTED[upgrade].effect}." for upgrade in upgrades_in(carried)}
    return {"Upgrade cards": _CARDS, **effects} if effects else {}
