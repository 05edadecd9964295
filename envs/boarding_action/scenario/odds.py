"""Exact odds, worked out once for a scenario."""

import math
from functools import cache

import numpy as np

from ..rules.arrival import DEGREES, EAST, SOUTH
from ..rules.objectives import penetration_dice, wreck_chance
from ..rules.shooting import RAPID_RANGE, fires_twice, range_of, within_half_range
from ..rules.sites import site_point
from ..rules.wounds import (
    NO_ARMOUR,
    best_save,
    kills_outright,
    to_hit_at_range,
    to_hit_in_melee,
    to_wound,
)
from ..state import BANDS, SITES, Odds, Profile, Scenario, Squad, Weapon

_D6 = np.array([0, *[1 / 6] * 6])  # the chance of each total
_TWO_D6 = np.convolve(_D6, _D6)
_RENDING_D6 = np.concatenate([_D6[:6], _D6 / 6])
_FLAME_HITS_IN_RANGE = 3.0  # a little under a D6, for want of models in range
_INCHES = 2 * np.arange(BANDS)


def _at_least(needed: int) -> float:
    return (7 - needed) / 6


@cache
def _penetration(dice: int, rending: bool) -> np.ndarray:
    die = _RENDING_D6 if rending else _D6
    return die if dice == 1 else np.convolve(die, _penetration(dice - 1, rending))


def chance_to_wreck(scenario: Scenario, weapon: Weapon, close: bool) -> float:
    totals = _penetration(int(penetration_dice(weapon, close)), bool(weapon.rending))
    margin = weapon.strength + np.arange(len(totals)) - scenario.armour
    glances = totals[margin == 0].sum() * _at_least(scenario.glancing.destroyed_from)
    return float(
        glances + totals[margin > 0].sum() * _at_least(scenario.penetrating.destroyed_from)
    )


def kills_per_attack(weapon: Weapon, needed: int | None, victim: Profile, cover: bool) -> float:
    """`needed` is the roll to hit, or None if it hits by itself."""
    cover = cover and not weapon.flame
    hits = 1.0 if needed is None else _at_least(needed)
    rends = 1 / 6 if weapon.rending and needed is not None and hits else 0.0
    wounds = (hits - rends) * _at_least(to_wound(weapon.strength, victim.toughness))
    unsaved = wounds * (1 - _at_least(best_save(victim, weapon.ap, cover)))
    unsaved += rends * (1 - _at_least(best_save(victim, NO_ARMOUR, cover)))
    return unsaved / (1 if kills_outright(weapon.strength, victim.toughness) else victim.wounds)


def _shots(profile: Profile) -> np.ndarray:
    """By whether it moved, and band."""
    rows = []
    for moved in (False, True):
        reach = range_of(profile, moved)
        twice = fires_twice(profile, moved) & (_INCHES <= RAPID_RANGE)
        rows.append(((reach >= _INCHES) & (reach > 0)) * profile.gun.shots * (1 + twice))
    return np.array(rows)


def _add_up(odds: Odds, fire: list[np.ndarray], melee: list[float]) -> None:
    """From a value for each model to one for each number of survivors."""
    for table, values in ((odds.fire, fire), (odds.melee, melee)):
        np.asarray(table)[1 : len(values) + 1] = np.cumsum(np.array(values)[::-1], axis=0)


def fill_odds(odds: Odds, squad: Squad, victim: Profile) -> None:
    fire = []
    melee = []
    in_cover = 0.0
    for number in range(squad.count):
        model = squad.models[number]
        gun = model.gun
        needed = None if model.gun.flame else to_hit_at_range(model.bs)
        odds.per_shot[number] = kills = kills_per_attack(gun, needed, victim, False)
        shots = (_shots(model) > 0) * _FLAME_HITS_IN_RANGE if gun.flame else _shots(model)
        fire.append(shots * kills)
        in_cover += shots[0, 1] * kills_per_attack(gun, needed, victim, True)
        blow = kills_per_attack(model.melee, to_hit_in_melee(model.ws, victim.ws), victim, False)
        melee.append((model.attacks + 1) * blow)
    _add_up(odds, fire, melee)
    in_the_open = odds.fire[squad.count][0][1]
    odds.through_cover = in_cover / in_the_open if in_the_open else 1.0


def fill_objective_odds(squad: Squad) -> None:
    fire = []
    melee = []
    for model in (squad.models[number] for number in range(squad.count)):
        aim = 1.0 if model.gun.flame else _at_least(to_hit_at_range(model.bs))
        close = np.array([within_half_range(model, inches**2) for inches in _INCHES.tolist()])
        chances = np.where(close, wreck_chance(model.gun, True), wreck_chance(model.gun, False))
        fire.append(_shots(model) * aim * chances)
        melee.append(max((model.attacks + 1) * model.melee.wreck, model.grenade.wreck))
    _add_up(squad.against_objective, fire, melee)


def fill_landing_odds(scenario: Scenario) -> None:
    deck = scenario.deck
    inches = np.arange(len(_TWO_D6))[:, None]
    east, south = (np.floor(inches * part[1 : DEGREES + 1] + 0.5) for part in (EAST, SOUTH))
    on_target = _at_least(scenario.on_target_from)
    for site in range(SITES):
        x, y = site_point(deck, site)
        stays = (-x <= east) & (east < deck.width - x) & (-y <= south) & (south < deck.height - y)
        scattered = math.fsum(stays.mean(axis=1) * _TWO_D6)
        scenario.stays_on_deck[site] = on_target + (1 - on_target) * scattered
