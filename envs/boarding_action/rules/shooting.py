"""The Shooting phase."""

from ...kit.bits import has, lowest_bit
from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import FIRST_ENEMY, NEVER, Game, Model, Profile, Scenario, Unit, WeaponType
from .objectives import hit_objective, wreck_chance
from .squares import in_sight, squared
from .units import enemy_at, may_attack_objective, update_unit
from .wounds import (
    best_save,
    hit_automatically,
    lose_wounds,
    report_attack,
    report_losses,
    roll_to_hit,
    roll_to_save,
    take_hit,
    to_hit_at_range,
)

RAPID_RANGE = 12


@rule
def may_shoot(unit: Unit) -> bool:
    return unit.on_deck != 0 and not (unit.contacts or unit.falling_back)


@rule
def is_cumbersome(profile: Profile) -> bool:
    return profile.gun.kind == WeaponType.HEAVY and not profile.siege_armour


@rule
def bars_charge(profile: Profile) -> bool:
    return profile.gun.kind == WeaponType.RAPID_FIRE or is_cumbersome(profile)


@rule
def range_of(profile: Profile, moved: bool) -> int:
    """0 if it cannot fire."""
    gun = profile.gun
    if (moved and is_cumbersome(profile)) or (profile.bs == 0 and not gun.flame):
        return 0
    return min(gun.reach, RAPID_RANGE) if moved and gun.kind == WeaponType.RAPID_FIRE else gun.reach


@rule
def fires_twice(profile: Profile, moved: bool) -> bool:
    """Within RAPID_RANGE."""
    return profile.gun.kind == WeaponType.RAPID_FIRE and not moved


@rule
def within_half_range(profile: Profile, gap: int) -> bool:
    return 4 * gap <= profile.gun.reach * profile.gun.reach


@rule
def first_in_sight(game: Game, model: Model, enemy: Unit, models: int, reach: int) -> int:
    """The cheapest of some enemy models that is in range and in sight."""
    while models:
        number = lowest_bit(models)
        x, y = enemy.models[number].x, enemy.models[number].y
        if squared(x - model.x, y - model.y) <= reach * reach and in_sight(
            game.deck, model.x, model.y, x, y
        ):
            return number
        models &= models - 1
    return NOBODY


@rule
def shots_at(game: Game, scenario: Scenario, index: int, number: int, target: int) -> int:
    """One model's shots. For a flame, the most hits that it can score."""
    unit = game.units[index]
    profile = scenario.squads[index].models[number]
    model = unit.models[number]
    moved = has(unit.moved, number)
    reach = range_of(profile, moved)
    shots = profile.gun.shots
    if reach == 0 or not has(unit.on_deck, number):
        return 0
    if target < FIRST_ENEMY:
        x, y = game.objectives[target].x, game.objectives[target].y
        gap = squared(x - model.x, y - model.y)
        harmless = wreck_chance(profile.gun, within_half_range(profile, gap)) == 0
        if harmless or gap > reach * reach or not in_sight(game.deck, model.x, model.y, x, y):
            return 0
        return 2 * shots if fires_twice(profile, moved) and gap <= RAPID_RANGE**2 else shots
    enemy = game.units[enemy_at(scenario, index, target)]
    left = enemy.on_deck
    found = 0
    while left:
        seen = first_in_sight(game, model, enemy, left, reach)
        if seen == NOBODY:
            break
        left = left & (-2 << seen)
        found = found + 1
        if fires_twice(profile, moved):
            victim = enemy.models[seen]
            if squared(victim.x - model.x, victim.y - model.y) <= RAPID_RANGE**2:
                return 2 * shots
            reach = min(reach, RAPID_RANGE)
        elif not profile.gun.flame:
            break
    return found if profile.gun.flame else shots * min(found, 1)


@rule
def may_shoot_at(game: Game, scenario: Scenario, index: int, target: int) -> bool:
    if target >= FIRST_ENEMY:
        enemy = game.units[enemy_at(scenario, index, target)]
        if enemy.contacts or not enemy.on_deck:
            return False
    elif not may_attack_objective(game, scenario, index, target):
        return False
    for number in range(scenario.squads[index].count):
        if shots_at(game, scenario, index, number, target):
            return True
    return False


@rule
def shoot(game: Game, scenario: Scenario, index: int, target: int, log: Log) -> None:
    """All shots are counted before any casualty falls."""
    unit = game.units[index]
    squad = scenario.squads[index]
    unit.shot_at = 1 << target
    for number in range(squad.count):
        unit.models[number].shots = shots_at(game, scenario, index, number, target)
    for number in range(squad.count):
        if unit.models[number].shots:
            unit.fired_heavily = unit.fired_heavily or bars_charge(squad.models[number])
            if target < FIRST_ENEMY:
                ones = _fire_at_objective(game, scenario, index, number, target, log)
            else:
                enemy = enemy_at(scenario, index, target)
                ones = _fire_at_unit(game, scenario, index, number, enemy, log)
            for _ in range(ones if squad.models[number].gun.gets_hot else 0):
                _get_hot(game, scenario, index, number, log)
    update_unit(game, scenario, index)
    if target >= FIRST_ENEMY:
        update_unit(game, scenario, enemy_at(scenario, index, target))


@rule
def _fire_at_unit(
    game: Game, scenario: Scenario, index: int, number: int, other: int, log: Log
) -> int:
    """Gives the number of ones that it rolled to hit."""
    unit = game.units[index]
    enemy = game.units[other]
    model = unit.models[number]
    profile = scenario.squads[index].models[number]
    reach = range_of(profile, has(unit.moved, number))
    shots = model.shots
    if profile.gun.flame:
        die = roll(game.dice, 6)
        shots = min(die, shots)
        emit(log, Kind.FLAME, index, NOBODY, die, shots)
    ones = 0
    for _ in range(shots):
        hits, die = _take_aim(game, profile)
        ones += int(die == 1)
        victim = first_in_sight(game, model, enemy, enemy.on_deck, reach) if hits else NOBODY
        if victim != NOBODY:
            take_hit(game, scenario, other, victim, profile.gun, die, True)
    report_attack(game, index, other, profile.gun, log)
    return ones


@rule
def _take_aim(game: Game, profile: Profile) -> tuple[bool, int]:
    """Whether one shot hits, and its die. A flame rolls none."""
    if profile.gun.flame:
        hit_automatically(game)
        return True, 0
    needed = to_hit_at_range(profile.bs)
    die = roll_to_hit(game, needed)
    return die >= needed, die


@rule
def _fire_at_objective(
    game: Game, scenario: Scenario, index: int, number: int, target: int, log: Log
) -> int:
    """Gives the number of ones that it rolled to hit."""
    model = game.units[index].models[number]
    profile = scenario.squads[index].models[number]
    objective = game.objectives[target]
    hits = ones = 0
    for _ in range(1 if profile.gun.flame else model.shots):
        hit, die = _take_aim(game, profile)
        hits += int(hit)
        ones += int(die == 1)
    emit(log, Kind.OBJECTIVE_ATTACK, index, NOBODY, profile.gun.number, target, game.work.hit_dice)
    game.work.hit_dice = 0
    close = within_half_range(profile, squared(objective.x - model.x, objective.y - model.y))
    for _ in range(hits):
        hit_objective(game, scenario, target, profile.gun, close, log)
    return ones


@rule
def _get_hot(game: Game, scenario: Scenario, index: int, number: int, log: Log) -> None:
    if game.units[index].models[number].wounds == 0:
        return
    profile = scenario.squads[index].models[number]
    if not roll_to_save(game, best_save(profile, NEVER, False)):
        lose_wounds(game, scenario, index, number, 1)
    emit(log, Kind.GETS_HOT, index, NOBODY, game.work.save_dice)
    report_losses(game, index, log)
