"""What a crew knows, as numbers."""

from typing import Annotated

from hullbreach.envs import kit

from .rules import HOLDS, Game, Scenario

TARGETS = {f"{verb}_{n}": ("hold", n) for verb in ("scan", "cut") for n in range(HOLDS)}


class HoldFeatures:
    lock: Annotated[float, kit.Feature("Its lock / 6, or 0 once it is open")]
    scanned: Annotated[float, kit.Feature("1 if this crew has scanned it")]
    cargo: Annotated[float, kit.Feature("Its cargo / 6, if this crew has scanned it")]
    enemy_scanned: Annotated[float, kit.Feature("1 if the other crew has scanned it")]


class Observation:
    lead: Annotated[float, kit.Feature("This crew's points less the other's / 10")]
    turns_left: Annotated[float, kit.Feature("Of both crews together / 10")]
    hold: Annotated[kit.Array[HoldFeatures], HOLDS]


@kit.rule
def observe(game: Game, scenario: Scenario, agent: int, out: Observation) -> None:
    out.lead = (game.points[agent] - game.points[1 - agent]) / 10
    out.turns_left = game.turns_left / 10
    for number in range(HOLDS):
        hold = game.holds[number]
        if hold.lock > 0:
            seen = out.hold[number]
            seen.lock = hold.lock / 6
            seen.scanned = hold.scanned[agent]
            seen.cargo = hold.cargo / 6 if hold.scanned[agent] else 0.0
            seen.enemy_scanned = hold.scanned[1 - agent]
