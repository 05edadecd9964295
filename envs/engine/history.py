"""The actions of each row's game so far. With its start they give the game again, and its events.

Writing them costs next to nothing, where a log of events in every row would slow the batch.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kit.jit import rule
from ..kit.records import Ints
from ..kit.validation import MAX_ACTIONS, MAX_AGENTS

_NEW_STEP = MAX_ACTIONS * MAX_AGENTS
_FIRST_CAPACITY = 64

Choices = dict[int, int]  # the action of each agent that decides in one step


class History(NamedTuple):
    entries: NDArray[np.int32]  # rows, capacity: an action, its agent, and whether it opens a step
    lengths: Ints
    keys: Ints  # from which each game was started


def new_history(rows: int) -> History:
    entries = np.zeros((rows, _FIRST_CAPACITY), np.int32)
    return History(entries, np.zeros(rows, np.int64), np.zeros(rows, np.int64))


def doubled(history: History) -> History:
    capacity = history.entries.shape[1]
    return history._replace(entries=np.pad(history.entries, ((0, 0), (0, capacity))))


def spare_room(history: History) -> int:
    """In the fullest row."""
    return int(history.entries.shape[1] - history.lengths.max())


@rule
def note_choice(history: History, row: int, agent: int, action: int, opens_step: bool) -> None:
    """The caller has made room."""
    history.entries[row, history.lengths[row]] = (
        action + agent * MAX_ACTIONS + opens_step * _NEW_STEP
    )
    history.lengths[row] += 1


@rule
def rows_of(history: History, start: int, stop: int) -> History:
    rows = slice(start, stop)
    return History(history.entries[rows], history.lengths[rows], history.keys[rows])


def steps_of(history: History, row: int) -> list[Choices]:
    steps: list[Choices] = []
    for entry in history.entries[row, : history.lengths[row]].tolist():
        if entry >= _NEW_STEP:
            steps.append({})
        agent, action = divmod(entry % _NEW_STEP, MAX_ACTIONS)
        steps[-1][agent] = action
    return steps
