"""The format of a sweep's folder. Reading one never runs code from it."""

import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from .evaluations import StoredEvaluation
from .files import is_empty, writing
from .headings import Stored, read_stored

SWEEP_INDEX = "sweep.json"
Key = Annotated[str, Field(pattern=r"^[\w-]+$")]  # it names a file, so it cannot be a path


class ListedTest(BaseModel):
    key: Key
    scenario: str


class ListedCell(BaseModel):
    """One training or one agent. Cells that differ only in their seed have the same `choices`."""

    key: Key
    choices: dict[str, str]  # the scenario, and whatever else the sweep varies
    mission: str
    scenario: str
    seed: int
    agent: str | None = None  # in a sweep that trains nothing
    tests: Sequence[ListedTest] = Field(min_length=1)

    @property
    def label(self) -> str:
        return describe_choices(self.choices)


def describe_choices(choices: dict[str, str]) -> str:
    self_evident = ("scenario", "variant", "agent")
    return ", ".join(v if k in self_evident else f"{k}={v}" for k, v in choices.items())


class FollowedProtocol(BaseModel):
    """The protocol that a sweep follows, and what its size changes about that."""

    name: str
    steps: int  # the budget of each cell
    departures: list[str]  # in words; empty for a result that can be cited


class SweepIndex(Stored):
    kind: str = "sweep"
    description: str
    command: str
    file: str
    source: str
    scenario_files: dict[str, str] = Field(default_factory=dict)  # the text of each that it names
    protocol: FollowedProtocol | None = None
    cells: Sequence[ListedCell]


class Trained(Stored):
    """Marks a cell whose training is over."""

    kind: str = "cell"
    agent: str


class UsedCode(Stored):
    """A fingerprint of each of the user's files that a cell ran, by its path as a module."""

    kind: str = "code"
    files: dict[str, str]


def read_code(record: Path) -> dict[str, str]:
    return read_stored(record, UsedCode).files if record.exists() else {}


class CellFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.run = path / "run"
        self.agents = path / "agents"
        self.results = path / "results"
        self.earlier = path / "earlier"
        self.trained = path / "trained.json"
        self.training_code = path / "training_code.json"
        self.evaluation_code = path / "evaluation_code.json"
        self.log = path / "log.txt"
        self.error = path / "error.txt"

    @classmethod
    def of(cls, sweep: Path, cell: ListedCell) -> "CellFolder":
        return cls(sweep / "cells" / cell.key)

    def result(self, test: ListedTest) -> Path:
        return self.results / f"{test.key}.json"

    def missing(self, cell: ListedCell) -> list[ListedTest]:
        return [test for test in cell.tests if not self.result(test).exists()]

    def failure(self) -> str:
        """Empty unless its last try failed."""
        return self.error.read_text("utf-8", "replace") if self.error.exists() else ""

    def read(self, test: ListedTest) -> StoredEvaluation:
        return read_stored(self.result(test), StoredEvaluation)

    def set_aside_results(self) -> None:
        self._set_aside(self.results, self.evaluation_code)

    def set_aside_training(self) -> None:
        """With the results, which are of that training's policy."""
        results = self.results, self.evaluation_code
        self._set_aside(*results, self.trained, self.run, self.training_code)

    def _set_aside(self, *paths: Path) -> None:
        """Nothing is deleted, since a user's trainer may have left its only model here."""
        place = self.earlier / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
        with writing(self.path):
            for path in paths:
                if path.is_file() or (path.is_dir() and not is_empty(path)):
                    place.mkdir(parents=True, exist_ok=True)
                    path.rename(place / path.name)
