"""Running cells on a Dask cluster. A cell's files travel with its task, both ways."""

import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...envs.kit.errors import UsageError
from ...storage.files import write_atomically, writing
from ...storage.runs import MANIFEST
from ...storage.sweeps import CellFolder
from .cell import Cell
from .local import Order, run_cell

CONNECT_SECONDS = 5

Files = dict[str, bytes]


def _pack(folder: Path) -> Files:
    files = (file for file in folder.rglob("[!.]*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def _unpack(files: Files, folder: CellFolder) -> None:
    def stage(name: str) -> tuple[bool, ...]:
        """A file that vouches for others is written after them."""
        file = folder.path / name
        return file.parent == folder.results, file == folder.trained, file.name == MANIFEST

    for name in sorted(files, key=stage):
        if not (folder.path / name).resolve().is_relative_to(folder.path.resolve()):
            raise UsageError(f"a worker sent the file {name!r}, which is outside its cell")
        write_atomically(folder.path / name, files[name])


def run_remotely(cell: Cell, files: Files, order: Order) -> Files:
    from distributed import Reschedule, get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with tempfile.TemporaryDirectory(prefix="hullbreach-") as scratch:
        folder = CellFolder(Path(scratch))
        _unpack(files, folder)
        # Dask does not stop a task that has started, even when its client has gone.
        run_cell(cell, folder, order, wanted=lambda: task.state != "cancelled")
        if folder.missing(cell) and not folder.failure():  # Ctrl-C in the worker's terminal
            raise Reschedule
        return _pack(folder.path)


@contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError("--cluster needs Dask: pip install 'hullbreach[cluster]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client


def run_on_cluster(
    cells: Sequence[Cell], out: Path, order: Order, client: Any
) -> Generator[Cell, None, None]:
    """Gives each cell when it has ended. Dask runs a lost worker's cells again."""
    from distributed import as_completed

    jobs = {}
    for cell in cells:
        folder = CellFolder.of(out, cell)
        with writing(folder.path):
            folder.error.unlink(missing_ok=True)
        jobs[client.submit(run_remotely, cell, _pack(folder.path), order, pure=False)] = cell
    for job in as_completed(jobs, loop=client.loop):  # type: ignore[no-untyped-call]
        cell = jobs.pop(job)
        folder = CellFolder.of(out, cell)
        try:
            files = job.result()
        except Exception as error:  # the workers or the scheduler were lost
            files = {folder.error.name: f"{type(error).__name__}: {error}".encode()}
        _unpack(files, folder)
        job.release()
        yield cell
