"""The results of an evaluation, as numbers, JSON and CSV."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations
from pathlib import Path
from typing import Any

from ..agents.names import is_self
from ..envs.engine.config import Config
from ..envs.kit.errors import UsageError, as_path
from ..storage.evaluations import ListedScenario, MissingEntry, StoredEvaluation
from ..storage.files import check_replaceable, write_csv
from ..storage.headings import Citable, changed_settings, describe_settings, games_of
from .entries import Entry, points_of
from .provenance import Result
from .statistics import paired_interval
from .wording import as_text

_CSV_FORMAT = 1
_CSV_START = ("format", "mission", "rules_version", "scenario", "config_hash", "seed", "agent")
# These came later, and so follow the games' own columns.
_CSV_END = ("changed_settings", "points", "version", "play", "opponent_version", "opponent_play")
_CSV_PARTNER = ("partner", "partner_version", "partner_play")


class Evaluation(Result):
    """`print` gives the tables. docs/evaluation.md describes every field.

    It has no `entries` if it was read from its JSON, which does not hold the single games.
    """

    kind = "evaluation"

    def __init__(self, content: dict[str, Any], entries: Sequence[Entry] = ()) -> None:
        self._content = content
        self.entries = entries
        self.results: list[dict[str, Any]] = content["results"]
        self.differences: list[dict[str, Any]] = content["differences"]

    @classmethod
    def of(cls, entries: Sequence[Entry], seed: int) -> "Evaluation":
        whole = [entry for entry in entries if not entry.games.missing]
        missing = [_missing(entry) for entry in entries if entry.games.missing]
        configs = list({entry.config.scenario: entry.config for entry in entries}.values())
        scenarios = [_listed(config) for config in configs if len(configs) > 1]
        # The first release would take each kind for a whole evaluation of one scenario, alone.
        format_ = 2 if missing or scenarios or entries[0].partner else 1
        content = Citable(kind=cls.kind, format=format_, **games_of(configs[0], seed)).model_dump()
        settings = content.pop("settings")
        if missing:
            content["missing"] = missing
        content["results"] = [entry.summary for entry in whole]
        content["differences"] = _differences(whole)
        if scenarios:
            content["scenarios"] = scenarios
        return cls(content | {"settings": settings}, entries)

    @property
    def unfinished_note(self) -> str:
        return self._stored.unfinished_note

    def to_dict(self) -> dict[str, Any]:
        return dict(self._content)

    def write_csv(self, file: str | os.PathLike[str]) -> None:
        """A row for each agent, partner, scenario and game."""
        file = as_path("file", file)
        check_csv_target(file)
        if self.unfinished_note:
            raise UsageError(f"{self.unfinished_note} Only a whole one is written as CSV")
        if not self.entries:
            raise UsageError(
                f"cannot write {file}: the evaluation had been finished before, and its single "
                "games were not kept. Run it again without --resume"
            )
        # A mission may report other columns in one scenario than in the next.
        keys = list({key: None for entry in self.entries for key in next(entry.games.rounds())})
        last = [*_CSV_END, *(_CSV_PARTNER if self.entries[0].partner else ())]
        rows = chain.from_iterable(self._csv_rows(entry, keys, last) for entry in self.entries)
        write_csv(file, [*_CSV_START, "opponent", *keys, *last], rows)

    def __str__(self) -> str:
        return as_text(self._stored, self.results)

    def __repr__(self) -> str:
        return f"<Evaluation of {self._stored.heading}>"

    @cached_property
    def _stored(self) -> StoredEvaluation:
        return StoredEvaluation.model_validate(self._content)

    def _csv_rows(self, entry: Entry, keys: list[str], last: list[str]) -> Iterator[list[Any]]:
        shared = {
            **games_of(entry.config, self._stored.seed),
            **entry.summary,
            "format": _CSV_FORMAT,
            "changed_settings": describe_settings(changed_settings(entry.config)),
        }
        start = [shared[key] for key in (*_CSV_START, "opponent")]
        end = [shared[key] for key in last]
        for columns in entry.games.rounds():
            blank = [""] * len(columns["outcome"])
            cells = [columns[key].tolist() if key in columns else blank for key in keys]
            for game in zip(*cells, strict=True):
                yield [*start, *game, *end]


def check_csv_target(file: Path) -> None:
    check_replaceable(file, ",".join(_CSV_START), "results")


def _missing(entry: Entry) -> dict[str, Any]:
    return MissingEntry(
        agent=entry.agent,
        partner=entry.partner_label,
        scenario=entry.config.scenario,
        games=entry.games.missing,
        error=entry.error,
    ).model_dump(exclude=None if entry.partner else {"partner"})


def _listed(config: Config) -> dict[str, Any]:
    return ListedScenario(
        scenario=config.scenario,
        config_hash=config.hash,
        points=points_of(config),
        changed_settings=changed_settings(config),
        settings=config.values,
    ).model_dump()


def _differences(entries: Sequence[Entry]) -> list[dict[str, Any]]:
    """First between agents in each scenario, and then between scenarios for each agent."""
    pairs = [(a, b) for a, b in combinations(entries, 2) if _same_partner(a, b)]
    agents = [(a, b) for a, b in pairs if a.config.scenario == b.config.scenario]
    scenarios = [(a, b) for a, b in pairs if a.agent == b.agent]
    return [_difference(later, earlier) for earlier, later in agents + scenarios]


def _same_partner(first: Entry, second: Entry) -> bool:
    if first.partner and is_self(first.partner.signature.given) and first.agent != second.agent:
        return False
    return first.partner_label == second.partner_label


def _difference(entry: Entry, baseline: Entry) -> dict[str, Any]:
    won = entry.games.outcomes > 0
    baseline_won = baseline.games.outcomes > 0
    return {
        "agent": entry.agent,
        "baseline": baseline.agent,
        **({"partner": entry.partner.label} if entry.partner else {}),
        "scenario": entry.config.scenario,
        "baseline_scenario": baseline.config.scenario,
        "difference": float(won.mean() - baseline_won.mean()),
        "ci95": list(paired_interval(won, baseline_won)),
    }
