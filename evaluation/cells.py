"""The format of a sweep's folder. Reading one never runs code from it."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from ..agents.stored import read_stored
from ..envs.core.records import Bools
from .results import Tally

SWEEP_INDEX = "sweep.json"
Key = Annotated[str, Field(pattern=r"^[\w-]+$")]  # it names a file, so it cannot be a path


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


class Test(BaseModel):
    """An evaluation that a cell is to have."""

    key: Key
    scenario: str
    settings: dict[str, Any]
    games: int
    seed: int
    opponent: str
    baselines: list[str]


class Cell(BaseModel):
    """One training. Cells that differ only in their seed have the same `choices`."""

    key: Key
    choices: dict[str, str]  # the scenario, and whatever else the sweep varies
    mission: str
    scenario: str
    settings: dict[str, Any]
    side: str
    opponent: str
    seed: int
    trainer: str | None
    preset: str
    hp: dict[str, Any]
    steps: int | None
    minutes: float | None
    tests: list[Test]
    runs: dict[Key, str]  # the run folders that its agents name, and where they were found

    @property
    def label(self) -> str:
        return describe_choices(self.choices)


def describe_choices(choices: dict[str, str]) -> str:
    return ", ".join(v if k in ("scenario", "variant") else f"{k}={v}" for k, v in choices.items())


class SweepIndex(BaseModel):
    kind: Literal["sweep"] = "sweep"
    format: int = 1
    description: str
    command: str
    file: str
    source: str
    cells: list[Cell]


class Summary(Tally):
    """What reports read of one agent's results."""

    agent: str
    opponent: str
    side: str
    by_side: dict[str, Tally]
    by_starter: dict[str, Tally]


class StoredEvaluation(BaseModel):
    """What reports read of `evaluate --json`."""

    format: int = 1
    mission: str
    rules_version: int
    scenario: str
    config_hash: str
    seed: int
    command: str
    results: list[Summary] = Field(min_length=1)
    # In a sweep, a 1 for each game that the last agent won, and a 0 for the others.
    won: Annotated[str, Field(pattern=r"^[01]*$")] = ""

    def games_won(self) -> Bools:
        won: Bools = np.array(list(self.won)) == "1"
        return won


class CellFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.run, self.agents, self.results = path / "run", path / "agents", path / "results"
        self.trained, self.log, self.error = (
            path / name for name in ("trained.json", "log.txt", "error.txt")
        )

    @classmethod
    def of(cls, sweep: Path, cell: Cell) -> "CellFolder":
        return cls(sweep / "cells" / cell.key)

    def result(self, test: Test) -> Path:
        return self.results / f"{test.key}.json"

    def missing(self, cell: Cell) -> list[Test]:
        return [test for test in cell.tests if not self.result(test).exists()]

    def read(self, test: Test) -> StoredEvaluation:
        return read_stored(self.result(test), StoredEvaluation)
