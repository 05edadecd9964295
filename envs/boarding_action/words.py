"""The names of sides, units, models and weapons, as every text gives them."""

from ..kit.names import text_of
from .state import Profile, Scenario, Squad

WINNERS = ("The attacker", "The defender")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def tag_of(squad: Squad) -> str:
    return f"{'BD'[squad.side]}{squad.slot}"


def unit_name(scenario: Scenario, index: int) -> str:
    return f"{tag_of(scenario.squads[index])} ({text_of(scenario.squads[index].name)})"


def weapon_name(scenario: Scenario, number: int) -> str:
    return text_of(scenario.weapon_names[number])


def model_name(scenario: Scenario, profile: Profile) -> str:
    """Its profile, and the weapons that the roster added."""
    weapons = (profile.gun, profile.melee, profile.grenade)
    added = [weapon_name(scenario, weapon.number) for weapon in weapons if weapon.added]
    return " + ".join([text_of(profile.name), *added])
