"""A sweep from its file to its results."""

import os
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from rich.progress import Progress

from ...envs.engine.threads import allowed_cores
from ...envs.kit.errors import UsageError, as_path, whole_number
from ...envs.registry import find_mission
from ...envs.scenarios.toml import read_text
from ...evaluation.progress import progress_bar
from ...storage.files import check_empty, claim, write_json
from ...storage.headings import MAX_BYTES, read_stored
from ...storage.sweeps import SWEEP_INDEX, CellFolder, ListedCell, SweepIndex
from .agents import copy_runs
from .cell import Cell, Job
from .conformance import protocol_followed
from .file import SweepFile, parse_sweep
from .grid import cells_of, is_scenario_file
from .listing import Sweep
from .local import import_path, run_locally
from .stopping import run_until_stopped
from .user_code import CodeChecker, Outdated

_STOPPING = "Stopping, once the cells have saved. Ctrl-C stops them at once."


class Source(NamedTuple):
    """A sweep file. That of a protocol is on no disk."""

    file: Path  # its paths start from this one's folder
    text: str
    error_prefix: str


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
    path = as_path("file", file)
    folder = Path("runs", path.stem) if out is None else as_path("out", out)
    error_prefix = f"sweep {path}: "
    with _blaming(error_prefix):
        source = Source(path, read_text(path), error_prefix)
    return run_sweep(
        source,
        folder,
        workers=workers,
        cluster=cluster,
        device=device,
        dry_run=dry_run,
        progress=progress,
    )


def run_sweep(
    source: Source,
    folder: Path,
    *,
    workers: int | None,
    cluster: str | None,
    device: str,
    dry_run: bool,
    progress: bool,
) -> Sweep:
    if cluster is not None and workers is not None:
        raise UsageError("give --workers or --cluster, not both")
    workers = whole_number("workers", allowed_cores() if workers is None else workers, 1, 1024)
    with _blaming(source.error_prefix):
        plan = parse_sweep(source.text)
    stored_cells = _check_folder(folder)
    with _blaming(source.error_prefix):
        cells = cells_of(plan, source.file.parent, stored_cells)
        index = _index_of(plan, cells, source, folder)
    path = import_path(source.file.parent)
    if dry_run:
        return Sweep(folder, cells, _outdated(cells, folder, path))
    result = Sweep(folder, cells)
    with _connect(cluster) as client, claim(folder), progress_bar(progress) as bar:
        _check_folder(folder)  # another run may have come and gone
        write_json(folder / SWEEP_INDEX, index)
        _set_aside_outdated(cells, folder, path, bar)
        jobs = [Job(cell=cell, argv=sys.argv, device=device) for cell in result.missing]
        for job in jobs:
            copy_runs(job.cell, CellFolder.of(folder, job.cell))
        on_end = _announcer(result, len(jobs), bar)
        if client is None:
            run = partial(run_locally, jobs, folder, path, workers, on_end)
        else:
            from .cluster import run_on_cluster

            if jobs and not client.nthreads():
                bar.console.print(f"Waiting for a worker to join {cluster}.")
            run = partial(run_on_cluster, jobs, folder, client, on_end)
        run_until_stopped(run, on_stop=lambda: bar.console.print(_STOPPING))
    return result


@contextmanager
def _blaming(prefix: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{prefix}{error}") from None


def _check_folder(folder: Path) -> Sequence[ListedCell]:
    """It must be a sweep's, or empty. Gives the cells that it lists."""
    if not os.path.lexists(folder / SWEEP_INDEX):
        check_empty(folder)
        return []
    return read_stored(folder / SWEEP_INDEX, SweepIndex).cells


def _index_of(plan: SweepFile, cells: list[Cell], source: Source, folder: Path) -> SweepIndex:
    home = source.file.parent
    missions = [find_mission(mission) for mission in {cell.mission for cell in cells}]
    index = SweepIndex(
        description=plan.description,
        command=shlex.join(["hullbreach", "sweep", str(source.file), "--out", str(folder)]),
        file=source.file.name,
        source=source.text,
        scenario_files={
            name: read_text(as_path("scenario", home / name))
            for name in [*plan.scenarios, *plan.evaluate.scenarios]
            if any(is_scenario_file(mission, name, home) for mission in missions)
        },
        protocol=protocol_followed(plan, cells),
        cells=cells,
    )
    if len(index.model_dump_json(indent=2)) > MAX_BYTES // 2:  # it must open again
        raise UsageError("its cells' labels and tests are too many to list")
    return index


def _connect(cluster: str | None) -> AbstractContextManager[Any]:
    if cluster is None:
        return nullcontext()
    if not find_spec("distributed"):
        raise UsageError("--cluster needs Dask: pip install 'hullbreach[cluster]'")
    from .cluster import connect

    return connect(cluster)


def _outdated(cells: Sequence[Cell], folder: Path, path: Sequence[Path]) -> dict[str, Outdated]:
    checker = CodeChecker(path)
    found = {cell.key: checker.check(CellFolder.of(folder, cell)) for cell in cells}
    return {key: outdated for key, outdated in found.items() if outdated}


def _set_aside_outdated(
    cells: Sequence[Cell], folder: Path, path: Sequence[Path], bar: Progress
) -> None:
    outdated = _outdated(cells, folder, path)
    for file in sorted({cause.changed_file for cause in outdated.values()}):
        bar.console.print(f"{file} has changed, so the cells that ran it are done again.")
    for cell in cells:
        if cell.key not in outdated:
            continue
        if outdated[cell.key].needs_training:
            CellFolder.of(folder, cell).set_aside_training()
        else:
            CellFolder.of(folder, cell).set_aside_results()


def _announcer(result: Sweep, total: int, bar: Progress) -> Callable[[Job], None]:
    task = bar.add_task("Sweep", total=total, note="")
    numbers = count(1)

    def announce(job: Job) -> None:
        state = f"{job.cell.label}, seed {job.cell.seed}: {result.state_of(job.cell)}"
        bar.console.print(f"[{next(numbers)}/{total}] {state}", soft_wrap=True)
        bar.advance(task)

    return announce
