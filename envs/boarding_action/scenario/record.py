"""From settings to the scenario's record."""

from statistics import fmean, mode

import numpy as np

from ...kit.mission import Seating
from ...kit.names import write_text
from ...kit.records import Records, new_records, record_at
from ...kit.turn_based import seating_of
from ..rules.wounds import NO_ARMOUR
from ..state import MAX_WEAPONS, NEVER, Profile, Scenario, Side, Squad, Weapon, WeaponType
from . import odds
from .armoury import Loadout
from .plan import as_columns, fill_deck
from .settings import Settings

_BARE_HANDS = MAX_WEAPONS  # as a weapon's number
_MOST_STRENGTH = 10
_PREFIXES = ("boarder", "defender")


def unit_names(scenario: Scenario) -> tuple[str, ...]:
    return seating_of(_PREFIXES, *(scenario.agent_count[side] for side in Side)).names


def seating(settings: Settings) -> Seating:
    return seating_of(_PREFIXES, len(settings.rosters.attacker), len(settings.rosters.defender))


def points(settings: Settings) -> int:
    """What both rosters cost together."""
    units = (unit for side in Side for unit in settings.units(side.name.lower()))
    return sum(loadout.cost for unit in units for loadout in unit)


def build(settings: Settings) -> Records:
    records = new_records(Scenario, 1)
    scenario: Scenario = record_at(records)
    fill_deck(scenario.deck, settings.deck.squares())
    scenario.drawn_deck = bool(settings.deck.plan)
    scenario.crate_stacks = settings.deck.crate_stacks
    scenario.random_setup = settings.setup == "random"
    _build_objectives(scenario, settings)
    _build_special_rules(scenario, settings)
    _build_game_length(scenario, settings)
    _build_squads(scenario, settings)
    odds.fill_landing_odds(scenario)
    return records


def _build_objectives(scenario: Scenario, settings: Settings) -> None:
    objectives = settings.objectives
    scenario.objectives = objectives.count if isinstance(objectives.count, int) else 0
    scenario.objective_margin = objectives.margin
    scenario.objective_spacing = objectives.spacing
    zone = as_columns(settings.objective_zone())
    np.asarray(scenario.objective_zone)[: len(zone)] = zone
    scenario.armour = objectives.armour
    scenario.objective_points = objectives.points
    for table, row in (
        (scenario.glancing, objectives.glancing),
        (scenario.penetrating, objectives.penetrating),
    ):
        table.damaged_from = row.damaged_from
        table.destroyed_from = row.destroyed_from


def _build_special_rules(scenario: Scenario, settings: Settings) -> None:
    breach = settings.hull_breach
    scenario.hidden_setup = settings.hidden_setup.enabled
    scenario.defender_margin = settings.hidden_setup.margin
    scenario.hull_breach = breach.enabled
    scenario.breach_section = breach.section if isinstance(breach.section, int) else 0
    if breach.enabled:
        scenario.breach_width = breach.width
        scenario.breach_depth = breach.depth
    scenario.deep_strike = settings.deep_strike.enabled
    scenario.on_target_from = settings.deep_strike.on_target_from
    scenario.cover_strikes_first = settings.assault.cover_strikes_first
    scenario.roll_off_draws = settings.assault.roll_off_draws
    scenario.short_charges_move = settings.assault.short_charges_move
    scenario.shortest_retreat = settings.shortest_retreat
    scenario.unit_points = settings.victory_points.enabled


def _build_game_length(scenario: Scenario, settings: Settings) -> None:
    length = settings.random_game_length
    needed = [1] * length.turns + (length.rolls if length.enabled else []) + [NEVER]
    scenario.turns = length.turns
    scenario.last_turn = len(needed) - 1
    to_come = 0.0
    for turn, roll in reversed(list(enumerate(needed))):
        to_come = (7 - roll) / 6 * (1 + to_come)
        scenario.go_on[turn] = roll
        scenario.turns_to_come[turn] = to_come


def _build_squads(scenario: Scenario, settings: Settings) -> None:
    for number, name in (*enumerate(settings.weapons), (_BARE_HANDS, "bare hands")):
        write_text(scenario.weapon_names[number], name)
    squads: list[Squad] = []
    for side in Side:
        units = settings.units(side.name.lower())
        scenario.first_agent[side] = len(squads)
        scenario.agent_count[side] = len(units)
        for slot, loadouts in enumerate(units):
            squads.append(squad := scenario.squads[len(squads)])
            squad.side = side
            squad.slot = slot
            squad.count = len(loadouts)
            squad.cost = sum(loadout.cost for loadout in loadouts)
            squad.steadfast = all(
                "steadfast" in settings.profiles[k.profile].special for k in loadouts
            )
            squad.frag_share = fmean("frag" in loadout.weapons for loadout in loadouts)
            write_text(squad.name, mode(loadout.profile for loadout in loadouts))
            for number, loadout in enumerate(loadouts):
                _fill_profile(scenario, settings, squad.models[number], loadout)
    scenario.units = len(squads)
    scenario.footprint = max(squad.count for squad in squads if squad.side == Side.DEFENDER)
    for squad in squads:
        if squad.side == Side.ATTACKER:
            odds.fill_objective_odds(squad)
        for enemy in (other for other in squads if other.side != squad.side):
            odds.fill_odds(squad.against[enemy.slot], squad, enemy.models[0])


def _fill_profile(
    scenario: Scenario, settings: Settings, profile: Profile, loadout: Loadout
) -> None:
    row = settings.profiles[loadout.profile]
    write_text(profile.name, loadout.profile)
    profile.points = loadout.cost
    profile.ws = row.ws
    profile.bs = row.bs
    profile.toughness = row.toughness
    profile.wounds = row.wounds
    profile.initiative = row.initiative
    profile.leadership = row.leadership
    profile.save = row.save or NEVER
    profile.invulnerable = row.invulnerable or NEVER
    profile.steadfast = "steadfast" in row.special
    profile.siege_armour = "siege_armour" in row.special
    profile.badge = ord(loadout.extras[0].upper()[0]) if loadout.extras else 0
    for weapon in (profile.melee, profile.plain):
        weapon.number = _BARE_HANDS
        weapon.strength = row.strength
        weapon.ap = NEVER
        weapon.dice = 1
    for slot, name in loadout.weapons.items():
        _fill_weapon(getattr(profile, slot), settings, name)
        getattr(profile, slot).added = name in loadout.extras
    profile.melee.rending = profile.melee.rending or "rending" in row.special
    paired = profile.gun.kind == WeaponType.PISTOL and "melee" in loadout.weapons
    profile.attacks = row.attacks + int(paired)
    for weapon in (profile.gun, profile.melee, profile.plain, profile.grenade):
        if weapon.strength:
            weapon.wreck = odds.chance_to_wreck(scenario, weapon, False)
            weapon.wreck_close = odds.chance_to_wreck(scenario, weapon, True)


def _fill_weapon(weapon: Weapon, settings: Settings, name: str) -> None:
    row = settings.weapons[name]
    weapon.number = list(settings.weapons).index(name)
    weapon.kind = WeaponType[row.type.upper()]
    weapon.reach = row.range
    weapon.shots = row.shots
    weapon.dice = row.penetration_dice
    weapon.strength = row.strength or weapon.strength
    weapon.ap = row.ap or NEVER
    weapon.melta = "melta" in row.special
    weapon.gets_hot = "gets_hot" in row.special
    weapon.flame = "flame" in row.special
    weapon.rending = "rending" in row.special
    if {"power", "fist"} & set(row.special):
        weapon.ap = NO_ARMOUR
    if "fist" in row.special:
        weapon.strength = min(2 * weapon.strength, _MOST_STRENGTH)
        weapon.strikes_last = True
