"""Reading what a report is made from."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ...envs.kit.errors import UsageError
from ...storage.evaluations import StoredEvaluation
from ...storage.files import is_leftover
from ...storage.headings import read_stored
from ...storage.runs import MANIFEST, Manifest, read_manifest
from ...storage.sweeps import SWEEP_INDEX, SweepIndex
from ...storage.tournaments import Standings
from .protocols import studies_of_protocols
from .studies import Comparison, Study, studies_of_runs, studies_of_sweep

RUN_EVALUATION = "evaluation.json"  # where `exploit` leaves its result


@dataclass
class Sources:
    sweeps: dict[Path, SweepIndex] = field(default_factory=dict)
    runs: dict[Path, Manifest] = field(default_factory=dict)
    tournaments: dict[Path, Standings] = field(default_factory=dict)
    evaluations: dict[Path, StoredEvaluation] = field(default_factory=dict)
    skipped: dict[Path, str] = field(default_factory=dict)  # and why

    @cached_property
    def studies(self) -> list[Study | Comparison]:
        free = {path: index for path, index in self.sweeps.items() if index.protocol is None}
        swept = [study for path, index in free.items() for study in studies_of_sweep(path, index)]
        return [*studies_of_protocols(self.sweeps), *swept, *studies_of_runs(self.runs)]


def read_sources(paths: Sequence[Path], own_files: Iterable[Path]) -> Sources:
    """`own_files` are those that the report writes, which are not worth naming as skipped."""
    reader = _Reader(never_skipped=[*paths, *own_files])
    for path in paths:
        if not path.exists():
            raise UsageError(f"there is no {path}")
        if path.is_dir() and not _is_run_or_sweep(path):
            reader.read_folder(path)
        else:
            reader.read(path)
    if not reader.seen:
        raise UsageError("name at least one run, sweep or results file")
    return reader.sources


def _is_run_or_sweep(folder: Path) -> bool:
    return os.path.isfile(folder / SWEEP_INDEX) or os.path.isfile(folder / MANIFEST)  # noqa: PTH113


class _Reader:
    def __init__(self, never_skipped: Iterable[Path]) -> None:
        self.sources = Sources()
        self.seen: set[Path] = set()
        self._never_skipped = {path.resolve() for path in never_skipped}

    def read(self, path: Path) -> None:
        if path.resolve() in self.seen:
            return
        if (path / SWEEP_INDEX).is_file():
            self._read_sweep(path)
        elif path.is_dir():
            self._read_run(path)
        else:
            self._read_results(path)
        self.seen.add(path.resolve())

    def read_folder(self, folder: Path) -> None:
        """It stands for the runs, sweeps and results that lie directly in it."""
        entries = [entry for entry in sorted(folder.iterdir()) if not is_leftover(entry)]
        for entry in entries:
            if _is_run_or_sweep(entry) or (entry.suffix.lower() == ".json" and entry.is_file()):
                self._read_or_skip(entry)
            elif entry.resolve() not in self._never_skipped:
                self.sources.skipped[entry] = "it is no run, sweep, evaluation or tournament"
        if not any(entry.resolve() in self.seen for entry in entries):
            causes = [why for why in self.sources.skipped.values() if "cannot read" in why]
            found = f"holds none that opens: {causes[0]}" if causes else "holds none"
            raise UsageError(f"{folder} is neither a run nor a sweep, and {found}")

    def _read_or_skip(self, path: Path) -> None:
        try:
            self.read(path)
        except UsageError as error:
            if path.resolve() not in self._never_skipped:
                self.sources.skipped[path] = str(error)

    def _read_sweep(self, path: Path) -> None:
        index = self.sources.sweeps[path] = read_stored(path / SWEEP_INDEX, SweepIndex)
        listed = {cell.key for cell in index.cells}
        for cell in sorted((path / "cells").glob("*")):
            if cell.name not in listed:
                self.sources.skipped[cell] = "it is no cell of the sweep's present file"

    def _read_run(self, path: Path) -> None:
        self.sources.runs[path] = read_manifest(path)
        for file in sorted(path.glob("*.json")):
            if file.name != MANIFEST:
                self._read_or_skip(file)

    def _read_results(self, file: Path) -> None:
        result = read_stored(file, Standings, StoredEvaluation)
        if isinstance(result, Standings):
            self.sources.tournaments[file] = result
        elif isinstance(result, StoredEvaluation):
            self.sources.evaluations[file] = result
