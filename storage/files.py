"""Writing files so that a reader finds the old one or the new one, and a writer harms none."""

import csv
import io
import json
import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from ..envs.kit.errors import UsageError

_LOCK = ".hullbreach.lock"
_DRAFTS = ".hullbreach-*.draft"


@contextmanager
def writing(target: Path) -> Iterator[None]:
    """Names the target, and the cause, if the system refuses."""
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot write {target}: {error.strerror}") from None


def write_atomically(file: Path, content: bytes) -> None:
    with writing(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.parent / _DRAFTS.replace("*", secrets.token_hex(6))
        try:
            with draft.open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)


def write_json(file: Path, content: Any) -> None:
    content = content.model_dump(mode="json") if isinstance(content, BaseModel) else content
    write_atomically(file, json.dumps(content, indent=2).encode() + b"\n")


def write_csv(file: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([header, *([_as_cell(value) for value in row] for row in rows)])
    write_atomically(file, text.getvalue().encode())


def _as_cell(value: Any) -> Any:
    """A spreadsheet would run some labels as formulas, unless they start with an apostrophe."""
    risky = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if risky else value


def check_replaceable(file: Path, start: str | tuple[str, ...], what: str) -> None:
    """An earlier file of the same kind may be replaced. Nothing else may."""
    found = ""
    with writing(file), suppress(FileNotFoundError), file.open("rb") as stream:
        found = stream.read(1024).decode(errors="replace")
    if found and not found.startswith(start):
        raise UsageError(f"{file} holds something other than {what}, so it was left alone")
    with writing(file):  # now, and not after the work
        nearest = next(folder for folder in file.absolute().parents if folder.exists())
        tempfile.TemporaryFile(dir=nearest).close()


def is_empty(folder: Path) -> bool:
    """But for what a killed writer leaves."""
    with writing(folder):
        return all(entry.name == _LOCK or entry.match(_DRAFTS) for entry in folder.iterdir())


def check_empty(folder: Path, flag: str = "--out") -> None:
    with writing(folder):
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder} is a file. Give {flag} a new or empty folder")
        if folder.exists() and not is_empty(folder):
            raise UsageError(f"{folder} holds other files. Give {flag} a new or empty folder")


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Be the folder's only writer. The lock ends with its process, however that ends."""
    lock = FileLock(folder / _LOCK, timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise UsageError(f"another run is writing to {folder}") from None
    try:
        with writing(folder):
            for draft in [*folder.glob(_DRAFTS), *folder.glob(f"*/{_DRAFTS}")]:
                draft.unlink(missing_ok=True)
        yield
    finally:
        lock.release()


@contextmanager
def claim_empty(folder: Path, flag: str = "--out") -> Iterator[None]:
    """For a folder that is filled once. Its files then keep others out, so no lock stays."""
    check_empty(folder, flag)
    with claim(folder):
        check_empty(folder, flag)
        yield
    with suppress(OSError):
        (folder / _LOCK).unlink()
