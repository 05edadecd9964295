"""An array of games, and the engine calls that act on it."""

import os
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kit.dice import derive
from ..kit.errors import one_of, whole_number
from ..kit.events import Event, Log, take_events
from ..kit.game import ANY_SIDE, Task
from ..kit.records import Bools, Floats, Ints, Mask, Records, copy_records, dtype_of, new_records
from .config import Config
from .kernels import Engine, Kernel, compiled_engine
from .stepping import BatchState, Step, StepOptions

MAX_GAMES = 65_536
MAX_THREADS = 256
MAX_GAME_ID = 2**62
# One seed gives each purpose its own games, so that no training game can be in a test.
STREAMS = ("training", "validation", "evaluation")
_FEWEST_TO_SHARE = 48  # of a part of the games: fewer are done before another thread wakes
_BLOCK_BYTES = 2**18  # of games and features: what a processor keeps close at hand
_OUTCOMES = np.array([(1, -1), (-1, 1), (0, 0)], np.int8)  # by winner; NO_WINNER is the last


class Sight(NamedTuple):
    """What some agents see. Each array starts with the axes games and seats."""

    observation: Floats
    action_mask: Mask
    active: Bools


class Moves(NamedTuple):
    """One step of some games."""

    rows: Ints
    actions: Ints  # rows, seats: -1 where there was nothing to decide


@cache
def _silent_log() -> Records:
    return new_records(Log, 1)


def _part(rows: Any, start: int, stop: int) -> Any:
    if isinstance(rows, np.ndarray):
        return rows[start:stop]
    return rows._make(array[start:stop] for array in rows)


class Games:
    """Trusts its callers: agents and actions must be valid before they come here."""

    _REBUILT: tuple[str, ...] = ("engine", "log", "_pools")  # left out of copies

    def __init__(self, config: Config, count: int, threads: int = 1, recording: bool = False):
        self.config = config
        self.count = whole_number("the number of games", count, 1, MAX_GAMES)
        self.threads = min(whole_number("threads", threads, 1, MAX_THREADS), self.count)
        self.recording = recording and count == 1
        self.events: list[Event] = []  # while recording; the owner clears it
        self.tape: list[Moves] | None = None  # set it to a list to keep every step
        self.records = new_records(config.mission.game, count)
        self.rows = np.arange(self.count)
        self.key = 0
        self.changes = 0

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name not in self._REBUILT}
        return state | {"records": self.records.view(np.uint8)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.records = state["records"].view(dtype_of(self.config.mission.game))

    @cached_property
    def engine(self) -> Engine:
        return compiled_engine(self.config.mission, self.config.record, _silent_log())

    @cached_property
    def log(self) -> Records:
        if not self.recording:
            return _silent_log()
        log = new_records(Log, 1)
        log["enabled"] = True
        return log

    @cached_property
    def _pools(self) -> dict[int, ThreadPoolExecutor]:
        """By process, since a fork takes no thread with it."""
        return defaultdict(lambda: ThreadPoolExecutor(self.threads - 1))

    def run(self, kernel: Kernel, shared: tuple[Any, ...], *rows: Any) -> None:
        """Call a kernel, with the rows shared out among the threads. They are arrays, or tuples."""
        count = len(rows[0])
        if self.threads == 1 or count < min(self.count, _FEWEST_TO_SHARE):
            kernel(self.config.record, *shared, *rows)
            return
        edges = [count * part // self.threads for part in range(self.threads + 1)]
        own, *others = (
            (self.config.record, *shared, *(_part(array, start, stop) for array in rows))
            for start, stop in pairwise(edges)
        )
        jobs = [self._pools[os.getpid()].submit(kernel, *arguments) for arguments in others]
        kernel(*own)
        for job in jobs:
            job.result()

    def seed(self, seed: int | None, stream: str) -> None:
        """A seed of None takes entropy from the system."""
        entropy = None if seed is None else whole_number("seed", seed, 0)
        purpose = STREAMS.index(one_of("stream", stream, STREAMS))
        sequence = np.random.SeedSequence(entropy, spawn_key=(purpose,))
        self.key = int(sequence.generate_state(1, np.uint64)[0]) >> 1

    def run_stages(
        self, terms: StepOptions, stages: int, ledger: BatchState, step: Step, sight: Sight
    ) -> None:
        self.changes += 1
        raw = self.records.view(np.uint8).reshape(self.count, -1)
        as_records = sight.observation.view(dtype_of(self.config.mission.observation))
        block = 1 + _BLOCK_BYTES // (raw[0].nbytes + sight.observation[0].nbytes)
        shared = self.log, terms, stages, self.rows[:block]
        self.run(self.engine.run_stages, shared, self.records, raw, ledger, step, sight, as_records)
        if self.recording:
            self.events += take_events(self.log)

    def play(self, tasks: Ints, agents: Ints, actions: Ints) -> None:
        """A seat with nothing to decide must hold the agent -1."""
        self.changes += 1
        if self.tape is not None:
            rows = np.flatnonzero((tasks == Task.STEP) & ~self.records["over"])
            self.tape.append(Moves(rows, np.where(agents[rows] >= 0, actions[rows], -1)))
        self.run(self.engine.play, (self.log, self.key), self.records, tasks, agents, actions)
        if self.recording:
            self.events += take_events(self.log)

    def seat(self, side: int) -> Ints:
        agents = np.empty((self.count, self.config.seating.seats[side]), np.int64)
        self.run(self.engine.seat, (side,), self.records, agents)
        return agents

    def empty_sight(self, agents: Ints, features: bool = True) -> Sight:
        mission = self.config.mission
        return Sight(
            np.empty((*agents.shape, len(mission.features) * features), np.float32),
            np.empty((*agents.shape, len(mission.action_names)), np.int8),
            np.empty(agents.shape, np.bool_),
        )

    def look(self, agents: Ints, buffers: Sight | None = None, rows: Ints | None = None) -> Sight:
        """In all games, or those in `rows`. The agent -1 sees nothing, and can only pass."""
        features, mask, active = sight = buffers or self.empty_sight(agents)
        as_records = features.view(dtype_of(self.config.mission.observation))
        rows = self.rows if rows is None else rows
        self.run(
            self.engine.look, (self.records,), rows, agents, features, as_records, mask, active
        )
        return sight

    def state(self) -> Floats:
        states = new_records(self.config.mission.state_features, self.count).reshape(-1, 1)
        self.run(self.engine.fill_state, (), self.records, states)
        return states.view(np.float32)

    def outcome(self, rows: Bools) -> NDArray[np.int8]:
        """For each side of the finished games in `rows`: 1 won, -1 lost, 0 drew. Elsewhere 0."""
        outcome = np.zeros((self.count, 2), np.int8)
        outcome[rows] = _OUTCOMES[self.records["winner"][rows]]
        return outcome

    def decision_seeds(self, rows: Ints) -> Ints:
        seeds: Ints = derive(self.records["agent_key"][rows], self.records["steps"][rows])
        return seeds

    def as_known(self, side: int, rows: Ints) -> Records:
        """Copies of some games with fresh dice, and all that a side does not know drawn anew.

        ANY_SIDE stands for the one that must decide in each game.
        """
        known = copy_records(self.records, rows)
        sides = known["mover"].copy() if side == ANY_SIDE else np.full(len(rows), side)
        seeds = derive(self.decision_seeds(rows), np.full(len(rows), MAX_GAME_ID))
        self.run(self.engine.resample_hidden, (), known, sides, seeds)
        return known
