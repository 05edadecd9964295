"""The shared code on a mission that is turn-based, has draws, and hides something."""

import numpy as np
import pytest

from hullbreach.evaluation.checking.running import CHECKS
from tests import checker
from tests.tug import CONFIG


@pytest.mark.parametrize("check", CHECKS)
def test_checker(check):
    CHECKS[check](CONFIG)


def test_a_side_gets_only_its_own_decisions_and_every_outcome():
    batch = checker.make(CONFIG, 200, side="blue", opponent="random", final_observation=True)
    view, outcomes = batch.reset(), set()
    for _ in range(30):
        assert (view.side == 1).all()
        assert not view.observation[..., 1].any()
        view = batch.step(checker.RANDOM.act(view))
        assert not view.final_observation[..., 1].any()
        np.testing.assert_array_equal(view.reward[:, 1], view.outcome[:, 1])
        outcomes |= set(view.outcome[view.terminated, 1].tolist())
    assert outcomes == {-1, 0, 1}


def test_known_games_keep_a_secret_from_one_side_only():
    batch = checker.make(CONFIG, 200)
    view = batch.reset()
    same = view.known_games()["goal"] == batch.games.records["goal"]
    assert same[view.side[:, 0] == 0].all()
    assert same[view.side[:, 0] == 1].mean() < 0.4
