"""Attacks. Tokens are spent whenever they help."""

import math

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import BASE, MAX_RANGE, RANGE_BAND, Action, Game, Scenario
from .damage import Pool, deal_damage, roll_attack, roll_defence
from .geometry import (
    CORNER,
    Ruler,
    from_local,
    line_of_fire,
    nearest_on_segment,
    pose_of,
    range_band,
    relative,
    squared,
    to_local,
)
from .infection import weaken_attack

_REACH = MAX_RANGE * RANGE_BAND + 2 * CORNER  # between centres
_SURE = MAX_RANGE * RANGE_BAND + BASE
OUT_OF_RANGE = 0


@rule
def measure_shot(game: Game, scenario: Scenario, index: int, target: int) -> tuple[int, Ruler]:
    """The range of an attack, or OUT_OF_RANGE, and the line that it is measured along."""
    card = scenario.cards[index]
    seen = relative(pose_of(game.ships[index]), pose_of(game.ships[target]))
    if squared(seen.x, seen.y) > _REACH * _REACH:
        return OUT_OF_RANGE, Ruler(math.inf, 0.0, 0.0, 0.0, 0.0)
    ruler = line_of_fire(seen, card.arc_sin, card.arc_cos)
    band = range_band(min(math.sqrt(ruler.squared), _REACH))
    return (band if band <= MAX_RANGE else OUT_OF_RANGE), ruler


@rule
def has_shot(game: Game, scenario: Scenario, index: int, target: int) -> bool:
    """A target whose centre is in arc and in range needs no finer measuring."""
    card, enemy = scenario.cards[index], game.ships[target]
    ahead, left = to_local(pose_of(game.ships[index]), enemy.x, enemy.y)
    if ahead * card.arc_sin >= abs(left) * card.arc_cos and squared(ahead, left) < _SURE * _SURE:
        return True
    return measure_shot(game, scenario, index, target)[0] != OUT_OF_RANGE


@rule
def is_obstructed(game: Game, scenario: Scenario, index: int, ruler: Ruler) -> bool:
    pose = pose_of(game.ships[index])
    x0, y0 = from_local(pose, ruler.from_x, ruler.from_y)
    x1, y1 = from_local(pose, ruler.to_x, ruler.to_y)
    for number in range(scenario.asteroids):
        asteroid = game.asteroids[number]
        x, y = nearest_on_segment(x0, y0, x1, y1, asteroid.x, asteroid.y)
        if squared(x - asteroid.x, y - asteroid.y) < asteroid.radius * asteroid.radius:
            return True
    return False


@rule
def attack(game: Game, scenario: Scenario, index: int, target: int, log: Log) -> None:
    """Attack the target, if it is in arc and in range."""
    band, ruler = measure_shot(game, scenario, index, target)
    if band == OUT_OF_RANGE:
        return
    attacker = game.ships[index]
    attacker.fired_at = target
    obstructed = int(is_obstructed(game, scenario, index, ruler))
    emit(log, Kind.ATTACK, index, target, band, obstructed)
    attack_dice = scenario.cards[index].attack + int(band == 1)
    defence_dice = scenario.cards[target].agility + int(band == MAX_RANGE) + obstructed
    hits, criticals = _shoot(game, index, target, attack_dice, log)
    scanned = min(attacker.scan, defence_dice)
    if scanned > 0:
        emit(log, Kind.SCANNED, index, target, scanned)
    evades = _defend(game, target, defence_dice - scanned, hits + criticals, log)
    criticals = max(criticals - max(evades - hits, 0), 0)
    hits = max(hits - evades, 0)
    emit(log, Kind.HIT if hits + criticals > 0 else Kind.MISS, index, target, hits, criticals)
    hits, criticals = weaken_attack(game, scenario, index, hits, criticals, log)
    deal_damage(game, scenario, target, hits, criticals, log)


@rule
def _shoot(game: Game, index: int, target: int, dice: int, log: Log) -> tuple[int, int]:
    ship = game.ships[index]
    pool = roll_attack(game.dice, dice)
    _show(log, Kind.ATTACK_ROLL, index, target, pool)
    kept_stations = pool.stations if ship.battle_stations > 0 else 0
    misses = pool.blanks + pool.stations - kept_stations
    if ship.lock == target and misses > 0:
        ship.lock = NOBODY
        emit(log, Kind.SPEND_LOCK, index, target, misses)
        new = roll_attack(game.dice, misses)
        hits, criticals = pool.hits + new.hits, pool.criticals + new.criticals
        pool = Pool(hits, criticals, kept_stations + new.stations, new.blanks)
        _show(log, Kind.REROLL, index, target, pool)
    if ship.battle_stations > 0 and pool.stations > 0:
        ship.battle_stations -= 1
        emit(log, Kind.SPEND_IN_ATTACK, index, NOBODY, Action.BATTLE_STATIONS.value, pool.stations)
        return pool.hits + pool.stations, pool.criticals
    return pool.hits, pool.criticals


@rule
def _show(log: Log, kind: Kind, index: int, target: int, pool: Pool) -> None:
    emit(log, kind, index, target, pool.hits, pool.criticals, pool.stations, pool.blanks)


@rule
def _defend(game: Game, index: int, dice: int, incoming: int, log: Log) -> int:
    ship = game.ships[index]
    evades, stations = roll_defence(game.dice, dice)
    emit(log, Kind.DEFENCE_ROLL, index, NOBODY, evades, stations, dice - evades - stations)
    if evades < incoming and ship.evade > 0:
        ship.evade -= 1
        evades += 1
        emit(log, Kind.SPEND_IN_DEFENCE, index, NOBODY, Action.EVADE.value, 1)
    if evades < incoming and stations > 0 and ship.battle_stations > 0:
        ship.battle_stations -= 1
        evades += stations
        emit(log, Kind.SPEND_IN_DEFENCE, index, NOBODY, Action.BATTLE_STATIONS.value, stations)
    return evades
