"""From a hit to a casualty."""

from ...kit.bits import has
from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import NEVER, Game, Profile, Scenario, Weapon
from .units import remove_model

COVER_SAVE = 5
NO_ARMOUR = 1  # as an AP


@rule
def to_hit_at_range(bs: int) -> int:
    return max(7 - bs, 2)


@rule
def to_hit_in_melee(ws: int, enemy_ws: int) -> int:
    return 3 if ws > enemy_ws else 5 if enemy_ws > 2 * ws else 4


@rule
def to_wound(strength: int, toughness: int) -> int:
    lead = strength - toughness
    return NEVER if lead < -3 else min(max(4 - lead, 2), 6)


@rule
def best_save(profile: Profile, ap: int, cover: bool) -> int:
    armour = NEVER if ap <= profile.save else profile.save
    return min(armour, profile.invulnerable, COVER_SAVE if cover else NEVER)


@rule
def kills_outright(strength: int, toughness: int) -> bool:
    return strength >= 2 * toughness


@rule
def roll_to_hit(game: Game) -> int:
    die = roll(game.dice, 6)
    game.work.hit_dice = 10 * game.work.hit_dice + die
    return die


@rule
def take_hit(
    game: Game, scenario: Scenario, index: int, number: int, weapon: Weapon, die: int, shot: bool
) -> int:
    """One model is hit with a roll of `die`. Gives the wounds that it loses."""
    model, profile = game.units[index].models[number], scenario.squads[index].models[number]
    work, rent = game.work, weapon.rending and die == 6
    if not rent:
        needed = to_wound(weapon.strength, profile.toughness)
        if needed == NEVER:
            return 0
        die = roll(game.dice, 6)
        work.wound_dice = 10 * work.wound_dice + die
        if die < needed:
            return 0
    cover = shot and not weapon.flame and has(game.deck.crates[model.x], model.y)
    save = best_save(profile, NO_ARMOUR if rent else weapon.ap, cover)
    if save != NEVER:
        die = roll(game.dice, 6)
        work.save_dice = 10 * work.save_dice + die
        if die >= save:
            return 0
    lost = model.wounds if kills_outright(weapon.strength, profile.toughness) else 1
    model.wounds -= lost
    if model.wounds == 0:
        remove_model(game, scenario, index, number)
        work.slain += 1
    return lost


@rule
def report_attack(game: Game, index: int, target: int, weapon: Weapon, log: Log) -> None:
    work = game.work
    hits, wounds, saves = work.hit_dice, work.wound_dice, work.save_dice
    emit(log, Kind.ATTACK, index, target, weapon.number, hits, wounds, saves)
    if work.slain:
        emit(log, Kind.CASUALTIES, target, NOBODY, work.slain, game.units[target].models_left)
    work.hit_dice = work.wound_dice = work.save_dice = work.slain = 0
