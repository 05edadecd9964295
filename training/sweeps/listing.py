"""A sweep's cells, as they stand on disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...envs.registry import find_mission
from ...envs.scenarios.files import restore_config
from ...evaluation.naming import agent_of, opponent_of
from ...evaluation.tables import Table
from ...storage.headings import scenario_label
from ...storage.sweeps import CellFolder, describe_choices
from .cell import Cell
from .user_code import Outdated


@dataclass(frozen=True)
class Sweep:
    """The cells as they stand on disk. `print` lists them."""

    folder: Path
    cells: list[Cell]
    outdated: Mapping[str, Outdated] = field(default_factory=dict)  # by key, in a dry run

    def __fspath__(self) -> str:
        return str(self.folder)

    @property
    def missing(self) -> list[Cell]:
        return [
            cell
            for cell in self.cells
            if cell.key in self.outdated or CellFolder.of(self.folder, cell).missing(cell)
        ]

    @property
    def complete(self) -> bool:
        return not self.missing

    @property
    def errors(self) -> dict[str, str]:
        """Why each cell that failed did, by its key."""
        failures = {cell.key: CellFolder.of(self.folder, cell).failure() for cell in self.missing}
        return {key: failure for key, failure in failures.items() if failure}

    def state_of(self, cell: Cell) -> str:
        folder = CellFolder.of(self.folder, cell)
        if outdated := self.outdated.get(cell.key):
            work = "train" if outdated.needs_training else "evaluate"
            return f"to {work} again: {outdated.changed_file} has changed"
        if not folder.missing(cell):
            result = folder.read(cell.tests[0]).results[-1]
            wins = f"wins {result.win_rate:.1%} against {opponent_of(result)}"
            return f"done: {agent_of(result)} {wins}"
        if failure := folder.failure():
            return f"failed: {failure.splitlines()[0]}"
        return "to train" if cell.training and not folder.trained.exists() else "to evaluate"

    def __str__(self) -> str:
        header = ["Cell", "Mission", "Scenario", "Choices", "Seed", "State"]
        one_of_each = {cell.tests[0].key + cell.scenario: cell for cell in self.cells}
        scenarios = {key: _scenario_of(cell) for key, cell in one_of_each.items()}
        rows = [
            [
                cell.key,
                cell.mission,
                scenarios[cell.tests[0].key + cell.scenario],
                describe_choices({k: v for k, v in cell.choices.items() if k != "scenario"}),
                str(cell.seed),
                self.state_of(cell),
            ]
            for cell in self.cells
        ]
        done = len(self.cells) - len(self.missing)
        failed = len(self.errors)
        return (
            f"{Table(header, rows, left=len(header))}\n\n"
            f"Cells in {self.folder}: {done:,} done, {failed:,} failed, "
            f"{len(self.cells) - done - failed:,} to do"
        )


def _scenario_of(cell: Cell) -> str:
    return scenario_label(restore_config(find_mission(cell.mission), cell.scenario, cell.settings))
