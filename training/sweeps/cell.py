"""All that a cell's process is told. The sweep's index keeps only what finds its results."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from ...storage.sweeps import Key, ListedCell, ListedTest


class Test(ListedTest):
    """An evaluation that a cell is to have."""

    settings: dict[str, Any]
    games: int
    seed: int
    opponent: str
    baselines: list[str]


class Training(BaseModel):
    trainer: str | None  # None for PPO
    opponent: str
    observation: str | None  # None if the sweep file names none
    preset: str
    hp: dict[str, Any]
    steps: int | None
    minutes: float | None


class Cell(ListedCell):
    """It has a `training`, or else an `agent` that is only evaluated."""

    mission_module: str | None  # importing it registers a mission from outside
    settings: dict[str, Any]
    overrides: dict[str, Any]  # those of the settings that the sweep file gives
    side: str
    training: Training | None
    tests: Sequence[Test]
    runs: dict[Key, str]  # the run folders that its agents name, and where they were found


class Job(BaseModel):
    cell: Cell
    argv: list[str]  # the sweep's, for the `command` of the results
    device: str
