"""What a weapon can reach, and the dice that a shot gives each side.

A weapon is an upgrade card, or PRIMARY.
"""

import math
from typing import NamedTuple

from ...kit.jit import rule
from ..state import BASE, MAX_RANGE, RANGE_BAND, Game, Scenario
from ..upgrades import DORSAL_DICE, QUANTUM_DICE, Upgrade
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
from .outfits import carries, is_ready

PRIMARY = Upgrade.NONE.value
DORSAL = Upgrade.DORSAL_PHASER_ARRAY.value
PHOTON = Upgrade.PHOTON_TORPEDOES.value
QUANTUM = Upgrade.QUANTUM_TORPEDOES.value
OUT_OF_RANGE = 0
_REACH = MAX_RANGE * RANGE_BAND + 2 * CORNER  # between centres
_SURE = MAX_RANGE * RANGE_BAND + BASE


class Shot(NamedTuple):
    band: int  # its range, or OUT_OF_RANGE
    obstructed: int
    attack_dice: int
    defence_dice: int
    scanned: int  # defence dice that Scan tokens have already taken away


@rule
def is_torpedo(weapon: int) -> bool:
    return weapon in (PHOTON, QUANTUM)


@rule
def measure_shot(
    game: Game, scenario: Scenario, index: int, target: int, weapon: int
) -> tuple[int, Ruler]:
    """The range of an attack, or OUT_OF_RANGE, and the line that it is measured along."""
    card = scenario.cards[index]
    seen = relative(pose_of(game.ships[index]), pose_of(game.ships[target]))
    if squared(seen.x, seen.y) > _REACH * _REACH:
        return OUT_OF_RANGE, Ruler(math.inf, 0.0, 0.0, 0.0, 0.0)
    arc_sin, arc_cos = (0.0, 0.0) if weapon == DORSAL else (card.arc_sin, card.arc_cos)
    ruler = line_of_fire(seen, arc_sin, arc_cos)
    band = range_band(min(math.sqrt(ruler.squared), _REACH))
    shortest = 2 if is_torpedo(weapon) else 1
    longest = 2 if weapon == DORSAL else MAX_RANGE
    return (band if shortest <= band <= longest else OUT_OF_RANGE), ruler


@rule
def has_shot(game: Game, scenario: Scenario, index: int, target: int) -> bool:
    """With the primary weapon. A centre that is in arc and in range needs no finer measuring."""
    card = scenario.cards[index]
    enemy = game.ships[target]
    ahead, left = to_local(pose_of(game.ships[index]), enemy.x, enemy.y)
    if ahead * card.arc_sin >= abs(left) * card.arc_cos and squared(ahead, left) < _SURE * _SURE:
        return True
    return measure_shot(game, scenario, index, target, PRIMARY)[0] != OUT_OF_RANGE


@rule
def may_fire(game: Game, scenario: Scenario, index: int, target: int, weapon: int) -> bool:
    """With a weapon card."""
    if not is_ready(game, scenario, index, weapon):
        return False
    if is_torpedo(weapon) and game.ships[index].lock != target:
        return False
    return measure_shot(game, scenario, index, target, weapon)[0] != OUT_OF_RANGE


@rule
def aim(game: Game, scenario: Scenario, index: int, target: int, weapon: int) -> Shot:
    """Range changes the dice only for the primary weapon."""
    band, ruler = measure_shot(game, scenario, index, target, weapon)
    if band == OUT_OF_RANGE:
        return Shot(band, 0, 0, 0, 0)
    obstructed = int(is_obstructed(game, scenario, index, ruler))
    defence_dice = scenario.cards[target].agility + obstructed
    defence_dice += int(weapon == PRIMARY and band == MAX_RANGE)
    scanned = min(game.ships[index].scan, defence_dice)
    attack_dice = _attack_dice(scenario, index, weapon, band)
    return Shot(band, obstructed, attack_dice, defence_dice - scanned, scanned)


@rule
def is_overcharged(scenario: Scenario, index: int, weapon: int, band: int) -> bool:
    overcharged = carries(scenario, index, Upgrade.OVERCHARGED_PHASERS.value)
    return overcharged and weapon == PRIMARY and band == 2


@rule
def _attack_dice(scenario: Scenario, index: int, weapon: int, band: int) -> int:
    printed = scenario.cards[index].attack
    if weapon == PRIMARY:
        return printed + int(band == 1 or is_overcharged(scenario, index, weapon, band))
    if weapon == PHOTON:
        return printed + 1
    return DORSAL_DICE if weapon == DORSAL else QUANTUM_DICE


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
