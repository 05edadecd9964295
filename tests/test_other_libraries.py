"""What other libraries do to an environment: copy it, wrap it, and send it to their workers."""

import copy
import pickle

import gymnasium
import joblib
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import data_equivalence

from hullbreach.envs import UsageError, make_batch
from tests.checker import RANDOM, assert_same_view
from tests.support import GHOST, first_legal

ID = f"hullbreach/{GHOST}-v0"


class Resets:
    """The batch, with the others' `reset`."""

    def __init__(self):
        self.batch = make_batch(GHOST, 2, seed=None)

    def reset(self, seed=None):
        return self.batch.reset(seed).observation


FORMS = {
    "batch": Resets,
    "parallel": lambda: pettingzoo.make("parallel", ID),
    "single": lambda: gymnasium.make(ID),
    "vector": lambda: gymnasium.make_vec(ID, 2),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("resets", [[], [None], [3], [3, None]], ids=str)
def test_copies_play_the_same_games_only_after_a_seed(form, resets):
    env = FORMS[form]()
    for seed in resets:
        env.reset(seed=seed)
    first, second = pickle.loads(pickle.dumps(env)), copy.deepcopy(env)
    openings = [each.reset() for each in (env, first, second)]
    same = [data_equivalence(openings[n], openings[n - 1]) for n in range(3)]
    assert same == [3 in resets] * 3


def test_an_unseeded_copy_finishes_its_game_alike_and_restarts_with_others():
    batch = make_batch(GHOST, 1, seed=None)
    view = batch.reset()
    twin = copy.deepcopy(batch)
    while True:
        actions = RANDOM.act(view)
        view, other = batch.step(actions), twin.step(actions)
        if view.terminated[0]:
            break
        assert_same_view(view, other)
        assert view.text(0) == other.text(0)
    assert other.terminated[0]
    assert (view.observation != other.observation).any()


def step_on(batch, view):
    return batch.step(first_legal(view)).observation, batch.reset().observation


def test_a_batch_works_in_a_joblib_worker_which_maps_its_arrays_read_only():
    batch = make_batch(GHOST, 64, copy=False, side="players", opponent="scripted")
    view = batch.reset()
    (there,) = joblib.Parallel(2, max_nbytes=0)([joblib.delayed(step_on)(batch, view)])
    assert data_equivalence(tuple(map(np.array, there))[1], step_on(batch, view)[1])


def read_only(thing):
    """As Ray hands it over."""
    buffers = []
    stream = pickle.dumps(thing, protocol=5, buffer_callback=buffers.append)
    return pickle.loads(stream, buffers=[bytes(buffer) for buffer in buffers])


@pytest.mark.parametrize("form", ["parallel", "single", "vector"])
def test_an_environment_works_when_its_arrays_arrive_read_only(form):
    env = FORMS[form]()
    env.reset(seed=0)
    twin = read_only(env)
    action = {"parallel": {"ship_0": 1, "ship_1": 1}, "single": 1, "vector": np.array([1, 1])}[form]
    for _ in range(2):
        assert data_equivalence(twin.step(action), env.step(action))
    assert data_equivalence(twin.reset(), env.reset())


@pytest.mark.parametrize("mask", ["observation", "info"])
def test_a_truncated_game_shows_what_it_would_have_shown_next(mask):
    truncations = 0
    for seed in range(8):
        short, whole = (gymnasium.make(ID, mask=mask, max_cycles=n).unwrapped for n in (4, None))
        vector = gymnasium.make_vec(ID, 1, mask=mask, max_cycles=4)
        for env in (short, whole, vector):
            env.reset(seed=seed)
        ended = truncated = False
        while not (ended or truncated):
            action = np.flatnonzero(short.action_masks())[-1]
            seen, _, ended, truncated, info = short.step(action)
            right, *_, right_info = whole.step(action)
            infos = vector.step([action])[-1]
        assert data_equivalence(seen, right)
        assert data_equivalence(info, right_info)
        assert data_equivalence(infos["final_obs"][0], right)
        truncations += truncated
    assert truncations > 4


def test_the_pettingzoo_forms_and_the_batch_truncate_alike():
    batch = make_batch(GHOST, 1, max_cycles=3, final_observation=True, reward="shaped")
    env = pettingzoo.make("parallel", f"hullbreach/{batch.spec.config.mission.id}", reward="shaped")
    env.max_cycles = 3
    view, _ = batch.reset(), env.reset(seed=0)
    while env.agents:
        actions = RANDOM.act(view)
        view = batch.step(actions)
        seen, rewards, _, truncations, _ = env.step(dict(zip(env.agents, actions[0], strict=True)))
        assert (list(rewards.values()), truncations["ship_0"]) == (
            view.reward[0].tolist(),
            view.truncated[0],
        )
    assert view.truncated[0]
    np.testing.assert_array_equal(seen["ship_1"]["observation"], view.final_observation[0, 1])


@pytest.mark.parametrize("form", ["aec", "parallel"])
def test_wrappers_find_a_generator_that_follows_the_seed(form):
    def draws(seed):
        env = pettingzoo.make(form, ID)
        env.reset(seed=seed)
        return env.unwrapped.np_random.integers(2**60), copy.deepcopy(env).np_random.integers(2**60)

    assert draws(1) == draws(1) != draws(2)
    assert draws(None) != draws(None)


def test_an_unknown_keyword_is_also_the_type_error_that_torchrl_looks_for():
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip") as refusal:
        gymnasium.make(ID, frameskip=1)
    assert isinstance(refusal.value, UsageError)


@pytest.mark.ecosystem
def test_torchrls_gym_env():
    from torchrl.envs import GymEnv

    assert GymEnv(ID, categorical_action_encoding=True).rollout(3).shape == (3,)


@pytest.mark.ecosystem
def test_supersuit_skips_frames_and_its_copies_play_other_games():
    import supersuit

    env = supersuit.frame_skip_v0(pettingzoo.make("parallel", ID, mask="info"), 2)
    env.reset(seed=0)
    env.step(dict.fromkeys(env.agents, 1))
    vector = supersuit.pettingzoo_env_to_vec_env_v1(pettingzoo.make("parallel", ID, mask="info"))
    seen = supersuit.concat_vec_envs_v1(vector, 4, base_class="stable_baselines3").reset()
    assert len(np.unique(seen, axis=0)) == 8
