"""The combat dice, and what damage does to a ship."""

from typing import NamedTuple

from ...kit.dice import Stream, roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Game, Scenario, Status
from .ending import remove

DAMAGE_DECK = 33
DIRECT_HITS = 4  # the cards in that deck that count twice


class Pool(NamedTuple):
    """Rolled attack dice."""

    hits: int
    criticals: int
    stations: int
    blanks: int


@rule
def roll_attack(dice: Stream, count: int) -> Pool:
    """Faces 1-3 are hits, 4 is a critical, 5-6 are Battle Stations and 7-8 are blank."""
    hits = criticals = stations = 0
    for _ in range(count):
        face = roll(dice, 8)
        hits += face <= 3
        criticals += face == 4
        stations += (face == 5) | (face == 6)
    return Pool(hits, criticals, stations, count - hits - criticals - stations)


@rule
def roll_defence(dice: Stream, count: int) -> tuple[int, int]:
    """Evades and Battle Stations. Faces 1-3 evade, 4-5 are Battle Stations and 6-8 are blank."""
    evades = stations = 0
    for _ in range(count):
        face = roll(dice, 8)
        evades += face <= 3
        stations += (face == 4) | (face == 5)
    return evades, stations


@rule
def deal_damage(
    game: Game, scenario: Scenario, index: int, hits: int, criticals: int, log: Log
) -> None:
    """Shields take the hits before the criticals."""
    if hits + criticals == 0:
        return
    ship = game.ships[index]
    absorbed = min(ship.shields, hits + criticals)
    to_hull = hits + criticals - absorbed
    for _ in range(min(criticals, to_hull)):
        direct_hit = int(roll(game.dice, DAMAGE_DECK) <= DIRECT_HITS)
        emit(log, Kind.DAMAGE_CARD, index, NOBODY, direct_hit)
        to_hull += direct_hit
    to_hull = min(to_hull, ship.hull)
    ship.shields -= absorbed
    ship.hull -= to_hull
    emit(log, Kind.DAMAGE, index, NOBODY, absorbed, to_hull, ship.shields, ship.hull)
    if ship.hull == 0:
        emit(log, Kind.DESTROYED, index)
        remove(game, scenario, index, Status.DESTROYED, log)
