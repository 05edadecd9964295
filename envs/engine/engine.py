"""A mission's kernels. Each is compiled when it is first needed."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numba
import numpy as np

from ..kit.events import Log
from ..kit.mission import Mission
from ..kit.observers import Observer
from ..kit.records import Floats, Records, dtype_of
from ..kit.script import Script
from . import kernels
from .compiling import array_of, compile_kernel, type_of
from .config import Config
from .history import new_history
from .kernels import Kernel
from .pointers import link_loop

_COLUMN = array_of(np.int64, 1)
_TABLE = array_of(np.int64, 2)
_FLAGS = array_of(np.bool_, 2)


class Engine:
    def __init__(self, mission: Mission, scenario: np.dtype[Any]) -> None:
        self._title = mission.title
        self._rules = mission.rules
        self._scenario = array_of(scenario, 1)
        self._games = array_of(dtype_of(mission.game), 1)
        self._kernels: dict[Any, Kernel] = {}

    @cached_property
    def play(self) -> Kernel:
        log = array_of(dtype_of(Log), 1)
        history = type_of(new_history(1))
        arguments = log, numba.int64, self._games, history, _COLUMN, _TABLE, _TABLE
        return self._build(kernels.play_kernel(self._rules), *arguments)

    @cached_property
    def seat(self) -> Kernel:
        return self._build(kernels.seat_kernel(self._rules), numba.int64, self._games, _TABLE)

    @cached_property
    def fill_masks(self) -> Kernel:
        arguments = self._games, _COLUMN, _TABLE, array_of(np.int8, 3), _FLAGS
        return self._build(kernels.mask_kernel(self._rules), *arguments)

    @cached_property
    def score(self) -> Kernel:
        arguments = numba.boolean, self._games, array_of(np.float32, 2)
        return self._build(kernels.score_kernel(self._rules), *arguments)

    @cached_property
    def resample(self) -> Kernel:
        return self._build(kernels.resample_kernel(self._rules), self._games, _COLUMN, _COLUMN)

    def observe(self, observer: Observer) -> Kernel:
        key = observer.fill, observer.record
        if key not in self._kernels:
            records = array_of(observer_dtype(observer), 3)
            arguments = self._games, _COLUMN, _TABLE, array_of(np.float32, 3), records
            self._kernels[key] = self._build(kernels.observe_kernel(observer.fill), *arguments)
        return self._kernels[key]

    def fill_states(self, record: type) -> Kernel:
        assert self._rules.fill_state  # `register` checks that it comes with the record
        if record not in self._kernels:
            kernel = kernels.state_kernel(self._rules.fill_state)
            self._kernels[record] = self._build(kernel, self._games, array_of(dtype_of(record), 1))
        return self._kernels[record]

    def act(self, script: Script) -> Kernel:
        key = script.pick, type_of(script.style)
        if key not in self._kernels:
            arguments = key[1], self._games, _TABLE, _FLAGS, _TABLE
            self._kernels[key] = self._build(kernels.script_kernel(script.pick), *arguments)
        return self._kernels[key]

    def loop(
        self, make: Callable[[], Kernel], callees: tuple[Kernel, ...], arguments: Sequence[Any]
    ) -> Kernel:
        """A loop that calls other kernels. It must always get arguments of these types."""
        key = make, callees
        if key not in self._kernels:
            self._kernels[key] = self._link(make(), callees, arguments)
        return self._kernels[key]

    def _build(self, kernel: Kernel, *arguments: Any) -> Kernel:
        compiled: Kernel = compile_kernel(kernel, [self._scenario, *arguments], self._title)
        return compiled

    def _link(self, loop: Kernel, callees: tuple[Kernel, ...], arguments: Sequence[Any]) -> Kernel:
        return link_loop(loop, callees, arguments, self._title)


class PlainEngine(Engine):
    """The same kernels as plain Python, which checks every index and can be debugged."""

    def _build(self, kernel: Kernel, *arguments: Any) -> Kernel:
        return partial(_call_plainly, kernel)

    def _link(self, loop: Kernel, callees: tuple[Kernel, ...], arguments: Sequence[Any]) -> Kernel:
        return partial(_call_plainly, loop, *callees)


def _call_plainly(kernel: Kernel, *arguments: Any) -> None:
    def with_attributes(value: Any) -> Any:
        is_records = isinstance(value, np.ndarray) and value.dtype.names
        return value.view(np.recarray) if is_records else value

    with np.errstate(over="ignore"):  # the dice count on integer overflow
        kernel(*map(with_attributes, arguments))


def observer_dtype(observer: Observer) -> np.dtype[Any]:
    """NumPy cannot view an array as records of no size."""
    return dtype_of(observer.record) if observer.size else np.dtype(np.float32)


def as_records(features: Floats, observer: Observer) -> Records:
    """The same memory. `view` would first look through every field, which takes longer."""
    shape = *features.shape[:-1], min(observer.size, 1)
    return np.ndarray(shape, observer_dtype(observer), features)


_engines: dict[Any, Engine] = {}


def engine_for(config: Config) -> Engine:
    """Scenarios and versions with the same rules and records share one."""
    mission = config.mission
    scenario = config.record.dtype
    key = mission.rules, mission.game, scenario
    if key not in _engines:
        _engines[key] = Engine(mission, scenario)
    return _engines[key]
