"""The rules in short, and how a game stands."""

from ...kit.guide import Measure
from ..rules.ending import victory_points
from ..state import Game, Scenario, Side
from . import style


def standing(game: Game, scenario: Scenario) -> list[Measure]:
    return [
        Measure(side.name.title(), victory_points(game, scenario, side), style.SIDES[side])
        for side in Side
    ]


def reminder(scenario: Scenario) -> dict[str, str]:
    length = " to ".join(map(str, sorted({scenario.turns, scenario.last_turn})))
    units = (
        " An enemy unit gives its cost if it is destroyed or falling back, and half of that below "
        "half strength."
    )
    entries = ["the breach"] * int(scenario.hull_breach) + ["Deep Strike"] * int(
        scenario.deep_strike
    )
    set_up = {
        "Set-up": "The sides take turns to place the objectives. The defender sets up"
        f"{', hidden until the boarders are in' * int(scenario.hidden_setup)}. "
        f"The boarders come by {' or '.join(entries)}."
    }
    return {
        "Goal": f"Have the most points after {length} turns. Each objective gives "
        f"{scenario.objective_points} to the attacker (B, round) if it is destroyed, and "
        f"otherwise to the defender (D, square).{units * int(scenario.unit_points)}",
        **({} if scenario.random_setup else set_up),
        "A turn": "All of a side's units move, then shoot, then charge. A unit with no choice "
        "is passed over.",
        "Moving": "A unit moves 6 squares. Crates slow it, and give cover. Bulkheads block "
        "movement and sight.",
        "Shooting": "Standing still gives rapid-fire guns their full range, and lets heavy ones "
        "fire. A unit that fires either kind cannot then charge.",
        "Morale": "A unit that loses a melee, or a quarter of its models to fire, may fall back "
        "toward the nearest edge.",
        "Objectives": f"They have Armour {scenario.armour}, so it takes a strong gun, a fist or "
        "a grenade to harm one.",
    }
