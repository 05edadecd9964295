"""From settings to the scenario's record."""

from statistics import mode

from ...kit.mission import Seating
from ...kit.names import write_text
from ...kit.records import Records, new_records, record_at
from ...kit.turn_based import seating_of
from ..rules.wounds import NO_ARMOUR
from ..state import MAX_WEAPONS, NEVER, Profile, Scenario, Side, Squad, Weapon, WeaponType
from . import odds
from .armoury import Kit
from .plan import fill_deck
from .settings import Settings

_BARE_HANDS = MAX_WEAPONS  # as a weapon's number
_MOST_STRENGTH = 10
_PREFIXES = ("boarder", "defender")


def unit_names(scenario: Scenario) -> tuple[str, ...]:
    return seating_of(_PREFIXES, *(scenario.agent_count[side] for side in Side)).names


def seating(settings: Settings) -> Seating:
    return seating_of(_PREFIXES, len(settings.rosters.attacker), len(settings.rosters.defender))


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
    scenario.objective_margin, scenario.objective_spacing = objectives.margin, objectives.spacing
    scenario.armour, scenario.objective_points = objectives.armour, objectives.points
    for table, row in (
        (scenario.glancing, objectives.glancing),
        (scenario.penetrating, objectives.penetrating),
    ):
        table.damaged_from, table.destroyed_from = row.damaged_from, row.destroyed_from


def _build_special_rules(scenario: Scenario, settings: Settings) -> None:
    breach = settings.hull_breach
    scenario.hidden_setup = settings.hidden_setup.enabled
    scenario.defender_margin = settings.hidden_setup.margin
    scenario.hull_breach = breach.enabled
    scenario.breach_section = breach.section if isinstance(breach.section, int) else 0
    if breach.enabled:
        scenario.breach_width, scenario.breach_depth = breach.width, breach.depth
    scenario.deep_strike = settings.deep_strike.enabled
    scenario.on_target_from = settings.deep_strike.on_target_from
    scenario.unit_points = settings.victory_points.enabled


def _build_game_length(scenario: Scenario, settings: Settings) -> None:
    length = settings.random_game_length
    needed = [1] * length.turns + (length.rolls if length.enabled else []) + [NEVER]
    scenario.turns, scenario.last_turn = length.turns, len(needed) - 1
    to_come = 0.0
    for turn, roll in reversed(list(enumerate(needed))):
        to_come = (7 - roll) / 6 * (1 + to_come)
        scenario.go_on[turn], scenario.turns_to_come[turn] = roll, to_come


def _build_squads(scenario: Scenario, settings: Settings) -> None:
    for number, name in (*enumerate(settings.weapons), (_BARE_HANDS, "bare hands")):
        write_text(scenario.weapon_names[number], name)
    squads: list[Squad] = []
    for side in Side:
        units = settings.units(side.name.lower())
        scenario.first_agent[side], scenario.agent_count[side] = len(squads), len(units)
        for slot, kits in enumerate(units):
            squads.append(squad := scenario.squads[len(squads)])
            squad.side, squad.slot, squad.count = side, slot, len(kits)
            squad.cost = sum(kit.cost for kit in kits)
            squad.steadfast = all("steadfast" in settings.profiles[k.profile].special for k in kits)
            write_text(squad.name, mode(kit.profile for kit in kits))
            for number, kit in enumerate(kits):
                _print_profile(scenario, settings, squad.models[number], kit)
    scenario.units = len(squads)
    scenario.footprint = max(squad.count for squad in squads if squad.side == Side.DEFENDER)
    for squad in squads:
        if squad.side == Side.ATTACKER:
            odds.fill_objective_odds(squad)
        for enemy in (other for other in squads if other.side != squad.side):
            odds.fill_odds(squad.against[enemy.slot], squad, enemy.models[0])


def _print_profile(scenario: Scenario, settings: Settings, profile: Profile, kit: Kit) -> None:
    row = settings.profiles[kit.profile]
    write_text(profile.name, kit.profile)
    profile.points = kit.cost
    profile.ws, profile.bs, profile.toughness = row.ws, row.bs, row.toughness
    profile.wounds, profile.initiative = row.wounds, row.initiative
    profile.leadership = row.leadership
    profile.save, profile.invulnerable = row.save or NEVER, row.invulnerable or NEVER
    profile.siege_armour = "siege_armour" in row.special
    profile.badge = ord(kit.extras[0].upper()[0]) if kit.extras else 0
    for weapon in (profile.melee, profile.plain):
        weapon.number, weapon.strength, weapon.ap, weapon.dice = _BARE_HANDS, row.strength, NEVER, 1
    for slot, name in kit.weapons.items():
        _print_weapon(getattr(profile, slot), settings, name)
        getattr(profile, slot).added = name in kit.extras
    profile.melee.rending = profile.melee.rending or "rending" in row.special
    paired = profile.gun.kind == WeaponType.PISTOL and "melee" in kit.weapons
    profile.attacks = row.attacks + int(paired)
    for weapon in (profile.gun, profile.melee, profile.plain, profile.grenade):
        if weapon.strength:
            weapon.wreck = odds.chance_to_wreck(scenario, weapon, False)
            weapon.wreck_close = odds.chance_to_wreck(scenario, weapon, True)


def _print_weapon(weapon: Weapon, settings: Settings, name: str) -> None:
    row = settings.weapons[name]
    weapon.number, weapon.kind = list(settings.weapons).index(name), WeaponType[row.type.upper()]
    weapon.reach, weapon.shots, weapon.dice = row.range, row.shots, row.penetration_dice
    weapon.strength, weapon.ap = row.strength or weapon.strength, row.ap or NEVER
    weapon.melta, weapon.gets_hot = "melta" in row.special, "gets_hot" in row.special
    weapon.flame, weapon.rending = "flame" in row.special, "rending" in row.special
    if {"power", "fist"} & set(row.special):
        weapon.ap = NO_ARMOUR
    if "fist" in row.special:
        weapon.strength, weapon.strikes_last = min(2 * weapon.strength, _MOST_STRENGTH), True
