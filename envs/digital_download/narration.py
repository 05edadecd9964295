"""Events in the rulebook's words."""

from ..kit.events import Event
from ..kit.turn_based import verdict
from .events import Kind
from .names import COMPASS, SCHEMA_TAGS, SIDE_NAMES, model_name, program_name
from .state import LARGE, Scenario

_SENTENCES = {
    Kind.START: "{side} starts",
    Kind.CARD: "The card of {program}{result}",
    Kind.NO_ROOM: "  {program} has no room to enter, and waits",
    Kind.ENTER: "  {actor} enters at {a}, {b}, beside {pylon}",
    Kind.STEP: "  {actor} steps to {a}, {b} for {c} CS",
    Kind.FACE: "  {actor} faces {direction}{result}",
    Kind.OVERCLOCK: "  {actor} overclocks for {a} RAM",
    Kind.CAPTURE: "  {actor} captures {pylon} for {b} CS",
    Kind.ATTACK: "  {actor} attacks {target}{result}: dice {dice}, hits {b}, damage {c}",
    Kind.PUSHED: "    {actor} is pushed to {a}, {b}",
    Kind.SHOVE: "  {actor} Shoves {target}: rolls {a}, and {result}",
    Kind.BLINK: "  {actor} Blinks to {a}, {b}",
    Kind.REPAIR: "  {actor} Repairs {target} by {a}",
    Kind.NOISE: "  {actor} takes {a} damage from the Noise",
    Kind.DELETED: "    {actor} is deleted",
    Kind.SLIDE: "  {side} slides {schema} {direction}",
    Kind.ROTATE: "  {side} rotates {schema} {result}",
    Kind.DOWNLOAD: "  {actor} begins to download",
    Kind.INTERRUPT: "  {actor} interrupts for {a} RAM",
    Kind.DOWNLOADED: "  {actor} has the data cache",
    Kind.DOWNLOAD_STOPPED: "  The download is stopped",
    Kind.DROPPED: "    The cache drops at {a}, {b}",
    Kind.PICKED_UP: "  {actor} picks up the cache",
    Kind.ESCAPED: "  {actor} escapes with the cache",
    Kind.RECALIBRATE: "{side} re-calibrates after deck {a}, and has {b} RAM",
    Kind.END: "{result}",
}


def _details(kind: Kind, event: Event) -> dict[str, str]:
    match kind:
        case Kind.CARD:
            return {"result": " is a pass" * event.a}
        case Kind.ENTER | Kind.CAPTURE:
            number = event.c if kind == Kind.ENTER else event.a
            return {"pylon": "the Node" if number == LARGE else f"pylon {SCHEMA_TAGS[number]}"}
        case Kind.FACE:
            return {"direction": COMPASS[event.a], "result": f" for {event.b} CS" * (event.b > 0)}
        case Kind.ATTACK:
            dice = " ".join(str(int(digit, 16)) for digit in f"{event.a:x}")
            return {"dice": dice, "result": " from the rear" * event.d}
        case Kind.SHOVE:
            return {"result": "succeeds" if event.a >= event.b else "fails"}
        case Kind.SLIDE | Kind.ROTATE:
            schema = "the large schema" if event.a == LARGE else f"schema {SCHEMA_TAGS[event.a]}"
            if kind == Kind.SLIDE:
                return {"schema": schema, "direction": COMPASS[event.b]}
            return {"schema": schema, "result": "clockwise" if event.b else "anticlockwise"}
        case Kind.END:
            return {"result": verdict(SIDE_NAMES, event.a, event.b)}
    return {}


def narrate(scenario: Scenario, event: Event) -> str:
    kind = Kind(event.kind)
    sentence, words = _SENTENCES[kind], event._asdict() | _details(kind, event)
    if "{side}" in sentence:
        words["side"] = SIDE_NAMES[event.actor]
    elif "{program}" in sentence:
        words["program"] = program_name(scenario, event.actor)
    else:
        models = {"actor": event.actor, "target": event.target}
        words |= {key: model_name(scenario, model) for key, model in models.items() if model >= 0}
    return sentence.format(**words)
