"""A sweep from its file to its results."""

import os
import shlex
import sys
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

from ...envs.kit.errors import UsageError, as_path, whole_number
from ...envs.scenarios.toml import read_text
from ...evaluation.progress import progress_bar
from ...evaluation.tables import Table
from ...storage.files import check_empty, claim, write_json
from ...storage.headings import MAX_BYTES, read_stored
from ...storage.sweeps import SWEEP_INDEX, CellFolder, SweepIndex
from .agents import copy_runs
from .cell import Cell
from .cluster import connect, run_on_cluster
from .file import parse_sweep
from .grid import cells_of
from .local import Order, run_locally


@dataclass(frozen=True)
class Sweep:
    """The cells as they stand on disk. `print` lists them."""

    folder: Path
    cells: list[Cell]

    def __fspath__(self) -> str:
        return str(self.folder)

    @property
    def missing(self) -> list[Cell]:
        return [cell for cell in self.cells if CellFolder.of(self.folder, cell).missing(cell)]

    @property
    def complete(self) -> bool:
        return not self.missing

    @property
    def errors(self) -> dict[str, str]:
        """Why each cell that failed did, by its key."""
        return {cell.key: error for cell in self.missing if (error := self._error(cell))}

    def _error(self, cell: Cell) -> str:
        return CellFolder.of(self.folder, cell).failure()

    def state_of(self, cell: Cell) -> str:
        folder = CellFolder.of(self.folder, cell)
        if not folder.missing(cell):
            return f"done, wins {folder.read(cell.tests[0]).results[-1].win_rate:.1%}"
        if error := self._error(cell):
            return f"failed: {error.splitlines()[0]}"
        return "to evaluate" if folder.trained.exists() else "to train"

    def __str__(self) -> str:
        rows = [[c.key, c.mission, c.label, str(c.seed), self.state_of(c)] for c in self.cells]
        done, failed = len(self.cells) - len(self.missing), len(self.errors)
        return (
            f"{Table(['Cell', 'Mission', 'Choices', 'Seed', 'State'], rows, left=5)}\n\n"
            f"Cells in {self.folder}: {done:,} done, {failed:,} failed, "
            f"{len(self.cells) - done - failed:,} to do"
        )


def sweep(
    file: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    device: str = "cpu",
    dry_run: bool = False,
    progress: bool = False,
) -> Sweep:
    """Train and evaluate each cell of a file that `out` does not have yet.

    A cell that fails is listed in the result's `errors`, and the others go on.
    """
    source = as_path("file", file)
    try:
        plan = parse_sweep(text := read_text(source))
        cells = cells_of(plan, source.parent)
    except UsageError as error:
        raise UsageError(f"sweep {source}: {error}") from None
    if cluster is not None and workers is not None:
        raise UsageError("give --workers or --cluster, not both")
    workers = whole_number("workers", _cores() if workers is None else workers, 1, 1024)
    result = Sweep(Path("runs", source.stem) if out is None else as_path("out", out), cells)
    _check_folder(result.folder)
    if dry_run:
        return result
    index = SweepIndex(
        description=plan.description,
        command=shlex.join(["hullbreach", "sweep", str(source), "--out", str(result.folder)]),
        file=source.name,
        source=text,
        cells=cells,
    )
    if len(index.model_dump_json(indent=2)) > MAX_BYTES // 2:  # it must open again
        raise UsageError(f"sweep {source}: its cells' labels and tests are too many to list")
    with (
        nullcontext() if cluster is None else connect(cluster) as client,
        claim(result.folder),
        progress_bar(progress) as bar,
    ):
        _check_folder(result.folder)  # another run may have come and gone
        write_json(result.folder / SWEEP_INDEX, index)
        missing, order = result.missing, Order(sys.argv, device)
        for cell in missing:
            copy_runs(cell, CellFolder.of(result.folder, cell))
        if client is None:
            ended = run_locally(missing, result.folder, order, source.parent, workers)
        else:
            if missing and not client.nthreads():
                bar.console.print(f"Waiting for a worker to join {cluster}.")
            ended = run_on_cluster(missing, result.folder, order, client)
        task = bar.add_task("Sweep", total=len(missing), note="")
        with closing(ended):
            for number, cell in enumerate(ended, 1):
                state = f"{cell.label}, seed {cell.seed}: {result.state_of(cell)}"
                bar.console.print(f"[{number}/{len(missing)}] {state}", soft_wrap=True)
                bar.advance(task)
    return result


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _check_folder(folder: Path) -> None:
    if os.path.lexists(folder / SWEEP_INDEX):
        read_stored(folder / SWEEP_INDEX, SweepIndex)
    else:
        check_empty(folder)
