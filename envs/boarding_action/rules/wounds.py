"""From a hit to a casualty."""

from ...kit.bits import count_bits, has, lowest_bit
from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import NEVER, Game, Profile, Scenario, Weapon
from .rolls import NOT_ROLLED, add_die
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
def roll_to_hit(game: Game, needed: int) -> int:
    die = roll(game.dice, 6)
    game.work.hit_dice = add_die(game.work.hit_dice, die, die >= needed)
    return die


@rule
def hit_automatically(game: Game) -> None:
    game.work.hit_dice = add_die(game.work.hit_dice, NOT_ROLLED, True)


@rule
def _roll_to_wound(game: Game, needed: int, rends: bool) -> bool:
    die = NOT_ROLLED if rends or needed == NEVER else roll(game.dice, 6)
    wounds = rends or (needed != NEVER and die >= needed)
    game.work.wound_dice = add_die(game.work.wound_dice, die, wounds)
    return wounds


@rule
def roll_to_save(game: Game, needed: int) -> bool:
    die = NOT_ROLLED if needed == NEVER else roll(game.dice, 6)
    saved = needed != NEVER and die >= needed
    game.work.save_dice = add_die(game.work.save_dice, die, saved)
    return saved


@rule
def lose_wounds(game: Game, scenario: Scenario, index: int, number: int, wounds: int) -> None:
    model = game.units[index].models[number]
    model.wounds -= wounds
    game.work.hurt |= 1 << number
    if model.wounds == 0:
        remove_model(game, scenario, index, number)


@rule
def take_hit(
    game: Game, scenario: Scenario, index: int, number: int, weapon: Weapon, die: int, shot: bool
) -> int:
    """One model is hit with a roll of `die`. Gives the wounds that it loses."""
    model = game.units[index].models[number]
    profile = scenario.squads[index].models[number]
    rends = weapon.rending and die == 6
    if not _roll_to_wound(game, to_wound(weapon.strength, profile.toughness), rends):
        return 0
    cover = shot and not weapon.flame and has(game.deck.crates[model.x], model.y)
    if roll_to_save(game, best_save(profile, NO_ARMOUR if rends else weapon.ap, cover)):
        return 0
    lost = model.wounds if kills_outright(weapon.strength, profile.toughness) else 1
    lose_wounds(game, scenario, index, number, lost)
    return lost


@rule
def report_attack(game: Game, index: int, target: int, weapon: Weapon, log: Log) -> None:
    hits = game.work.hit_dice
    wounds = game.work.wound_dice
    saves = game.work.save_dice
    emit(log, Kind.ATTACK, index, target, weapon.number, hits, wounds, saves)
    report_losses(game, target, log)


@rule
def report_losses(game: Game, index: int, log: Log) -> None:
    """This ends an attack, and clears its dice."""
    unit = game.units[index]
    work = game.work
    slain = work.hurt & ~unit.on_deck
    if slain:
        emit(log, Kind.CASUALTIES, index, NOBODY, count_bits(slain), unit.models_left, slain)
    wounded = work.hurt & unit.on_deck
    while wounded:
        number = lowest_bit(wounded)
        emit(log, Kind.WOUNDED, index, NOBODY, number, unit.models[number].wounds)
        wounded &= wounded - 1
    work.hit_dice = work.wound_dice = work.save_dice = work.hurt = 0
