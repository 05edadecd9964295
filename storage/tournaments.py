"""The format of a tournament's JSON. docs/tournaments.md describes every field."""

from typing import Self

from pydantic import BaseModel, Field, model_validator

from ..envs.kit.mission import BOTH
from .evaluations import Interval, Tally
from .headings import Citable, name_some


class ListedEntrant(BaseModel):
    agent: str
    given: str | None  # the name or path with its options; None for an object or a class
    version: str | None = None
    play: str | None = None
    sides: list[str]


class Standing(BaseModel):
    agent: str
    given: str | None = None
    side: str
    version: str | None
    play: str | None
    elo: float
    ci95: Interval
    games: int
    wins: int
    draws: int
    losses: int
    seconds_per_decision: float | None
    illegal_actions: int


class Pairing(Tally):
    agent: str
    opponent: str
    side: str  # the agent's
    draws: int
    losses: int


class Forfeit(BaseModel):
    agent: str
    side: str
    opponent: str
    games: int
    error: str


class MissingPairing(BaseModel):
    agent: str  # on the mission's first side
    opponent: str
    games: int  # that are still to play


class Standings(Citable):
    """A whole tournament that measured the sides is written as format 1, which every release reads.

    An unfinished one has no ratings and no matrix.
    """

    kind: str = "tournament"
    format: int = 2
    missing: list[MissingPairing] = Field(default_factory=list)
    sides: tuple[str, str]
    swapped: bool
    games: int | None = None  # as asked for. The first release stored neither this nor `entrants`
    entrants: list[ListedEntrant] = Field(default_factory=list)
    ratings: list[Standing] = Field(default_factory=list)
    first_side_elo: float | None = None
    first_side_ci95: Interval | None = None
    first_side_agents: list[str] = Field(default_factory=list)  # in whose games it was measured
    offset_elo: float | None = None
    matrix: list[Pairing] = Field(default_factory=list)
    by_side: list[Pairing]
    starter_share: Tally | None
    forfeits: list[Forfeit]

    @model_validator(mode="after")
    def _drop_a_false_advantage(self) -> Self:
        """The first release called the ratings' offset the first side's advantage.

        That was true only if the sides were swapped and nobody forfeited.
        """
        if not (self.matrix or self.missing):
            raise ValueError("it holds no pairings")
        if not self.entrants:
            self.offset_elo = self.first_side_elo
            if self.forfeits or not self.swapped:
                self.first_side_elo = self.first_side_ci95 = None
        return self

    def names(self, side: str) -> list[str]:
        """From the strongest, or without ratings in the order of entry."""
        rated = [row.agent for row in self.ratings if row.side in (side, BOTH)]
        return rated or [entrant.agent for entrant in self.entrants if side in entrant.sides]

    @property
    def unfinished_note(self) -> str:
        """Empty for a whole tournament."""
        if not self.missing:
            return ""
        parts = [f"{p.games:,} games of {p.agent} against {p.opponent}" for p in self.missing]
        return f"The tournament is unfinished: it lacks {name_some(parts)}."
