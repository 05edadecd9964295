"""`make_vec_env` keeps the contract of SB3's own vector environments."""

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.vec_env import VecNormalize

from hullbreach.envs import UsageError
from hullbreach.training import make_vec_env
from tests.support import BOARDING, GHOST


class FirstLegal:
    def predict(self, observations, action_masks, **unused):
        return action_masks.argmax(axis=1), None


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        (MaskablePPO, {"n_steps": 32}),
        (PPO, {"n_steps": 32}),
        (A2C, {}),
        (DQN, {"buffer_size": 2000, "learning_starts": 64}),
    ],
)
def test_plain_algorithms_learn_on_the_vec_env(algorithm, options):
    model = algorithm("MlpPolicy", make_vec_env(GHOST, 4, reward="shaped"), seed=0, **options)
    before = torch.nn.utils.parameters_to_vector(model.policy.parameters()).clone()
    model.learn(512)
    assert not torch.equal(before, torch.nn.utils.parameters_to_vector(model.policy.parameters()))
    assert len(model.ep_info_buffer) == len(model.ep_success_buffer) > 0


def test_the_vec_env_reports_endings_as_sb3_expects():
    env = VecNormalize(make_vec_env(GHOST, 3, seed=0, max_cycles=2))
    env.reset()
    for _ in range(2):
        _, _, dones, infos = env.step(np.stack(env.env_method("action_masks")).argmax(axis=1))
    assert dones.all()
    assert all(info["TimeLimit.truncated"] and not info["is_success"] for info in infos)
    assert all(info["terminal_observation"].shape == env.observation_space.shape for info in infos)


def test_neighbouring_seeds_share_no_game():
    openings = set()
    for seed in (0, 1):
        env = make_vec_env(GHOST, 20)
        env.seed(seed)
        openings |= {row.tobytes() for row in env.reset()}
    assert len(openings) == 80


@pytest.mark.parametrize("mission", [GHOST, BOARDING])
def test_a_truncated_game_ends_on_what_it_would_have_shown_next(mission):
    short, whole = (make_vec_env(mission, 6, seed=1, max_cycles=limit) for limit in (4, None))
    short.reset(), whole.reset()
    for _ in range(4):
        actions = whole.action_masks().argmax(axis=1)
        infos, following = short.step(actions)[3], whole.step(actions)[0]
    assert all(info["TimeLimit.truncated"] for info in infos)
    np.testing.assert_array_equal([info["terminal_observation"] for info in infos], following)


def test_without_a_seed_games_differ_and_with_one_they_repeat():
    def opening(seed, reseed=False):
        env = make_vec_env(GHOST, 4, **seed)
        if reseed:
            np.random.seed(0)
            assert len(set(env.seed())) == 1
        return env.reset().tobytes()

    assert opening({}) != opening({})
    assert opening({"seed": 3}) == opening({"seed": 3})
    assert opening({"seed": 3}, reseed=True) != opening({"seed": 3}, reseed=True)


def test_sb3s_evaluation_gives_true_returns_under_a_wrapper():
    plain, wrapped = (make_vec_env(GHOST, 4, seed=0, reward="shaped") for _ in range(2))
    true = evaluate_policy(FirstLegal(), plain, 16)
    assert evaluate_policy(FirstLegal(), VecNormalize(wrapped), 16) == true


def test_sb3s_evaluation_of_a_few_episodes_meets_both_sides():
    env = make_vec_env(BOARDING, 64, seed=0)
    attacker = env.reset()[:, env.game_spec.feature_names.index("own.attacker")]
    assert attacker.sum() == 32
    counted = set()
    evaluate_policy(FirstLegal(), env, 10, callback=lambda names, _: counted.add(names["i"]))
    assert (len(counted), attacker[list(counted)].sum()) == (10, 5)


def test_the_masks_are_the_callers_to_edit():
    env = make_vec_env(GHOST, 4)
    env.reset()
    env.action_masks()[:] = False
    assert env.action_masks().any(axis=1).all()


def test_options_pick_the_games_of_the_next_reset():
    env = make_vec_env(GHOST, 4, seed=0)
    in_order = env.reset().reshape(4, 2, -1)
    env.set_options([{"game_id": game} for game in (3, 3, 0, 0, 3, 3, 1, 1)])
    np.testing.assert_array_equal(env.reset().reshape(4, 2, -1), in_order[[3, 0, 3, 1]])
    env.set_options({"game_id": 2})
    np.testing.assert_array_equal(env.reset().reshape(4, 2, -1)[:2], in_order[2:])
    with pytest.raises(UsageError, match="seats of one game need the same game_id"):
        env.set_options([{"game_id": game} for game in range(8)])


def test_each_side_meets_its_own_copy_of_an_opponent():
    class Opponent:
        def __init__(self):
            self.sides = set()

        def act(self, view):
            self.sides |= set(view.side.ravel().tolist())
            return view.action_mask.argmax(axis=-1)

    opponent = Opponent()
    env = make_vec_env(BOARDING, 4, seed=0, opponent=opponent)
    env.reset()
    for _ in range(10):
        env.step(env.action_masks().argmax(axis=1))
    assert opponent.sides == {1}
