"""Profiles, weapons, and rosters as people write them."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from ...kit.errors import plain_name, unknown
from ...kit.settings import AnyCase, Name, OneOrMore, Section
from ..state import BANDS, MAX_MODELS

_GUN_RULES = {"melta", "gets_hot", "flame", "rending"}
_MELEE_RULES = {"power", "fist", "rending"}
_GROUP = re.compile(r"(?:(\d{1,9})\s*(?:[x\u00d7*]\s)?)?\s*([^\W\d].*)", re.DOTALL)

Save = Literal[0, 2, 3, 4, 5, 6]
Special = Annotated[Literal["melta", "gets_hot", "flame", "rending", "power", "fist"], AnyCase]
Trait = Annotated[Literal["steadfast", "siege_armour", "rending"], AnyCase]


class WeaponRow(Section):
    type: Annotated[
        Literal["rapid_fire", "assault", "heavy", "pistol", "melee", "grenade", "frag"], AnyCase
    ] = Field(description="rapid_fire, assault, heavy, pistol, melee, grenade or frag")
    range: int = Field(0, ge=0, le=2 * (BANDS - 1), description="Of a gun, in inches")
    strength: int = Field(0, ge=0, le=10, description="A melee weapon uses its bearer's")
    ap: int = Field(0, ge=0, le=6, description="Of a gun; 0 for none")
    shots: int = Field(1, ge=1, le=6, description="Of a gun")
    penetration_dice: int = Field(1, ge=1, le=3, description="Against an objective")
    special: Annotated[list[Special], OneOrMore] = Field(
        [], description="melta, gets_hot or flame for a gun; power or fist in melee; rending"
    )
    points: int = Field(0, ge=0, le=200, description="Its cost")

    @property
    def slot(self) -> str:
        """A model carries one gun, one melee weapon, one grenade for objectives, and frags."""
        return self.type if self.type in ("melee", "grenade", "frag") else "gun"

    @model_validator(mode="after")
    def _check_type(self) -> Self:
        allowed = {"gun": _GUN_RULES, "melee": _MELEE_RULES}.get(self.slot, set())
        if odd := sorted(set(self.special) - allowed):
            raise ValueError(f"a weapon of the type {self.type} cannot be {odd[0]}")
        needs = {"range": self.slot == "gun", "strength": self.slot in ("gun", "grenade")}
        for key, needed in needs.items():
            if needed != bool(getattr(self, key)):
                verb = "needs a" if needed else "has no"
                raise ValueError(f"a weapon of the type {self.type} {verb} {key}")
        if self.slot != "gun" and (self.ap or self.shots > 1):
            raise ValueError(f"a weapon of the type {self.type} has no ap and no shots")
        return self


class ProfileRow(Section):
    ws: int = Field(ge=1, le=10, description="Weapon Skill")
    bs: int = Field(ge=0, le=10, description="Ballistic Skill")
    strength: int = Field(ge=1, le=10, description="Strength")
    toughness: int = Field(ge=1, le=10, description="Toughness")
    wounds: int = Field(ge=1, le=8, description="Wounds")
    initiative: int = Field(ge=1, le=10, description="Initiative")
    attacks: int = Field(ge=1, le=10, description="Attacks")
    leadership: int = Field(ge=2, le=12, description="Leadership")
    save: Save = Field(description="Armour save; 0 for none")
    invulnerable: Save = Field(0, description="Invulnerable save; 0 for none")
    points: int = Field(ge=1, le=500, description="Its cost, with its weapons")
    weapons: Annotated[list[Name], OneOrMore] = Field([], description="What it usually carries")
    special: Annotated[list[Trait], OneOrMore] = Field(
        [], description="steadfast, siege_armour, rending"
    )


class Loadout(NamedTuple):
    """One model as a roster gives it."""

    profile: str
    weapons: dict[str, str]  # by slot
    extras: list[str]  # those that the roster added
    cost: int


def _name(text: str) -> str:
    return "_".join(plain_name(text).split())


def _groups(line: str) -> list[tuple[int, list[str]]]:
    groups = []
    for part in filter(None, map(str.strip, line.split(","))):
        match = _GROUP.fullmatch(part)
        names = [_name(name) for name in match[2].split("+")] if match else []
        if not (match and all(names)):
            raise ValueError(f'{part!r} should read like "2 marine + flamer"')
        groups.append((int(match[1] or 1), names))
    return groups


def tidy_unit(line: str) -> str:
    """The same however it was typed, so that equal rosters give an equal hash."""
    return ", ".join(f"{count} {' + '.join(names)}" for count, names in _groups(line))


def by_slot(names: list[str], weapons: Mapping[str, WeaponRow]) -> dict[str, str]:
    slots: dict[str, str] = {}
    for name in names:
        if name not in weapons:
            raise unknown("weapon", name, weapons)
        if (slot := weapons[name].slot) in slots:
            raise ValueError(f"a model cannot carry both {slots[slot]} and {name} as its {slot}")
        slots[slot] = name
    return slots


def parse_unit(
    line: str, profiles: Mapping[str, ProfileRow], weapons: Mapping[str, WeaponRow]
) -> list[Loadout]:
    """A unit's models, the cheapest first. An added weapon replaces the one in its slot."""
    groups = _groups(line)
    if not 1 <= (total := sum(count for count, _ in groups)) <= MAX_MODELS:
        raise ValueError(f"it has {total} models, and a unit has 1 to {MAX_MODELS}")
    loadouts = []
    for count, (name, *extras) in groups:
        if name not in profiles:
            raise unknown("profile", name, profiles)
        usual = by_slot(profiles[name].weapons, weapons)
        carried = usual | by_slot(extras, weapons)
        cost = profiles[name].points + sum(weapons[weapon].points for weapon in carried.values())
        cost -= sum(weapons[weapon].points for weapon in usual.values())
        loadouts += [Loadout(name, carried, extras, max(cost, 1))] * count
    return sorted(loadouts, key=lambda loadout: loadout.cost)
