"""Marking rules for Numba, and compiling entry points with a cache that notices every edit."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# Rules allocate nothing, so they do without Numba's reference counting, which is slow.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_CORE_SOURCES = (
    "bits",
    "dice",
    "engine",
    "events",
    "features",
    "game",
    "jit",
    "pointers",
    "records",
    "sweep",
    "turn_based",
)


def rule(function: F) -> F:
    """Leave a function as plain Python, and let compiled code call it."""
    return register_jitable(**_OPTIONS)(function)


def source_digest(files: Iterable[Path]) -> str:
    """Numba's cache watches only an entry point's own file, so each closes over this digest."""
    core = [Path(__file__).with_stem(name) for name in _CORE_SOURCES]
    digest = hashlib.sha256(f"boundscheck={numba.config.BOUNDSCHECK}".encode())  # type: ignore[attr-defined]
    for file in [*core, *sorted(files)]:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def entry_point(function: F, owner: str, signature: Any = None) -> F:
    # Closures of one name would share a cache file, and their symbols would clash.
    function.__qualname__ = f"{owner}.{function.__name__}"
    return cast(F, numba.njit(signature, cache=True, nogil=True, **_OPTIONS)(function))


class _Notice(event.Listener):
    def __init__(self, subject: str) -> None:
        self.subject = subject
        self.given = False

    def on_start(self, event: Any) -> None:
        if not self.given:
            self.given = True
            print(
                f"Compiling {self.subject}. This happens once, and takes a minute or so.",
                file=sys.stderr,
                flush=True,
            )

    def on_end(self, event: Any) -> None:
        pass


@contextmanager
def announce_compiling(subject: str) -> Iterator[None]:
    """Tell the user if a call in this block misses the cache."""
    with event.install_listener("numba:compile", _Notice(subject)):
        yield
