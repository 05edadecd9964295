"""The format of an evaluation's JSON. docs/evaluation.md describes every field."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from ..envs.kit.records import Bools
from .headings import Citable, OfGames, name_some

Interval = tuple[float, float]


class Tally(BaseModel):
    games: int
    wins: int
    win_rate: float
    ci95: Interval


class Summary(Tally):
    """What reports read of one agent's results in one scenario."""

    agent: str
    given: str | None = None  # the name or path with its options; None for an object or a class
    version: str | None = None
    play: str | None = None
    opponent: str
    opponent_given: str | None = None
    opponent_version: str | None = None
    opponent_play: str | None = None
    partner: str | None = None  # None if the agent played all of its side's pieces
    partner_given: str | None = None
    partner_version: str | None = None
    partner_play: str | None = None
    scenario: str = ""
    points: int | None = None
    side: str
    draws: int = 0
    losses: int = 0
    illegal_actions: int = 0
    opponent_illegal_actions: int = 0
    partner_illegal_actions: int = 0
    by_side: dict[str, Tally]
    by_starter: dict[str, Tally]
    by_piece: dict[str, Tally] = Field(default_factory=dict)  # that the agent took beside a partner


class Difference(BaseModel):
    """Between two agents in one scenario, or between two scenarios for one agent."""

    agent: str
    baseline: str
    partner: str | None = None  # of both
    scenario: str = ""
    baseline_scenario: str = ""
    difference: float
    ci95: Interval


class ListedScenario(BaseModel):
    scenario: str
    config_hash: str
    points: int | None
    changed_settings: dict[str, Any]
    settings: dict[str, Any]


class MissingEntry(BaseModel):
    agent: str
    partner: str | None = None
    scenario: str
    games: int  # that are still to play
    error: str | None  # None unless an agent failed


def team_label(agent: str, partner: str | None) -> str:
    return agent if partner is None else f"{agent} with {partner}"


class StoredEvaluation(Citable):
    """What reports read of an evaluation's JSON. The heading is that of the first scenario.

    A whole one of one scenario, without partners, is written as format 1, which all releases read.
    """

    kind: str = "evaluation"
    format: int = 2
    missing: list[MissingEntry] = Field(default_factory=list)
    results: list[Summary]
    differences: list[Difference] = Field(default_factory=list)
    scenarios: list[ListedScenario] = Field(default_factory=list)  # empty if there is only one
    # In a sweep, a 1 for each game that the last agent won, and a 0 for the others.
    won: Annotated[str, Field(pattern=r"^[01]*$")] = ""

    @model_validator(mode="after")
    def _name_the_scenarios(self) -> Self:
        """The first release had one scenario, and named it only in the heading."""
        if not (self.results or self.missing):
            raise ValueError("it holds no results")
        for result in self.results:
            result.scenario = result.scenario or self.scenario
            if self.scenarios and result.scenario not in (s.scenario for s in self.scenarios):
                raise ValueError(f"it does not list the scenario {result.scenario!r}")
        for pair in self.differences:
            pair.scenario = pair.scenario or self.scenario
            pair.baseline_scenario = pair.baseline_scenario or self.scenario
        return self

    def headings(self) -> dict[str, OfGames]:
        """By the name of each scenario, in order."""
        shared = {key: getattr(self, key) for key in OfGames.model_fields}
        headings = [OfGames(**shared | listed.model_dump()) for listed in self.scenarios]
        return {heading.scenario: heading for heading in headings or [OfGames(**shared)]}

    @property
    def unfinished_note(self) -> str:
        """Empty for a whole evaluation."""
        if not self.missing:
            return ""
        parts = [
            f"{entry.games:,} games of {team_label(entry.agent, entry.partner)}"
            + (f" in {entry.scenario}" if self.scenarios else "")
            for entry in self.missing
        ]
        return f"The evaluation is unfinished: it lacks {name_some(parts)}."

    def games_won(self) -> Bools:
        won: Bools = np.array(list(self.won)) == "1"
        return won
