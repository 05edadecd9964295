"""The settings, and the checks that a game can be set up with them."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ...kit.errors import one_of, unknown
from ...kit.names import NamedRows
from ...kit.settings import AnyCase, Name, Section
from ..rules.squares import DIRECTIONS
from ..state import (
    MAX_ARMOUR,
    MAX_DICE,
    MAX_MODELS,
    MAX_PROGRAMS,
    MAX_RESISTORS,
    MAX_STABILITY,
    Exe,
)
from .layout import Layout

EXES = tuple(exe.name.lower() for exe in Exe)
_FEWEST_PROGRAMS = 2

_Listed = BeforeValidator(
    lambda value: (
        [part for part in value.split(",") if part.strip()] if isinstance(value, str) else value
    )
)
_KnownExes = AfterValidator(
    lambda names: sorted({one_of(".EXE", name.removesuffix(".exe"), EXES) for name in names})
)


class ProgramRow(Section):
    type: Annotated[Literal["avatar", "function", "subroutine"], AnyCase] = Field(
        description="avatar, function or subroutine"
    )
    models: int = Field(1, ge=1, le=DIRECTIONS, description="Of a Subroutine")
    cs: int = Field(ge=1, le=12, description="Cycle Speed: what each model may spend")
    oc: int = Field(0, ge=0, le=6, description="The most overclocks in an activation")
    stability: int = Field(ge=1, le=MAX_STABILITY, description="The damage that deletes a model")
    armour: int = Field(0, ge=0, le=MAX_ARMOUR, description="Hits that each attack loses")
    range: int = Field(ge=1, le=8, description="Of its attack")
    dice: int = Field(ge=1, le=MAX_DICE, description="Of its attack")
    exes: Annotated[list[Name], _Listed, _KnownExes] = Field([], description=", ".join(EXES))

    @model_validator(mode="after")
    def _check_models(self) -> Self:
        if self.models > 1 and self.type != "subroutine":
            raise ValueError(f"it has {self.models} models, and only a subroutine has more than 1")
        return self


class Collectives(Section):
    red: Annotated[list[Name], _Listed] = Field(description="Its programs, by name")
    blue: Annotated[list[Name], _Listed] = Field(description="The same")


class ServerSettings(Section):
    resistor_pairs: int = Field(ge=0, le=MAX_RESISTORS // 2, description="In a generated layout")


class Noise(Section):
    cost: int = Field(ge=0, le=12, description="Extra CS to enter it")
    damage: int = Field(ge=0, le=MAX_STABILITY, description="For ending an activation in it")


class Ram(Section):
    base: int = Field(ge=0, le=8, description="A side's RAM after each re-calibration")
    avatar: int = Field(ge=0, le=4, description="More, with an Avatar not deleted or escaped")
    node: int = Field(ge=0, le=4, description="More, if it holds the Node")


class DataCache(Section):
    enabled: bool = Field(description="The Node holds a cache")
    pick_up_cost: int = Field(ge=0, le=12, description="In CS")
    escape_cost: int = Field(ge=0, le=12, description="In CS")
    carrier_waits: bool = Field(description="The carrier's card may not come first in a new deck")


class SubroutinesInferior(Section):
    enabled: bool = Field(description="Subroutines neither download nor carry the cache")


class Interrupt(Section):
    enabled: bool = Field(description="A download may be met with a Shove, out of turn")
    ram: int = Field(ge=0, le=16, description="Its cost")


class SchemaMoves(Section):
    enabled: bool = Field(description="Schemas slide and rotate")
    slide_ram: int = Field(ge=1, le=16, description="For one square")
    rotate_ram: int = Field(ge=1, le=16, description="For a quarter turn")


class VictoryPoints(Section):
    escape: int = Field(ge=0, le=50, description="For escaping with the cache")
    control: int = Field(ge=0, le=50, description="For carrying it at the end")
    function_in_play: int = Field(ge=0, le=50, description="For having a Function in play")
    functions_deleted: int = Field(ge=0, le=50, description="If every enemy Function is deleted")
    node: int = Field(ge=0, le=50, description="For holding the Node")
    pylon: int = Field(ge=0, le=50, description="For each pylon held")


class ExeRow(Section):
    cost: int = Field(ge=1, le=12, description="In CS")


class Shove(ExeRow):
    range: int = Field(ge=1, le=8, description="To the target")
    succeeds_from: int = Field(ge=1, le=12, description="The least face of a d12 that pushes")


class Blink(ExeRow):
    distance: int = Field(ge=2, le=8, description="Of the jump")


class Repair(ExeRow):
    stability: int = Field(ge=1, le=MAX_STABILITY, description="The most that it restores")


class Exes(Section):
    shove: Shove
    blink: Blink
    repair: Repair


class Settings(Section):
    starter: Annotated[Literal["roll", "red", "blue"], AnyCase] = Field(
        description='Who plays the first card: "roll", "red" or "blue"'
    )
    recalibrations: int = Field(ge=1, le=15, description="Of each side, before the game ends")
    collectives: Collectives
    server: ServerSettings
    layout: Layout = Field(default_factory=lambda: Layout.model_validate({}))
    noise: Noise
    ram: Ram
    data_cache: DataCache
    subroutines_inferior: SubroutinesInferior
    interrupt: Interrupt
    schema_moves: SchemaMoves
    victory_points: VictoryPoints
    exes: Exes
    programs: Annotated[dict[str, ProgramRow], NamedRows] = Field(max_length=64)

    @model_validator(mode="after")
    def _check_collectives(self) -> Self:
        for side, names in self.collectives:
            try:
                self._check_collective(names)
            except ValueError as error:
                raise ValueError(f"collectives.{side}: {error}") from None
        red, blue = len(self.collectives.red), len(self.collectives.blue)
        if abs(red - blue) > 1:
            raise ValueError(
                f"collectives: red has {red} cards and blue {blue}, "
                "and decks may differ by one card at most"
            )
        return self

    def _check_collective(self, names: list[str]) -> None:
        if not _FEWEST_PROGRAMS <= len(names) <= MAX_PROGRAMS:
            raise ValueError(
                f"a side has {_FEWEST_PROGRAMS} to {MAX_PROGRAMS} programs, not {len(names)}"
            )
        for name in names:
            if name not in self.programs:
                raise unknown("program", name, self.programs)
        if (models := sum(self.programs[name].models for name in names)) > MAX_MODELS:
            raise ValueError(f"a side has up to {MAX_MODELS} models, not {models}")
        if (avatars := sum(self.programs[name].type == "avatar" for name in names)) > 1:
            raise ValueError(f"a side has one Avatar at most, not {avatars}")
