"""Bradley-Terry ratings on the Elo scale, with intervals that allow for shared games."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .statistics import Interval, Z

ELO = 400 / math.log(10)  # points for each unit of log-odds
_PRIOR_DRAWS = 0.5  # added to each pairing, so that a perfect record has a finite rating
_SCORES_AT_ONCE = 2**22

Matrix = NDArray[np.float64]
Scores = NDArray[np.floating[Any]]  # pairs, games: the first player's, from 0 to 1


class Rating(NamedTuple):
    elo: float
    ci95: Interval


class Ratings(NamedTuple):
    players: list[Rating]
    offset: Rating  # what is added to the rating of the first player of a pair


def rate(
    pairs: Sequence[tuple[int, int]],
    scores: Scores,
    groups: Sequence[int],
    without_offset: Sequence[int] = (),
) -> Ratings:
    """All pairs play the same games. The players of a group average 0.

    `without_offset` lists the pairs whose scores owe nothing to which player was first.
    """
    design = np.zeros((len(pairs), len(groups) + 1))
    for row, (first, second) in enumerate(pairs):
        design[row, [first, second, -1]] = 1, -1, 1
    design[list(without_offset), -1] = 0
    basis = _zero_mean_basis(groups)
    design = design @ basis
    fitted, inverse_information = _fit(design, scores)
    covariance = inverse_information @ _gradient_spread(design, scores) @ inverse_information
    errors = np.sqrt(np.diag(basis @ covariance @ basis.T).clip(0))
    *players, offset = map(_on_elo_scale, (basis @ fitted).tolist(), errors.tolist())
    return Ratings(players, offset)


def first_side_advantage(scores: Scores) -> Rating:
    """From one player against itself, or from two players that each went first.

    Skill cancels out of both, so what is left is the worth of the side.
    """
    if len(scores) == 1:
        return rate([(0, 1)], scores, groups=[0, 1]).offset
    return rate([(0, 1), (1, 0)], scores, groups=[0, 0]).offset


def performance(scores: Scores, needed: Matrix, strata: NDArray[Any]) -> Rating:
    """The rating at which a player would be expected to score what it did against fixed opponents.

    Both arrays have a row for each opponent and a column for each game. `needed` is the rating
    that gives even odds there. Games of one stratum, such as a side, are drawn alike.
    """
    from scipy.optimize import brentq
    from scipy.special import expit

    # One more game, a draw, keeps a perfect record finite.
    share = (scores.sum(dtype=np.float64) + 0.5) / (scores.size + 1)
    even = needed / ELO

    def surplus(log_odds: float) -> float:
        return float(expit(log_odds - even).mean() - share)

    fitted = float(brentq(surplus, even.min() - 50, even.max() + 50))
    chances = expit(fitted - even)
    slope = float((chances * (1 - chances)).sum())
    totals = scores.sum(axis=0, dtype=np.float64)  # all opponents share a game's luck
    spreads = (totals[strata == stratum] for stratum in np.unique(strata))
    variance = sum(len(own) * float(own.var(ddof=1)) for own in spreads)
    return _on_elo_scale(fitted, math.sqrt(variance + 0.25) / slope)


def _zero_mean_basis(groups: Sequence[int]) -> Matrix:
    """Its columns span the ratings, and the offset, for which each group averages 0."""
    from scipy.linalg import null_space

    memberships = [[*(own == group for own in groups), 0.0] for group in set(groups)]
    basis: Matrix = null_space(np.array(memberships))
    return basis


def _fit(design: Matrix, scores: Scores) -> tuple[Matrix, Matrix]:
    """The likeliest parameters by Newton's method, and the inverse of their information."""
    from scipy.special import expit

    played = scores.shape[1] + _PRIOR_DRAWS
    won = scores.sum(axis=1, dtype=np.float64) + _PRIOR_DRAWS / 2
    fitted = np.zeros(design.shape[1])
    for _ in range(500):
        chances = expit(design @ fitted)
        inverse = np.linalg.pinv(design.T * (played * chances * (1 - chances)) @ design)
        step = inverse @ design.T @ (won - played * chances)
        fitted += step / max(np.abs(design @ step).max(), 1.0)  # short, so it cannot overshoot
        if np.abs(step).max() < 1e-9:
            break
    return fitted, inverse


def _gradient_spread(design: Matrix, scores: Scores) -> Matrix:
    """The middle of a sandwich estimate. Each game is a cluster, since all pairs share its luck."""
    pairs, games = scores.shape
    means = scores.mean(axis=1, dtype=np.float64, keepdims=True)
    spread = np.zeros((design.shape[1], design.shape[1]))
    at_once = _SCORES_AT_ONCE // pairs
    for start in range(0, games, at_once):
        gradients = design.T @ (scores[:, start : start + at_once] - means)
        spread += gradients @ gradients.T
    spread *= games / max(games - 1, 1)
    spread += _PRIOR_DRAWS * design.T @ design
    return spread


def _on_elo_scale(log_odds: float, error: float) -> Rating:
    return Rating(ELO * log_odds, (ELO * (log_odds - Z * error), ELO * (log_odds + Z * error)))
