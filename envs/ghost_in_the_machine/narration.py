"""Events in the rulebook's words."""

from ..kit.events import Event
from .events import Kind
from .rules.templates import NAMES
from .state import Action, Ending, Scenario
from .upgrades import Upgrade

ENDINGS = {
    Ending.SUCCESS: "The players succeed",
    Ending.LEFT_INFECTED: "The players fail: a ship left while infected",
    Ending.LEFT_BOARDED: "The players fail: a ship left with boarders",
    Ending.STILL_INFECTED: "The players fail: a ship is still infected",
    Ending.STILL_BOARDED: "The players fail: a ship still has boarders",
    Ending.NO_SURVIVORS: "The players fail: no ship survived",
}
COLOURS = {-1: "green", 0: "white", 1: "red"}  # by the Auxiliary Power that a maneuver gives
_ACTIONS = {
    Action.EVADE: "Evade",
    Action.SCAN: "Scan",
    Action.BATTLE_STATIONS: "Battle Stations",
    Action.REPEL_STATIONS: "Battle Stations, kept for boarders",
    Action.TARGET_LOCK: "a Target Lock on {target}",
}
_POOL = "{a} hit, {b} critical, {c} Battle Stations, {d} blank"
_SENTENCES = {
    Kind.ASTEROID_PLACED: "An asteroid of radius {c} lies at {a}, {b}",
    Kind.DEPLOYED: "{actor} deploys at {a}, {b}",
    Kind.INFECTED: "{actor} starts with {a} of the infection, and {b} of its {c} shields",
    Kind.ROUND: "Round {a}",
    Kind.BEARING_ROLL: "  {actor}'s formation rolls {a} for its bearing",
    Kind.ARRIVAL: "  {actor} arrives at bearing {a}, at {b}, {c}",
    Kind.DELAYED: "  {actor}'s formation finds no room at bearing {a}, and waits a round",
    Kind.CHART_ROLL: "  {actor} rolls {a} for the maneuver chart",
    Kind.SWERVE: "  {actor} changes its maneuver, to keep away from the edge",
    Kind.HELM: "  {actor} dialled {maneuver}, and the helm die shows {b}",
    Kind.MOVE: "  {actor} flies {maneuver} ({colour}) to {c}, {d}",
    Kind.POWER: "    {actor} now has {a} Auxiliary Power",
    Kind.BUMP: "  {actor} bumps into {target} and loses its action",
    Kind.ASTEROID: "  {actor} hits an asteroid and loses its action: {a} hit, {b} critical",
    Kind.ACTION: "  {actor} takes {action}{tokens}",
    Kind.NO_ACTION: "  {actor} takes no action",
    Kind.STALLED: "  {actor} cannot act, because it has Auxiliary Power",
    Kind.BOARDING: "  {actor} boards {target}, which now has {a} aboard",
    Kind.ATTACK: "  {actor} attacks {target} at Range {a}{weapon}{obstructed}",
    Kind.WASTED: "  {actor} does not fire, because {target} is already destroyed",
    Kind.ATTACK_ROLL: f"    attack dice: {_POOL}",
    Kind.SPEND_LOCK: "    {actor} spends its Target Lock",
    Kind.REROLL: "    {actor} rerolls {a} of the dice",
    Kind.DICE_CHANGED: f"    the dice now show: {_POOL}",
    Kind.SPEND_IN_ATTACK: "    {actor} spends {action}, which adds {b} hit",
    Kind.SCANNED: "    {actor}'s Scan takes away {a} of the defence dice",
    Kind.DEFENCE_ROLL: "    defence dice: {a} evade, {b} Battle Stations, {c} blank",
    Kind.SPEND_IN_DEFENCE: "    {actor} spends {action}, which adds {b} evade",
    Kind.HIT: "    the attack gets through with {a} hit and {b} critical",
    Kind.MISS: "    the attack misses",
    Kind.WEAPONS: "    the weapons die shows {a}: {c} of {b} damage is dealt",
    Kind.DAMAGE_CARD: "    a critical reaches {actor}'s hull, and its card counts {times}",
    Kind.DAMAGE: "    {actor} loses {a} shield and {b} hull, and has {c} shield and {d} hull left",
    Kind.CARD_USED: "    {actor} uses its {card}",
    Kind.CARD_HELPS: "  {actor} uses {card} on {target}",
    Kind.CARD_DISABLED: "    {actor} uses its {card}, and the card is disabled",
    Kind.CARD_ENABLED: "  {actor} enables its {card}",
    Kind.CARD_DISCARDED: "  {actor} uses its {card}, and the card is discarded",
    Kind.CARD_TIMED: "  {actor} uses its {card}, and puts {b} time tokens on the card",
    Kind.TIME_PASSES: "  {actor}'s {card} loses a time token, and has {b} left",
    Kind.LOCK_LAUNCHES: "    {actor} spends its Target Lock to fire",
    Kind.EXTRA_HIT: "    the Quantum Torpedoes add 1 hit",
    Kind.TOKEN_GIVEN: "  {actor} uses Coordinated Assault to give {target} a token: {action}",
    Kind.SPEND_ON_REPAIR: "  {actor}'s Operations Officer spends {action}",
    Kind.SHIELD_REPAIRED: "    {actor} has a shield repaired, and now has {a}",
    Kind.DESTROYED: "  {actor} is destroyed",
    Kind.ESCAPED: "  {actor} escapes",
    Kind.FLED: "  {actor} flies off the board",
    Kind.DESERTED: "  {actor} left before every ship was clear, and counts as destroyed",
    Kind.LOST: "  {actor} is lost to the hijackers, with {a} of the infection and {b} aboard",
    Kind.LOCK_LOST: "  {actor} loses its Target Lock on {target}",
    Kind.PURGE: "  {actor} purges {a} of the infection, and {b} is left",
    Kind.SHIELDS_RESTORED: "  {actor} is rid of the virus, and its shields return to {a}",
    Kind.REPEL: "  {actor} repels {a} of the boarders, and {b} is left",
    Kind.CLEAN_UP: "  All Evade, Scan and Battle Stations tokens are removed",
    Kind.RETREAT: "  {actor} may {when} retreat",
    Kind.END: "{ending}",
    Kind.XP: "  {actor} earns {a} XP",
}


def tag_of(scenario: Scenario, index: int) -> str:
    return f"S{index}" if index < scenario.players else f"H{index - scenario.players}"


def maneuver_name(maneuver: int) -> str:
    return NAMES[maneuver].replace("_", " ")


def narrate(scenario: Scenario, event: Event) -> str:
    values = event._asdict()
    values["actor"] = tag_of(scenario, event.actor)
    values["target"] = tag_of(scenario, event.target)
    sentence = _SENTENCES[Kind(event.kind)]
    if "{card}" in sentence:
        values["card"] = Upgrade(event.a).label
    if "{action}" in sentence:
        values["action"] = _ACTIONS[Action(event.a)].format(**values)
    return sentence.format(**values, **_phrases(event))


def _phrases(event: Event) -> dict[str, str]:
    """The words for those of an event's values that are not plain numbers."""
    match event.kind:
        case Kind.HELM:
            return {"maneuver": maneuver_name(event.a)}
        case Kind.MOVE:
            return {"maneuver": maneuver_name(event.a), "colour": COLOURS[event.b]}
        case Kind.ACTION:
            return {"tokens": f" ({event.b} tokens)" if event.b > 1 else ""}
        case Kind.ATTACK:
            return {
                "obstructed": ", past an asteroid" if event.b else "",
                "weapon": f" with its {Upgrade(event.c).label}" if event.c else "",
            }
        case Kind.DAMAGE_CARD:
            return {"times": "twice" if event.a else "once"}
        case Kind.RETREAT:
            return {"when": "now" if event.a else "no longer"}
        case Kind.END:
            return {"ending": ENDINGS[Ending(event.a)]}
    return {}
