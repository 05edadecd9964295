"""Noticing that a user's code has changed since a cell ran it. Looking imports nothing."""

import ast
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ...envs.kit.identity import digest
from ...storage.files import write_json
from ...storage.sweeps import CellFolder, UsedCode, read_code

_INSTALLED = ("site-packages", "dist-packages")


def _fingerprint(file: Path) -> str:
    """Comments and layout do not count."""
    try:
        return digest(ast.unparse(ast.parse(file.read_bytes())))
    except (OSError, SyntaxError, ValueError):
        return "unreadable"


def _loaded_sources() -> dict[str, tuple[Path, Path]]:
    """For each module, the folder that it was imported from, and its file within that."""
    sources = {}
    for name, module in list(sys.modules.items()):
        file = Path(getattr(module, "__dict__", {}).get("__file__") or "")
        depth = name.count(".") + (file.name == "__init__.py")
        if file.suffix == ".py" and depth < len(file.parents):
            sources[name] = file.parents[depth], file.relative_to(file.parents[depth])
    return sources


def note_code(record: Path, named: Iterable[str]) -> None:
    """Add the loaded files of the named modules' packages, and of the modules that lie beside them.

    A file keeps its first fingerprint, since an edit after that is not what the process runs.
    """
    sources = _loaded_sources()
    modules = [name for name in named if name in sources]
    packages = {name.partition(".")[0] for name in modules}
    own_folders = {sources[name][0] for name in modules if sources[name][0].name not in _INSTALLED}
    files = read_code(record)
    for name, (folder, file) in sources.items():
        package = name.partition(".")[0]
        is_users = package in packages or folder in own_folders
        if is_users and package != "hullbreach" and file.as_posix() not in files:
            files[file.as_posix()] = _fingerprint(folder / file)
    if files:
        write_json(record, UsedCode(files=files))


class Outdated(NamedTuple):
    changed_file: str
    needs_training: bool


class CodeChecker:
    def __init__(self, import_path: Sequence[Path]) -> None:
        self._import_path = import_path
        self._fingerprints: dict[str, str | None] = {}

    def check(self, folder: CellFolder) -> Outdated | None:
        for record in (folder.training_code, folder.evaluation_code):
            for file, then in read_code(record).items():
                if file not in self._fingerprints:
                    self._fingerprints[file] = self._fingerprint_now(file)
                if self._fingerprints[file] not in (then, None):
                    return Outdated(file, needs_training=record == folder.training_code)
        return None

    def _fingerprint_now(self, file: str) -> str | None:
        """None if it is not on this machine, as when only a cluster's workers have it."""
        folders = list(self._import_path)
        package, *inside = Path(file).parts
        if inside and package.isidentifier() and package not in sys.modules:
            spec = find_spec(package)  # an editable install may be on no path
            places = spec.submodule_search_locations if spec else None
        else:
            places = getattr(sys.modules.get(package), "__path__", None)
        folders += [Path(place).parent for place in places or []]
        found = next((folder / file for folder in folders if (folder / file).is_file()), None)
        return _fingerprint(found) if found else None
