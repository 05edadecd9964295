"""`make_batch`, beyond what the checker covers."""

import numpy as np
import pytest

from hullbreach.envs import UsageError, make_batch
from tests.checker import RANDOM, assert_same_view
from tests.support import GHOST, GHOST_V0, first_legal


def test_a_masked_action_is_replaced_by_the_first_legal_one_and_counted():
    sloppy, careful = (make_batch(GHOST, 4, setup="random") for _ in range(2))
    sloppy.reset()
    actions = first_legal(careful.reset())
    wrong = actions.copy()
    wrong[2, 1] = 0
    view = sloppy.step(wrong)
    assert_same_view(view, careful.step(actions))
    assert np.argwhere(view.illegal_actions).tolist() == [[2, 1]]
    assert wrong[2, 1] == 0


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([[1, 0]], r"ship_1 may not take action 0 \(pass\) now. Legal: straight_1"),
        ([[1, 61]], "ship_1 must be a whole number from 0 to 60, not 61"),
        ([[-1, 1]], "not -1"),
        ([[1.0, 1.0]], "whole numbers of shape"),
        ([1, 1], r"shape \(1, 2\)"),
        ([[1], [1, 2]], "whole numbers of shape"),
        (None, "whole numbers of shape"),
    ],
)
def test_a_refused_step_leaves_the_games_untouched(actions, message):
    batch = make_batch(GHOST_V0, 1, illegal="raise")
    batch.reset()
    before = batch.games.records.tobytes()
    with pytest.raises(UsageError, match=message):
        batch.step(actions)
    assert batch.games.records.tobytes() == before


def test_a_view_is_the_callers_to_keep_and_to_spoil():
    batch, twin = make_batch(GHOST, 4), make_batch(GHOST, 4)
    view, clean = batch.reset(), twin.reset()
    kept = clean.observation.copy()
    view.action_mask[:], view.agent[:], view.active[:], view.game_id[:] = 1, 99, False, 5
    wrong = np.full((4, 2), 60)
    assert_same_view(batch.step(wrong), twin.step(wrong))
    np.testing.assert_array_equal(clean.observation, kept)


def test_without_copy_the_buffers_are_reused():
    batch, twin = make_batch(GHOST, 4, copy=False), make_batch(GHOST, 4)
    first, view = batch.reset(), twin.reset()
    for _ in range(20):
        actions = RANDOM.act(view)
        reused, view = batch.step(actions), twin.step(actions)
        assert_same_view(reused, view)
    assert reused.observation is first.observation


def test_max_cycles_truncates_and_gives_the_last_observation():
    short, long = make_batch(GHOST, 8, max_cycles=1, final_observation=True), make_batch(GHOST, 8)
    actions = first_legal(short.reset())
    long.reset()
    cut, whole = short.step(actions), long.step(actions)
    assert cut.truncated.all()
    assert cut.first.all()
    assert not cut.terminated.any()
    assert not cut.outcome.any()
    np.testing.assert_array_equal(cut.final_observation, whole.observation)


def test_seeds_and_streams_never_share_a_game():
    layouts = set()
    for seed in (0, 1):
        for stream in ("training", "validation", "evaluation"):
            batch = make_batch(GHOST, 200, seed, stream=stream)
            batch.reset()
            layouts |= {game.tobytes() for game in batch.games.records["asteroids"]}
    assert len(layouts) == 1200


def test_reset_goes_on_to_new_games_unless_it_is_seeded():
    batch = make_batch(GHOST, 3, seed=5)
    first = batch.reset()
    assert batch.reset().game_id.tolist() == [3, 4, 5]
    assert_same_view(batch.reset(seed=5), first)
    np.testing.assert_array_equal(batch.reset(first_game=2).observation[0], first.observation[2])


class Spy:
    def __init__(self, spec):
        self.spec, self.views = spec, []

    def act(self, view):
        self.views.append(view)
        return RANDOM.act(view)


def test_an_opponent_plays_inside_step_and_sees_only_its_own_decisions():
    batch = make_batch(GHOST, 16, side="players", opponent=Spy, state=True)
    view = batch.reset()
    for _ in range(30):
        assert view.active.shape == (16, 2)
        assert view.active.any(axis=1).all()
        view = batch.step(RANDOM.act(view))
    spy = batch.opponent
    assert spy.spec.side == "hijackers"
    met = set()
    for seen in spy.views:
        waiting = seen.active.any(axis=1)
        assert (seen.side == 1).all()
        assert seen.state is None
        assert not seen.observation[~waiting].any()
        for row in np.flatnonzero(waiting):
            assert seen.first[row] == (seen.game_id[row] not in met)
            met.add(seen.game_id[row])
    assert len(met) > 32


def test_known_games_are_refused_once_the_batch_has_moved_on():
    batch = make_batch(GHOST, 2)
    view = batch.reset()
    batch.step(first_legal(view))
    with pytest.raises(UsageError, match="before the batch's next step"):
        view.known_games()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"mission": "ghost"}, "Did you mean 'ghost_in_the_machine'"),
        ({"mission": f"{GHOST}-v9"}, "no rules version 9"),
        ({"num_games": 0}, "from 1 to 65,536"),
        ({"num_games": 10**9}, "from 1 to 65,536"),
        ({"threads": 0}, "threads must be"),
        ({"seed": -1}, "seed must be"),
        ({"side": "player"}, "Did you mean 'players'"),
        ({"opponent": "random"}, "needs side="),
        ({"reward": "dense"}, "outcome, shaped"),
        ({"max_cycle": 3}, "Did you mean 'max_cycles'"),
        ({"engineer": False}, "Did you mean 'crew.engineer'"),
    ],
)
def test_mistakes(keywords, message):
    with pytest.raises(UsageError, match=message):
        make_batch(**{"mission": f"{GHOST}-v0"} | keywords)


def test_step_needs_reset():
    with pytest.raises(UsageError, match="reset"):
        make_batch(GHOST).step([[1, 1]])
