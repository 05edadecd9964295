"""The results of a tournament, as numbers, text and JSON."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from ..envs.kit.mission import BOTH
from ..storage.evaluations import Tally
from ..storage.headings import Citable
from .provenance import Result
from .statistics import Interval
from .tables import Table, percent_range


class Standing(BaseModel):
    agent: str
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


class Standings(Citable):
    """docs/tournaments.md describes every field."""

    kind: str = "tournament"
    sides: tuple[str, str]
    swapped: bool
    ratings: list[Standing]
    first_side_elo: float
    first_side_ci95: Interval
    matrix: list[Pairing] = Field(min_length=1)
    by_side: list[Pairing]
    starter_share: Tally | None
    forfeits: list[Forfeit]
    settings: dict[str, Any]

    @property
    def subtitle(self) -> str:
        return f"{self.heading}, {self.matrix[0].games:,} games for each pair"

    def names(self, side: str) -> list[str]:
        """From the strongest."""
        return [row.agent for row in self.ratings if row.side in (side, BOTH)]

    def tables(self) -> list[Table]:
        first, second = self.sides
        tables = [self._ratings(side) for side in ([BOTH] if self.swapped else self.sides)]
        if self.swapped:
            tables.append(self._matrix("Win rate of the row", self.matrix))
        return [*tables, self._matrix(f"Win rate as {first}, against {second}", self.by_side)]

    def notes(self) -> list[str]:
        low, high = self.first_side_ci95
        notes = [
            f"Playing as {self.sides[0]} is worth {self.first_side_elo:+z.0f} Elo "
            f"({low:+z.0f} to {high:+z.0f})."
        ]
        if share := self.starter_share:
            notes.append(
                f"The starter won {share.win_rate:.1%} ({percent_range(share.ci95)}) "
                "of the decided games."
            )
        notes += [
            f"{row.agent} {'won' if row.wins else 'lost'} every game, so its distance from the "
            "others is only a lower bound."
            for row in self.ratings
            if row.games in (row.wins, row.losses)
        ]
        return notes + [
            f"{f.agent} forfeited {f.games:,} games as {f.side} against {f.opponent}: {f.error}"
            for f in self.forfeits
        ]

    def _ratings(self, side: str) -> Table:
        header = ["Elo", "95% interval", "Won", "Drawn", "Lost", "Illegal", "ms a decision"]
        rows = [
            [
                row.agent,
                f"{row.elo:+z.0f}",
                "{:+z.0f} to {:+z.0f}".format(*row.ci95),
                *(f"{n:,}" for n in (row.wins, row.draws, row.losses, row.illegal_actions)),
                "" if row.seconds_per_decision is None else f"{1e3 * row.seconds_per_decision:.3g}",
            ]
            for row in self.ratings
            if row.side == side
        ]
        return Table(["Agent" if side == BOTH else f"As {side}", *header], rows)

    def _matrix(self, title: str, pairings: Sequence[Pairing]) -> Table:
        cells = {
            (p.agent, p.opponent): f"{p.win_rate:.1%} ({percent_range(p.ci95)})" for p in pairings
        }
        rows, columns = map(self.names, self.sides)
        return Table(
            [title, *columns], [[r, *(cells.get((r, c), "") for c in columns)] for r in rows]
        )


class Tournament(Result):
    """`print` gives the tables. `ratings` and `matrix` are as in the JSON."""

    kind = "tournament"

    def __init__(self, standings: Standings) -> None:
        self.standings = standings
        content = self.to_dict()
        self.ratings: list[dict[str, Any]] = content["ratings"]
        self.matrix: list[dict[str, Any]] = content["matrix"]

    def to_dict(self) -> dict[str, Any]:
        return self.standings.model_dump(mode="json")

    def __str__(self) -> str:
        standings = self.standings
        return "\n\n".join([standings.subtitle, *map(str, standings.tables()), *standings.notes()])
