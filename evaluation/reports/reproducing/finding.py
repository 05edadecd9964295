"""Finding the run behind an agent. It is known by its weights, since folders move."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from ....envs.kit.errors import UsageError
from ....storage.runs import Run, read_manifest, weights_file, weights_version
from ....storage.sweeps import CellFolder
from ..sources import Sources


def folder_in(name: str) -> Path:
    """Of an agent's name, such as `runs/a@500`."""
    return Path(os.path.expanduser(re.sub(r"@\d+$", "", name)))  # noqa: PTH111


class RunFinder:
    def __init__(self, sources: Sources) -> None:
        cells = [CellFolder.of(path, c) for path, i in sources.sweeps.items() for c in i.cells]
        self._sources = [*sources.runs, *(cell.run for cell in cells)]
        self._copies = [copy for cell in cells for copy in sorted(cell.agents.glob("*"))]
        self._checkpoints = cache(_checkpoints)

    def find(self, name: str, version: str | None, near: Path) -> Run | None:
        """`near` is the file or folder that names it. Without a version, the name must serve."""
        named = list(_places(folder_in(name), near))
        if version is None:
            runs = (run for folder in named for run in self._checkpoints(folder).values())
            step = name.rpartition("@")[2] if re.search(r"@\d+$", name) else None
            return next((run.at(step) if step else run for run in runs), None)
        for folder in [*named, *self._sources, *self._copies]:
            if run := self._checkpoints(folder).get(version):
                return run
        return None


def _places(folder: Path, near: Path) -> Iterator[Path]:
    """A stored path starts from wherever its command ran, most likely here or above the result."""
    yield folder
    yield from (parent / folder for parent in near.resolve().parents)


def _checkpoints(folder: Path) -> dict[str, Run]:
    """By their versions, from the last."""
    runs: dict[str, Run] = {}
    with suppress(UsageError, OSError, ValueError):
        manifest = read_manifest(folder)
        for checkpoint in reversed(manifest.checkpoints):
            if (file := weights_file(folder, checkpoint.steps)).is_file():
                runs.setdefault(weights_version(file), Run(folder, manifest, checkpoint))
    return runs
