"""What a network reads of a decision: the situation, a row for each legal action, and any board.

Few actions are legal at a time, so the rows are few.
"""

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from ...envs.engine.compiling import kernel_for
from ...envs.engine.pickling import WritableWhenUnpickled
from ...envs.engine.spec import Spec
from ...envs.engine.threads import share_rows
from ...envs.engine.view import View
from ...envs.kit.errors import UsageError
from ...envs.kit.jit import rule
from ...envs.kit.records import Bools, Floats, Ints, Mask
from .layouts import Layout, board_of

_FEWEST_IN_A_PART = 256  # decisions that are worth waking a thread for


class Inputs(NamedTuple):
    situation: Floats  # decisions, features
    counts: Ints  # decisions: the legal actions of each
    actions: Ints  # all of those, in order
    rows: Floats  # for each, its own features and then zeros
    board: NDArray[np.float16]  # decisions, planes, height, width
    state: Floats  # decisions, features: for a central critic alone, and otherwise empty

    @staticmethod
    def join(parts: Sequence["Inputs"]) -> "Inputs":
        if len(parts) == 1:
            return parts[0]
        return Inputs(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, decisions: Ints, threads: int = 1) -> "Inputs":
        counts = self.counts[decisions]
        sources = self.counts.cumsum()[decisions] - counts
        targets = counts.cumsum() - counts
        situation = np.empty((len(decisions), self.situation.shape[1]), np.float32)
        actions = np.empty(counts.sum(), np.int64)
        rows = np.empty((len(actions), self.rows.shape[1]), np.float32)
        shared = self.situation, self.actions, self.rows, actions, rows
        each = decisions, counts, sources, targets, situation
        share_rows(threads, kernel_for(_take, *shared, *each), shared, each, _FEWEST_IN_A_PART)
        board = self.board.take(decisions, axis=0)
        return Inputs(situation, counts, actions, rows, board, self.state.take(decisions, axis=0))


class Tables(NamedTuple):
    """Where the inputs are in an observation. Unsigned, to save the test for a negative index."""

    situation: NDArray[np.uint32]
    blank: NDArray[np.uint32]  # places in the situation that are left at zero
    sizes: NDArray[np.uint32]  # actions: how many features each has
    features: NDArray[np.uint32]  # actions, the most features
    columns: NDArray[np.uint32]  # and which weights read each. The spare column reads nothing


def _tables(layout: Layout) -> tuple[Tables, int]:
    """And the number of columns."""
    in_order = sorted(chain.from_iterable(row.items() for row in layout.rows))
    names = dict.fromkeys(name for _, name in in_order)
    numbers = {name: column for column, name in enumerate(names)}
    width = max(len(numbers), 1)
    sizes = np.array([len(row) for row in layout.rows], np.uint32)
    features = np.zeros((len(sizes), sizes.max()), np.uint32)
    columns = np.full_like(features, width)
    for action, row in enumerate(layout.rows):
        features[action, : len(row)] = list(row)
        columns[action, : len(row)] = [numbers[name] for name in row.values()]
    situation = np.array(layout.situation, np.uint32)
    return Tables(situation, np.array(layout.blank, np.uint32), sizes, features, columns), width


class Preprocessor(WritableWhenUnpickled):
    """Turns observations and masks into a network's `Inputs`."""

    def __init__(self, spec: Spec, layout: Layout) -> None:
        self.observation = spec.observation
        self._feature_count = spec.observer.size
        self._action_count = len(spec.action_names)

        self._board = board_of(spec)
        self._planes = list(layout.planes)
        self.board_shape = (len(self._planes), self._board.shape[1], self._board.shape[2])

        self.tables, self.row_width = _tables(layout)
        self.situation_width = len(layout.situation)

    @property
    def bytes_per_decision(self) -> int:
        """Roughly, since the rows depend on how many actions are legal."""
        features = self.situation_width + int(self.tables.sizes.sum())
        return 4 * features + 2 * math.prod(self.board_shape)

    def read(self, view: View) -> Inputs:
        """Of the active seats."""
        threads = view._games.threads
        return self.read_arrays(view.observation, view.action_mask, view.active, threads)

    def read_arrays(
        self, observation: Floats, action_mask: Mask, active: Bools, threads: int = 1
    ) -> Inputs:
        seats = np.flatnonzero(active)
        features = np.require(observation, np.float32, ["C", "W"])
        features = features.reshape(active.size, self._feature_count)
        masks = np.require(action_mask, np.int8, ["C", "W"])
        masks = masks.reshape(active.size, self._action_count)
        counts = np.empty(len(seats), np.int64)
        kernel_for(_count, masks, seats, counts)(masks, seats, counts)
        if not counts.all():
            raise UsageError("an active seat's action mask allows no action")
        firsts = counts.cumsum() - counts
        situation = np.empty((len(seats), self.situation_width), np.float32)
        actions = np.empty(counts.sum(), np.int64)
        rows = np.empty((len(actions), self.tables.features.shape[1]), np.float32)
        shared = self.tables, features, masks, actions, rows
        each = seats, firsts, situation
        share_rows(threads, kernel_for(_gather, *shared, *each), shared, each, _FEWEST_IN_A_PART)
        planes = self._read_planes(features, seats)
        no_state = np.empty((len(seats), 0), np.float32)
        return Inputs(situation, counts, actions, rows, planes, no_state)

    def _read_planes(self, features: Floats, seats: Ints) -> NDArray[np.float16]:
        """In half precision, which halves a rollout. torch converts far faster than NumPy."""
        if not self._planes:
            return np.empty((len(seats), *self.board_shape), np.float16)
        planes: NDArray[np.float16] = torch.from_numpy(self._board.part_of(features)).half().numpy()
        if len(seats) < len(planes):
            planes = planes[seats]
        return planes[:, self._planes] if len(self._planes) < planes.shape[1] else planes


@rule
def gather_decision(
    tables: Tables, seen: Floats, mask: Mask, situation: Floats, actions: Ints, rows: Floats
) -> int:
    """Gives the number of legal actions, which fill the start of `actions` and `rows`."""
    for place in range(len(situation)):
        situation[place] = seen[tables.situation[place]]
    for place in tables.blank:
        situation[place] = 0.0
    count = 0
    for action in range(len(mask)):
        if mask[action]:
            actions[count] = action
            row = rows[count]
            features = tables.features[action]
            size = tables.sizes[action]
            for cell in range(len(row)):
                row[cell] = seen[features[cell]] if cell < size else 0.0
            count += 1
    return count


@rule
def _copy(source: Any, target: Any) -> None:
    for place in range(len(target)):
        target[place] = source[place]


def _take(
    all_situations: Floats,
    all_actions: Ints,
    all_rows: Floats,
    actions: Ints,
    rows: Floats,
    decisions: Ints,
    counts: Ints,
    sources: Ints,
    targets: Ints,
    situation: Floats,
) -> None:
    for number in range(len(decisions)):
        _copy(all_situations[decisions[number]], situation[number])
        for row in range(counts[number]):
            actions[targets[number] + row] = all_actions[sources[number] + row]
            _copy(all_rows[sources[number] + row], rows[targets[number] + row])


def _count(masks: Mask, seats: Ints, counts: Ints) -> None:
    for decision in range(len(seats)):
        mask = masks[seats[decision]]
        count = 0
        for action in range(len(mask)):
            count += mask[action] != 0
        counts[decision] = count


def _gather(
    tables: Tables,
    features: Floats,
    masks: Mask,
    actions: Ints,
    rows: Floats,
    seats: Ints,
    firsts: Ints,
    situation: Floats,
) -> None:
    for decision in range(len(seats)):
        seat = seats[decision]
        own = slice(firsts[decision], len(actions))
        gather_decision(
            tables, features[seat], masks[seat], situation[decision], actions[own], rows[own]
        )
