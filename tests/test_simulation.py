"""The public simulator."""

import pickle
from contextlib import suppress

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import data_equivalence

from hullbreach.agents import make_agent
from hullbreach.envs import Batch, UsageError, make_batch
from hullbreach.envs.engine.view import narrowed
from hullbreach.envs.kit.records import bytes_of
from tests.checker import RANDOM, assert_same_view
from tests.support import BOARDING, DOWNLOAD, GHOST, GHOST_V0

# Each of these sides has something hidden from it.
SEATS = [(GHOST, "hijackers"), (BOARDING, "attacker"), (DOWNLOAD, "red")]


def midgame(mission, steps=3, games=3, **keywords):
    batch = make_batch(mission, games, **keywords)
    view = batch.reset()
    for _ in range(steps):
        view = batch.step(RANDOM.act(view))
    return batch, view


def change_secrets(games, side):
    sides = np.full(games.count, side)
    games.resample(games.records, sides, games.rows + 1234)


def finish(sim):
    seen, total = sim.view, 0
    while not seen.terminated.all():
        seen = sim.step(RANDOM.act(seen))
        total = total + seen.reward
    return seen, total


@pytest.mark.parametrize("mission", [GHOST, BOARDING, DOWNLOAD])
def test_copies_come_game_by_game_at_the_same_decision_with_other_dice(mission):
    batch, view = midgame(mission)
    before = batch.games.records.tobytes()
    sim = view.simulate(copies=4, seed=0)
    assert isinstance(sim, Batch)
    for name in ("observation", "action_mask", "agent", "active", "game_id"):
        np.testing.assert_array_equal(getattr(sim.view, name), getattr(view, name).repeat(4, 0))
    assert len(set(sim.games.records["dice"]["key"][:4])) == 4
    finish(sim)
    assert batch.games.records.tobytes() == before
    assert view.simulate().num_games == 3


@pytest.mark.parametrize(("mission", "side"), SEATS)
def test_a_copy_depends_only_on_the_seed_its_number_and_what_is_known(mission, side):
    batch, view = midgame(mission, steps=1, side=side)
    whole = bytes_of(view.simulate(5, seed=9).games.records).reshape(3, 5, -1)
    real = batch.games.records.tobytes()
    change_secrets(batch.games, view.side[0, 0])
    assert batch.games.records.tobytes() != real
    part = view.simulate(2, seed=9, rows=[2, 0], first_copy=3)
    np.testing.assert_array_equal(bytes_of(part.games.records), whole[[2, 2, 0, 0], [3, 4, 3, 4]])
    other = bytes_of(view.simulate(5, seed=10).games.records)
    assert (other != whole.reshape(15, -1)).any(axis=1).all()


def test_the_secrets_differ_between_copies():
    _, view = midgame(GHOST, steps=0, games=1, side="hijackers")
    dials = view.simulate(20).games.records["ships"]["maneuver"][:, :2]
    assert len(np.unique(dials, axis=0)) > 5


def test_by_default_each_decision_has_a_seed_of_its_own():
    _, view = midgame(GHOST)
    keys = view.simulate().games.records["dice"]["key"]
    assert len(set(keys)) == 3
    assert narrowed(view, np.array([2])).simulate().games.records["dice"]["key"] == keys[2]


def test_finished_games_stay_finished_and_are_paid_once():
    _, view = midgame(GHOST_V0, reward="shaped")
    sim = view.simulate(8)
    at_the_start = sim.total_reward("shaped")
    seen, total = finish(sim)
    np.testing.assert_allclose(total, sim.total_reward("shaped") - at_the_start, atol=1e-5)
    assert at_the_start.any()
    records, outcome = sim.games.records.tobytes(), seen.outcome
    seen = sim.step(RANDOM.act(seen))
    assert (seen.terminated.all(), seen.active.any(), seen.reward.any()) == (True, False, False)
    assert outcome.all()
    np.testing.assert_array_equal(seen.outcome, outcome)
    np.testing.assert_array_equal(sim.copy([5]).view.outcome, outcome[[5]])
    assert sim.games.records.tobytes() == records


def test_a_copy_of_a_simulation_is_exact_and_apart():
    _, view = midgame(DOWNLOAD, reward="shaped")
    sim = view.simulate(2)
    sim.step(RANDOM.act(sim.view))
    rows = np.array([4, 1, 4])
    twig, twin = sim.copy(rows), pickle.loads(pickle.dumps(sim))
    for _ in range(80):
        actions = RANDOM.act(sim.view)
        seen = sim.step(actions)
        assert_same_view(twig.step(actions[rows]), narrowed(seen, rows))
        assert_same_view(twin.step(actions), seen)
    assert twig.view.text(0) == seen.text(4)


@pytest.mark.parametrize(("mission", "side"), [*SEATS, (GHOST, "players")])
@pytest.mark.parametrize("opponent", ["scripted", "random"])
def test_with_an_opponent_the_caller_gets_only_its_own_decisions(mission, side, opponent):
    _, view = midgame(mission, steps=1, side=side)
    sim = view.simulate(2, opponent=opponent, observation="none")
    assert sim.view.agent.shape[1] == view.agent.shape[1]
    for _ in range(40):
        seen = sim.step(RANDOM.act(sim.view))
        assert (seen.side == view.side[0, 0]).all()
        assert (seen.active.any(axis=1) | seen.terminated).all()


@pytest.mark.parametrize("turns", [None, 2, [0, 1, 3]])
def test_a_script_plays_out_as_it_would_step_by_step(turns):
    batch, view = midgame(DOWNLOAD, reward="shaped")
    script = make_agent("scripted", batch.spec)

    def stepwise(view):  # it is shown the copies whole, as the compiled loop shows them
        chosen = np.zeros_like(view.agent)
        act = view._games.engine.act(script.script)
        view._games.run(
            act, (script.script.style,), view._games.records, view.agent, view.active, chosen
        )
        return chosen

    fast, slow = view.simulate(), view.simulate()
    ends = fast.play_out("scripted", turns), slow.play_out(stepwise, turns)
    assert fast.games.records.tobytes() == slow.games.records.tobytes()
    np.testing.assert_allclose(ends[0].reward, ends[1].reward, atol=1e-5)
    assert ends[0].terminated.all() == (turns is None)
    assert (fast.games.records["steps"] > batch.games.records["steps"]).sum() >= 2


def test_a_policy_plays_simulated_positions():
    batch, view = midgame(GHOST, observation="none")
    seen = view.simulate(4, observation="forecast").play_out("pretrained")
    assert seen.terminated.all()
    assert seen.observation.shape[-1] == len(make_batch(GHOST).spec.feature_names)
    assert batch.spec.feature_names == ()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"copies": 0}, "copies must be"),
        ({"copies": 40_000}, "games x copies must be .* to 65,536"),
        ({"seed": -1}, "seed must be"),
        ({"seed": [1, 2]}, "one for each of the 3 rows"),
        ({"rows": [3]}, "from 0 to 2"),
        ({"rows": [-1]}, "from 0 to 2"),
        ({"rows": [0.5]}, "from 0 to 2"),
        ({"rows": []}, "number of rows"),
        ({"observation": "forcast"}, "Did you mean 'forecast'"),
        ({"reward": "dense"}, "outcome, shaped"),
        ({"opponent": "scriptd"}, "Did you mean 'scripted'"),
    ],
)
def test_mistakes(keywords, message):
    with pytest.raises(UsageError, match=message):
        midgame(GHOST, steps=0)[1].simulate(**keywords)


def test_a_view_cannot_simulate_once_its_batch_has_moved_on():
    batch, view = midgame(GHOST)
    sim = view.simulate()
    batch.step(RANDOM.act(view))
    for method in (view.simulate, view.text, lambda: view.with_observation("none")):
        with pytest.raises(UsageError, match="before the batch's next step"):
            method()
    with pytest.raises(UsageError, match="cannot be reset"):
        sim.reset()
    assert finish(sim)[0].terminated.all()


def environment(form):
    name = f"hullbreach/{DOWNLOAD}-v0"
    if form in ("aec", "parallel"):
        return pettingzoo.make(form, name, reward="shaped")
    if form == "vector":
        return gymnasium.make_vec(name, 2, reward="shaped")
    return gymnasium.make(name, reward="shaped").unwrapped


def play(env, form, steps):
    """At random, until the steps or the game end. Gives all that was seen."""
    seen, rng = [], np.random.default_rng(0)

    def pick(masks):
        return (rng.random(np.shape(masks)) * masks).argmax(axis=-1)

    with suppress(UsageError):
        for _ in range(steps):
            if form == "aec":
                seen.append(env.last())
                env.step(None if seen[-1][2] else pick(seen[-1][0]["action_mask"]))
            elif form == "parallel":
                masks = np.array(env.game.everyone.masks)
                seen.append(env.step(dict(zip(env.agents, pick(masks), strict=False))))
            else:
                seen.append(env.step(pick(env.action_masks())))
    assert len(seen) >= min(steps, 20)
    return seen


@pytest.mark.parametrize("form", ["aec", "parallel", "single", "vector"])
def test_an_environment_simulates_without_its_secrets_or_its_seed(form):
    env, changed, untouched = (environment(form) for _ in range(3))
    with pytest.raises(UsageError, match="reset"):
        env.simulate()
    for each in (env, changed, untouched):
        each.reset(seed=3)
        play(each, form, 12)
    games = changed.games if form in ("aec", "parallel") else changed._side.batch.games
    change_secrets(games, games.records["mover"][0])
    first, second, third = env.simulate(seed=1), changed.simulate(seed=1), env.simulate(seed=2)
    future = play(first, form, 150)
    assert data_equivalence(future, play(second, form, 150))
    assert not data_equivalence(future, play(third, form, 150))
    assert data_equivalence(play(env, form, 150), play(untouched, form, 150))
    for each in (env, first):
        each.reset()
    assert not data_equivalence(play(env, form, 150), play(first, form, 150))
