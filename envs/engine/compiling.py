"""Compiling a kernel, or loading it from Numba's cache."""

import gc
import sys
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.core.errors import TypingError

from ..kit import linking
from ..kit.diagnostics import CompileError, first_cause
from ..kit.errors import UsageError
from ..kit.jit import NUMBA_OPTIONS
from .fingerprint import fingerprint

_CONFIG: Any = numba.config
_LOCK = threading.RLock()
_kernels: dict[str, Any] = {}
_by_variant: dict[tuple[Any, Hashable], Any] = {}
_announced: set[str] = set()


def array_of(dtype: Any, dimensions: int) -> Any:
    """The type of a contiguous, writable array, for a signature."""
    return type_of(np.empty((0,) * dimensions, dtype))


def type_of(value: object) -> Any:
    return numba.typeof(value)  # type: ignore[no-untyped-call]


def compile_kernel(function: Callable[..., None], signature: Sequence[Any], subject: str) -> Any:
    """A dispatcher for this one signature. `subject` says what is compiled, if the cache misses."""
    if _CONFIG.DISABLE_JIT:
        raise UsageError("the engine runs only compiled. Unset NUMBA_DISABLE_JIT")
    digest = fingerprint(function, _compiler_version(), _CONFIG.BOUNDSCHECK, *map(str, signature))  # type: ignore[arg-type]
    with _LOCK:
        if digest not in _kernels:
            # This names its cache files. Numba writes their index first, so under one name for
            # all versions, a save that was cut short would leave the old code in force.
            function.__qualname__ = f"{function.__name__}_{digest}"
            _kernels[digest] = _compile(function, tuple(signature), subject)
        return _kernels[digest]


def kernel_for(function: Callable[..., Any], *arguments: Any, variant: Hashable = None) -> Any:
    """A kernel that is no mission's. Calls with the same `variant` must have the same types."""
    if (function, variant) not in _by_variant:
        signature = [type_of(argument) for argument in arguments]
        _by_variant[function, variant] = compile_kernel(function, signature, "the network")
    return _by_variant[function, variant]


@cache
def _compiler_version() -> tuple[object, ...]:
    return numba.__version__, NUMBA_OPTIONS, Path(linking.__file__).read_bytes()


def _compile(function: Callable[..., None], signature: tuple[Any, ...], subject: str) -> Any:
    kernel: Any = numba.njit(nogil=True, pipeline_class=linking.KernelCompiler, **NUMBA_OPTIONS)(
        function
    )
    with suppress(RuntimeError):  # there is no folder that Numba may write to
        kernel.enable_caching()
    with event.install_listener("numba:compile", _Notice(subject, kernel)), _collector_paused():
        try:
            kernel.compile(signature)
        except (EOFError, UnpicklingError):  # a cache file was cut off, as by a power cut
            for file in Path(kernel.stats.cache_path).glob(f"*{function.__qualname__}*"):
                file.unlink(missing_ok=True)
            kernel.compile(signature)
        except TypingError as error:
            raise CompileError(
                f"{subject} does not compile. A rule takes or returns something other than its "
                f"place in the mission asks for: {first_cause(error)}"
            ) from error
    kernel.disable_compile()
    return kernel


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Numba makes millions of objects, and looking through them takes a sixth of its time."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


class _Notice(event.Listener):
    """Tells the user once for each subject."""

    def __init__(self, subject: str, kernel: Any) -> None:
        self._subject = subject
        self._kernel = kernel

    def on_start(self, event: Any) -> None:
        if event.data["dispatcher"] is not self._kernel or self._subject in _announced:
            return
        _announced.add(self._subject)
        again = "once for each part that you use"
        if self._kernel.stats.cache_path is None:
            again = "at each start until NUMBA_CACHE_DIR names a folder to write to"
        print(f"Compiling {self._subject}. This happens {again}.", file=sys.stderr, flush=True)

    def on_end(self, event: Any) -> None:
        pass
