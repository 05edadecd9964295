"""Writing files so that a reader finds the old one or the new one, and reading them back."""

import csv
import io
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..envs.core.errors import UsageError

_LOCK = ".lock"


def write_atomically(file: Path, content: bytes) -> None:
    draft = file.with_name(f".{file.name}.{os.getpid()}.tmp")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {file}: {error.strerror}") from None


def write_json(file: Path, content: Any) -> None:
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
    try:
        with file.open("rb") as stream:
            found = stream.read(1024).decode(errors="replace")
    except FileNotFoundError:
        return
    except OSError as error:
        raise UsageError(f"cannot write {file}: {error.strerror}") from None
    if found and not found.startswith(start):
        raise UsageError(f"{file} holds something other than {what}, so it was left alone")


def check_empty(folder: Path, flag: str = "--out") -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give {flag} a new or empty folder")
    if folder.exists() and any(entry.name != _LOCK for entry in folder.iterdir()):
        raise UsageError(f"{folder} holds other files. Give {flag} a new or empty folder")


@contextmanager
def claim(folder: Path, writer: str) -> Iterator[None]:
    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UsageError(f"another {writer} is writing to {folder}") from None
    except OSError as error:
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()
