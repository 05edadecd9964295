"""The results of an evaluation, as numbers, JSON and CSV."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..envs.engine.config import Config
from ..envs.kit.errors import as_path
from ..envs.kit.records import Bools
from ..storage.evaluations import Tally
from ..storage.files import check_replaceable, write_csv
from ..storage.headings import Citable, command_line, games_of
from .match import Columns, by_side, by_starter
from .provenance import Result
from .statistics import frequencies, paired_interval, wilson
from .tables import as_text

_CSV_START = ("format", "mission", "rules_version", "scenario", "config_hash", "seed", "agent")
_NOT_AVERAGED = (
    "side",
    "game_id",
    "outcome",
    "ending",
    "starter",
    "illegal_actions",
    "opponent_illegal_actions",
)


class Entry(NamedTuple):
    """One agent's games."""

    agent: str
    identity: dict[str, str | None]
    opponent: str
    opponent_identity: dict[str, str | None]
    columns: Columns


@dataclass(frozen=True)
class Evaluation(Result):
    """`print` gives the tables. docs/evaluation.md describes every field."""

    kind: ClassVar[str] = "evaluation"

    config: Config = field(repr=False)
    side: str
    seed: int
    entries: list[Entry] = field(repr=False)
    command: str = field(default_factory=command_line, repr=False)

    @cached_property
    def results(self) -> list[dict[str, Any]]:
        """One entry for each agent, in order."""
        return [self._summarise(entry) for entry in self.entries]

    @cached_property
    def differences(self) -> list[dict[str, Any]]:
        """Each agent's win rate less that of each agent before it, on the same games."""
        return [_difference(later, earlier) for earlier, later in combinations(self.entries, 2)]

    def to_dict(self) -> dict[str, Any]:
        heading = self._heading.model_dump()
        settings = heading.pop("settings")
        return heading | {
            "results": self.results,
            "differences": self.differences,
            "settings": settings,
        }

    def write_csv(self, file: str | os.PathLike[str]) -> None:
        """A row for each agent and game."""
        check_csv_target(file := as_path("file", file))
        start = [getattr(self._heading, key) for key in _CSV_START[:-1]]
        rows = (
            [*start, entry.agent, entry.opponent, *game]
            for entry in self.entries
            for game in zip(*(column.tolist() for column in entry.columns.values()), strict=True)
        )
        write_csv(file, [*_CSV_START, "opponent", *self.entries[0].columns], rows)

    def __str__(self) -> str:
        return f"{self._heading.heading}\n{as_text(self.results, self.differences)}"

    @cached_property
    def _heading(self) -> Citable:
        return Citable(kind=self.kind, command=self.command, **games_of(self.config, self.seed))

    def _summarise(self, entry: Entry) -> dict[str, Any]:
        return {
            "agent": entry.agent,
            **entry.identity,
            "opponent": entry.opponent,
            **{f"opponent_{key}": value for key, value in entry.opponent_identity.items()},
            "side": self.side,
            **_tally(entry.columns),
            "by_side": {side: _tally(columns) for side, columns in by_side(entry.columns).items()},
            "by_starter": {who: _tally(part) for who, part in by_starter(entry.columns).items()},
            "starter_share": _starter_share(entry.columns),
        }


def _tally(columns: Columns) -> dict[str, Any]:
    outcome = columns["outcome"]
    wins, games = int((outcome > 0).sum()), len(outcome)
    return {
        "games": games,
        "wins": wins,
        "draws": int((outcome == 0).sum()),
        "losses": int((outcome < 0).sum()),
        "win_rate": wins / games,
        "ci95": list(wilson(wins, games)),
        "illegal_actions": int(columns["illegal_actions"].sum()),
        "opponent_illegal_actions": int(columns["opponent_illegal_actions"].sum()),
        "means": {k: float(v.mean()) for k, v in columns.items() if k not in _NOT_AVERAGED},
        "loss_reasons": frequencies(columns["ending"][outcome < 0]),
    }


def starter_won(columns: Columns) -> Bools:
    """In each game that was not drawn. Empty if the mission fixes who starts."""
    if "starter" not in columns:
        return np.zeros(0, np.bool_)
    decided: Bools = columns["outcome"] != 0
    won: Bools = (columns["outcome"] > 0) == (columns["starter"] == columns["side"])
    return won[decided]


def _starter_share(columns: Columns) -> dict[str, Any] | None:
    won = starter_won(columns)
    if not len(won):
        return None
    wins, games = int(won.sum()), len(won)
    share = Tally(games=games, wins=wins, win_rate=wins / games, ci95=wilson(wins, games))
    return share.model_dump(mode="json")


def _difference(entry: Entry, baseline: Entry) -> dict[str, Any]:
    won, baseline_won = entry.columns["outcome"] > 0, baseline.columns["outcome"] > 0
    return {
        "agent": entry.agent,
        "baseline": baseline.agent,
        "difference": float(won.mean() - baseline_won.mean()),
        "ci95": list(paired_interval(won, baseline_won)),
    }


def check_csv_target(file: Path) -> None:
    check_replaceable(file, ",".join(_CSV_START), "results")
