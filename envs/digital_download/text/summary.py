"""The rules in short, with a scenario's numbers."""

from ...kit.bits import has
from ..rules.attacks import CRASH, DIE, HIT_FROM
from ..rules.pylons import COST_IF_HELD, NODE_COST, PYLON_COST
from ..state import SIZE, Exe, Program, Scenario


def reminder(scenario: Scenario) -> dict[str, str]:
    topics = {
        "Goal": _goal(scenario),
        "The server": _server(scenario),
        "Cards": _cards(scenario),
        "Activating": _activating(scenario),
        "Attacks": _ATTACKS,
        ".EXEs": _exes(scenario),
        "The cache": _cache(scenario) if scenario.data_cache else "",
        "Schemas": _schemas(scenario) if scenario.schema_moves else "",
    }
    return {topic: text for topic, text in topics.items() if text}


_ATTACKS = (
    "One is free in each activation. The target must be in range, not behind the attacker, and in "
    "sight, which models, pylons and the Node block. The attacker rolls its dice, and one more "
    f"from behind the target. Each d{DIE} of {HIT_FROM} or more hits. The target loses the hits "
    "less its armour in stability, and at 0 it is deleted for good. "
    f"Each {CRASH} also pushes it one square away."
)


def _programs(scenario: Scenario) -> list[Program]:
    count = scenario.agent_count[0] + scenario.agent_count[1]
    return [scenario.programs[number] for number in range(count)]


def _goal(scenario: Scenario) -> str:
    points = scenario.points
    decks = "1 deck" if scenario.recalibrations == 1 else f"{scenario.recalibrations} decks"
    cache = f"{points.escape} for escaping with the cache or {points.control} for carrying it, "
    return (
        f"Have more points than the enemy when both sides have played {decks}. Only the end "
        "counts: "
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
            f"loses {scenario.noise_damage} stability."
        )
    return text


def _cards(scenario: Scenario) -> str:
    return (
        "Each side has a card for each of its programs, and orders this deck in secret. The sides "
        "take turns to reveal a card and activate that program's models, one after another. The "
        "first time, they enter beside a pylon that their side holds. After its last card a side "
        f"re-calibrates: it orders a new deck, and its RAM is set to {scenario.base_ram}, plus "
        f"{scenario.avatar_ram} if it still has an Avatar and {scenario.node_ram} if it holds the "
        "Node."
    )


def _activating(scenario: Scenario) -> str:
    noise = f", and {scenario.noise_cost} more into the Noise" if scenario.noise_cost else ""
    return (
        "A model spends its Cycle Speed (CS), and loses what is left. Each RAM buys 1 more CS, up "
        "to its OC. A step costs 1 and turns the model that way. It costs 1 more from a square "
        f"next to an enemy, 1 more onto a resistor{noise}. A change of facing is free once after "
        f"each spend, and otherwise costs 1. Capturing an adjacent pylon costs {PYLON_COST}, the "
        f"Node {NODE_COST}, and either {COST_IF_HELD} more if the enemy holds it. A side's home "
        "pylon cannot be captured until all its models have entered."
    )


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
    return " ".join(["A model may use one in each activation.", *in_use]) if in_use else ""


def _cache(scenario: Scenario) -> str:
    sentences = [
        "It starts in the Node. A model that begins its activation next to the Node may spend all "
        "of it on a download, and then carries the cache."
    ]
    if scenario.interrupts:
        sentences.append(
            f"The enemy may pay {scenario.interrupt_ram} RAM to Shove it at once, and a push stops "
            "the download."
        )
    sentences += [
        f"The carrier may escape for {scenario.escape_cost} CS beside a pylon that its side holds. "
        "It then leaves the server, and the game goes on.",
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
        f"rotate it for {scenario.rotate_ram}, if there is room and the enemy does not hold it. "
        "All that stands on it goes with it."
    )
