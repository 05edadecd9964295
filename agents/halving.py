"""The arithmetic of sequential halving, for many decisions at once."""

import numpy as np
from numpy.typing import NDArray

from ..envs.kit.records import Bools, Ints

MAX_BUDGET = 100_000
SIMULATIONS_AT_ONCE = 2**20

Values = NDArray[np.float64]


def count_up(lengths: Ints) -> Ints:
    """[2, 3] gives [0, 1, 0, 1, 2]."""
    starts = lengths.cumsum() - lengths
    counts: Ints = np.arange(lengths.sum()) - np.repeat(starts, lengths)
    return counts


def best_few(scores: Values, among: Bools, counts: Ints) -> Bools:
    order = np.argsort(np.where(among, -scores, np.inf), axis=1, kind="stable")
    ranks = np.argsort(order, axis=1)
    best: Bools = among & (ranks < counts[:, None])
    return best


def copies_in_next_round(rivals: Ints, budget: Ints) -> Ints:
    """For one action and its rivals. It shares the budget equally with the rounds after it."""
    rounds = np.ceil(np.log2(np.maximum(rivals, 1))).astype(np.int64) + 1
    affordable = budget // (rivals + 1) * (rivals > 0)
    copies: Ints = np.minimum(np.maximum(affordable // rounds, 1), affordable)
    return copies
