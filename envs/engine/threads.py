"""Sharing the rows of a kernel's arguments among threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from ..kit.errors import whole_number
from .kernels import Kernel

MAX_THREADS = 256
FEWEST_IN_A_PART = 24  # games: fewer are done before another thread wakes


def allowed_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count(threads: int | None) -> int:
    """None is every allowed core, within the OMP_NUM_THREADS that a scheduler may have set."""
    if threads is not None:
        return whole_number("threads", threads, 1, MAX_THREADS)
    limit = os.environ.get("OMP_NUM_THREADS", "")
    most = int(limit) if limit.isdecimal() and int(limit) else MAX_THREADS
    return min(allowed_cores(), most, MAX_THREADS)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """By process, since a fork takes no thread along. It starts threads only as they are needed."""
    return ThreadPoolExecutor(MAX_THREADS, "hullbreach")


def run_together(jobs: Sequence[Callable[[], None]]) -> None:
    """Each job on a thread of its own. None is still running when this returns or raises."""
    others = [_pool(os.getpid()).submit(job) for job in jobs[1:]]
    try:
        jobs[0]()
    finally:
        wait(others)
    for other in others:
        other.result()


def _part(rows: Any, start: int, stop: int) -> Any:
    if isinstance(rows, np.ndarray):
        return rows[start:stop]
    return rows._make(array[start:stop] for array in rows)


def share_rows(
    threads: int,
    kernel: Kernel,
    shared: tuple[Any, ...],
    rows: tuple[Any, ...],
    fewest: int = FEWEST_IN_A_PART,
) -> None:
    """Each of `rows` is an array, or a named tuple of arrays, and the first is an array."""
    total = len(rows[0])
    parts = min(threads, total // fewest)
    if parts < 2:
        kernel(*shared, *rows)
        return
    edges = [total * part // parts for part in range(parts + 1)]
    pieces = ([_part(array, *ends) for array in rows] for ends in pairwise(edges))
    run_together([partial(kernel, *shared, *piece) for piece in pieces])
