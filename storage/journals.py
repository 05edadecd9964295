"""The folder that holds the games of an unfinished evaluation or tournament.

docs/formats.md describes it. It has a heading, and a NumPy file for each round of games.
"""

import io
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from ..envs.kit.errors import UsageError
from .files import claim, is_empty, is_leftover, write_atomically, write_json, writing
from .headings import Stored, read_stored

SUFFIX = ".unfinished"
DAMAGE = (OSError, ValueError, EOFError, BadZipFile, zlib.error)  # what a bad NumPy file raises
_HEADING = "journal.json"
_ROUND = re.compile(r"(\d+)_(\d+)\.npz")


class Signature(BaseModel):
    """What tells an agent from a changed one."""

    given: str | None = None  # the name or path with its options; None for an object or a class
    version: str | None = None
    play: str | None = None
    fingerprint: str | None = None  # of the code and weights of an agent that has no version

    @classmethod
    def of(cls, stored: BaseModel, prefix: str = "") -> "Signature":
        """From the fields of a result. Those that its file lacks stay unset."""
        names = {name: prefix + name for name in cls.model_fields}
        known = stored.model_fields_set
        return cls(**{name: getattr(stored, key) for name, key in names.items() if key in known})


class JournalHeading(Stored):
    kind: str = "journal"
    request: dict[str, Any]  # all else that decides the games
    matches: list[dict[str, Signature]]  # the players of each, by names such as "the agent mine"
    failed: list[str] = Field(default_factory=list)  # those whose errors stopped a match


def read_heading(folder: Path) -> JournalHeading | None:
    file = folder / _HEADING
    return read_stored(file, JournalHeading) if os.path.exists(file) else None  # noqa: PTH110


def pack(arrays: Any) -> bytes:
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    return content.getvalue()


def unpack(content: bytes) -> dict[str, NDArray[Any]]:
    return dict(np.load(io.BytesIO(content), allow_pickle=False))


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.heading = read_heading(folder)
        self._rounds: dict[int, set[int]] = defaultdict(set)  # each match's, by their first games
        for entry in folder.iterdir():
            if found := _ROUND.fullmatch(entry.name):
                self._rounds[int(found[1])].add(int(found[2]))

    def has_games(self, match: int | None = None) -> bool:
        return any(self._rounds.values()) if match is None else bool(self._rounds[match])

    def write_heading(self, heading: JournalHeading) -> None:
        write_json(self.folder / _HEADING, heading)
        self.heading = heading

    def write_round(self, match: int, first_game: int, content: bytes) -> None:
        write_atomically(self._file(match, first_game), content)
        self._rounds[match].add(first_game)

    def read_round(self, match: int, first_game: int) -> bytes | None:
        """None if it is missing or damaged, so that its games are played again."""
        with suppress(*DAMAGE):
            content = self._file(match, first_game).read_bytes()
            if len(unpack(content).get("outcome", ())):
                return content
        return None

    def forget(self, match: int) -> None:
        with writing(self.folder):
            for first_game in self._rounds.pop(match, ()):
                self._file(match, first_game).unlink(missing_ok=True)

    def clear(self) -> None:
        """The heading goes last, so that a kill in between leaves a journal that still opens."""
        with writing(self.folder):
            for entry in list(self.folder.iterdir()):
                if _ROUND.fullmatch(entry.name):
                    entry.unlink()
            (self.folder / _HEADING).unlink(missing_ok=True)
        self._rounds.clear()
        self.heading = None

    def _file(self, match: int, first_game: int) -> Path:
        return self.folder / f"{match:04}_{first_game:08}.npz"


@contextmanager
def claim_journal(folder: Path) -> Iterator[Journal]:
    """Be its only writer. If it is empty afterwards, the folder goes too."""
    with writing(folder):
        if folder.exists() and not (is_empty(folder) or (folder / _HEADING).exists()):
            raise UsageError(f"{folder} holds other files, so it was left alone")
    with ExitStack() as afterwards, claim(folder):
        afterwards.callback(_remove_if_empty, folder)
        yield Journal(folder)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError, UsageError):
        if is_empty(folder):
            for entry in filter(is_leftover, list(folder.iterdir())):
                entry.unlink()
            folder.rmdir()
