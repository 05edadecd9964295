"""95% intervals for win rates, and for their differences on shared games."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..envs.core.records import Bools

Interval = tuple[float, float]
_Z = NormalDist().inv_cdf(0.975)


def wilson(wins: int, games: int) -> Interval:
    from scipy.stats import binomtest

    low, high = binomtest(wins, games).proportion_ci(0.95, "wilson")
    return float(low), float(high)


def paired_interval(first: Bools, second: Bools) -> Interval:
    """For the first win rate less the second: Bonett and Price's adjusted Wald interval.

    One game is added to each kind of disagreement, so the interval keeps its coverage, and some
    width, when the agents seldom disagree.
    """
    games = len(first) + 2
    only_first = (int((first & ~second).sum()) + 1) / games
    only_second = (int((second & ~first).sum()) + 1) / games
    centre = only_first - only_second
    margin = _Z * math.sqrt((only_first + only_second - centre**2) / games)
    return max(centre - margin, -1.0), min(centre + margin, 1.0)


def frequencies(words: NDArray[Any]) -> dict[str, int]:
    """The commonest first."""
    values, counts = np.unique(words, return_counts=True)
    return {str(values[i]): int(counts[i]) for i in np.argsort(-counts, kind="stable")}
