"""Compiling entry points."""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

import numba
from numba.core import event

from ..kit.errors import UsageError
from ..kit.jit import _OPTIONS, F

_CONFIG: Any = numba.config


def source_digest(files: Iterable[Path]) -> str:
    """Of all that compiled code depends on. Numba's cache watches only an entry point's file."""
    core = sorted(Path(__file__).parents[1].glob("[ke]*/*.py"))
    digest = hashlib.sha256(f"{numba.__version__} {_CONFIG.BOUNDSCHECK}".encode())
    for file in [*core, *sorted(files)]:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


def entry_point(function: F, owner: str, digest: str) -> F:
    """Compiled on its first call, or loaded from the cache."""
    # The name is that of its cache files. Numba writes their index first, so under one name a save
    # that was cut short would leave the old code in force.
    function.__qualname__ = f"{owner.replace('-', '_')}_{digest}.{function.__name__}"
    kernel = numba.njit(nogil=True, **_OPTIONS)(function)
    if not _CONFIG.DISABLE_JIT:
        with suppress(RuntimeError):  # there is no folder that Numba may write to
            kernel.enable_caching()
    return cast(F, kernel)


def require_jit() -> None:
    if _CONFIG.DISABLE_JIT:
        raise UsageError("the engine runs only compiled. Unset NUMBA_DISABLE_JIT")


class _Notice(event.Listener):
    def __init__(self, subject: str) -> None:
        self.subject = subject
        self.given = False

    def on_start(self, event: Any) -> None:
        if not self.given:
            self.given = True
            again = "once"
            if event.data["dispatcher"].stats.cache_path is None:
                again = "at each start until NUMBA_CACHE_DIR names a folder to write to"
            notice = f"Compiling {self.subject}. This takes a minute or so, and happens {again}."
            print(notice, file=sys.stderr, flush=True)

    def on_end(self, event: Any) -> None:
        pass


@contextmanager
def announce_compiling(subject: str) -> Iterator[None]:
    """Tell the user if a call in this block misses the cache."""
    with event.install_listener("numba:compile", _Notice(subject)):
        yield
