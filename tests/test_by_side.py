"""The batch under the TorchRL environment, which needs no TorchRL."""

import pickle
import sys

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from hullbreach import training
from hullbreach.envs import UsageError, make_batch
from hullbreach.envs.adapters.by_side import BatchBySide
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.making import read_batch_keywords
from hullbreach.envs.registry import newest_missions
from tests import tug
from tests.support import DOWNLOAD, GHOST

CASES = [(GHOST, {"hijackers": "agents"}), (GHOST, {"players": 3, "observation": "entities"})]
CASES += [
    (mission.id, {"side": side, "opponent": "random"} if side else {})
    for mission in newest_missions()
    for side in (None, *mission.sides)
]


def by_side(mission, games=4, seed=0, threads=1, **keywords):
    config, options = read_batch_keywords(mission, threads, "default", keywords)
    return BatchBySide(config, games, seed, options)


def of_agents(position, name, agents, values=None):
    """An array of the sides' seats, for the agents in a view's seats."""
    seated = np.concatenate([seats.agent for seats in position.sides.values()], axis=1)
    parts = values.values() if values else [getattr(s, name) for s in position.sides.values()]
    places = (seated[:, None, :] == agents[:, :, None]).argmax(axis=2)
    return np.concatenate(list(parts), axis=1)[np.arange(len(agents))[:, None], places]


@pytest.mark.parametrize("max_cycles", [None, 5])
@pytest.mark.parametrize(("mission", "keywords"), CASES, ids=str)
def test_it_plays_the_games_of_make_batch(mission, keywords, max_cycles):
    keywords = keywords | {"reward": "shaped", "max_cycles": max_cycles, "state": True}
    ours = by_side(mission, seed=3, illegal="raise", **keywords)
    batch = make_batch(mission, 4, 3, final_observation=True, **keywords)
    generator = np.random.default_rng(0)
    position = ours.reset()
    view = batch.reset()
    while view.game_id.min() < 4:
        for name in ("observation", "action_mask", "active"):
            assert np.array_equal(of_agents(position, name, view.agent), getattr(view, name))
        assert np.array_equal(position.state, view.state)
        assert np.array_equal(position.game_id, view.game_id)

        actions = ours.random_actions(generator)
        after, rewards = ours.step(actions)
        view = batch.step(of_agents(position, None, view.agent, actions))
        assert np.array_equal(after.terminated, view.terminated)
        assert np.array_equal(after.truncated, view.truncated)
        for side, seats in position.sides.items():
            assert np.array_equal(rewards[side], np.take_along_axis(view.reward, seats.agent, 1))
            outcome = view.outcome[:, ours.spec.config.mission.sides.index(side)]
            assert (after.sides[side].outcome == outcome[:, None]).all()
        ended = after.terminated | after.truncated
        final = of_agents(after, "observation", batch.final_decision().agents)
        assert np.array_equal(final[ended], view.final_observation[ended])
        position = ours.reset(ended)


def test_a_truncated_game_shows_the_decision_that_would_have_come_next():
    short = by_side(DOWNLOAD, max_cycles=3)
    endless = by_side(DOWNLOAD)
    short.reset()
    endless.reset()
    for _ in range(3):
        actions = short.random_actions(np.random.default_rng(0))
        cut, _ = short.step(actions)
        whole, _ = endless.step(actions)
    assert cut.truncated.all()
    assert data_equivalence(cut._replace(truncated=whole.truncated), whole, exact=True)


@pytest.mark.parametrize("max_cycles", [None, 2])
def test_a_finished_game_stays_as_it_is_whatever_its_actions(max_cycles):
    games = by_side(GHOST, 1, illegal="raise", reward="shaped", max_cycles=max_cycles)
    last = games.reset()
    while not (last.terminated | last.truncated).all():
        last, _ = games.step(games.random_actions(np.random.default_rng(0)))
    again, rewards = games.step({"players": [[5, 5]]})
    assert data_equivalence(again, last, exact=True)
    assert not rewards["players"].any()


def test_only_the_chosen_rows_step_or_restart_and_earlier_positions_do_not_change():
    games = by_side(GHOST, state=True, illegal="raise", threads=2)
    chosen = np.array([True, False, False, True])
    first = games.reset(chosen)  # the first reset starts them all
    kept = pickle.loads(pickle.dumps(first))
    actions = games.random_actions(np.random.default_rng(0))
    actions["players"][~chosen] = 0  # not legal, and not played
    second, _ = games.step(actions, chosen)
    assert (second.state != first.state).any(axis=1).tolist() == chosen.tolist()
    third = games.reset(np.array([False, True, False, True]))
    assert third.game_id.tolist() == [0, 5, 2, 7]
    assert np.array_equal(third.state[::2], second.state[::2])
    assert np.array_equal(third.state[1::2], by_side(GHOST, 8, state=True).reset().state[5::2])
    assert second.game_id.tolist() == [0, 1, 2, 3]
    assert data_equivalence(first, kept, exact=True)


def test_each_side_sees_only_its_own_view_also_while_it_waits():
    games = BatchBySide(tug.CONFIG, 16, 0, BatchOptions(state=True))
    position = games.reset()
    red, blue = position.sides.values()
    assert (red.active != blue.active).all()
    assert 0 < red.active.sum() < 16
    assert np.array_equal(red.observation[:, 0, 1], position.state[:, 1])  # the goal, its secret
    assert not blue.observation[:, 0, 1].any()
    assert (blue.action_mask[~blue.active] == [True, False, False]).all()


def test_a_masked_action_is_flagged_or_raises_also_on_the_side_that_waits():
    ones = np.ones((16, 1), np.int64)
    lenient = BatchBySide(tug.CONFIG, 16, 0, BatchOptions())
    before = lenient.reset()
    after, _ = lenient.step({"red": ones, "blue": ones})
    for side, seats in after.sides.items():
        assert np.array_equal(seats.illegal_actions, ~before.sides[side].active)
    strict = BatchBySide(tug.CONFIG, 16, 0, BatchOptions(illegal="raise"))
    strict.reset()
    with pytest.raises(UsageError, match="may not take action 1"):
        strict.step({"red": ones, "blue": ones})
    assert not strict.batch.games.records["steps"].any()


def test_seeds_and_streams_pick_the_games_and_a_copy_goes_on_alike():
    games = by_side(GHOST, seed=None, state=True)
    games.reset()
    games.reseed(5)
    assert np.array_equal(games.reset().state, make_batch(GHOST, 4, 5, state=True).reset().state)
    twin = pickle.loads(pickle.dumps(games))
    actions = games.random_actions(np.random.default_rng(0))
    assert data_equivalence(games.step(actions), twin.step(actions), exact=True)
    games.reseed(5, "validation")
    other = make_batch(GHOST, 4, 5, state=True, stream="validation")
    assert np.array_equal(games.reset().state, other.reset().state)


def test_random_actions_are_all_equally_likely():
    games = BatchBySide(tug.CONFIG, 4000, 0, BatchOptions(side="red", opponent="random"))
    active = games.reset().sides["red"].active
    actions = games.random_actions(np.random.default_rng(0))["red"][active]
    assert np.bincount(actions) / len(actions) == pytest.approx([0, 0.5, 0.5], abs=0.03)


@pytest.mark.parametrize(
    ("function", "arguments", "extra"),
    [
        ("make_torchrl_env", [GHOST], "torchrl"),
        ("make_torchrl_agent", [None, None], "torchrl"),
        ("make_benchmarl_task", [GHOST], "benchmarl"),
    ],
)
def test_a_missing_library_is_named(function, arguments, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, extra, None)
    with pytest.raises(UsageError, match=rf"{function} needs .* 'hullbreach\[{extra}\]'"):
        getattr(training, function)(*arguments)
