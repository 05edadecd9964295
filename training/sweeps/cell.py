"""All that a cell's process is told. The sweep's index keeps only what finds its results."""

from collections.abc import Sequence
from typing import Any

from ...storage.sweeps import Key, ListedCell, ListedTest


class Test(ListedTest):
    """An evaluation that a cell is to have."""

    settings: dict[str, Any]
    games: int
    seed: int
    opponent: str
    baselines: list[str]


class Cell(ListedCell):
    settings: dict[str, Any]
    side: str
    opponent: str
    trainer: str | None
    preset: str
    hp: dict[str, Any]
    steps: int | None
    minutes: float | None
    tests: Sequence[Test]
    runs: dict[Key, str]  # the run folders that its agents name, and where they were found
