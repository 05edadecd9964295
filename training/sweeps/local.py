"""Running cells on this machine. Each has a new process, so that a crash ends only that cell."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...evaluation.cells import Cell, CellFolder
from ...evaluation.files import write_atomically

INTERRUPTED = 130  # the status of a cell that Ctrl-C stopped, which is no failure
_STOPPED = (INTERRUPTED, -signal.SIGINT)  # the second while it was still starting
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Order(NamedTuple):
    """What all cells of a sweep share."""

    argv: list[str]
    device: str


def run_cell(cell: Cell, folder: CellFolder, order: Order, modules: Sequence[Path] = ()) -> None:
    """If it fails, the folder's `error` says why. `modules` are more folders to import from."""
    folder.path.mkdir(parents=True, exist_ok=True)
    folder.error.unlink(missing_ok=True)
    path = os.pathsep.join(
        str(Path(entry).resolve()) for entry in [*sys.path, *map(str, modules), "."]
    )
    with (
        folder.log.open("ab") as log,
        subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            cwd=folder.path,
            env=_ONE_THREAD | dict(os.environ) | {"PYTHONPATH": path},
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
        ) as process,
    ):
        assert process.stdin
        with suppress(BrokenPipeError):  # it has ended already
            process.stdin.write(
                json.dumps({"cell": cell.model_dump(), **order._asdict()}).encode() + b"\n"
            )
            process.stdin.flush()
        status = process.wait()
    if folder.missing(cell) and not folder.error.exists() and status not in _STOPPED:
        write_atomically(folder.error, f"its process ended with status {status}".encode())


def run_locally(
    cells: Sequence[Cell], out: Path, order: Order, home: Path, workers: int
) -> Generator[Cell, None, None]:
    """Gives each cell when it has ended."""
    pool = ThreadPoolExecutor(workers)
    try:
        jobs = {pool.submit(run_cell, c, CellFolder.of(out, c), order, [home]): c for c in cells}
        for job in as_completed(jobs):
            job.result()
            yield jobs[job]
    finally:
        pool.shutdown(cancel_futures=True)
