"""Long random play with bounds checks, on random valid settings. `make soak` runs it."""

import argparse
import ctypes
import gc
import platform
import random
import sys
import time
from importlib import import_module
from itertools import count

import numba
import numpy as np
import psutil

from hullbreach.agents import make_agent
from hullbreach.envs.engine.opponents import build_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.kit.features import FEATURE_LIMIT
from hullbreach.envs.registry import MISSIONS
from hullbreach.envs.scenarios.files import load_config, scenario_files
from hullbreach.evaluation.replays.playback import Playback
from tests.checker import check_position
from tests.variety import random_config

ROUNDS = 400  # of steps, with each settings
MOST_GROWTH_MB = 8  # over the first quarter's peak


def check_observers(view):
    for name in view.spec.config.mission.observers:
        assert np.abs(view.with_observation(name).observation).max() <= FEATURE_LIMIT, name


def play(config, agent, games, seed):
    oracle = import_module(f"tests.{config.mission.name}.oracle")
    batch = build_batch(config, games, seed, BatchOptions(reward="shaped", illegal="raise"))
    view, player, finished = batch.reset(), make_agent(agent, batch.spec), 0
    for step in range(ROUNDS):
        assert np.abs(view.observation).max() <= FEATURE_LIMIT  # which NaN fails too
        assert np.isfinite(view.reward).all()
        assert (view.active.any(axis=1) != batch.games.records["over"]).all()
        assert ((view.action_mask.sum(axis=2) > 1) == view.active).all()
        if step % 20 == seed % 20:
            check_observers(view)
        if step % 100 == seed % 100:
            assert np.abs(batch.games.state()).max() <= FEATURE_LIMIT
            check_position(batch, view, step % games, oracle.legal_actions, oracle.invariants)
        view = batch.step(player.act(view))
        finished += int(view.terminated.sum())
    return finished


def watch(config, rng):
    """One whole game, told and drawn."""
    playback = Playback(config, rng.getrandbits(32), "training", 0)
    for step in count():
        assert step < 100_000, "the game does not end"
        playback.news()
        if step % 200 == 0 or playback.over:
            config.mission.draw(playback.game, playback.scenario, rng.choice([-1, 0, 1]))
        if playback.over:
            return
        playback.step([int(rng.choice(mask.nonzero()[0])) for mask in playback.masks().values()])


def require_bounds_checks(mission):
    batch = build_batch(load_config(mission, "default", {}), 1, 0, BatchOptions())
    batch.reset()
    try:
        batch.games.observe(np.array([[10**6]]), mission.observer())
    except IndexError:
        return
    sys.exit("an agent that is not there went unnoticed, so bounds are not checked")


def memory_in_use():
    """In MB. The C library would otherwise keep what the largest settings so far have freed."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
    return psutil.Process().memory_info().rss / 1e6


def soak(mission, steps, games, seed):
    require_bounds_checks(mission)
    shipped, memory, finished, start = list(scenario_files(mission)), [], 0, time.monotonic()
    for number in range(-(-steps // (games * ROUNDS))):
        rng = random.Random(f"{seed} {number}")
        if number % 5 == 0:
            config = load_config(mission, shipped[number // 5 % len(shipped)], {})
        else:
            config = random_config(mission, rng)
        try:
            finished += play(config, "random", games, rng.getrandbits(32))
            play(config, "scripted", games // 8, rng.getrandbits(32))  # it reaches the late game
            watch(config, rng)
        except Exception as error:
            error.add_note(f"with settings {number} of seed {seed}: {config.values}")
            raise
        memory.append(memory_in_use())
    early = max(memory[: len(memory) // 4 + 1])
    print(
        f"{mission.id}: {len(memory) * games * ROUNDS:,} random steps, {finished:,} games, "
        f"{len(memory)} settings, {time.monotonic() - start:.0f} s. "
        f"Memory {early:.0f} MB in the first quarter, and {max(memory):.0f} MB at most",
        flush=True,
    )
    assert max(memory) - early < MOST_GROWTH_MB, "memory is not flat"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mission", choices=[mission.id for mission in MISSIONS])
    parser.add_argument("--steps", type=int, default=10_000_000, help="for each mission")
    parser.add_argument("--games", type=int, default=128, help="at once; 8 or more")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if not numba.config.BOUNDSCHECK:
        parser.error("set NUMBA_BOUNDSCHECK=1")
    for mission in MISSIONS:
        if given.mission in (None, mission.id):
            soak(mission, given.steps, given.games, given.seed)
