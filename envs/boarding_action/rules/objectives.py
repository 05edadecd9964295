"""Damaging objectives."""

from ...core.dice import roll
from ...core.events import NOBODY, Log, emit
from ...core.jit import rule
from ..events import Kind
from ..state import Game, Scenario, Weapon


@rule
def penetration_dice(weapon: Weapon, close: bool) -> int:
    return 2 if weapon.melta and close else weapon.dice


@rule
def wreck_chance(weapon: Weapon, close: bool) -> float:
    return weapon.wreck_close if close else weapon.wreck


@rule
def hit_objective(
    game: Game, scenario: Scenario, number: int, weapon: Weapon, close: bool, log: Log
) -> None:
    """One hit. `close` is within half range."""
    objective, penetration = game.objectives[number], weapon.strength
    if objective.destroyed:
        return
    for _ in range(penetration_dice(weapon, close)):
        die = roll(game.dice, 6)
        penetration += die + (roll(game.dice, 6) if weapon.rending and die == 6 else 0)
    result = 0
    if penetration >= scenario.armour:
        table = scenario.glancing if penetration == scenario.armour else scenario.penetrating
        result = roll(game.dice, 6) + objective.damage
        if result >= table.destroyed_from:
            objective.destroyed = True
        elif result >= table.damaged_from:
            objective.damage += 1
    emit(log, Kind.OBJECTIVE_HIT, NOBODY, NOBODY, number, penetration, result, objective.damage)
    if objective.destroyed:
        emit(log, Kind.OBJECTIVE_DESTROYED, NOBODY, NOBODY, number)
