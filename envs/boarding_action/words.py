"""The names of sides, phases and pieces, as every text gives them."""

from ..kit.names import text_of
from .rules.units import enemy_at
from .state import FIRST_ENEMY, Objective, Phase, Profile, Scenario, Squad, Weapon, WeaponType

WINNERS = ("The attacker", "The defender")
STAGES = {
    Phase.OBJECTIVES: "The {} names an objective",
    Phase.DEPLOYMENT: "The {} sets up",
    Phase.ARRIVAL: "The {} arrives",
    Phase.MOVEMENT: "The {}'s Movement phase",
    Phase.SHOOTING: "The {}'s Shooting phase",
    Phase.ASSAULT: "The {}'s Assault phase",
}


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def tag_of(squad: Squad) -> str:
    return f"{'BD'[squad.side]}{squad.slot}"


def unit_name(scenario: Scenario, index: int) -> str:
    return f"{tag_of(scenario.squads[index])} ({text_of(scenario.squads[index].name)})"


def weapon_name(scenario: Scenario, number: int) -> str:
    return text_of(scenario.weapon_names[number])


def carried(profile: Profile) -> list[Weapon]:
    weapons = (profile.gun, profile.melee, profile.grenade, profile.frag)
    return [weapon for weapon in weapons if weapon.kind != WeaponType.NONE]


def model_name(scenario: Scenario, profile: Profile) -> str:
    """Its profile, and the weapons that the roster added."""
    added = [weapon_name(scenario, weapon.number) for weapon in carried(profile) if weapon.added]
    return " + ".join([text_of(profile.name), *added])


def target_name(scenario: Scenario, index: int, target: int) -> str:
    """Of one of a unit's targets."""
    if target < FIRST_ENEMY:
        return f"objective {target}"
    return tag_of(scenario.squads[enemy_at(scenario, index, target)])


def condition_of(target: Objective) -> str:
    if target.destroyed:
        return "destroyed"
    return f"damaged +{target.damage}" if target.damage else "intact"


def game_length(scenario: Scenario) -> str:
    return " to ".join(map(str, sorted({scenario.turns, scenario.last_turn})))
