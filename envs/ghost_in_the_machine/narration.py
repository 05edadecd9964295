"""Events in the rulebook's words."""

from ..kit.events import Event
from .events import Kind
from .rules.templates import NAMES
from .state import Action, Ending, Scenario

ENDINGS = {
    Ending.SUCCESS: "The players succeed",
    Ending.LEFT_INFECTED: "The players fail: a ship left while infected",
    Ending.LEFT_BOARDED: "The players fail: a ship left with boarders",
    Ending.STILL_INFECTED: "The players fail: a ship is still infected",
    Ending.STILL_BOARDED: "The players fail: a ship still has boarders",
    Ending.NO_SURVIVORS: "The players fail: no ship survived",
}
_ACTIONS = {
    Action.EVADE: "Evade",
    Action.SCAN: "Scan",
    Action.BATTLE_STATIONS: "Battle Stations",
    Action.REPEL_STATIONS: "Battle Stations, kept for boarders",
    Action.TARGET_LOCK: "a Target Lock on {target}",
}
_POOL = "{a} hit, {b} critical, {c} Battle Stations, {d} blank"
_SENTENCES = {
    Kind.ROUND: "Round {a}",
    Kind.ARRIVAL: "  {actor} arrives at bearing {a}",
    Kind.HELM: "  {actor} dialled {maneuver}, and the helm die shows {b}",
    Kind.MOVE: "  {actor} flies {maneuver} ({colour}) to {c}, {d}",
    Kind.BUMP: "  {actor} bumps into {target} and loses its action",
    Kind.ASTEROID: "  {actor} hits an asteroid and loses its action: {a} hit, {b} critical",
    Kind.ACTION: "  {actor} takes {action}",
    Kind.BOARDING: "  {actor} boards {target}, which now has {a} aboard",
    Kind.ATTACK: "  {actor} attacks {target} at Range {a}{obstructed}",
    Kind.ATTACK_ROLL: f"    attack dice: {_POOL}",
    Kind.REROLL: f"    after spending the Target Lock: {_POOL}",
    Kind.DEFENCE_ROLL: "    defence dice: {a} evade, {b} Battle Stations, {c} blank",
    Kind.SPEND: "    {actor} spends {action}",
    Kind.WEAPONS: "    the weapons die shows {a}: {c} of {b} damage is dealt",
    Kind.DAMAGE: "    {actor} loses {a} shield and {b} hull",
    Kind.DESTROYED: "  {actor} is destroyed",
    Kind.ESCAPED: "  {actor} escapes",
    Kind.FLED: "  {actor} flies off the board",
    Kind.PURGE: "  {actor} purges {a} of the infection, and {b} is left",
    Kind.REPEL: "  {actor} repels {a} of the boarders, and {b} is left",
    Kind.END: "{ending}",
}


def tag_of(scenario: Scenario, index: int) -> str:
    return f"S{index}" if index < scenario.players else f"H{index - scenario.players}"


def maneuver_name(maneuver: int) -> str:
    return NAMES[maneuver].replace("_", " ")


def narrate(scenario: Scenario, event: Event) -> str:
    kind, ships = Kind(event.kind), {"actor": event.actor, "target": event.target}
    words = event._asdict() | {key: tag_of(scenario, index) for key, index in ships.items()}
    if kind in (Kind.HELM, Kind.MOVE):
        words["maneuver"] = maneuver_name(event.a)
    if kind == Kind.MOVE:
        words["colour"] = {-1: "green", 0: "white", 1: "red"}[event.b]
    elif kind in (Kind.ACTION, Kind.SPEND):
        words["action"] = _ACTIONS[Action(event.a)].format(**words)
    elif kind == Kind.ATTACK:
        words["obstructed"] = ", past an asteroid" if event.b else ""
    elif kind == Kind.END:
        words["ending"] = ENDINGS[Ending(event.a)]
    return _SENTENCES[kind].format(**words)
