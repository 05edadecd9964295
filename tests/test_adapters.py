"""The PettingZoo and Gymnasium environments, beyond their official tests."""

import copy
import pickle
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from hullbreach.envs import UsageError, boarding_action, ghost_in_the_machine, make_batch
from hullbreach.envs.ghost_in_the_machine.scene import style
from hullbreach.envs.kit import theme
from hullbreach.evaluation import evaluate, load_replay
from tests.support import BOARDING, GHOST

ID = f"hullbreach/{GHOST}-v0"
STRAIGHT = {"ship_0": 1, "ship_1": 1}
# So that a game opens with both ships setting their dials.
env = partial(ghost_in_the_machine.env, setup="random")
parallel_env = partial(ghost_in_the_machine.parallel_env, setup="random")


@pytest.mark.parametrize("make", [env, parallel_env])
def test_resets_after_a_seed_are_new_games_that_repeat(make):
    def states(*calls):
        game = make()
        return [(game.reset(**call), game.state().tobytes())[1] for call in calls]

    first = states({"seed": 3}, {}, {})
    assert len(set(first)) == 3
    assert states({}, {"seed": 3}, {}, {})[1:] == first
    assert states({"seed": 3, "options": {"game_id": 2}}) == first[2:]
    assert states({}) != states({})


def test_a_masked_action_is_counted_for_its_agent():
    game = parallel_env(mask="info")
    game.reset(seed=0)
    observations, *_, infos = game.step({"ship_0": 1, "ship_1": 0})
    assert [info["illegal_actions"] for info in infos.values()] == [0, 1]
    assert isinstance(observations["ship_0"], np.ndarray)
    assert infos["ship_0"]["action_mask"].dtype == np.int8
    assert game.reset()[1]["ship_1"]["illegal_actions"] == 0


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ({"ship_0": 1, "ship_1": 0}, "may not take"),
        ({"ship_0": 1, "ship_1": 113}, "from 0 to 112"),
        ({"ship_0": 1, "ship_1": 1.5}, "whole number"),
        ({"ship_0": 1}, "ship_1 must decide"),
        (STRAIGHT | {"ship_2": 1}, "unknown agent 'ship_2'"),
        ([1, 1], "must be a dict"),
    ],
)
def test_a_refused_step_leaves_the_game_untouched(actions, message):
    game = parallel_env(illegal="raise")
    game.reset(seed=0)
    twin = copy.deepcopy(game)
    with pytest.raises(UsageError, match=message):
        game.step(actions)
    assert data_equivalence(game.step(STRAIGHT), twin.step(STRAIGHT))


def test_aec_refuses_and_then_goes_on():
    game = env(illegal="raise")
    game.reset(seed=0)
    with pytest.raises(UsageError, match="may not take"):
        game.step(0)
    before = game.observe("ship_1")
    game.step(1)
    assert game.agent_selection == "ship_1"
    assert data_equivalence(game.observe("ship_1"), before)
    assert game.observe("ship_0")["action_mask"].sum() == 1


def test_only_max_cycles_truncates():
    game = parallel_env(max_cycles=1)
    game.reset(seed=0)
    _, _, terminations, truncations, _ = game.step(STRAIGHT)
    assert (set(terminations.values()), set(truncations.values()), game.agents) == (
        {False},
        {True},
        [],
    )
    with pytest.raises(UsageError, match="reset"):
        game.step(STRAIGHT)


def test_a_ship_that_has_left_stays_an_agent_and_gets_the_outcome():
    game = parallel_env(viral_infection=False, boarding_action=False)
    game.reset(seed=0)
    turn, waited = game.game_spec.action_names.index("come_about_3"), 0
    observations, *_ = game.step({"ship_0": turn, "ship_1": 1})
    while game.agents:
        assert game.agents == ["ship_0", "ship_1"]
        waited += game.games.records["ships"]["status"][0, 0] != 1
        actions = {name: seen["action_mask"].argmax() for name, seen in observations.items()}
        observations, rewards, _, _, infos = game.step(actions)
    assert waited > 3
    assert (rewards, infos["ship_0"]["outcome"]) == ({"ship_0": 2, "ship_1": 2}, 1)


def test_spaces_are_the_same_in_every_scenario():
    small, large = parallel_env(), parallel_env("fleet", hijackers="agents")
    assert large.possible_agents[5:7] == ["ship_5", "hijacker_0"]
    assert small.observation_space("ship_0") == large.observation_space("hijacker_10")
    assert small.action_space("ship_0") == large.action_space("hijacker_10")
    assert small.state_space == large.state_space


def test_the_picture_shows_each_ship_where_it_is():
    game = parallel_env("squadron", render_mode="rgb_array")
    game.reset(seed=1)
    picture = game.render()
    for index, ship in enumerate(game.games.records["ships"][0][:8]):
        ahead = ship["x"] + 6 * ship["cos"], 914.4 - ship["y"] - 6 * ship["sin"]
        column, row = (round(theme.MARGIN + mm * theme.BOARD_PIXELS / 914.4) for mm in ahead)
        colour = style.PLAYER if index < 4 else style.HIJACKER
        assert np.abs(picture[row, column] - np.array(colour[:3])).max() < 8


@pytest.mark.parametrize("mode", ["human", "ansi", "rgb_array"])
def test_an_environment_that_has_rendered_can_be_pickled(mode):
    game = parallel_env(render_mode=mode)
    game.reset(seed=1)
    game.render()
    twin = pickle.loads(pickle.dumps(game))
    assert data_equivalence(twin.step(STRAIGHT), game.step(STRAIGHT))
    assert data_equivalence(twin.render(), game.render())
    game.close()
    twin.close()


def test_the_vector_environment_is_so_many_single_ones():
    vector, rng = gymnasium.make_vec(ID, 3, reward="shaped"), np.random.default_rng(0)
    singles = [gymnasium.make(ID, reward="shaped") for _ in range(3)]
    observations, _ = vector.reset(seed=2)
    ids, games = [0, 1, 2], 0
    expected = [single.reset(seed=2, options={"game_id": i})[0] for i, single in enumerate(singles)]
    for _ in range(80):
        assert observations in vector.observation_space
        assert data_equivalence(
            [{k: v[i] for k, v in observations.items()} for i in range(3)], expected
        )
        actions = (rng.random((3, 61)) * (observations["action_mask"] + 0.5)).argmax(axis=1)
        actions[0] = rng.integers(61)
        observations, rewards, terminated, _, infos = vector.step(actions)
        for i, single in enumerate(singles):
            expected[i], reward, done, _, info = single.step(actions[i])
            assert (reward, done) == (rewards[i], terminated[i])
            counts = infos["final_info"] if done else infos
            assert counts["illegal_actions"][i] == info["illegal_actions"]
            if done:
                assert data_equivalence(infos["final_obs"][i], expected[i])
                ids[i], games = ids[i] + 3, games + 1
                expected[i] = single.reset(options={"game_id": ids[i]})[0]
    assert games > 6


def test_gymnasiums_vector_wrappers_work():
    vector = RecordEpisodeStatistics(gymnasium.make_vec(ID, 4, mask="info", max_cycles=1))
    _, infos = vector.reset(seed=0)
    for _ in range(2):
        _, _, terminated, truncated, infos = vector.step(infos["action_mask"].argmax(axis=1))
    assert (terminated | truncated).all()
    assert infos["episode"]["l"].tolist() == [2] * 4


def test_a_game_that_is_over_before_any_choice_ends_with_one_pass(tmp_path):
    """The only boarder scatters off the deck, in a set-up that is rolled."""
    doomed = {"setup": "random", "hull_breach": False, "rosters.attacker": "1 marine"}
    doomed |= {
        "deck": {"width": 24, "height": 24},
        "objectives.margin": 4,
        "hidden_setup.margin": 4,
    }
    batch = make_batch(BOARDING, 64, settings=doomed)
    game_id = int(np.flatnonzero(~batch.reset().active[:, 0])[0])
    assert batch.step(np.zeros((64, 1), int)).terminated[game_id]
    parallel, aec = (form(**doomed) for form in (boarding_action.parallel_env, boarding_action.env))
    single = gymnasium.make(f"hullbreach/{BOARDING}-v1", **doomed)
    for game in (parallel, aec, single):
        game.reset(seed=0, options={"game_id": game_id})
    aec.step(0)
    assert parallel.step({})[1] == aec.rewards
    assert aec.terminations["boarder_0"]
    assert single.step(0)[1:3] == (aec.rewards["boarder_0"], True) == (-1, True)
    evaluate(BOARDING, "random", games=40, record=tmp_path, **doomed)
    assert [] in [load_replay(file).actions for file in tmp_path.iterdir()]
