"""Bradley-Terry ratings on the Elo scale, with intervals that allow for shared games."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .statistics import Interval, Z

ELO = 400 / math.log(10)  # points for each unit of log-odds
_PRIOR_DRAWS = 0.5  # added to each pairing, so that a perfect record has a finite rating

Matrix = NDArray[np.float64]


class Rating(NamedTuple):
    elo: float
    ci95: Interval


class Ratings(NamedTuple):
    players: list[Rating]
    first_side: Rating  # its advantage between equal players


def rate(pairs: Sequence[tuple[int, int]], scores: Matrix, groups: Sequence[int]) -> Ratings:
    """Each pair of players has a row of the first's scores, from 0 to 1, in the same games.

    The players of a group average 0.
    """
    from scipy.linalg import null_space
    from scipy.special import expit

    count, games = len(groups), scores.shape[1]
    design = np.zeros((len(pairs), count + 1))
    for row, (first, second) in enumerate(pairs):
        design[row, [first, second, count]] = 1, -1, 1
    basis = null_space(np.array([[*(g == group for g in groups), 0.0] for group in set(groups)]))
    design = design @ basis
    played, won = games + _PRIOR_DRAWS, scores.sum(axis=1) + _PRIOR_DRAWS / 2
    fitted = np.zeros(design.shape[1])
    for _ in range(500):  # Newton's method, with short steps so that it cannot overshoot
        chances = expit(design @ fitted)
        inverse = np.linalg.pinv(design.T * (played * chances * (1 - chances)) @ design)
        step = inverse @ design.T @ (won - played * chances)
        fitted += step / max(np.abs(design @ step).max(), 1.0)
        if np.abs(step).max() < 1e-9:
            break
    # A sandwich estimate with a cluster for each game, since all pairs share its luck.
    pulls = design.T @ (scores - scores.mean(axis=1, keepdims=True))
    spread = pulls @ pulls.T * games / max(games - 1, 1) + _PRIOR_DRAWS * design.T @ design
    errors = np.sqrt(np.diag(basis @ inverse @ spread @ inverse @ basis.T).clip(0))
    *players, first_side = (
        Rating(ELO * value, (ELO * (value - Z * error), ELO * (value + Z * error)))
        for value, error in zip((basis @ fitted).tolist(), errors.tolist(), strict=True)
    )
    return Ratings(players, first_side)
