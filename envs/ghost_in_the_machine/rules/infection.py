"""The virus: what it does to shields, helm and weapons, and how it is purged."""

from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Game, Scenario, Ship
from .geometry import TOLERANCE
from .outfits import is_asking
from .templates import BEARING, maneuver_at


@rule
def infect(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    ship = game.ships[index]
    full = scenario.cards[index].shields
    ship.disabled = scenario.disabled_tokens
    ship.shields = int(full * scenario.shield_fraction + TOLERANCE)
    emit(log, Kind.INFECTED, index, NOBODY, ship.disabled, ship.shields, full)


@rule
def helm_is_out(ship: Ship, scenario: Scenario) -> bool:
    return scenario.helm_fails and ship.disabled > 0


@rule
def rolls_for_speed(game: Game, scenario: Scenario, index: int) -> bool:
    """Of a ship that is choosing a maneuver. A Helmsman chooses after the die."""
    return helm_is_out(game.ships[index], scenario) and not is_asking(game)


@rule
def override_helm(game: Game, scenario: Scenario, index: int, log: Log) -> int:
    """The maneuver that the ship really flies."""
    ship = game.ships[index]
    if not helm_is_out(ship, scenario):
        return ship.maneuver
    die = roll(game.dice, 6)
    emit(log, Kind.HELM, index, NOBODY, ship.maneuver, die)
    return maneuver_at(BEARING[ship.maneuver], die)


@rule
def weaken_attack(
    game: Game, scenario: Scenario, index: int, hits: int, criticals: int, log: Log
) -> tuple[int, int]:
    """The hits and criticals that an attack really deals."""
    if not (scenario.weapons_fail and game.ships[index].disabled > 0):
        return hits, criticals
    die = roll(game.dice, 6)
    damage = hits + criticals
    if die <= scenario.fails_up_to:
        damage = 0
    elif die <= scenario.halved_up_to:
        damage = (damage + 1) // 2
    emit(log, Kind.WEAPONS, index, NOBODY, die, hits + criticals, damage)
    kept_criticals = min(criticals, damage)
    return damage - kept_criticals, kept_criticals


@rule
def purge_infection(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    ship = game.ships[index]
    removed = min(ship.scan, ship.disabled)
    if removed == 0 or not scenario.purging:
        return
    ship.disabled -= removed
    emit(log, Kind.PURGE, index, NOBODY, removed, ship.disabled)
    if ship.disabled == 0 and scenario.purge_restores_shields:
        ship.shields = scenario.cards[index].shields
        emit(log, Kind.SHIELDS_RESTORED, index, NOBODY, ship.shields)
