"""The mission's settings, and the record that the rules read them from.

The values of the `default` scenario are in `scenarios/default.toml`.
"""

import math
import re
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from ..core.errors import unknown
from ..core.game import ANY_SIDE
from ..core.mission import Cast
from ..core.records import Records, new_records, record_at
from ..core.settings import AnyCase, Name, OneOrMore, Section
from .rules.templates import TOP_SPEED, Bearing, maneuver_at
from .state import (
    MAX_ASTEROIDS,
    MAX_HIJACKERS,
    MAX_PLAYERS,
    MAX_RANGE,
    ROLLED_BEARING,
    Card,
    Difficulty,
    Scenario,
    Side,
)

_DIFFICULTIES = {"g": Difficulty.GREEN, "w": Difficulty.WHITE, "r": Difficulty.RED}
_DIAL_ROWS = {
    "straight": (Bearing.STRAIGHT,),
    "bank": (Bearing.BANK_LEFT, Bearing.BANK_RIGHT),
    "turn": (Bearing.TURN_LEFT, Bearing.TURN_RIGHT),
    "come_about": (Bearing.COME_ABOUT,),
    "reverse": (Bearing.REVERSE,),
}


class ShipClass(Section):
    attack: int = Field(ge=0, le=12, description="Attack dice")
    agility: int = Field(ge=0, le=8, description="Defence dice")
    hull: int = Field(ge=1, le=20, description="Hull points")
    shields: int = Field(ge=0, le=10, description="Printed shields")
    arc: Literal[90, 180, 360] = Field(90, description="Firing arc: 90, 180 or 360 degrees")
    straight: str = Field("", description='Speeds 1-6, each green, white or red: "1g 2w 3r"')
    bank: str = Field("", description="Speeds 1-4, to either side")
    turn: str = Field("", description="Speeds 1-3, to either side")
    come_about: str = Field("", description="Speeds 1-6")
    reverse: str = Field("", description="Speeds 1-6")

    @field_validator(*_DIAL_ROWS)
    @classmethod
    def _check_dial_row(cls, text: str, info: ValidationInfo) -> str:
        top_speed = TOP_SPEED[_DIAL_ROWS[str(info.field_name)][0]]
        entries = sorted(text.lower().replace(",", " ").split())
        for entry in entries:
            if not re.fullmatch(f"[1-{top_speed}][gwr]", entry):
                raise ValueError(f"{entry!r} is not a speed from 1 to {top_speed} and g, w or r")
        if len({entry[0] for entry in entries}) < len(entries):
            raise ValueError(f"{text!r} gives a speed twice")
        return " ".join(entries)

    @model_validator(mode="after")
    def _check_dial(self) -> Self:
        if set(self.dial().values()) <= {Difficulty.RED}:
            raise ValueError("the dial needs a green or white maneuver")
        return self

    def dial(self) -> dict[int, Difficulty]:
        return {
            maneuver_at(bearing, int(speed)): _DIFFICULTIES[colour]
            for row, bearings in _DIAL_ROWS.items()
            for speed, colour in getattr(self, row).split()
            for bearing in bearings
        }


class FormationRow(Section):
    ship: Name = Field("raider", description="The class of its ships")
    round: int = Field(ge=1, le=40, description="The round in which it arrives; 1 is set-up")
    bearing: Annotated[Literal[1, 2, 3, 4, 5, 6, "roll"], AnyCase] = Field(
        description='Where it arrives: 1 to 6, or "roll"'
    )
    elite: bool = Field(False, description="Whether its ships are elite")
    ships_at: Annotated[list[Annotated[int, Field(ge=1, le=MAX_PLAYERS)]], OneOrMore] = Field(
        max_length=6, description="It has a ship for each of these player counts that is reached"
    )

    @field_validator("bearing", mode="before")
    @classmethod
    def _refuse_switch(cls, value: object) -> object:
        if isinstance(value, bool):  # pydantic would take true for 1
            raise ValueError(f'should be 1 to 6 or "roll", not {value}')
        return value


class Crew(Section):
    science_officer: bool = Field(description="A player's Scan action gives two tokens")
    engineer: bool = Field(description="A player may act while it holds Auxiliary Power")


class Skill(Section):
    players: int = Field(ge=0, le=12, description="Low skill moves first, high skill fires first")
    hijackers: int = Field(ge=0, le=12, description="Must differ from the players' skill")
    elite: int = Field(ge=0, le=12, description="Must differ from the players' skill")

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.players in (self.hijackers, self.elite):
            raise ValueError("the players' skill must differ from the hijackers' and the elites'")
        return self


class Asteroids(Section):
    count: int = Field(ge=0, le=MAX_ASTEROIDS, description="How many there are")
    min_radius: float = Field(ge=1, le=40, description="Smallest radius, mm")
    max_radius: float = Field(ge=1, le=40, description="Largest radius, mm")

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.min_radius > self.max_radius:
            raise ValueError("min_radius is above max_radius")
        return self


class ViralInfection(Section):
    enabled: bool = Field(description="Players start with Disabled Tokens")
    tokens: int = Field(ge=0, le=24, description="How many each starts with")


class ShieldsAreCollapsing(Section):
    enabled: bool = Field(description="Players start with part of their shields")
    fraction: float = Field(ge=0, le=1, description="That part, rounded down")


class HelmNotResponding(Section):
    enabled: bool = Field(description="A D6 sets an infected ship's speed")


class WeaponsAreIneffective(Section):
    enabled: bool = Field(description="A D6 may weaken an infected ship's attack")
    fails_up_to: int = Field(ge=0, le=6, description="Rolls up to this deal nothing")
    halved_up_to: int = Field(ge=0, le=6, description="Other rolls up to this deal half")


class PurgingTheInfection(Section):
    enabled: bool = Field(description="Scan tokens remove Disabled Tokens")
    restores_shields: bool = Field(description="Removing the last one restores all shields")


class HijackOrders(Section):
    enabled: bool = Field(description="Hijackers hold their fire at a ship with no shields")


class BoardingAction(Section):
    enabled: bool = Field(description="Hijackers board ships with no shields")
    range: int = Field(ge=1, le=MAX_RANGE, description="From within this range")
    tokens: int = Field(ge=1, le=6, description="Critical Hit Tokens that one boarding places")
    despite_auxiliary_power: bool = Field(description="Auxiliary Power does not prevent it")


class RepelBoarders(Section):
    enabled: bool = Field(description="Battle Stations tokens remove Critical Hit Tokens")


class Xp(Section):
    success: int = Field(ge=0, le=100, description="For each player, on success")
    all_destroyed: int = Field(ge=0, le=100, description="More if every hijacker is destroyed")
    destroyed_penalty: int = Field(ge=0, le=100, description="Less for a destroyed player")


class Settings(Section):
    players: int = Field(ge=2, le=MAX_PLAYERS, description="Player ships")
    player_ships: Annotated[list[Name], OneOrMore] = Field(
        min_length=1, max_length=MAX_PLAYERS, description="Their classes, repeated as needed"
    )
    hijackers: Annotated[Literal["scripted", "agents"], AnyCase] = Field(
        description='Flown by the Hijack AI ("scripted") or by "agents"'
    )
    rounds: int = Field(ge=1, le=40, description="The last round")
    retreat: Annotated[Literal["own", "fleet"], AnyCase] = Field(
        description='Which cards must be clear to retreat: its "own", or those of the "fleet"'
    )
    cards_judged: Annotated[Literal["planning", "leaving"], AnyCase] = Field(
        description='When a card must be clear to retreat: in "planning", or on "leaving"'
    )
    elite_shields: int = Field(ge=0, le=2, description="Extra shields of an elite hijacker")
    crew: Crew
    skill: Skill
    asteroids: Asteroids
    viral_infection: ViralInfection
    shields_are_collapsing: ShieldsAreCollapsing
    helm_not_responding: HelmNotResponding
    weapons_are_ineffective: WeaponsAreIneffective
    purging_the_infection: PurgingTheInfection
    hijack_orders: HijackOrders
    boarding_action: BoardingAction
    repel_boarders: RepelBoarders
    xp: Xp
    ships: dict[str, ShipClass]
    formations: dict[str, FormationRow]

    @model_validator(mode="after")
    def _check_ships(self) -> Self:
        uses = [("player_ships", name) for name in self.player_ships]
        uses += [(f"formations.{name}.ship", row.ship) for name, row in self.formations.items()]
        for key, name in uses:
            if name not in self.ships:
                raise ValueError(f"{key}: {unknown('ship', name, self.ships)}")
        if not 1 <= self.hijacker_count() <= MAX_HIJACKERS:
            raise ValueError(
                f"formations: they give {self.hijacker_count()} hijackers for {self.players} "
                f"players, and there must be 1 to {MAX_HIJACKERS}"
            )
        return self

    def waves(self) -> list[tuple[FormationRow, int]]:
        """Formations and their sizes, in an order that does not depend on how they were typed."""
        rows = sorted(self.formations.items(), key=lambda item: (item[1].round, item[0]))
        sizes = [(row, sum(count <= self.players for count in row.ships_at)) for _, row in rows]
        return [(row, size) for row, size in sizes if size]

    def hijacker_count(self) -> int:
        return sum(size for _, size in self.waves())


def cast(settings: Settings) -> Cast:
    players = settings.players
    hijackers = settings.hijacker_count() if settings.hijackers == "agents" else 0
    return Cast(
        names=ship_names(players, players + hijackers),
        sides=(Side.PLAYERS.value,) * players + (Side.HIJACKERS.value,) * hijackers,
        seats={Side.PLAYERS: players, Side.HIJACKERS: hijackers, ANY_SIDE: players + hijackers},
    )


def ship_names(players: int, ships: int) -> tuple[str, ...]:
    return tuple(f"ship_{i}" if i < players else f"hijacker_{i - players}" for i in range(ships))


def build(settings: Settings) -> Records:
    records = new_records(Scenario, 1)
    scenario: Scenario = record_at(records)
    scenario.players, scenario.rounds = settings.players, settings.rounds
    scenario.hijacker_agents = settings.hijackers == "agents"
    scenario.fleet_retreat = settings.retreat == "fleet"
    scenario.judged_on_leaving = settings.cards_judged == "leaving"
    scenario.asteroids = settings.asteroids.count
    scenario.min_radius = settings.asteroids.min_radius
    scenario.max_radius = settings.asteroids.max_radius
    scenario.success_xp, scenario.bonus_xp = settings.xp.success, settings.xp.all_destroyed
    scenario.destroyed_xp = settings.xp.destroyed_penalty
    _build_special_rules(scenario, settings)
    _build_players(scenario, settings)
    _build_hijackers(scenario, settings)
    skills = sorted({scenario.cards[index].skill for index in range(scenario.ships)})
    scenario.skill_count = len(skills)
    for step, skill in enumerate(skills):
        group = scenario.skill_groups[step]
        for index in range(scenario.ships):
            if scenario.cards[index].skill == skill:
                group.skill, group.side = skill, scenario.cards[index].side
                group.ships[group.count] = index
                group.count += 1
    return records


def _build_special_rules(scenario: Scenario, settings: Settings) -> None:
    infection, shields = settings.viral_infection, settings.shields_are_collapsing
    weapons, boarding = settings.weapons_are_ineffective, settings.boarding_action
    scenario.disabled_tokens = infection.tokens if infection.enabled else 0
    scenario.shield_fraction = shields.fraction if shields.enabled else 1.0
    scenario.helm_fails = settings.helm_not_responding.enabled
    scenario.weapons_fail = weapons.enabled
    scenario.fails_up_to, scenario.halved_up_to = weapons.fails_up_to, weapons.halved_up_to
    scenario.purging = settings.purging_the_infection.enabled
    scenario.purge_restores_shields = settings.purging_the_infection.restores_shields
    scenario.spare_unshielded = settings.hijack_orders.enabled
    scenario.boarding_range = boarding.range if boarding.enabled else 0
    scenario.boarding_tokens = boarding.tokens
    scenario.board_despite_power = boarding.despite_auxiliary_power
    scenario.repelling = settings.repel_boarders.enabled


def _build_players(scenario: Scenario, settings: Settings) -> None:
    for index in range(settings.players):
        card = scenario.cards[index]
        name = settings.player_ships[index % len(settings.player_ships)]
        _print_card(card, settings.ships[name], Side.PLAYERS, settings.skill.players)
        card.scan_tokens += settings.crew.science_officer
        card.engineer = settings.crew.engineer


def _build_hijackers(scenario: Scenario, settings: Settings) -> None:
    scenario.ships = settings.players
    for row, size in settings.waves():
        formation = scenario.formations[scenario.formation_count]
        formation.first_ship, formation.ships = scenario.ships, size
        formation.arrival_round = row.round
        formation.bearing = ROLLED_BEARING if row.bearing == "roll" else row.bearing
        skill = settings.skill.elite if row.elite else settings.skill.hijackers
        for index in range(scenario.ships, scenario.ships + size):
            card = scenario.cards[index]
            _print_card(card, settings.ships[row.ship], Side.HIJACKERS, skill)
            card.elite = row.elite
            card.shields += settings.elite_shields * row.elite
        scenario.ships += size
        scenario.formation_count += 1


def _print_card(card: Card, ship: ShipClass, side: Side, skill: int) -> None:
    card.side, card.skill, card.scan_tokens = side, skill, 1
    card.attack, card.agility = ship.attack, ship.agility
    card.hull, card.shields, card.arc = ship.hull, ship.shields, ship.arc
    half_arc = {90: (math.sqrt(0.5), math.sqrt(0.5)), 180: (1.0, 0.0), 360: (0.0, 0.0)}
    card.arc_sin, card.arc_cos = half_arc[ship.arc]
    for maneuver, difficulty in ship.dial().items():
        card.dial[maneuver] = difficulty
        card.maneuvers |= 1 << maneuver
        card.red_maneuvers |= (difficulty == Difficulty.RED) << maneuver
