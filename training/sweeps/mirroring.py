"""Keeping the sweep's copy of a cell's folder in step with the one on a worker."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypedDict

from ...envs.kit.errors import UsageError
from ...storage.files import write_atomically, writing
from ...storage.runs import MANIFEST
from ...storage.sweeps import CellFolder

Stamps = dict[str, tuple[int, int, int]]  # by a file's name; they change whenever it does


class Changes(TypedDict):
    """Files go by their names within the cell's folder."""

    written: dict[str, bytes]
    deleted: list[str]


def _stamps(folder: CellFolder, files: Iterable[Path]) -> Stamps:
    stats = {file.relative_to(folder.path).as_posix(): file.stat() for file in files}
    return {name: (stat.st_ino, stat.st_mtime_ns, stat.st_size) for name, stat in stats.items()}


def _files(folder: CellFolder) -> list[Path]:
    return [file for file in folder.path.rglob("[!.]*") if file.is_file()]


def _milestones(folder: CellFolder) -> list[Path]:
    """The files that vouch for others, in the order in which a cell writes them."""
    files = [folder.run / MANIFEST, folder.trained, *sorted(folder.results.glob("*.json"))]
    return [file for file in files if file.exists()]


def contents(folder: CellFolder) -> Changes:
    """What a worker needs to go on with the cell."""
    needed = [file for file in _files(folder) if not file.is_relative_to(folder.earlier)]
    return Changes(written=_read(folder, _stamps(folder, needed)), deleted=[])


def _read(folder: CellFolder, names: Iterable[str]) -> dict[str, bytes]:
    return {name: (folder.path / name).read_bytes() for name in names}


class ChangeTracker:
    def __init__(self, folder: CellFolder) -> None:
        self._folder = folder
        self._told = _stamps(folder, _files(folder))

    def at_rest(self) -> Changes:
        """What has changed since it was last asked. Nothing may be writing."""
        stamps = _stamps(self._folder, _files(self._folder))
        changes = self._changes_to(stamps)
        self._told = stamps
        return changes

    def after_a_save(self) -> Changes | None:
        """The same while the cell runs. None if it has saved nothing new, or is saving now."""
        folder = self._folder
        try:
            milestones = _stamps(folder, _milestones(folder))
            if milestones.items() <= self._told.items():
                return None
            stamps = _stamps(folder, _files(folder))
            changes = self._changes_to(stamps)
            if milestones != _stamps(folder, _milestones(folder)):
                return None
        except FileNotFoundError:
            return None
        self._told = stamps
        return changes

    def _changes_to(self, stamps: Mapping[str, tuple[int, int, int]]) -> Changes:
        changed = [name for name in stamps if stamps[name] != self._told.get(name)]
        deleted = [name for name in self._told if name not in stamps]
        return Changes(written=_read(self._folder, changed), deleted=deleted)


def apply(changes: Changes, folder: CellFolder) -> None:
    def stage(name: str) -> tuple[bool, ...]:
        """A file that vouches for others is written after them."""
        file = folder.path / name
        return file.parent == folder.results, file == folder.trained, file.name == MANIFEST

    for name in [*changes["written"], *changes["deleted"]]:
        if not (folder.path / name).resolve().is_relative_to(folder.path.resolve()):
            raise UsageError(f"a worker named the file {name!r}, which is outside its cell")
    for name in sorted(changes["written"], key=stage):
        write_atomically(folder.path / name, changes["written"][name])
    with writing(folder.path):
        for name in changes["deleted"]:
            (folder.path / name).unlink(missing_ok=True)
