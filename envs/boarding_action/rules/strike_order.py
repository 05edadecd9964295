"""Who fights whom in a melee, and who strikes when."""

from ...kit.bits import count_bits, has, lowest_bit
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Engagement, Game, Profile, Scenario, Squad, Unit, WeaponType
from .charges import charged_an_enemy
from .squares import CONTACT
from .units import gap_to, of_side

SUPPORT_RANGE = 3
# Steps of a fight, beside the Initiatives from 1 to 10.
FIRST = 11
LAST = 0


@rule
def engagement_at(gap: int) -> int:
    if gap <= CONTACT:
        return Engagement.CONTACT.value
    return (Engagement.SUPPORT if gap <= SUPPORT_RANGE**2 else Engagement.NONE).value


@rule
def _strikes_last(profile: Profile, engagement: int) -> bool:
    return engagement == Engagement.CONTACT and profile.melee.strikes_last


@rule
def step_of(unit: Unit, squad: Squad, number: int) -> int:
    profile = squad.models[number]
    if _strikes_last(profile, unit.models[number].engagement):
        return LAST
    return FIRST if has(unit.strikes_first, number) else profile.initiative


@rule
def engage(game: Game, scenario: Scenario, melee: int, log: Log) -> int:
    """Settle all this before any model falls. Gives a bit for each step at which one strikes."""
    for index in range(scenario.units):
        if has(melee, index):
            _pick_foes(game, scenario, index, melee)
    if scenario.cover_strikes_first:
        for index in range(scenario.units):
            if has(melee, index):
                _strike_from_cover(game, scenario, index, log)
        for index in range(scenario.units):
            if has(melee, index) and charged_an_enemy(game.units[index]):
                _throw_frag_grenades(game, scenario, index, log)
    steps = 0
    for index in range(scenario.units):
        for number in range(scenario.squads[index].count if has(melee, index) else 0):
            steps |= 1 << step_of(game.units[index], scenario.squads[index], number)
    return steps


@rule
def _pick_foes(game: Game, scenario: Scenario, index: int, melee: int) -> None:
    """Each model fights the enemy unit that is nearest to it."""
    unit = game.units[index]
    squad = scenario.squads[index]
    for number in range(squad.count):
        model = unit.models[number]
        least = 1 << 30
        enemies = of_side(scenario, melee, 1 - squad.side) if has(unit.on_deck, number) else 0
        while enemies:
            gap = gap_to(game.units[lowest_bit(enemies)], model.x, model.y)
            if gap < least:
                least = gap
                model.foe = lowest_bit(enemies)
            enemies &= enemies - 1
        model.engagement = engagement_at(least)


@rule
def _may_strike_first(unit: Unit, squad: Squad, number: int) -> bool:
    engagement = unit.models[number].engagement
    return engagement != Engagement.NONE and not _strikes_last(squad.models[number], engagement)


@rule
def _strike_from_cover(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    unit = game.units[index]
    squad = scenario.squads[index]
    unit.strikes_first = 0
    for number in range(squad.count):
        model = unit.models[number]
        if _may_strike_first(unit, squad, number) and has(game.deck.crates[model.x], model.y):
            unit.strikes_first |= int(charged_an_enemy(game.units[model.foe])) << number
    if unit.strikes_first:
        emit(log, Kind.COVER, index, NOBODY, count_bits(unit.strikes_first))


@rule
def _throw_frag_grenades(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    unit = game.units[index]
    squad = scenario.squads[index]
    for number in range(squad.count):
        has_frag = squad.models[number].frag.kind == WeaponType.FRAG
        if has_frag and _may_strike_first(unit, squad, number):
            foe = game.units[unit.models[number].foe]
            unit.strikes_first |= int(foe.strikes_first != 0) << number
    if unit.strikes_first:
        emit(log, Kind.FRAG, index, NOBODY, count_bits(unit.strikes_first))
