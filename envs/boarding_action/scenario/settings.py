"""The settings, and the checks that a game can be set up with them."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, field_validator, model_validator

from ...kit.identity import Implied
from ...kit.names import NamedRows
from ...kit.records import Bools
from ...kit.settings import AnyCase, OneOrMore, Section
from ..rules.deck import SECTIONS, breach_area
from ..state import MAX_HEIGHT, MAX_OBJECTIVES, MAX_UNITS, MAX_WEAPONS, MAX_WIDTH
from .armoury import Loadout, ProfileRow, WeaponRow, by_slot, parse_unit, tidy_unit
from .plan import BULKHEAD, FLOOR, as_deck, objectives_that_fit, place, squares_of, tidy_plan

_NARROWEST_ZONE = 16  # of a generated deck: whatever its walls, the largest roster fits


def _number_or_roll(most: int) -> AfterValidator:
    def check(value: object) -> object:
        if value != "roll" and not (type(value) is int and 1 <= value <= most):
            raise ValueError(f'should be 1 to {most} or "roll", not {value!r}')
        return value

    return AfterValidator(check)


class Rosters(Section):
    attacker: Annotated[list[str], OneOrMore] = Field(
        description='A text for each unit: "1 marine_sergeant + melta_bomb, 5 marine"'
    )
    defender: Annotated[list[str], OneOrMore] = Field(description="The same")

    @field_validator("attacker", "defender")
    @classmethod
    def _tidy(cls, units: list[str]) -> list[str]:
        if not 1 <= len(units) <= MAX_UNITS:
            raise ValueError(f"has {len(units)} units, and a side has 1 to {MAX_UNITS}")
        return [tidy_unit(unit) for unit in units]


class DeckSettings(Section):
    width: int = Field(ge=24, le=MAX_WIDTH, description="Of a generated deck, in inches")
    height: int = Field(ge=24, le=MAX_HEIGHT, description="Of a generated deck, in inches")
    crate_stacks: int = Field(ge=0, le=6, description="The most in each generated room")
    plan: Annotated[str, AfterValidator(tidy_plan)] = Field(
        description="Rows of . (floor), # (bulkhead) and c (crates), in place of generated decks"
    )

    def squares(self) -> np.ndarray:
        bare = np.full((self.width, self.height), FLOOR)
        return squares_of(self.plan) if self.plan else bare


class DamageRow(Section):
    damaged_from: int = Field(ge=1, le=6, description="The least result that damages")
    destroyed_from: int = Field(ge=1, le=6, description="The least result that destroys")


class Objectives(Section):
    count: Annotated[object, AnyCase, _number_or_roll(MAX_OBJECTIVES)] = Field(
        description='1 to 3, or "roll" for a D3'
    )
    armour: int = Field(ge=1, le=30, description="Their Armour Value")
    points: int = Field(ge=0, le=1000, description="For each, destroyed or standing")
    glancing: DamageRow
    penetrating: DamageRow
    margin: int = Field(ge=0, le=20, description="Their least distance from an edge")
    spacing: int = Field(ge=2, le=12, description="Their least distance from one another")
    avoid_breach: Annotated[bool, Implied(False)] = Field(
        description="None stands where the breach may be"
    )


class HiddenSetup(Section):
    enabled: bool = Field(description="The attacker sees only markers until it has arrived")
    margin: int = Field(ge=0, le=20, description="The defenders' least distance from an edge")


class HullBreach(Section):
    enabled: bool = Field(description="Units may enter by the breach")
    section: Annotated[object, AnyCase, _number_or_roll(SECTIONS)] = Field(
        description='1 to 6, or "roll"'
    )
    depth: int = Field(ge=1, le=12, description="Of the breach area")
    width: int = Field(ge=1, le=24, description="Of the breach area")


class DeepStrike(Section):
    enabled: bool = Field(description="Units may enter by Deep Strike")
    on_target_from: int = Field(ge=1, le=7, description="A D6 of this or more does not scatter")


class Assault(Section):
    cover_strikes_first: Annotated[bool, Implied(False)] = Field(
        description="Models in cover strike before chargers that have no frag grenades"
    )
    roll_off_draws: Annotated[bool, Implied(False)] = Field(
        description="A drawn melee is rolled off, and the loser tests morale"
    )
    short_charges_move: Annotated[bool, Implied(False)] = Field(
        description="A charge that falls short still moves as far as it rolled"
    )


class VictoryPoints(Section):
    enabled: bool = Field(description="Enemy units give points, as well as objectives")


class RandomGameLength(Section):
    enabled: bool = Field(description="More turns may follow those that are certain")
    turns: int = Field(ge=1, le=12, description="The turns that are certain")
    rolls: Annotated[list[Annotated[int, Field(ge=1, le=6)]], OneOrMore] = Field(
        max_length=8, description="The roll needed for each further turn"
    )


class Settings(Section):
    setup: Annotated[Literal["agents", "random"], AnyCase] = Field(
        description='Who names objectives, sets up and picks entries: "agents" or "random"'
    )
    rosters: Rosters
    deck: DeckSettings
    objectives: Objectives
    hidden_setup: HiddenSetup
    hull_breach: HullBreach
    deep_strike: DeepStrike
    assault: Annotated[Assault, Implied(dict.fromkeys(Assault.model_fields, False))]
    shortest_retreat: Annotated[bool, Implied(False)] = Field(
        description="Each model falls back by its own shortest route, even out of coherency"
    )
    victory_points: VictoryPoints
    random_game_length: RandomGameLength
    profiles: Annotated[dict[str, ProfileRow], NamedRows] = Field(max_length=64)
    weapons: Annotated[dict[str, WeaponRow], NamedRows] = Field(max_length=MAX_WEAPONS)

    @model_validator(mode="after")
    def _check_game(self) -> Self:
        for name, profile in self.profiles.items():
            try:
                by_slot(profile.weapons, self.weapons)
            except ValueError as error:
                raise ValueError(f"profiles.{name}.weapons: {error}") from None
        self.units("attacker")
        if not (self.hull_breach.enabled or self.deep_strike.enabled):
            raise ValueError(
                "rosters.attacker cannot be deployed: hull_breach and deep_strike are both off"
            )
        squares = self.deck.squares()
        self._check_breach_size(squares)
        self._check_zones(squares, self.units("defender"))
        self._check_breach_floor(squares)
        return self

    def units(self, side: str) -> list[list[Loadout]]:
        units = []
        for number, line in enumerate(getattr(self.rosters, side), 1):
            try:
                units.append(parse_unit(line, self.profiles, self.weapons))
            except ValueError as error:
                raise ValueError(f"rosters.{side}, unit {number} ({line}): {error}") from None
        return units

    def objective_zone(self) -> Bools:
        """At [x, y]: whether the breach lets an objective stand there."""
        zone = np.ones(self.deck.squares().shape, np.bool_)
        if self.objectives.avoid_breach:
            for _, x, y in self._breach_squares():
                zone[x, y] = False
        return zone

    def _breach_squares(self) -> Iterator[tuple[int, int, int]]:
        """The section, x and y of each square that the breach area may have."""
        breach = self.hull_breach
        if not breach.enabled:
            return
        deck = as_deck(self.deck.squares())
        every = range(1, SECTIONS + 1)
        for section in [breach.section] if isinstance(breach.section, int) else every:
            west, hull, inward = breach_area(deck, breach.width, section)
            for y in range(hull, hull + inward * breach.depth, inward):
                for x in range(west, west + breach.width):
                    yield section, x, y

    def _check_zones(self, squares: np.ndarray, defenders: list[list[Loadout]]) -> None:
        objectives = self.objectives
        margin = self.hidden_setup.margin
        size = "{} x {}".format(*squares.shape)
        if not self.deck.plan:
            for key, gap in (("objectives", objectives.margin), ("hidden_setup", margin)):
                if min(squares.shape) - 2 * gap < _NARROWEST_ZONE:
                    raise ValueError(
                        f"{key}.margin of {gap} leaves too little room to set up on a generated "
                        f"deck of {size}. It can be {(min(squares.shape) - _NARROWEST_ZONE) // 2}"
                        " at most"
                    )
            return
        count = objectives.count if isinstance(objectives.count, int) else MAX_OBJECTIVES
        zone = squares[margin : squares.shape[0] - margin, margin : squares.shape[1] - margin]
        floor = int((zone != BULKHEAD).sum())
        largest = max(map(len, defenders))
        if floor < len(defenders) * largest + count:
            raise ValueError(
                f"rosters.defender cannot be deployed: its markers need {len(defenders)} x "
                f"{largest} squares beside {count} objectives, and deck.plan ({size}) has {floor} "
                f'that are {margin}" or more from every edge (hidden_setup.margin)'
            )
        fit = objectives_that_fit(
            squares, self.objective_zone(), objectives.margin, objectives.spacing
        )
        if fit < count:
            raise ValueError(
                f"deck.plan is sure to have room for only {fit} of {count} objectives. Each needs "
                f'bare floor with no bulkhead beside it, {objectives.margin}" from every edge '
                f'(objectives.margin) and {objectives.spacing}" from the others'
                + (", outside the breach areas" if objectives.avoid_breach else "")
            )

    def _check_breach_size(self, squares: np.ndarray) -> None:
        breach = self.hull_breach
        width, height = squares.shape
        if breach.enabled and (breach.width > width // 3 or breach.depth > height // 2):
            raise ValueError(
                f"hull_breach: an area of {breach.width} x {breach.depth} does not fit in a "
                f"section of {width // 3} x {height // 2}"
            )

    def _check_breach_floor(self, squares: np.ndarray) -> None:
        for section, x, y in self._breach_squares():
            if squares[x, y] != FLOOR:
                raise ValueError(
                    f"deck.plan: {place(x, y)} is in the breach area of section {section}, "
                    "and must be bare floor"
                )
