"""Other libraries, and other processes."""

import multiprocessing
import re
import subprocess
import sys
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import SubprocVecEnv

from hullbreach.envs import UsageError, ghost_in_the_machine, make_batch
from hullbreach.envs.registry import MISSIONS
from hullbreach.training import make_vec_env
from tests.generated import ROOT
from tests.support import GHOST, first_legal

ID = f"hullbreach/{GHOST}-v0"


@pytest.mark.ecosystem
def test_tianshou_learns_through_its_own_pettingzoo_wrapper():
    command = [sys.executable, ROOT / "examples/with_tianshou.py", "8000"]
    output = subprocess.check_output(command, text=True)
    assert float(re.findall(r"reward (\S+) a game", output)[-1]) > 0.2  # random play gets -0.04
    assert set(re.findall(r"(\d+) illegal", output)) <= {"0"}


@pytest.mark.torchrl
def test_torchrls_own_pettingzoo_wrapper_passes_the_masks_on():
    from torchrl.envs import PettingZooWrapper, check_env_specs

    game = ghost_in_the_machine.parallel_env(mask="info", illegal="raise")
    env = PettingZooWrapper(game, use_mask=True, categorical_actions=True, seed=0)
    check_env_specs(env)
    assert env.rollout(60, break_when_any_done=False)["next", "done"].any()


def play_on(batch, view):
    for _ in range(20):
        view = batch.step(first_legal(view))
    return view.observation


def test_games_go_on_identically_in_a_spawned_process():
    batches = [make_batch(mission.id, 3, side=mission.sides[0]) for mission in MISSIONS]
    games = [(batch, batch.reset()) for batch in batches]
    env = ghost_in_the_machine.parallel_env(setup="random")
    env.reset(seed=0)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        there = pool.starmap(play_on, games), pool.apply(env.step, [{"ship_0": 1, "ship_1": 1}])
    here = [play_on(*game) for game in games], env.step({"ship_0": 1, "ship_1": 1})
    assert data_equivalence(there, here)


@pytest.mark.skipif(sys.platform != "linux", reason="only there is forking usual")
def test_a_batch_with_threads_goes_on_after_a_fork():
    code = f"""import os, signal
from hullbreach.envs import make_batch
batch = make_batch({GHOST!r}, 64, threads=2)
batch.reset()
if os.fork():
    os._exit(bool(os.wait()[1]))
signal.alarm(60)
batch.reset()
os._exit(0)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_maskable_ppo_learns_in_a_subproc_vec_env():
    make = partial(gymnasium.make, f"hullbreach.envs:{ID}", mask="info", illegal="raise")
    env = SubprocVecEnv([make] * 2, "spawn")
    model = MaskablePPO("MlpPolicy", env, n_steps=64, seed=0).learn(256)
    env.close()
    assert len(model.ep_success_buffer) > 0


def test_gymnasiums_generator_picks_the_games():
    def openings(env, **call):
        return [env.reset(**call)[0].tobytes(), env.reset()[0].tobytes()]

    first, second = (gymnasium.make(ID, mask="info").unwrapped for _ in "ab")
    assert openings(first) == openings(second, seed=first.np_random_seed)
    first.np_random, second.np_random = np.random.default_rng(1), np.random.default_rng(1)
    assert openings(first) == openings(second) != openings(second)
    assert openings(first, seed=np.int64(3)) == openings(second, seed=3)


def test_gymnasium_collects_frames():
    env = gymnasium.make(ID, render_mode="ansi_list")
    env.reset(seed=0)
    env.step(1)
    assert len(env.render()) == 2


def test_what_the_native_vector_form_cannot_do_is_refused():
    with pytest.raises(UsageError, match="vectorization_mode='sync'"):
        gymnasium.make_vec(ID, 2).reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(UsageError, match="vectorization_mode='sync'"):
        gymnasium.make_vec(ID, 2, max_episode_steps=5)


def test_sb3s_options_pick_the_games_of_one_reset():
    env = make_vec_env(GHOST, 2)
    env.set_options({"game_id": 7})
    assert [(env.reset(), env.views[0].game_id.tolist())[1] for _ in "ab"] == [[7, 8], [9, 10]]
