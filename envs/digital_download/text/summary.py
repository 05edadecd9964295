"""The rules in short, with a scenario's numbers."""

from collections import defaultdict

from ...kit.bits import count_bits, has
from ...kit.guide import percent
from ...kit.names import text_of
from ..names import tags_of
from ..rules.attacks import CRASH, DIE, HIT_FROM
from ..rules.pylons import COST_IF_HELD, NODE_COST, PYLON_COST
from ..state import SIZE, Exe, Program, ProgramType, Scenario
from .symbols import symbols


def reminder(scenario: Scenario) -> dict[str, str]:
    topics = {
        "Goal": _goal(scenario),
        "The server": _server(scenario),
        "Cards": _cards(scenario),
        "Activating": _activating(scenario),
        "Capturing": _CAPTURING,
        "Attacks": _ATTACKS,
        "Deletion": _DELETION,
        "Programs": _list_programs(scenario),
        ".EXEs": _exes(scenario),
        "The cache": _cache(scenario) if scenario.data_cache else "",
        "Schemas": _schemas(scenario) if scenario.schema_moves else "",
        **symbols(scenario),
    }
    return {topic: text for topic, text in topics.items() if text}


_CAPTURING = (
    f"Capturing an adjacent pylon costs {PYLON_COST} CS, the Node {NODE_COST}, and either "
    f"{COST_IF_HELD} more if the enemy holds it. A side keeps it until the enemy captures it. Each "
    "side starts with a home pylon, which cannot be captured until all its models have entered."
)
_ATTACKS = (
    "A model may attack once in each activation, for no CS. The target must be in range, not "
    "behind the attacker, and in sight, which models, pylons and the Node block. The attacker "
    f"rolls its dice, and one more from behind the target. Each die has {DIE} faces, and a roll of "
    f"{HIT_FROM} or more hits, which is {percent((DIE + 1 - HIT_FROM) / DIE)} of rolls. The target "
    "rolls nothing. It loses one stability for each hit beyond its armour, so 3 hits on armour 1 "
    f"take 2. Each {CRASH} also pushes it one square away, if that square is free."
)
_DELETION = (
    "Damage lasts from turn to turn. A model with no stability left is deleted, and never comes "
    "back. When all of a program's models are gone, its card stays in the deck as a pass."
)


def _programs(scenario: Scenario) -> list[Program]:
    count = scenario.agent_count[0] + scenario.agent_count[1]
    return [scenario.programs[number] for number in range(count)]


def _goal(scenario: Scenario) -> str:
    points = scenario.points
    decks = "1 deck" if scenario.recalibrations == 1 else f"{scenario.recalibrations} decks"
    cache = f"{points.escape} for escaping with the cache or {points.control} for carrying it, "
    return (
        f"Have more points than the enemy when both sides have played {decks}. Equal points "
        "draw. Only the end counts: "
        f"{cache if scenario.data_cache else ''}{points.node} for holding the Node, "
        f"{points.pylon} for each pylon held, {points.function_in_play} for having a Function on "
        f"the server, and {points.functions_deleted} if every enemy Function is deleted."
    )


def _server(scenario: Scenario) -> str:
    text = (
        f"It has {SIZE} x {SIZE} squares, and a diagonal counts as one step. Seven platforms, the "
        "schemas, lie on it. The Node stands in the middle of the large one, and a pylon in the "
        "middle of each other. All else is Noise."
    )
    if scenario.noise_damage:
        text += (
            " A model that ends its activation in the Noise "
            f"loses {scenario.noise_damage} stability, whatever its armour."
        )
    return text


def _cards(scenario: Scenario) -> str:
    return (
        "A side's pieces are its programs, such as an Avatar or a Function. It has a card for "
        "each, and orders this deck in secret. The sides take turns to reveal a card and activate "
        "that program's models, one after another. The first time, they enter beside a pylon that "
        "their side holds. After its last card a side re-calibrates: it orders a new deck, and "
        f"its RAM is set to {scenario.base_ram}, plus {scenario.avatar_ram} if it still has an "
        f"Avatar and {scenario.node_ram} if it holds the Node. Unspent RAM is lost then."
    )


def _activating(scenario: Scenario) -> str:
    noise = f", and {scenario.noise_cost} more into the Noise" if scenario.noise_cost else ""
    return (
        "A model spends its Cycle Speed (CS), and loses what is left. Each of its side's RAM buys "
        "1 more CS, up to the model's overclock limit (OC). A step costs 1 and turns the model "
        "that way. It costs 1 more from a square next to an enemy, 1 more onto a "
        f"resistor{noise}. A change of facing is free once after each spend, and otherwise costs 1."
    )


def _list_programs(scenario: Scenario) -> str:
    """Programs that are alike share a sentence, whichever side they are on."""
    tags_by_words = defaultdict[str, list[str]](list)
    for program in _programs(scenario):
        tags_by_words[_describe_program(program)].append(tags_of(program.models))
    return " ".join(f"{' and '.join(tags)}: {words}." for words, tags in tags_by_words.items())


def _describe_program(program: Program) -> str:
    name = text_of(program.name)
    kind = ProgramType(program.kind)
    parts = [name]
    # Being a Subroutine matters only if that keeps it from the cache.
    if name != kind.name.lower() and not (kind == ProgramType.SUBROUTINE and program.may_carry):
        parts = [f"{name} ({kind.name.title()})"]
    if (models := count_bits(program.models)) > 1:
        parts.append(f"{models} models")
    parts.append(
        f"CS {program.cs}, OC {program.oc}, stability {program.stability}, armour "
        f"{program.armour}, dice {program.dice}, range {program.reach}"
    )
    parts += [exe.name.title() for exe in Exe if has(program.exes, exe)]
    return ", ".join(parts)


def _exes(scenario: Scenario) -> str:
    effects = {
        Exe.SHOVE: f"on a d{DIE} of {scenario.shove_from} or more, push an enemy in sight within "
        f"{scenario.shove_range} one square farther away",
        Exe.BLINK: f"jump to a free square exactly {scenario.blink_distance} away",
        Exe.REPAIR: f"restore up to {scenario.repair_stability} stability to an adjacent friend",
    }
    in_use = [
        f"{exe.name.title()}, for {scenario.exe_costs[exe]} CS: {effect}."
        for exe, effect in effects.items()
        if any(has(program.exes, exe) for program in _programs(scenario))
    ]
    opening = "These are special actions. A model may use one of its own in each activation."
    return " ".join([opening, *in_use]) if in_use else ""


def _cache(scenario: Scenario) -> str:
    sentences = [
        "It starts in the Node. A model that begins its activation next to the Node may spend all "
        "of it on a download, and then carries the cache."
    ]
    if scenario.interrupts and any(has(p.exes, Exe.SHOVE) for p in _programs(scenario)):
        sentences.append(
            f"An enemy that could Shove it may do so at once, for {scenario.interrupt_ram} RAM, "
            "and a push stops the download."
        )
    sentences += [
        f"The carrier may escape for {scenario.escape_cost} CS beside a pylon that its side holds. "
        "It then leaves the server, and the game goes on. It no longer counts as its side's Avatar "
        "or Function, but neither does it count as deleted.",
        "A deleted carrier drops the cache, and a model that has just stepped next to it may pick "
        f"it up for {scenario.pick_up_cost} CS.",
    ]
    if not all(program.may_carry for program in _programs(scenario)):
        sentences.append("Subroutines neither download nor carry it.")
    if scenario.carrier_waits:
        sentences.append("The carrier's card may not come first in a new deck.")
    return " ".join(sentences)


def _schemas(scenario: Scenario) -> str:
    return (
        f"In its activations a side may slide a schema one square for {scenario.slide_ram} RAM, or "
        f"rotate it for {scenario.rotate_ram}, if there is room and the enemy does not hold its "
        "pylon or Node. All that stands on it goes with it."
    )
