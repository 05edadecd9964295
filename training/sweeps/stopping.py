"""Ctrl-C and SIGTERM. The cells save a checkpoint first, and a second signal ends them at once."""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from enum import Enum, auto
from time import monotonic

POLL_SECONDS = 0.2
SAVE_SECONDS = 30


class Control(Enum):
    """What the sweep wants of its cells."""

    RUN = auto()
    SAVE_AND_STOP = auto()
    KILL = auto()


class _Terminated(BaseException):
    pass


def run_until_stopped(
    job: Callable[[Callable[[], Control]], None], on_stop: Callable[[], None]
) -> None:
    """The job is given a function to poll. It runs in a thread, where no signal can cut it off."""
    control = Control.RUN
    with _deferred_sigterm(), ThreadPoolExecutor(1) as thread:
        try:
            running = thread.submit(job, lambda: control)
            try:
                _wait_for(running)
            except (KeyboardInterrupt, _Terminated):
                control = Control.SAVE_AND_STOP
                on_stop()
                _wait_for(running, SAVE_SECONDS)
                raise
        finally:
            control = Control.KILL
    running.result()


def _wait_for(running: Future[None], seconds: float = float("inf")) -> None:
    """In short waits, since a signal that reaches another thread does not end a long one."""
    deadline = monotonic() + seconds
    while not running.done() and monotonic() < deadline:
        wait([running], POLL_SECONDS)


@contextmanager
def _deferred_sigterm() -> Iterator[None]:
    """SIGTERM still ends the process, after the clean-up. A caller's own handler is left alone."""

    def unwind(number: int, frame: object) -> None:
        raise _Terminated

    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    except _Terminated:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)
        raise SystemExit(128 + signal.SIGTERM) from None  # a container's first process ignores it
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
