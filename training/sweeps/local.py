"""Running cells on this machine. Each has a new process, so that a crash ends only that cell."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...storage.files import write_atomically, writing
from ...storage.sweeps import CellFolder
from .cell import Cell

INTERRUPTED = 130  # the status of a cell that Ctrl-C stopped, which is no failure
_STOPPED = (INTERRUPTED, -signal.SIGINT)  # the second while it was still starting
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Order(NamedTuple):
    """What all cells of a sweep share."""

    argv: list[str]
    device: str


def run_cell(
    cell: Cell,
    folder: CellFolder,
    order: Order,
    modules: Sequence[Path] = (),
    wanted: Callable[[], bool] = lambda: True,
) -> None:
    """If it fails, the folder's `error` says why. `modules` are more folders to import from."""
    with writing(folder.path):
        folder.path.mkdir(parents=True, exist_ok=True)
        folder.error.unlink(missing_ok=True)
        log = folder.log.open("ab")
    path = os.pathsep.join(
        str(Path(entry).resolve()) for entry in [*sys.path, *map(str, modules), "."]
    )
    with (
        log,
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
        message = json.dumps({"cell": cell.model_dump(mode="json"), **order._asdict()})
        with suppress(OSError):  # it has ended already
            process.stdin.write(message.encode() + b"\n")
            process.stdin.flush()
        while process.poll() is None:
            if not wanted():
                return  # which closes the pipe, and so ends the process
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
    status = process.returncode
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
