"""Servers that a scenario lays out itself."""

from itertools import combinations
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ...kit.events import NOBODY
from ...kit.records import new_records, record_at
from ...kit.settings import AnyCase, OneOrMore, Section
from ..rules.layout import MIDDLE, clearance, is_on_grid
from ..rules.schemas import covers
from ..state import HALF, LARGE, MAX_RESISTORS, SIZE, Server

PLACES = ("large", *(f"{half}_{n + 1}" for half in ("west", "east") for n in range(HALF)))
_WEST = PLACES[1 : 1 + HALF]
_HALF_SIZES = ((2, 2), *((1, 2), (1, 1), (1, 1)) * 2)  # a medium one stands upright


def _square(value: object) -> list[int]:
    if isinstance(value, list | tuple) and [type(number) for number in value] == [int, int]:
        if 0 <= min(value) <= max(value) < SIZE:
            return list(value)
        raise ValueError(f"{list(value)} is off the grid, where x and y run from 0 to {SIZE - 1}")
    raise ValueError(f"should be a square, as [x, y], not {value!r}")


Square = Annotated[list[int], BeforeValidator(_square)]
Middle = Annotated[list[int], BeforeValidator(lambda value: [] if value == [] else _square(value))]


class Layout(Section):
    large: Middle = Field([], description=f"The Node's [x, y]; by default [{MIDDLE}, {MIDDLE}]")
    west_1: Middle = Field([], description="The pylon of red's medium schema")
    west_2: Middle = Field([], description="The pylon of a small one")
    west_3: Middle = Field([], description="The pylon of the other")
    east_1: Middle = Field([], description="Blue's; by default west_1 after a half turn")
    east_2: Middle = Field([], description="The same")
    east_3: Middle = Field([], description="The same")
    wide: Annotated[list[Annotated[Literal["west_1", "east_1"], AnyCase]], OneOrMore] = Field(
        [], description="Medium schemas that are 5 across and 3 down, not 3 across and 5 down"
    )
    resistors: list[Square] = Field([], max_length=MAX_RESISTORS, description="Their squares")

    @property
    def given(self) -> bool:
        return any(self.model_dump().values())

    def fill(self, server: Server) -> None:
        for number, name in enumerate(PLACES):
            schema = server.schemas[number]
            middle = getattr(self, name)
            wide = name in self.wide
            if not middle and number > HALF:
                twin = server.schemas[number - HALF]
                middle = SIZE - 1 - twin.x, SIZE - 1 - twin.y
                wide = wide or twin.across > twin.down
            schema.x, schema.y = middle or (MIDDLE, MIDDLE)
            schema.across, schema.down = _HALF_SIZES[number][:: -1 if wide else 1]
            schema.holder = NOBODY
        server.resistor_count = len(self.resistors)
        for number, square in enumerate(self.resistors):
            server.resistors[number].x, server.resistors[number].y = square

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.given:
            return self
        if missing := [name for name in _WEST if not getattr(self, name)]:
            raise ValueError(f"{missing[0]} is missing. A layout needs {', '.join(_WEST)}")
        server: Server = record_at(new_records(Server, 1))
        self.fill(server)
        self._check_schemas(server)
        self._check_resistors(server)
        return self

    def _named(self, server: Server, number: int) -> str:
        schema = server.schemas[number]
        name = PLACES[number]
        size = f"{2 * schema.across + 1} x {2 * schema.down + 1} around [{schema.x}, {schema.y}]"
        if number > HALF and not getattr(self, name):
            return f"{name} ({size}, the half turn of {PLACES[number - HALF]})"
        return f"{name} ({size})"

    def _check_schemas(self, server: Server) -> None:
        for number in range(len(PLACES)):
            if not is_on_grid(server.schemas[number]):
                raise ValueError(f"{self._named(server, number)} runs off the {SIZE} x {SIZE} grid")
        for one, other in combinations(range(len(PLACES)), 2):
            first, second = server.schemas[one], server.schemas[other]
            if max(clearance(first, second)) < 0:
                x = max(first.x - first.across, second.x - second.across)
                y = max(first.y - first.down, second.y - second.down)
                upper, lower = self._named(server, other), self._named(server, one)
                raise ValueError(f"{upper} overlaps {lower} at [{x}, {y}]")

    def _check_resistors(self, server: Server) -> None:
        for square in self.resistors:
            under = [n for n in range(len(PLACES)) if covers(server.schemas[n], *square)]
            if not under:
                raise ValueError(
                    f"the resistor at {square} is in the Noise, and must be on a schema"
                )
            if square == [server.schemas[under[0]].x, server.schemas[under[0]].y]:
                piece = "the Node" if under[0] == LARGE else f"the pylon of {PLACES[under[0]]}"
                raise ValueError(f"the resistor at {square} is on {piece}")
            if self.resistors.count(square) > 1:
                raise ValueError(f"the resistor at {square} is given twice")
