"""Running cells on a Dask cluster. A cell's files go with its task, and come back as it saves."""

import secrets
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from distributed import Client, Event, Queue, get_client, get_worker

from ...envs.kit.errors import UsageError
from ...storage.files import write_atomically, writing
from ...storage.sweeps import CellFolder
from . import mirroring
from .cell import Job
from .local import import_path, run_cell
from .mirroring import Changes, ChangeTracker
from .stopping import POLL_SECONDS, Control

CONNECT_SECONDS = 5
MOST_TRIES = 4
_WORKER_POLL_SECONDS = 0.8


def connect(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None


def run_remotely(job: Job, files: Changes, channel: str, task: str) -> Changes:
    """The task that a worker runs. `channel` names the sweep's queue and its signal to stop."""
    client = get_client()
    begun = Event(task, client)
    if begun.is_set():  # Dask repeats a lost worker's task, but the sweep has newer files by now
        return Changes(written={}, deleted=[])
    begun.set()
    worker = get_worker().address
    stop = Event(channel, client)
    saves = Queue(channel, client)

    def control() -> Control:
        time.sleep(_WORKER_POLL_SECONDS)
        # Dask does not end a task that has started, even when its client has gone.
        if task not in client.processing([worker])[worker]:
            return Control.KILL
        if changes := tracker.after_a_save():
            saves.put({"cell": job.cell.key, "changes": changes})
        return Control.SAVE_AND_STOP if stop.is_set() else Control.RUN

    with tempfile.TemporaryDirectory(prefix="hullbreach-") as scratch, closing(saves):
        folder = CellFolder(Path(scratch))
        mirroring.apply(files, folder)
        tracker = ChangeTracker(folder)
        run_cell(job, folder, import_path(), control)
        return tracker.at_rest()


def run_on_cluster(
    jobs: Sequence[Job],
    out: Path,
    client: Any,
    on_end: Callable[[Job], None],
    control: Callable[[], Control],
) -> None:
    try:
        _Dispatcher(out, client, on_end, control).run(jobs)
    except UsageError:
        raise
    except Exception as error:  # Dask has many for a broken connection
        raise UsageError(
            f"lost the Dask scheduler ({type(error).__name__}: {error}). "
            "Run the sweep again to go on from the cells' last checkpoints"
        ) from error


class _Dispatcher:
    def __init__(
        self, out: Path, client: Any, on_end: Callable[[Job], None], control: Callable[[], Control]
    ) -> None:
        self._out = out
        self._client = client
        self._on_end = on_end
        self._control = control
        self._channel = f"hullbreach-{secrets.token_hex(8)}"
        self._saves = Queue(self._channel, client)
        self._stop = Event(self._channel, client)
        self._tasks: dict[Any, Job] = {}  # by Dask's future
        self._tries = Counter[str]()

    def run(self, jobs: Sequence[Job]) -> None:
        for job in jobs:
            if self._control() is Control.RUN:
                self._submit(job)
        while self._tasks and self._control() is Control.RUN:
            self._collect()
        self._stop.set()
        self._drop_waiting_tasks()
        while self._tasks and self._control() is Control.SAVE_AND_STOP:
            self._collect()
        self._stop.clear()
        self._saves.close()

    def _submit(self, job: Job) -> None:
        folder = CellFolder.of(self._out, job.cell)
        with writing(folder.path):
            folder.error.unlink(missing_ok=True)
        self._tries[job.cell.key] += 1
        task = f"cell-{secrets.token_hex(8)}"
        files = mirroring.contents(folder)
        future = self._client.submit(run_remotely, job, files, self._channel, task, key=task)
        self._tasks[future] = job

    def _collect(self) -> None:
        """A task's last changes come with its result, so the queue's are applied before them."""
        time.sleep(POLL_SECONDS)
        ended = [future for future in self._tasks if future.done()]
        cells = {job.cell.key: job.cell for job in self._tasks.values()}
        for save in self._saves.get(batch=True):
            if save["cell"] in cells:
                mirroring.apply(save["changes"], CellFolder.of(self._out, cells[save["cell"]]))
        for future in ended:
            self._finish(future)

    def _finish(self, future: Any) -> None:
        job = self._tasks[future]
        folder = CellFolder.of(self._out, job.cell)
        try:
            changes = future.result()
        except Exception as error:
            write_atomically(folder.error, f"{type(error).__name__}: {error}".encode())
        else:
            mirroring.apply(changes, folder)
        self._forget(future)
        Event(future.key, self._client).clear()
        if self._control() is not Control.RUN:
            return
        if folder.missing(job.cell) and not folder.failure():
            if self._tries[job.cell.key] < MOST_TRIES:
                self._submit(job)
                return
            write_atomically(folder.error, f"its worker stopped {MOST_TRIES} times".encode())
        self._on_end(job)

    def _drop_waiting_tasks(self) -> None:
        for future in list(self._tasks):
            if not Event(future.key, self._client).is_set():
                self._forget(future)

    def _forget(self, future: Any) -> None:
        del self._tasks[future]
        future.release()
