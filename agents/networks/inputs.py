"""What a network reads of a decision: the situation, a row for each legal action, and any board.

Few actions are legal at a time, so the rows are few.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from ...envs.engine.compiling import compile_kernel, type_of
from ...envs.engine.spec import Spec
from ...envs.engine.view import View
from ...envs.kit.records import Bools, Floats, Ints, Mask
from .layouts import Layout, board_of


class Inputs(NamedTuple):
    situation: Floats  # decisions, features
    counts: Ints  # decisions: the legal actions of each
    actions: Ints  # all of those, in order
    rows: Floats  # a row for each
    board: NDArray[np.float16]  # decisions, planes, height, width
    state: Floats  # decisions, features: for a central critic alone, and otherwise empty

    @staticmethod
    def join(parts: Sequence["Inputs"]) -> "Inputs":
        if len(parts) == 1:
            return parts[0]
        return Inputs(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, decisions: Ints) -> "Inputs":
        counts = self.counts[decisions]
        ends = self.counts.cumsum()[decisions]
        rows = np.repeat(ends - counts.cumsum(), counts) + np.arange(counts.sum())
        return Inputs(
            self.situation.take(decisions, axis=0),
            counts,
            self.actions[rows],
            self.rows.take(rows, axis=0),
            self.board.take(decisions, axis=0),
            self.state.take(decisions, axis=0),
        )


class Preprocessor:
    """Turns observations and masks into a network's `Inputs`."""

    def __init__(self, spec: Spec, layout: Layout) -> None:
        self.observation = spec.observation
        self._feature_count = spec.observer.size
        self._action_count = len(spec.action_names)

        self._board = board_of(spec)
        self._planes = list(layout.planes)
        self.board_shape = (len(self._planes), self._board.shape[1], self._board.shape[2])

        self._situation = np.array(layout.situation, np.uint32)
        self._blank = np.array(layout.blank, np.int64)
        self.situation_width = len(self._situation)

        rows = layout.rows
        in_order = sorted(chain.from_iterable(row.items() for row in rows))
        names = dict.fromkeys(name for _, name in in_order)
        columns = {name: column for column, name in enumerate(names)}
        self.row_width = max(len(columns), 1)
        cells = [(columns[name], feature) for row in rows for feature, name in row.items()]
        self._cells = np.array(cells, np.uint32).reshape(-1, 2)
        self._starts = np.cumsum([0, *map(len, rows)], dtype=np.uint32)  # of each action's cells

    @property
    def bytes_per_decision(self) -> int:
        """Roughly, since the rows depend on how many actions are legal."""
        return 4 * (self.situation_width + len(self._cells)) + 2 * math.prod(self.board_shape)

    def read(self, view: View) -> Inputs:
        """Of the active seats."""
        return self.read_arrays(view.observation, view.action_mask, view.active)

    def read_arrays(self, observation: Floats, action_mask: Mask, active: Bools) -> Inputs:
        seats = np.flatnonzero(active)
        features = np.require(observation, np.float32, ["C", "W"]).reshape(
            active.size, self._feature_count
        )
        masks = np.require(action_mask, np.int8, ["C", "W"]).reshape(
            active.size, self._action_count
        )
        counts = np.count_nonzero(masks, axis=1)[seats]
        situation = np.empty((len(seats), self.situation_width), np.float32)
        actions = np.empty(counts.sum(), np.int64)
        rows = np.zeros((counts.sum(), self.row_width), np.float32)
        tables = self._situation, self._starts, self._cells
        arguments = features, masks, seats, *tables, situation, actions, rows
        _compiled_gather(*map(type_of, arguments))(*arguments)
        situation[:, self._blank] = 0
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


def _gather(
    features: Floats,
    masks: Mask,
    seats: Ints,
    wanted: Any,
    starts: Any,
    cells: Any,
    situation: Floats,
    actions: Ints,
    rows: Floats,
) -> None:
    row = 0
    for decision in range(len(seats)):
        seen = features[seats[decision]]
        mask = masks[seats[decision]]
        for place in range(len(wanted)):
            situation[decision, place] = seen[wanted[place]]
        for action in range(len(mask)):
            if mask[action]:
                actions[row] = action
                for cell in range(starts[action], starts[action + 1]):
                    rows[row, cells[cell, 0]] = seen[cells[cell, 1]]
                row += 1


@cache
def _compiled_gather(*signature: Any) -> Any:
    return compile_kernel(_gather, signature, "the inputs of the network")
