"""95% intervals: over games for win rates and their differences, and over training seeds."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev

from ..envs.kit.records import Bools

Interval = tuple[float, float]
Z = NormalDist().inv_cdf(0.975)


def wilson(wins: int, games: int) -> Interval:
    from scipy.stats import binomtest

    low, high = binomtest(wins, games).proportion_ci(0.95, "wilson")
    return float(low), float(high)


def wilson_around(rate: float, games: int) -> Interval:
    """For a rate that may lie between two whole numbers of wins."""
    wins = round(rate * games, 6)
    return wilson(math.floor(wins), games)[0], wilson(math.ceil(wins), games)[1]


def paired_interval(first: Bools, second: Bools) -> Interval:
    """For the first win rate less the second: Bonett and Price's adjusted Wald interval.

    One game is added to each kind of disagreement, so the interval keeps its coverage, and some
    width, when the agents seldom disagree.
    """
    games = len(first) + 2
    only_first = (int((first & ~second).sum()) + 1) / games
    only_second = (int((second & ~first).sum()) + 1) / games
    centre = only_first - only_second
    margin = Z * math.sqrt((only_first + only_second - centre**2) / games)
    return max(centre - margin, -1.0), min(centre + margin, 1.0)


def shared_games_interval(won: Bools) -> Interval:
    """For the mean win rate of several rows that share their games, and so part of their luck.

    It is Wilson's, for the number of separate games that would give the same variance.
    """
    rate = float(won.mean())
    variance = float(won.mean(axis=0).var())
    rows, games = won.shape
    worth = min(rate * (1 - rate) / variance, rows) if variance else 1.0
    return wilson_around(rate, round(games * worth))


def seeds_interval(rates: Sequence[float]) -> Interval | None:
    """Student's, for the mean of win rates from separate trainings."""
    from scipy.stats import t

    if len(rates) < 2:
        return None
    margin = float(t.ppf(0.975, len(rates) - 1)) * stdev(rates) / math.sqrt(len(rates))
    return max(fmean(rates) - margin, 0.0), min(fmean(rates) + margin, 1.0)


def seeds_difference(first: Sequence[float], second: Sequence[float]) -> Interval | None:
    """Welch's, for the first mean less the second."""
    from scipy.stats import t

    if min(len(first), len(second)) < 2:
        return None
    # For each mean, its variance and its degrees of freedom.
    parts = [(stdev(rates) ** 2 / len(rates), len(rates) - 1) for rates in (first, second)]
    centre = fmean(first) - fmean(second)
    variance = sum(part for part, _ in parts)
    freedom = variance**2 / sum(part**2 / free for part, free in parts) if variance else 1.0
    margin = float(t.ppf(0.975, freedom)) * math.sqrt(variance)
    return max(centre - margin, -1.0), min(centre + margin, 1.0)
