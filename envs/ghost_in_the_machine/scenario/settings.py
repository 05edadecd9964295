"""The settings, and the checks that a game can be set up with them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ...kit.errors import plain_name, unknown
from ...kit.identity import Implied
from ...kit.settings import AnyCase, Name, OneOrMore, Section
from ..state import MAX_ASTEROIDS, MAX_HIJACKERS, MAX_PLAYERS, MAX_RANGE
from ..upgrades import BY_KEY, Upgrade
from .lists import CAPTAINS_SLOTS, ForEveryShip, Slots, UpgradeList, check_list
from .ships import FormationRow, ShipClass


class Crew(Section):
    science_officer: bool = Field(description="House crew: a player's Scan gives two tokens")
    engineer: bool = Field(description="House crew: a player may act with Auxiliary Power")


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
    upgrades: Annotated[list[UpgradeList], ForEveryShip, Implied([[]])] = Field(
        max_length=MAX_PLAYERS, description="A list of cards for each player, repeated as needed"
    )
    extra_slots: Annotated[Slots, Implied([])] = Field(
        description="Upgrade slots that each player has beyond its ship's and its captain's"
    )
    points_limit: Annotated[int, Implied(0)] = Field(
        ge=0, le=100, description="The most that one player's list may cost"
    )
    setup: Annotated[Literal["agents", "random"], AnyCase, Implied("random")] = Field(
        description='Whether "agents" pick their starting places, or those are "random"'
    )
    hijackers: Annotated[Literal["scripted", "agents"], AnyCase] = Field(
        description='Flown by the Hijack AI ("scripted") or by "agents"'
    )
    pursuit: Annotated[bool, Implied(False)] = Field(
        description="A hijacker avoids maneuvers that force it off the board, now or later"
    )
    chart_die: Annotated[Literal["always", "scripted"], AnyCase, Implied("scripted")] = Field(
        description='The chart\'s die is rolled "always", or only for "scripted" hijackers'
    )
    rounds: int = Field(ge=1, le=40, description="The last round")
    retreat: Annotated[Literal["own", "fleet"], AnyCase] = Field(
        description='Which cards must be clear to retreat: its "own", or those of the "fleet"'
    )
    cards_judged: Annotated[Literal["planning", "leaving"], AnyCase] = Field(
        description='When a card must be clear to retreat: in "planning", or on "leaving"'
    )
    players_fire: Annotated[bool, Implied(True)] = Field(
        description="The players may attack. Switch it off to see what fighting is worth"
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
    ships: dict[str, ShipClass] = Field(max_length=64)
    formations: dict[str, FormationRow] = Field(max_length=64)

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

    @model_validator(mode="after")
    def _check_lists(self) -> Self:
        for index in range(self.players):
            name = self.class_of(index)
            slots = [*self.ships[name].slots, *CAPTAINS_SLOTS, *self.extra_slots]
            check_list(f"ship_{index} ({name})", self.list_of(index), slots, self.points_limit)
        return self

    def class_of(self, player: int) -> str:
        return self.player_ships[player % len(self.player_ships)]

    def list_of(self, player: int) -> list[Upgrade]:
        return [BY_KEY[key] for key in self.upgrades[player % len(self.upgrades)]]

    def waves(self) -> list[tuple[FormationRow, int]]:
        """Formations and their sizes, in an order that does not depend on how they were typed."""
        rows = sorted(self.formations.items(), key=lambda item: (item[1].round, item[0]))
        sizes = [(row, sum(count <= self.players for count in row.ships_at)) for _, row in rows]
        return [(row, size) for row, size in sizes if size]

    def hijacker_count(self) -> int:
        return sum(size for _, size in self.waves())


class BasicSettings(Settings):
    """Of a version that has only the basic actions and features."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_further_actions(cls, values: object) -> object:
        given = values if isinstance(values, dict) else {}
        if given.get("upgrades", []) not in ([], [[]]):
            raise ValueError("upgrades: this version has no actions for cards. Use version 1")
        if plain_name(str(given.get("setup"))) == "agents":
            raise ValueError("setup: this version has no actions for deployment. Use version 1")
        return values
