"""What a network reads of a decision: the situation, and a row for each legal action.

A row holds the features named `ACTION.x`. Few actions are legal at a time, which makes this far
smaller than the observation.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ..envs.engine.compiling import compile_kernel, type_of
from ..envs.engine.view import View
from ..envs.kit.errors import UsageError
from ..envs.kit.mission import Mission
from ..envs.kit.records import Floats, Ints, Mask
from ..storage.runs import Architecture


class Inputs(NamedTuple):
    situation: Floats  # decisions, features
    counts: Ints  # decisions: the legal actions of each
    actions: Ints  # all of those, in order
    rows: Floats  # a row for each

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
        )


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


class Reader:
    def __init__(self, mission: Mission, architecture: Architecture) -> None:
        for pattern in (*architecture.only, *architecture.ignore):
            if not any(fnmatchcase(name, pattern) for name in mission.observer().features):
                raise UsageError(f"the pattern {pattern!r} matches no feature of {mission.name}")
        situation, columns = [], dict[str, int]()
        cells: dict[str, list[tuple[int, int]]] = {action: [] for action in mission.actions}
        for feature, name in enumerate(mission.observer().features):
            owner, _, kind = name.partition(".")
            if not _matches(name, architecture.only) or _matches(name, architecture.ignore):
                continue
            if owner in cells:
                cells[owner].append((columns.setdefault(kind, len(columns)), feature))
            else:
                situation.append(feature)
        self.situation_width, self.row_width = len(situation), max(len(columns), 1)
        self._situation = np.array(situation, np.uint32)
        self._cells = np.array([*chain(*cells.values())], np.uint32).reshape(-1, 2)
        self._starts = np.cumsum([0, *map(len, cells.values())], dtype=np.uint32)
        self._features, self._actions = len(mission.observer().features), len(mission.actions)

    def read(self, view: View) -> Inputs:
        """Of the active seats."""
        seats, size = np.flatnonzero(view.active), view.active.size
        features = np.ascontiguousarray(view.observation, np.float32).reshape(size, self._features)
        masks = np.ascontiguousarray(view.action_mask, np.int8).reshape(size, self._actions)
        counts = np.count_nonzero(masks, axis=1)[seats]
        inputs = Inputs(
            np.empty((len(seats), self.situation_width), np.float32),
            counts,
            np.empty(counts.sum(), np.int64),
            np.zeros((counts.sum(), self.row_width), np.float32),
        )
        arguments = features, masks, seats, self._situation, self._starts, self._cells, inputs
        _compiled_gather(*map(type_of, arguments))(*arguments)
        return inputs


def _gather(
    features: Floats, masks: Mask, seats: Ints, wanted: Any, starts: Any, cells: Any, out: Inputs
) -> None:
    row = 0
    for decision in range(len(seats)):
        seen, mask = features[seats[decision]], masks[seats[decision]]
        for place in range(len(wanted)):
            out.situation[decision, place] = seen[wanted[place]]
        for action in range(len(mask)):
            if mask[action]:
                out.actions[row] = action
                for cell in range(starts[action], starts[action + 1]):
                    out.rows[row, cells[cell, 0]] = seen[cells[cell, 1]]
                row += 1


@cache
def _compiled_gather(*signature: Any) -> Any:
    return compile_kernel(_gather, signature, "the inputs of the network")
