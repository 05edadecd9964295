"""The rules in short, as a scenario has them. They hold all that decides a game."""

from ..state import Scenario
from ..upgrades import PRINTED, upgrades_in


def reminder(scenario: Scenario) -> dict[str, str]:
    topics = {
        "Goal": _goal(scenario),
        "Leaving": _leaving(scenario),
        "XP": _xp(scenario),
        "The board": _BOARD,
        "Deployment": _DEPLOYMENT if scenario.players_deploy else "",
        "A round": _ROUND,
        "Moving": _MOVING,
        "Actions": _actions(scenario),
        "Attacks": _ATTACKS + ("" if scenario.players_fire else " The players may not attack."),
        "The virus": _virus(scenario),
        "Hijackers": _hijackers(scenario),
        "Boarding": _boarding(scenario),
        **_cards(scenario),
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
    "The players set their dials in secret. From the lowest skill up, ships move and take one "
    "action. From the highest skill down, they attack. In the End Phase, unspent Evade, Scan and "
    "Battle Stations tokens are removed."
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
    "The target must be in the attacker's forward arc and within Range 3. Of 8 faces, an attack "
    "die has 3 hits, 1 critical and 2 Battle Stations, and a defence die has 3 evades and 2 Battle "
    "Stations. Range 1 adds an attack die. Range 3 adds a defence die, and so does an asteroid in "
    "the way. Each evade cancels a hit or a critical. The rest take shields, and then hull, where "
    "a critical counts twice 4 times in 33. A ship with no hull is destroyed."
)


def _goal(scenario: Scenario) -> str:
    return (
        f"The players (S) have {scenario.rounds} rounds to clear their ships of Disabled Tokens "
        "and boarders. The game ends after the last round, or when no player is on the board. The "
        "hijackers (H) win if a ship on the board then has either token, or if no player has "
        "survived or escaped. Otherwise the players win. A destroyed ship's tokens do not count."
    )


def _leaving(scenario: Scenario) -> str:
    moment = "as it leaves" if scenario.judged_on_leaving else "when it set its dial"
    words = f"A player that flies off the board fails the mission if it had either token {moment}. "
    if not scenario.fleet_retreat:
        return words + "Otherwise it escapes."
    return words + (
        "It escapes if every player on the board was clear at that moment, and otherwise counts as "
        "destroyed."
    )


def _xp(scenario: Scenario) -> str:
    return (
        f"A win pays each player {scenario.success_xp}, and {scenario.bonus_xp} more if every "
        f"hijacker is destroyed. A destroyed player gets {scenario.destroyed_xp} less. A loss pays "
        "nothing. The hijackers lose what the players get."
    )


def _actions(scenario: Scenario) -> str:
    words = (
        "An Evade token cancels one hit. A Battle Stations token turns those faces into hits or "
        "evades in one roll. Each Scan token takes a defence die from the ship's target, and is "
        "not spent by that. A Target Lock, taken within Range 3, lasts until it rerolls the "
        "misses of one attack. Tokens are spent by themselves whenever they help, except that "
        "repel_stations takes a Battle Stations token that is kept out of combat."
    )
    if scenario.house_science_officer:
        words += " A player's Scan gives two tokens."
    if scenario.cards[0].engineer:
        words += " The players have engineers, so they can act even with Auxiliary Power."
    return words


def _virus(scenario: Scenario) -> str:
    sentences = []
    if scenario.shield_fraction < 1:
        share = "half" if scenario.shield_fraction == 0.5 else f"{scenario.shield_fraction:.0%} of"
        sentences.append(f"Each player starts with {share} its shields, rounded down.")
    if scenario.disabled_tokens == 0:
        return " ".join(sentences)
    sentences.append(f"Each player starts with {scenario.disabled_tokens} Disabled Tokens.")
    if scenario.helm_fails:
        sentences.append(
            "While it has any, a D6 replaces the speed on its dial, up to 4 for a bank and 3 for "
            "a turn. The result is red if it is not on the dial, and is flown whatever its colour."
        )
    if scenario.weapons_fail:
        sentences.append(
            f"While it has any, its attack deals nothing on a D6 of up to {scenario.fails_up_to}, "
            f"and otherwise half, rounded up, on up to {scenario.halved_up_to}."
        )
    if scenario.purging:
        sentences.append("In the End Phase each Scan token removes one.")
    if scenario.purging and scenario.purge_restores_shields:
        sentences.append("Removing the last one restores all its shields.")
    return " ".join(sentences)


def _hijackers(scenario: Scenario) -> str:
    pilot = "Agents pick" if scenario.hijacker_agents else "A chart and a die pick"
    aim = "" if scenario.hijacker_agents else ", to chase the nearest player"
    spared = ", and only while it has shields" if scenario.spare_unshielded else ""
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
        words += " In the End Phase each unspent Battle Stations token repels one boarder."
    return words


def _cards(scenario: Scenario) -> dict[str, str]:
    """Those that are in this game."""
    carried = 0
    for index in range(scenario.players):
        carried |= scenario.cards[index].upgrades
    effects = {upgrade.label: f"{PRINTED[upgrade].effect}." for upgrade in upgrades_in(carried)}
    return {"Upgrade cards": _CARDS, **effects} if effects else {}
