"""The rules in short, and how a game stands."""

from ...kit.guide import Measure
from ..names import SIDE_NAMES
from ..rules.ending import victory_points
from ..state import Game, Scenario, Side
from . import style


def standing(game: Game, scenario: Scenario) -> list[Measure]:
    return [Measure(SIDE_NAMES[s], victory_points(game, scenario, s), style.SIDES[s]) for s in Side]


def reminder(scenario: Scenario) -> dict[str, str]:
    points, decks = scenario.points, scenario.recalibrations
    cache = f"{points.escape} for escaping with the cache or {points.control} for carrying it, "
    effects = ["slows"] * bool(scenario.noise_cost) + ["hurts"] * bool(scenario.noise_damage)
    noise = f" Off the schemas is Noise, which {' and '.join(effects)}." * bool(effects)
    topics = {
        "Goal": f"Have the most points when both sides have played {decks} "
        f"deck{'s' * int(decks > 1)}: "
        f"{cache * int(scenario.data_cache)}{points.node} for the Node, {points.pylon} for each "
        f"pylon, {points.function_in_play} for a Function in play, and "
        f"{points.functions_deleted} for deleting all of the enemy's.",
        "Cards": "Each side orders its deck in secret. The sides take turns to reveal a card and "
        "activate that program. With a new deck, RAM is refilled.",
        "Activating": "A model spends its Cycle Speed (CS) on steps, captures and its .EXE: Shove, "
        f"Blink or Repair. RAM buys a little more.{noise}",
        "Attacks": "One is free in each activation, into the model's front half. From the rear it "
        "has one more die.",
    }
    if scenario.data_cache:
        interrupt = f" The enemy may pay {scenario.interrupt_ram} RAM to interrupt with a Shove."
        programs = range(scenario.agent_count[0] + scenario.agent_count[1])
        barred = not all(scenario.programs[number].may_carry for number in programs)
        topics["The cache"] = (
            "A model that starts next to the Node may spend its whole activation to download it"
            f"{', unless it is a Subroutine' * barred}.{interrupt * int(scenario.interrupts)} "
            f"The carrier escapes beside one of its own pylons, for {scenario.escape_cost} CS."
            + " Its card may not come first in a deck."
            * int(scenario.carrier_waits)
        )
    if scenario.schema_moves:
        topics["Schemas"] = (
            f"Slide one for {scenario.slide_ram} RAM, or rotate it for {scenario.rotate_ram}, "
            "unless the enemy holds it."
        )
    return topics
