"""Intervals and ratings, on simulated results whose truth is known."""

from itertools import permutations, product

import numpy as np
import pytest
from scipy.special import expit, logit, ndtr

from hullbreach.evaluation.ratings import ELO, rate
from hullbreach.evaluation.statistics import (
    seeds_difference,
    seeds_interval,
    shared_games_interval,
    wilson,
    wilson_around,
)

TRIALS = 1000


def covers(interval, truth):
    return interval[0] <= truth <= interval[1]


def shared_luck(rng, rows, games, shared):
    """Uniform numbers. `shared` is the part of the luck that comes with the game."""
    normal = shared**0.5 * rng.normal(size=games)
    return ndtr(normal + (1 - shared) ** 0.5 * rng.normal(size=(rows, games)))


@pytest.mark.parametrize("shared", [0.0, 0.7])
@pytest.mark.parametrize(
    ("truth", "groups", "pairs"),
    [
        ([-200, -20, 60, 160], [0] * 4, list(permutations(range(4), 2))),
        ([-100, 100, -150, 0, 150], [0, 0, 1, 1, 1], list(product((0, 1), (2, 3, 4)))),
    ],
)
def test_ratings_recover_the_truth_and_cover_it(truth, groups, pairs, shared):
    rng, truth = np.random.default_rng(0), [*truth, 70]
    chances = expit(np.array([truth[a] - truth[b] + truth[-1] for a, b in pairs]) / ELO)[:, None]
    found, hits = [], []
    for _ in range(TRIALS):
        luck = shared_luck(rng, len(pairs), 200, shared)
        scores = (luck < chances - 0.03) / 2 + (luck < chances + 0.03) / 2  # 6% are draws
        players, first_side = rate(pairs, scores, groups)
        found.append([rating.elo for rating in (*players, first_side)])
        hits.append([covers(r.ci95, t) for r, t in zip((*players, first_side), truth, strict=True)])
    np.testing.assert_allclose(np.mean(found, axis=0), truth, atol=4)
    np.testing.assert_allclose(np.mean(hits, axis=0), 0.95, atol=0.025)


def test_400_points_are_ten_to_one():
    scores = np.array([[1.0] * 10_000 + [0.0] * 1000, [0.0] * 10_000 + [1.0] * 1000])
    (strong, weak), side = rate([(0, 1), (1, 0)], scores, [0, 0])
    assert (strong.elo, weak.elo, side.elo) == pytest.approx((200, -200, 0), abs=0.1)


def test_a_perfect_record_has_a_finite_rating_and_a_wide_interval():
    (best, _), _ = rate([(0, 1), (1, 0)], np.array([[1.0] * 50, [0.0] * 50]), [0, 0])
    assert best.elo == pytest.approx(ELO * logit(50.25 / 50.5) / 2)
    assert best.ci95[1] - best.ci95[0] > 400


@pytest.mark.parametrize(("rows", "shared", "truth"), [(1, 0, 0.5), (2, 0.3, 0.9), (5, 0.8, 0.3)])
def test_the_interval_over_shared_games_covers(rows, shared, truth):
    rng = np.random.default_rng(1)
    games = (shared_luck(rng, rows, 300, shared) < truth for _ in range(TRIALS))
    hits = [covers(shared_games_interval(won), truth) for won in games]
    assert np.mean(hits) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize("seeds", [3, 5, 10])
def test_the_intervals_over_seeds_cover(seeds):
    rng = np.random.default_rng(2)
    first, second = (rng.beta(a, b, (TRIALS, seeds)).tolist() for a, b in ((60, 40), (15, 15)))
    means = [covers(seeds_interval(rates), 0.6) for rates in first]
    differences = [covers(seeds_difference(*pair), 0.1) for pair in zip(first, second, strict=True)]
    assert (np.mean(means), np.mean(differences)) == pytest.approx((0.95, 0.95), abs=0.022)


def test_one_seed_has_no_interval():
    assert seeds_interval([0.5]) is None
    assert seeds_difference([0.5], [0.4, 0.6]) is None


def test_an_interval_holds_a_rate_between_whole_wins():
    assert wilson_around(0.5, 1) == (0.0, 1.0)
    assert wilson_around(0.3, 10) == wilson(3, 10)
