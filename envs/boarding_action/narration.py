"""Events in the rulebook's words. Every die of the fight is shown, in square brackets."""

from collections import Counter
from collections.abc import Callable

from ..kit.bits import has
from ..kit.events import NOBODY, Event
from ..kit.turn_based import verdict
from .events import DESTROYED, Fate, Kind, Move, Reason
from .rules.rolls import DIE_BITS, FACE, NOT_ROLLED, SUCCESS, highest_of, total_of
from .state import Scenario, Side
from .words import WINNERS, counted, model_name, unit_name, weapon_name

_SENTENCES = {
    Kind.OBJECTIVE_COUNT: "{result}",
    Kind.OBJECTIVE: "The {side} names objective {a} at {b}, {c}",
    Kind.NO_ROOM: "There is no room for another objective, so the game has {a}",
    Kind.MARKER: "A hidden set-up marker lies at {a}, {b}",
    Kind.BREACH: "{result} in section {a}",
    Kind.BOARDING: "  {actor} brings {a} through the breach, and has {b} outside",
    Kind.DEEP_STRIKE: "  {actor} aims a Deep Strike at {a}, {b}, rolls [{c}], and {result}",
    Kind.SCATTER: "    it scatters {result} on a bearing of {b} degrees, to {c}, {d}",
    Kind.MISHAP: "    {actor} {result}",
    Kind.REVEAL: "  {actor} is revealed at {a}, {b}",
    Kind.TURN: "Turn {a}: the {side}",
    Kind.DIFFICULT_GROUND: "  {actor} rolls {result}",
    Kind.POSITION: "  {actor} {result}",
    Kind.FLAME: "    {actor} rolls [{a}] for a flame, which hits {b} within reach",
    Kind.ATTACK: "    {actor} attacks {target} with {result}",
    Kind.GETS_HOT: "    a gun of {actor} gets hot: {result}",
    Kind.WOUNDED: "      {actor} has a wounded {result}",
    Kind.CASUALTIES: "      {actor} loses {result}, and has {b} left",
    Kind.OBJECTIVE_ATTACK: "    {actor} attacks objective {b} with {result}",
    Kind.PENETRATION: "      penetration {result}",
    Kind.DAMAGE: "      damage roll {result}",
    Kind.OBJECTIVE_DESTROYED: "  Objective {a} is destroyed",
    Kind.CHARGE: "  {actor} charges {result}",
    Kind.COVER: "  {actor} has {a} in cover, who strike first",
    Kind.FRAG: "  {actor} has {a} with frag grenades, who strike at the same time",
    Kind.ROLL_OFF: "  In the roll-off the attacker rolls [{a}], and the defender [{b}]: {result}",
    Kind.MELEE: "  In that melee the attacker dealt {result}",
    Kind.MORALE: "  {actor} {result}",
    Kind.ALREADY_BROKEN: "  {actor} was already falling back, so it fails its test",
    Kind.PURSUIT: "  {actor} rolls {result}",
    Kind.FALL_BACK: "  {actor} falls back {result}",
    Kind.REGROUP: "  {actor} regroups",
    Kind.UNIT_LOST: "  {actor} {result}",
    Kind.GAME_LENGTH: "The roll for another turn is {a}, and {b} is needed: {result}",
    Kind.SETTLED: "Nothing can change the score, so the game ends",
    Kind.STRANDED: "  {actor} loses the {a} that never came aboard",
    Kind.UNIT_POINTS: "  {actor} gives up {result}",
    Kind.OBJECTIVE_POINTS: "  Objectives give {result}",
    Kind.END: "{result}",
}
_MOVES = {
    Move.ORDER: "ends its move at",
    Move.ARRIVAL: "is on the deck at",
    Move.CHARGE: "ends its charge at",
    Move.PILE_IN: "piles in, and is at",
    Move.CONSOLIDATION: "consolidates, and is at",
    Move.FALL_BACK: "ends its retreat at",
}
_REASONS = {
    Reason.FIRE: "tests morale for its losses to fire",
    Reason.MELEE: "tests morale for the melee",
    Reason.REGROUP: "tests to regroup",
}
_FATES = {
    Fate.FLED: "reaches the edge, and flees the deck",
    Fate.TRAPPED: "has no way to an edge, and is destroyed",
    Fate.CAUGHT: "is cut down",
}


def _unpack(dice: int) -> list[int]:
    """In the order in which they were rolled."""
    return [*_unpack(dice >> DIE_BITS), dice & (FACE | SUCCESS)] if dice else []


def _faces(dice: int) -> str:
    faces = [str(die & FACE) for die in _unpack(dice) if die & FACE != NOT_ROLLED]
    return f"[{' '.join(faces)}]" if faces else ""


def _inches(dice: int) -> str:
    return f'{total_of(dice)}" {_faces(dice)}'


def _tally(dice: int, noun: str, certain_success: str, certain_failure: str) -> str:
    """Such as "2 wounds [4 1] (1 by rending)"."""
    each = _unpack(dice)
    parts = [counted(sum(die & SUCCESS != 0 for die in each), noun), _faces(dice)]
    if successes := each.count(NOT_ROLLED | SUCCESS):
        parts.append(f"({successes} {certain_success})")
    if failures := each.count(NOT_ROLLED):
        parts.append(f"({failures} {certain_failure})")
    return " ".join(filter(None, parts))


def _hits(dice: int) -> str:
    return _tally(dice, "hit", "automatic", "")


def _saves(dice: int) -> str:
    return _tally(dice, "save", "", "not allowed") if _faces(dice) else "no save allowed"


def _objective_count(scenario: Scenario, event: Event) -> str:
    return f"{'A D3 gives' if event.b else 'The game has'} {counted(event.a, 'objective')}"


def _breach(scenario: Scenario, event: Event) -> str:
    return "A D6 puts the breach" if event.b else "The hull is breached"


def _deep_strike(scenario: Scenario, event: Event) -> str:
    return "is on target" if event.c >= scenario.on_target_from else "is off target"


def _mishap(scenario: Scenario, event: Event) -> str:
    return "misses the deck, and is lost" if event.b else f"loses {event.a} for want of room"


def _difficult_ground(scenario: Scenario, event: Event) -> str:
    return f'{_faces(event.a)} for difficult ground, and may go {highest_of(event.a)}"'


def _position(scenario: Scenario, event: Event) -> str:
    cover = f", with {event.c} in cover" if event.c else ""
    return f"{_MOVES[Move(event.d)]} {event.a}, {event.b}{cover}"


def _attack(scenario: Scenario, event: Event) -> str:
    steps = [_hits(event.b)]
    if event.c:
        steps.append(_tally(event.c, "wound", "by rending", "too weak"))
    if event.d:
        steps.append(_saves(event.d))
    return f"{weapon_name(scenario, event.a)}: {', '.join(steps)}"


def _wounded(scenario: Scenario, event: Event) -> str:
    model = model_name(scenario, scenario.squads[event.actor].models[event.a])
    return f"{model}, with {counted(event.b, 'wound')} left"


def _casualties(scenario: Scenario, event: Event) -> str:
    squad = scenario.squads[event.actor]
    slain = Counter(
        model_name(scenario, squad.models[number])
        for number in range(squad.count)
        if has(event.c, number)
    )
    return " and ".join(f"{count} {name}" for name, count in slain.items())


def _objective_attack(scenario: Scenario, event: Event) -> str:
    return weapon_name(scenario, event.a) + (f": {_hits(event.c)}" if event.c else "")


def _penetration(scenario: Scenario, event: Event) -> str:
    if event.b < scenario.armour:
        result = "no effect"
    else:
        result = "a glancing hit" if event.b == scenario.armour else "a penetrating hit"
    strength = event.b - total_of(event.c)
    return f"{strength} + {_faces(event.c)} = {event.b} against Armour {scenario.armour}: {result}"


def _damage(scenario: Scenario, event: Event) -> str:
    total = f" + {event.c} = {event.b + event.c}" if event.c else ""
    if event.d == DESTROYED:
        result = "destroyed"
    else:
        result = f"damaged, so later rolls get +{event.d}" if event.d > event.c else "no effect"
    return f"[{event.b}]{total}: {result}"


def _charge(scenario: Scenario, event: Event) -> str:
    target = f"objective {event.a}" if event.target == NOBODY else unit_name(scenario, event.target)
    return target if event.b else f"{target}, and falls short"


def _winner(event: Event) -> str:
    return "a draw" if event.a == event.b else f"{WINNERS[event.b > event.a].lower()} wins"


def _melee(scenario: Scenario, event: Event) -> str:
    return f"{counted(event.a, 'wound')}, and the defender {event.b}: {_winner(event)}"


def _morale(scenario: Scenario, event: Event) -> str:
    leadership = f"{event.b + event.c} - {event.c}" if event.c else str(event.b)
    result = "passes" if total_of(event.a) <= event.b else "fails"
    roll = f"{total_of(event.a)} {_faces(event.a)}"
    return f"{_REASONS[Reason(event.d)]}: {roll} against Leadership {leadership}, and {result}"


def _pursuit(scenario: Scenario, event: Event) -> str:
    if total_of(event.b) <= total_of(event.a):
        result = "it gets away"
    elif scenario.squads[event.actor].steadfast:
        result = "it is caught, and being steadfast it fights on"
    else:
        result = "it is caught"
    return f"{_inches(event.a)} to fall back, and its pursuers {_inches(event.b)}: {result}"


def _unit_lost(scenario: Scenario, event: Event) -> str:
    outside = f", and the {event.b} outside are lost too" if event.b else ""
    return _FATES[Fate(event.a)] + outside


def _objective_points(scenario: Scenario, event: Event) -> str:
    points = scenario.objective_points
    return f"the attacker {event.a * points} points, and the defender {event.b * points}"


_RESULTS: dict[Kind, Callable[[Scenario, Event], str]] = {
    Kind.OBJECTIVE_COUNT: _objective_count,
    Kind.BREACH: _breach,
    Kind.DEEP_STRIKE: _deep_strike,
    Kind.SCATTER: lambda _, event: _inches(event.a),
    Kind.MISHAP: _mishap,
    Kind.DIFFICULT_GROUND: _difficult_ground,
    Kind.POSITION: _position,
    Kind.ATTACK: _attack,
    Kind.GETS_HOT: lambda _, event: _saves(event.a),
    Kind.WOUNDED: _wounded,
    Kind.CASUALTIES: _casualties,
    Kind.OBJECTIVE_ATTACK: _objective_attack,
    Kind.PENETRATION: _penetration,
    Kind.DAMAGE: _damage,
    Kind.CHARGE: _charge,
    Kind.MELEE: _melee,
    Kind.ROLL_OFF: lambda _, event: _winner(event),
    Kind.MORALE: _morale,
    Kind.PURSUIT: _pursuit,
    Kind.FALL_BACK: lambda _, event: _inches(event.a),
    Kind.UNIT_LOST: _unit_lost,
    Kind.GAME_LENGTH: lambda _, event: "play goes on" if event.a >= event.b else "the game ends",
    Kind.UNIT_POINTS: lambda _, event: f"{event.a / 2:g} points",
    Kind.OBJECTIVE_POINTS: _objective_points,
    Kind.END: lambda _, event: verdict(WINNERS, event.a / 2, event.b / 2),
}


def narrate(scenario: Scenario, event: Event) -> str:
    kind = Kind(event.kind)
    words = event._asdict()
    if event.actor != NOBODY:
        words["actor"] = unit_name(scenario, event.actor)
        words["side"] = Side(scenario.squads[event.actor].side).name.lower()
    if event.target != NOBODY:
        words["target"] = unit_name(scenario, event.target)
    if kind in _RESULTS:
        words["result"] = _RESULTS[kind](scenario, event)
    return _SENTENCES[kind].format(**words)
