"""The format of an evaluation's JSON."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from ..envs.kit.records import Bools
from .headings import Citable

Interval = tuple[float, float]


class Tally(BaseModel):
    games: int
    wins: int
    win_rate: float
    ci95: Interval


class Summary(Tally):
    """What reports read of one agent's results."""

    agent: str
    opponent: str
    side: str
    by_side: dict[str, Tally]
    by_starter: dict[str, Tally]


class StoredEvaluation(Citable):
    """What reports read of an evaluation's JSON."""

    kind: str = "evaluation"
    results: list[Summary] = Field(min_length=1)
    # In a sweep, a 1 for each game that the last agent won, and a 0 for the others.
    won: Annotated[str, Field(pattern=r"^[01]*$")] = ""

    def games_won(self) -> Bools:
        won: Bools = np.array(list(self.won)) == "1"
        return won
