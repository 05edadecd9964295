"""Events in the rulebook's words."""

from ..kit.events import NOBODY, Event
from ..kit.turn_based import verdict
from .events import Kind
from .names import (
    COMPASS,
    POINT_LINES,
    SIDE_NAMES,
    model_name,
    program_name,
    pylon_name,
    schema_name,
)
from .rules.models import program_of
from .state import Exe, Scenario

_SENTENCES = {
    Kind.SCHEMA: "At {a}, {b} is {schema}, {c} wide and {d} high{home}",
    Kind.RESISTOR: "At {a}, {b} is a resistor",
    Kind.RAM: "{side} has {a} RAM",
    Kind.START: "{side}{roll} starts",
    Kind.CARD: "The card of {program}{result}",
    Kind.NO_ROOM: "  {program} has no room to enter, and waits",
    Kind.ENTER: "  {actor} enters at {a}, {b}, beside {pylon}, facing {direction}",
    Kind.ACTIVATE: "  {actor} activates with {a} CS",
    Kind.STEP: "  {actor} steps to {a}, {b} for {c} CS, facing {direction}",
    Kind.FACE: "  {actor} faces {direction}{price}",
    Kind.OVERCLOCK: "  {actor} overclocks, and pays {a} RAM for {a} CS",
    Kind.CAPTURE: "  {actor} captures {pylon}{holder} for {b} CS",
    Kind.ATTACK: "  {actor} attacks {target}{rear}: dice {dice}, hits {b}, armour {armour}, "
    "damage {c}",
    Kind.DAMAGE: "    {actor} loses {a} stability, and has {b} left",
    Kind.CRASH: "    A 12 crashes into {actor}{result}",
    Kind.PUSHED: "    {actor} is pushed to {a}, {b}",
    Kind.SHOVE: "  {actor} Shoves {target}{price}: needs {least}, rolls {a}, and {result}",
    Kind.BLINK: "  {actor} Blinks to {a}, {b} for {cost} CS",
    Kind.REPAIR: "  {actor} Repairs {target} for {cost} CS: it gains {a} stability, and has {b}",
    Kind.NOISE: "  {actor} takes {a} damage from the Noise",
    Kind.DELETED: "    {actor} is deleted",
    Kind.SLIDE: "  {side} slides {schema} {direction} for {cost} RAM",
    Kind.ROTATE: "  {side} rotates {schema} {direction} for {cost} RAM",
    Kind.RIDES: "    {actor} rides to {a}, {b}, facing {direction}",
    Kind.CACHE_RIDES: "    The cache rides to {a}, {b}",
    Kind.DOWNLOAD: "  {actor} begins to download",
    Kind.INTERRUPT: "  {actor} interrupts for {a} RAM",
    Kind.DOWNLOADED: "  {actor} has the data cache",
    Kind.DOWNLOAD_STOPPED: "  The download is stopped",
    Kind.DROPPED: "    The cache drops at {a}, {b}",
    Kind.PICKED_UP: "  {actor} picks up the cache for {cost} CS",
    Kind.ESCAPED: "  {actor} escapes with the cache for {cost} CS",
    Kind.RECALIBRATE: "{side} re-calibrates after deck {a}, and has {b} RAM",
    Kind.BARRED: "  {program} carries the cache, so its card may not come first",
    Kind.SCORE: "{side} scores {b} for {line}",
    Kind.END: "{result}",
}


def narrate(scenario: Scenario, event: Event) -> str:
    kind = Kind(event.kind)
    sentence = _SENTENCES[kind]
    words = event._asdict() | _details(scenario, kind, event)
    if "{side}" in sentence:
        words["side"] = SIDE_NAMES[event.actor]
    if "{program}" in sentence:
        words["program"] = program_name(scenario, event.actor)
    if "{actor}" in sentence:
        words["actor"] = model_name(scenario, event.actor)
    if "{target}" in sentence:
        words["target"] = model_name(scenario, event.target)
    return sentence.format(**words)


def _price(cs: int) -> str:
    return f" for {cs} CS" if cs else ""


def _details(scenario: Scenario, kind: Kind, event: Event) -> dict[str, object]:
    """The words of a sentence that are not the event's own values."""
    match kind:
        case Kind.SCHEMA:
            home = "" if event.target == NOBODY else f", the home of {SIDE_NAMES[event.target]}"
            return {"schema": schema_name(event.actor), "home": home}
        case Kind.START:
            return {"roll": " wins the roll, and" if scenario.starter == NOBODY else ""}
        case Kind.CARD:
            return {"result": " is a pass" if event.a else ""}
        case Kind.ENTER:
            return {"pylon": pylon_name(event.c), "direction": COMPASS[event.d]}
        case Kind.STEP:
            return {"direction": COMPASS[event.d]}
        case Kind.FACE:
            return {"direction": COMPASS[event.a], "price": _price(event.b)}
        case Kind.CAPTURE:
            holder = "" if event.c == NOBODY else f" from {SIDE_NAMES[event.c]}"
            return {"pylon": pylon_name(event.a), "holder": holder}
        case Kind.ATTACK:
            return {
                "rear": " from the rear" if event.d else "",
                "dice": " ".join(str(int(digit, 16)) for digit in f"{event.a:x}"),
                "armour": program_of(scenario, event.target).armour,
            }
        case Kind.CRASH:
            return {"result": ", but there is no room to push it" if event.a else ""}
        case Kind.SHOVE:
            result = "succeeds" if event.b else "fails"
            return {"price": _price(event.c), "least": scenario.shove_from, "result": result}
        case Kind.BLINK:
            return {"cost": scenario.exe_costs[Exe.BLINK]}
        case Kind.REPAIR:
            return {"cost": scenario.exe_costs[Exe.REPAIR]}
        case Kind.SLIDE:
            way = COMPASS[event.b]
            return {"schema": schema_name(event.a), "direction": way, "cost": scenario.slide_ram}
        case Kind.ROTATE:
            way = "clockwise" if event.b else "anticlockwise"
            return {"schema": schema_name(event.a), "direction": way, "cost": scenario.rotate_ram}
        case Kind.RIDES:
            return {"direction": COMPASS[event.c]}
        case Kind.PICKED_UP:
            return {"cost": scenario.pick_up_cost}
        case Kind.ESCAPED:
            return {"cost": scenario.escape_cost}
        case Kind.SCORE:
            return {"line": "escaping with the cache" if event.c else POINT_LINES[event.a]}
        case Kind.END:
            return {"result": verdict(SIDE_NAMES, event.a, event.b)}
    return {}
