"""hullbreach's side of the comparison. As for the peers, picking the actions is timed too."""

import resource
import time
import timeit

import numba
import numpy as np
from timing import TRIES, Work, answer, one_game, rate, ratio

from hullbreach import envs


@numba.njit
def _pick(masks, draws):
    """A legal action for each seat, all equally likely. Compiled, as the JAX peers' picking is."""
    actions = np.zeros(len(masks), np.int64)
    for seat in range(len(masks)):
        mask, count = masks[seat], 0
        for action in range(len(mask)):
            count += mask[action]
        passed, wanted, chosen = 0, int(draws[seat] * count), 0
        for action in range(len(mask)):
            passed += mask[action]
            chosen += passed <= wanted
        actions[seat] = chosen
    return actions


def _stepping(mission: str, games: int, threads: int = 1) -> Work:
    batch = envs.make_batch(mission, games, seed=0, threads=threads, copy=False)
    rng, view = np.random.default_rng(0), batch.reset()

    def work() -> int:
        nonlocal view
        masks = view.action_mask.reshape(view.active.size, -1)
        view = batch.step(_pick(masks, rng.random(len(masks))).reshape(view.active.shape))
        assert not view.illegal_actions.any()
        return games

    return work


def batched(mission: str, games: int) -> float:
    return rate(_stepping(mission, games))


def two_threads(mission: str) -> float:
    return ratio(_stepping(mission, 4096, 2), _stepping(mission, 4096))


def tenfold(mission: str) -> tuple[float, float]:
    """What ten times the batch costs in time and memory. Both play the same steps of a game."""
    works, peaks, seconds = [], [], [0.0, 0.0]
    for games in (1, 1024, 10_240):
        works.append(work := _stepping(mission, games))
        work()
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    for _ in range(TRIES):
        for size, work in enumerate(works[1:]):
            seconds[size] += timeit.timeit(work, number=10)
    small, large = np.diff(peaks).tolist()
    return seconds[1] / seconds[0], large / small


def alone(mission: str) -> float:
    return rate(one_game(getattr(envs, mission).env()))


def training(mission: str) -> tuple[float, float]:
    """Samples a second of PPO with the default preset, and the share of the time in the batch."""
    from hullbreach.envs.engine.batch import Batch
    from hullbreach.envs.engine.options import BatchOptions
    from hullbreach.envs.registry import find_mission
    from hullbreach.envs.scenarios.files import load_config
    from hullbreach.training.hyperparameters import load_hyperparameters
    from hullbreach.training.learner import Learner
    from hullbreach.training.mixtures import Part
    from hullbreach.training.torch_settings import torch_settings

    config = load_config(find_mission(mission), "default", {})
    hp = load_hyperparameters(config.mission, "default", {"imitation": 0})
    side = config.mission.pick_side(None)
    part = Part(config, config.mission.default_opponent(side))
    learner = Learner([part], hp, 0, BatchOptions(side))
    seconds = {"batch": 0.0, "all": 0.0}

    def timed(name: str, function):
        def call(*arguments, **keywords):
            start, result = time.perf_counter(), function(*arguments, **keywords)
            seconds[name] += time.perf_counter() - start
            return result

        return call

    def work() -> int:
        before = learner.steps
        learner.update(0.0)
        return learner.steps - before

    with torch_settings(1, learner.network.device):
        work()
        Batch.step = timed("batch", Batch.step)
        return rate(timed("all", work)), seconds["batch"] / seconds["all"]


if __name__ == "__main__":
    answer(batched, two_threads, tenfold, alone, training)
