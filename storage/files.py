"""Writing files so that a reader finds the old one or the new one, and a writer harms none."""

import codecs
import csv
import json
import os
import re
import secrets
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import BaseModel

from ..envs.kit.errors import UsageError
from .locks import LOCK, check_not_lost, is_lock, locked

_DRAFT = re.compile(r"\.hullbreach-[0-9a-f]+\.draft")
_MOST_BYTES_SEARCHED = 256 * 2**20


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Names the target, and the cause, if the system refuses."""
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot write {target}: {error.strerror}") from None


@contextmanager
def replacing(file: Path) -> Iterator[BinaryIO]:
    """A stream for content too large to hold. It becomes the file only once it is whole."""
    check_not_lost(file)
    with writing(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.parent / f".hullbreach-{secrets.token_hex(6)}.draft"
        try:
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)


def write_atomically(file: Path, content: bytes) -> None:
    with replacing(file) as stream:
        stream.write(content)


def write_json(file: Path, content: Any) -> None:
    content = content.model_dump(mode="json") if isinstance(content, BaseModel) else content
    write_atomically(file, json.dumps(content, indent=2).encode() + b"\n")


def write_csv(file: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with replacing(file) as stream:
        table = csv.writer(codecs.getwriter("utf-8")(stream))
        table.writerow(header)
        table.writerows([_as_cell(value) for value in row] for row in rows)


def _as_cell(value: Any) -> Any:
    """A spreadsheet would run some labels as formulas, unless they start with an apostrophe."""
    risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value


def check_target(file: Path, is_ours: Callable[[Path], bool], what: str) -> None:
    """An earlier file of the same kind may be replaced, and so may an empty one. Nothing else may.

    Whether the folder can be written to is also found out now, and not after the work.
    """
    with writing(file):
        with suppress(FileNotFoundError):
            found = file.lstat()
            if not stat.S_ISREG(found.st_mode):
                raise UsageError(f"{file} is a folder, link or device, so it was left alone")
            if found.st_size and not is_ours(file):
                raise UsageError(f"{file} holds something other than {what}, so it was left alone")
        nearest = next(folder for folder in file.absolute().parents if folder.exists())
        tempfile.TemporaryFile(dir=nearest).close()


def check_replaceable(file: Path, start: str | tuple[str, ...], what: str) -> None:
    """For text, which is ours if it starts as ours does."""
    check_target(file, lambda _: _head(file, 1024).decode(errors="replace").startswith(start), what)


def check_marked(file: Path, mark: str, what: str) -> None:
    """For a picture, which is ours if it has the mark that we put in its metadata."""
    check_target(file, lambda _: mark.encode() in _head(file, _MOST_BYTES_SEARCHED), what)


def _head(file: Path, size: int) -> bytes:
    with file.open("rb") as stream:
        return stream.read(size)


def is_leftover(entry: Path) -> bool:
    """Whether it is what a killed writer leaves: a lock, or half a file."""
    return is_lock(entry) or _DRAFT.fullmatch(entry.name) is not None


def is_empty(folder: Path) -> bool:
    with writing(folder):
        return all(map(is_leftover, folder.iterdir()))


def check_empty(folder: Path, flag: str = "--out") -> None:
    with writing(folder):
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder} is a file. Give {flag} a new or empty folder")
        if folder.exists() and not is_empty(folder):
            raise UsageError(f"{folder} holds other files. Give {flag} a new or empty folder")


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. The lock ends with its process, however that ends."""
    with ExitStack() as held:
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            held.enter_context(locked(folder))
            _delete_drafts(folder)
        yield


def _delete_drafts(folder: Path) -> None:
    """A linked folder is not ours, and may have a writer of its own."""
    inner = [entry for entry in folder.iterdir() if entry.is_dir() and not entry.is_symlink()]
    for place in [folder, *inner]:
        for entry in place.glob("*.draft"):
            if _DRAFT.fullmatch(entry.name):
                entry.unlink(missing_ok=True)


@contextmanager
def claim_once(folder: Path) -> Iterator[None]:
    """For a folder that is filled once. Its files then keep others out, so no lock stays."""
    with claim(folder):
        yield
    with suppress(OSError):
        (folder / LOCK).unlink()
