"""An array of games, and the engine calls that act on it."""

from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kit.dice import derive
from ..kit.errors import whole_number
from ..kit.events import Event, Log, take_events
from ..kit.game import ANY_SIDE, Task
from ..kit.observers import EMPTY_OBSERVER, Observer
from ..kit.records import (
    Bools,
    Floats,
    Ints,
    Records,
    bytes_of,
    copy_records,
    dtype_of,
    new_records,
)
from .config import Config
from .engine import Engine, as_records, engine_for
from .history import Choices, History, doubled, new_history, spare_room, steps_of
from .kernels import Kernel
from .pickling import WritableWhenUnpickled, writable
from .stepping import BatchState, Observations, Step, StepOptions, stepping_loop
from .threads import share_rows, thread_count

MAX_BATCH_SIZE = 65_536
MAX_GAME_ID = 2**62
_BLOCK_BYTES = 2**18  # of games and features: what a processor keeps close at hand
_OUTCOMES = np.array([(1, -1), (-1, 1), (0, 0)], np.int8)  # by winner; NO_WINNER is the last


class Origins(NamedTuple):
    """Where simulated games started: each is one of `games`, resampled for a side with a seed."""

    games: NDArray[np.uint8]
    index: Ints  # type: ignore[assignment]
    sides: Ints
    seeds: Ints

    def take(self, rows: Ints) -> "Origins":
        return Origins(self.games, self.index[rows], self.sides[rows], self.seeds[rows])


@cache
def _silent_log() -> Records:
    return new_records(Log, 1)


class Games(WritableWhenUnpickled):
    """Trusts its callers: agents and actions must be valid before they come here."""

    def __init__(
        self, config: Config, records: Records, threads: int = 1, recording: bool = False
    ) -> None:
        self.config = config
        self.records = records
        self.count = len(records)
        self.rows = np.arange(self.count)
        self.threads = thread_count(threads)
        self.history = new_history(self.count)
        self.origins: Origins | None = None
        self.replayable = True  # the history gives the same games again
        self.recording = recording and self.count == 1
        self.events: list[Event] = []  # while recording; the owner clears it
        self.changes = 0  # so that a view can tell that it is out of date
        self._room = 0  # the least that any row's history has

    @classmethod
    def blank(
        cls, config: Config, count: int, threads: int = 1, recording: bool = False
    ) -> "Games":
        count = whole_number("the number of games", count, 1, MAX_BATCH_SIZE)
        return cls(config, new_records(config.mission.game, count), threads, recording)

    @classmethod
    def started(cls, config: Config, key: int, game_id: int) -> "Games":
        """One game at its start, which keeps its events."""
        game = cls.blank(config, 1, recording=True)
        game.records["game_id"] = game_id
        nobody = np.zeros((1, 0), np.int64)
        game.play(np.array([Task.START]), nobody, nobody, key)
        return game

    def __getstate__(self) -> dict[str, Any]:
        cached = "engine", "log", "_bytes"
        state = {name: value for name, value in vars(self).items() if name not in cached}
        return state | {"records": self.records.view(np.uint8)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self.records = writable(self.records.view(dtype_of(self.config.mission.game)))

    @cached_property
    def engine(self) -> Engine:
        return engine_for(self.config)

    @cached_property
    def _bytes(self) -> NDArray[np.uint8]:
        return bytes_of(self.records)

    @cached_property
    def log(self) -> Records:
        if not self.recording:
            return _silent_log()
        log = new_records(Log, 1)
        log["enabled"] = True
        return log

    def keep_events(self, wanted: bool) -> None:
        self.recording = wanted and self.count == 1
        vars(self).pop("log", None)

    def run(self, kernel: Kernel, shared: tuple[Any, ...], *rows: Any) -> None:
        share_rows(self.threads, kernel, (self.config.record, *shared), rows)

    def make_room(self, choices: int) -> History:
        """The history, with room for so many more choices in each row."""
        if self._room < choices:
            while spare_room(self.history) < choices:
                self.history = doubled(self.history)
            self._room = spare_room(self.history)
        self._room -= choices
        return self.history

    def note_change(self, unknown_length: bool = False) -> None:
        """After a kernel has played. One that played any number of steps says so."""
        self.changes += 1
        if unknown_length:
            self._room = 0
        if self.recording:
            self.events += take_events(self.log)

    def stepping_call(
        self, observer: Observer, state: BatchState, step: Step, seen: Observations
    ) -> tuple[Kernel, Ints, tuple[Any, ...]]:
        """The stepping loop, the rows of a block, and its arguments that have a row for each."""
        engine = self.engine
        row_bytes = self.records.itemsize + seen.observation[0].nbytes
        block = self.rows[: 1 + _BLOCK_BYTES // row_bytes]
        records = as_records(seen.observation, observer)
        rows = self.records, self._bytes, self.history, state, step, seen, records
        options = StepOptions(0, 0, False, 0, False, 0)
        arguments = self.config.record, self.log, options, 0, block, *rows
        observe = engine.observe(observer)
        callees = engine.play, engine.seat, engine.fill_masks, observe, engine.score
        return engine.loop(stepping_loop, callees, arguments), block, rows

    def play(self, tasks: Ints, agents: Ints, actions: Ints, key: int = 0) -> None:
        """A seat with nothing to decide must hold the agent -1. The key is for games that start."""
        history = self.make_room(agents.shape[1])
        self.run(self.engine.play, (self.log, key), self.records, history, tasks, agents, actions)
        self.note_change()

    def play_choices(self, choices: Choices) -> None:
        """In the only game."""
        self.play(np.array([Task.STEP]), np.array([[*choices]]), np.array([[*choices.values()]]))

    def seat(self, side: int) -> Ints:
        agents = np.empty((self.count, self.config.seating.seats[side]), np.int64)
        self.run(self.engine.seat, (side,), self.records, agents)
        return agents

    def empty_observations(self, shape: tuple[int, ...], observer: Observer) -> Observations:
        return Observations(
            np.empty((*shape, observer.size), np.float32),
            np.empty((*shape, len(self.config.mission.actions)), np.int8),
            np.empty(shape, np.bool_),
        )

    def observe(
        self, agents: Ints, observer: Observer = EMPTY_OBSERVER, rows: Ints | None = None
    ) -> Observations:
        """In all games, or those in `rows`. The agent -1 sees nothing, and can only pass."""
        features, masks, active = seen = self.empty_observations(agents.shape, observer)
        rows = self.rows if rows is None else rows
        self.run(self.engine.fill_masks, (self.records,), rows, agents, masks, active)
        if observer.size:
            records = as_records(features, observer)
            self.run(
                self.engine.observe(observer), (self.records,), rows, agents, features, records
            )
        return seen

    def state(self) -> Floats:
        record = self.config.mission.require("state_features")
        states = new_records(record, self.count)
        self.run(self.engine.fill_states(record), (), self.records, states)
        return states.view(np.float32).reshape(self.count, -1)

    def total_reward(self, shaped: bool) -> Floats:
        totals = np.zeros((self.count, len(self.config.seating.names)), np.float32)
        self.run(self.engine.score, (shaped,), self.records, totals)
        return totals

    def outcome(self, rows: Bools) -> NDArray[np.int8]:
        """For each side of the finished games in `rows`: 1 won, -1 lost, 0 drew. Elsewhere 0."""
        outcome = np.zeros((self.count, 2), np.int8)
        outcome[rows] = _OUTCOMES[self.records["winner"][rows]]
        return outcome

    def steps_of(self, row: int) -> list[Choices]:
        """Since the row's game started, or was simulated."""
        return steps_of(self.history, row)

    def decision_seeds(self, rows: Ints) -> Ints:
        seeds: Ints = derive(self.records["agent_key"][rows], self.records["steps"][rows])
        return seeds

    def sides_of(self, side: int, rows: Ints) -> Ints:
        """ANY_SIDE stands for the one that must decide in each game."""
        return self.records["mover"][rows] if side == ANY_SIDE else np.full(len(rows), side)

    def resample(self, records: Records, sides: Ints, seeds: Ints) -> None:
        """Give games fresh dice, and draw anew all that a side does not know."""
        self.run(self.engine.resample, (), records, sides, seeds)

    def as_known(self, side: int, rows: Ints) -> Records:
        """Resampled copies of some games. They are the same whatever the secrets are."""
        known = copy_records(self.records, rows)
        seeds = derive(self.decision_seeds(rows), np.full(len(rows), MAX_GAME_ID))
        self.resample(known, self.sides_of(side, rows), seeds)
        return known

    def take(self, rows: Ints) -> "Games":
        """Exact copies of some games."""
        games = Games(self.config, copy_records(self.records, rows), self.threads)
        games.history = History._make(array[rows] for array in self.history)
        games.origins = self.origins.take(rows) if self.origins else None
        games.replayable = self.replayable
        games.engine = self.engine
        return games

    def origins_for(self, side: int, rows: Ints, seeds: Ints) -> Origins:
        """For simulations of some games, one for each seed. Nothing of their dice is in it."""
        sources, index = np.unique(rows, return_inverse=True)
        known = copy_records(self.records, sources)
        self.resample(known, self.sides_of(side, sources), np.zeros(len(sources), np.int64))
        return Origins(bytes_of(known), index, self.sides_of(side, rows), seeds)

    @classmethod
    def starting_at(
        cls, config: Config, origins: Origins, threads: int = 1, recording: bool = False
    ) -> "Games":
        raw = origins.games.take(origins.index, axis=0)
        games = cls(config, raw.reshape(-1).view(dtype_of(config.mission.game)), threads, recording)
        games.resample(games.records, origins.sides, origins.seeds)
        games.origins = origins
        return games
