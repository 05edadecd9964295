"""The numbers of a scenario's models and weapons, for the short rules."""

from ...kit.names import text_of
from ..rules.wounds import NO_ARMOUR
from ..state import NEVER, Profile, Scenario, Weapon, WeaponType
from ..words import carried, weapon_name


def profiles_in(scenario: Scenario) -> list[Profile]:
    squads = (scenario.squads[index] for index in range(scenario.units))
    return [squad.models[number] for squad in squads for number in range(squad.count)]


def list_models(scenario: Scenario) -> str:
    # The model that kept the most of its profile's weapons stands for the profile.
    profiles = sorted(profiles_in(scenario), key=lambda p: -sum(w.added for w in carried(p)))
    lines = {text_of(profile.name): _profile(scenario, profile) for profile in profiles}
    listed = " ".join(f"{name.capitalize()}: {lines[name]}." for name in sorted(lines))
    return f"{listed} A weapon after a + replaces the one of its kind."


def _profile(scenario: Scenario, profile: Profile) -> str:
    numbers = (
        f"WS {profile.ws}, BS {profile.bs}, Strength {profile.plain.strength}, Toughness "
        f"{profile.toughness}, Wounds {profile.wounds}, Initiative {profile.initiative}, Attacks "
        f"{profile.attacks}, Leadership {profile.leadership}"
    )
    traits = {
        f"armour {profile.save}+": profile.save != NEVER,
        f"invulnerable {profile.invulnerable}+": profile.invulnerable != NEVER,
        "steadfast": profile.steadfast,
        "moves and charges with heavy guns": profile.siege_armour,
        "a 6 to hit in melee wounds through armour": profile.melee.rending,
    }
    usual = [weapon_name(scenario, w.number) for w in carried(profile) if not w.added]
    return ", ".join([numbers, *(trait for trait, holds in traits.items() if holds), *usual])


def list_weapons(scenario: Scenario) -> str:
    weapons = {
        weapon_name(scenario, weapon.number): weapon
        for profile in profiles_in(scenario)
        for weapon in carried(profile)
    }
    return " ".join(f"{name.capitalize()}: {_weapon(weapons[name])}." for name in sorted(weapons))


def _weapon(weapon: Weapon) -> str:
    kind = WeaponType(weapon.kind)
    is_melee = kind == WeaponType.MELEE
    parts = {
        kind.name.lower().replace("_", " "): True,
        f'{weapon.reach}"': weapon.reach,
        f"Strength {weapon.strength}": weapon.strength and not is_melee,
        f"AP {weapon.ap}": weapon.reach and weapon.ap != NEVER,
        f"{weapon.shots} shots": weapon.shots > 1,
        "double Strength, strikes last": weapon.strikes_last,
        "no armour save": is_melee and weapon.ap == NO_ARMOUR,
        "for charging into cover": kind == WeaponType.FRAG,
        "only for objectives": kind == WeaponType.GRENADE,
        f"{weapon.dice} dice against objectives": weapon.dice > 1,
        "2 dice against objectives within half range": weapon.melta,
        "a 1 to hit wounds the firer": weapon.gets_hot,
        "D6 automatic hits that ignore cover": weapon.flame,
        "a 6 to hit wounds through armour": weapon.rending,
    }
    return ", ".join(part for part, holds in parts.items() if holds)
