"""The format of a sweep's folder. Reading one never runs code from it."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from .evaluations import StoredEvaluation
from .headings import Stored, read_stored

SWEEP_INDEX = "sweep.json"
Key = Annotated[str, Field(pattern=r"^[\w-]+$")]  # it names a file, so it cannot be a path


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


class ListedTest(BaseModel):
    key: Key
    scenario: str


class ListedCell(BaseModel):
    """One training. Cells that differ only in their seed have the same `choices`."""

    key: Key
    choices: dict[str, str]  # the scenario, and whatever else the sweep varies
    mission: str
    scenario: str
    seed: int
    tests: Sequence[ListedTest] = Field(min_length=1)

    @property
    def label(self) -> str:
        return describe_choices(self.choices)


def describe_choices(choices: dict[str, str]) -> str:
    return ", ".join(v if k in ("scenario", "variant") else f"{k}={v}" for k, v in choices.items())


class SweepIndex(Stored):
    kind: str = "sweep"
    description: str
    command: str
    file: str
    source: str
    cells: Sequence[ListedCell]


class Trained(Stored):
    """Marks a cell whose training is over."""

    kind: str = "cell"
    agent: str


class CellFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.run, self.agents, self.results = path / "run", path / "agents", path / "results"
        self.trained, self.log, self.error = (
            path / name for name in ("trained.json", "log.txt", "error.txt")
        )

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
