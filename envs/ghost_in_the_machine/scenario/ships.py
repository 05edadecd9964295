"""Ship classes, their dials, and formations as people write them."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from ...kit.identity import Implied
from ...kit.settings import AnyCase, Name, OneOrMore, Section
from ..rules.templates import TOP_SPEED, Bearing, maneuver_at
from ..state import MAX_PLAYERS, Difficulty
from .lists import Slots

_DIFFICULTIES = {"g": Difficulty.GREEN, "w": Difficulty.WHITE, "r": Difficulty.RED}
DIAL_ROWS = {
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
    slots: Annotated[Slots, Implied([])] = Field(
        default_factory=list, description='Its printed upgrade slots: ["crew", "weapon"]'
    )
    straight: str = Field("", description='Speeds 1-6, each green, white or red: "1g 2w 3r"')
    bank: str = Field("", description="Speeds 1-4, to either side")
    turn: str = Field("", description="Speeds 1-3, to either side")
    come_about: str = Field("", description="Speeds 1-6")
    reverse: str = Field("", description="Speeds 1-6")

    @field_validator(*DIAL_ROWS)
    @classmethod
    def _check_dial_row(cls, text: str, info: ValidationInfo) -> str:
        top_speed = TOP_SPEED[DIAL_ROWS[str(info.field_name)][0]]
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
            for row, bearings in DIAL_ROWS.items()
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
