"""Events in the rulebook's words."""

from ..kit.events import NOBODY, Event
from ..kit.names import text_of
from ..kit.turn_based import verdict
from .events import Kind
from .state import Scenario, Side, Squad

WINNERS = ("The attacker", "The defender")
_SENTENCES = {
    Kind.OBJECTIVE: "The {side} names objective {a} at {b}, {c}",
    Kind.MARKER: "A hidden set-up marker lies at {a}, {b}",
    Kind.BREACH: "The hull is breached in section {a}",
    Kind.BOARDING: "  {actor} brings {a} through the breach, and has {b} outside",
    Kind.DEEP_STRIKE: "  {actor} aims a Deep Strike at {a}, {b} and comes down at {c}, {d}",
    Kind.MISHAP: "    {actor} loses {a} in the landing",
    Kind.REVEAL: "  {actor} is revealed at {a}, {b}",
    Kind.TURN: "Turn {a}: the {side}",
    Kind.DIFFICULT_GROUND: '  {actor} rolls {a}" for difficult ground',
    Kind.MOVE: "  {actor} moves to {a}, {b}",
    Kind.ATTACK: "    {actor} attacks {target} with {weapon}: {dice}",
    Kind.GETS_HOT: "    a gun of {actor} gets hot: {save}",
    Kind.CASUALTIES: "      {actor} loses {a}, and has {b} left",
    Kind.OBJECTIVE_ATTACK: "    {actor} attacks objective {b} with {weapon}{dice}",
    Kind.OBJECTIVE_HIT: "      penetration {b}{result}",
    Kind.OBJECTIVE_DESTROYED: "  Objective {a} is destroyed",
    Kind.CHARGE: "  {actor} charges {target}{result}",
    Kind.MELEE: "  In that melee the attacker dealt {a} wounds, and the defender {b}",
    Kind.MORALE: "  {actor} rolls {a} against Leadership {b}, and {result}",
    Kind.PURSUIT: "  {actor} rolls {a} to get away, and its pursuers roll {b}",
    Kind.FALL_BACK: '  {actor} falls back {a}"',
    Kind.REGROUP: "  {actor} regroups",
    Kind.FLED: "  {actor} flees the deck",
    Kind.DESTROYED: "  {actor} is cut down",
    Kind.GAME_LENGTH: "The roll for another turn is {a}, and {b} is needed",
    Kind.END: "{result}",
}


def tag_of(squad: Squad) -> str:
    return f"{'BD'[squad.side]}{squad.slot}"


def unit_name(scenario: Scenario, index: int) -> str:
    return f"{tag_of(scenario.squads[index])} ({text_of(scenario.squads[index].name)})"


def _dice(**rolls: int) -> str:
    return ", ".join(f"to {name} [{' '.join(str(dice))}]" for name, dice in rolls.items() if dice)


def narrate(scenario: Scenario, event: Event) -> str:
    kind, units = Kind(event.kind), {"actor": event.actor, "target": event.target}
    words = event._asdict() | {key: unit_name(scenario, n) for key, n in units.items() if n >= 0}
    words["side"] = Side(scenario.squads[event.actor].side).name.lower()
    if kind in (Kind.ATTACK, Kind.OBJECTIVE_ATTACK):
        words["weapon"] = text_of(scenario.weapon_names[event.a])
    if kind == Kind.ATTACK:
        words["dice"] = _dice(hit=event.b, wound=event.c, save=event.d)
    elif kind == Kind.OBJECTIVE_ATTACK:
        words["dice"] = f": {_dice(hit=event.c)}" if event.c else ""
    elif kind == Kind.GETS_HOT:
        words["save"] = _dice(save=event.a) or "no save"
    elif kind == Kind.OBJECTIVE_HIT:
        words["result"] = f", damage roll {event.c}, {event.d} damage" if event.c else ", no effect"
    elif kind == Kind.CHARGE:
        words["target"] = f"objective {event.a}" if event.target == NOBODY else words["target"]
        words["result"] = "" if event.b else ", and falls short"
    elif kind == Kind.MORALE:
        words["result"] = "passes" if event.a <= event.b else "fails"
    elif kind == Kind.END:
        words["result"] = verdict(WINNERS, event.a / 2, event.b / 2)
    return _SENTENCES[kind].format(**words)
