"""Running cells on this machine. Each has a new process, so that a crash ends only that cell.

These are plain subprocesses. Those of `multiprocessing`, and so of loky and pebble, cannot be
started by a Dask worker, and go on training after their sweep is killed.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path

from ...storage.files import write_atomically, writing
from ...storage.sweeps import CellFolder
from .cell import Job
from .stopping import POLL_SECONDS, Control

INTERRUPTED = 130  # the status of a cell that was asked to stop, which is no failure
_STOPPED = (INTERRUPTED, -signal.SIGINT, -signal.SIGTERM)  # the last two while it was starting
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


def import_path(*more: Path) -> list[Path]:
    """Where a cell looks for modules. Its own folder is not among them."""
    return [Path(entry).resolve() for entry in [*sys.path, *map(str, more), "."]]


def run_locally(
    jobs: Sequence[Job],
    out: Path,
    path: Sequence[Path],
    workers: int,
    on_end: Callable[[Job], None],
    control: Callable[[], Control],
) -> None:
    def run(job: Job) -> None:
        if control() is Control.RUN:
            run_cell(job, CellFolder.of(out, job.cell), path, control)

    pool = ThreadPoolExecutor(workers)
    try:
        futures = {pool.submit(run, job): job for job in jobs}
        for future in as_completed(futures):
            future.result()
            if control() is Control.RUN:
                on_end(futures[future])
    finally:
        pool.shutdown(cancel_futures=True)


def run_cell(
    job: Job, folder: CellFolder, path: Sequence[Path], control: Callable[[], Control]
) -> None:
    """If it fails, the folder's `error` says why."""
    with _start(folder, path) as process:
        assert process.stdin
        with suppress(OSError):  # it has ended already
            process.stdin.write(job.model_dump_json().encode() + b"\n")
            process.stdin.flush()
        last_control = _supervise(process, control)
    crashed = last_control is Control.RUN and process.returncode not in _STOPPED
    if crashed and folder.missing(job.cell) and not folder.error.exists():
        cause = f"its process ended with status {process.returncode}"
        write_atomically(folder.error, cause.encode())


def _start(folder: CellFolder, path: Sequence[Path]) -> subprocess.Popen[bytes]:
    with writing(folder.path):
        folder.path.mkdir(parents=True, exist_ok=True)
        folder.error.unlink(missing_ok=True)
        log = folder.log.open("ab")
    with log:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            cwd=folder.path,
            env=_ONE_THREAD | dict(os.environ) | {"PYTHONPATH": os.pathsep.join(map(str, path))},
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            # Or the terminal's Ctrl-C and the sweep's own request would count as two.
            start_new_session=True,
        )


def _supervise(process: subprocess.Popen[bytes], control: Callable[[], Control]) -> Control:
    """Waits for the process to end, and gives the last thing that was wanted of it."""
    wanted = Control.RUN
    while process.poll() is None:
        wanted = control()
        if wanted is Control.KILL:
            process.kill()
        # On Windows `terminate` kills, and the console's Ctrl-C has reached the cell anyway.
        elif wanted is Control.SAVE_AND_STOP and os.name == "posix":
            process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(POLL_SECONDS)
    return wanted
