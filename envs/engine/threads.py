"""Sharing the rows of a kernel's arguments among threads."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np

from ..kit.errors import whole_number
from .kernels import Kernel

MAX_THREADS = 256
_FEWEST_TO_SHARE = 48  # of a part of the games: fewer are done before another thread wakes


def _part(rows: Any, start: int, stop: int) -> Any:
    if isinstance(rows, np.ndarray):
        return rows[start:stop]
    return rows._make(array[start:stop] for array in rows)


class Threads:
    def __init__(self, count: int, games: int) -> None:
        self.count = min(whole_number("threads", count, 1, MAX_THREADS), games)
        self._games = games
        self._pools: dict[int, ThreadPoolExecutor] = {}  # by process: a fork takes no thread along

    def __reduce__(self) -> tuple[Any, ...]:
        return Threads, (self.count, self._games)

    def run(self, kernel: Kernel, shared: tuple[Any, ...], rows: tuple[Any, ...]) -> None:
        """Each of `rows` is an array, or a named tuple of arrays, and the first is an array."""
        total = len(rows[0])
        if self.count == 1 or total < min(self._games, _FEWEST_TO_SHARE):
            kernel(*shared, *rows)
            return
        if os.getpid() not in self._pools:
            self._pools[os.getpid()] = ThreadPoolExecutor(self.count - 1)
        edges = [total * part // self.count for part in range(self.count + 1)]
        own, *others = ([_part(array, *ends) for array in rows] for ends in pairwise(edges))
        jobs = [self._pools[os.getpid()].submit(kernel, *shared, *part) for part in others]
        kernel(*shared, *own)
        for job in jobs:
            job.result()
