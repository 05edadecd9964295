"""hullbreach's side of the comparison. As for the peers, picking the actions is timed too."""

import resource
import time

import numpy as np
from timing import answer, one_game, rate

from hullbreach import envs


def batched(mission: str, games: int, threads: int = 1) -> float:
    batch = envs.make_batch(mission, games, seed=0, threads=threads, copy=False)
    rng, view = np.random.default_rng(0), batch.reset()

    def work() -> int:
        nonlocal view
        lots = rng.integers(1, 2**15, view.action_mask.shape, np.int16)
        view = batch.step((lots * view.action_mask).argmax(axis=-1))
        return games

    return rate(work)


def footprint(mission: str, games: int) -> tuple[float, float]:
    """Seconds for a step of the batch, and the kilobytes that it adds to the process."""
    envs.make_batch(mission, 1).reset()
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    seconds = games / batched(mission, games)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before


def alone(mission: str) -> float:
    return rate(one_game(getattr(envs, mission).env()))


def training(mission: str) -> tuple[float, float]:
    """Samples a second with the default preset, and the share of the time spent in the batch."""
    from hullbreach.envs.core.batch import Batch, BatchOptions
    from hullbreach.envs.core.config import load_config
    from hullbreach.envs.registry import find_mission
    from hullbreach.training.hyperparameters import load_hyperparameters
    from hullbreach.training.learner import Learner, torch_threads

    config = load_config(find_mission(mission), "default", {})
    hp = load_hyperparameters(config.mission, "default", {})
    learner = Learner(config, hp, 0, BatchOptions(config.mission.pick_side(None), reward=hp.reward))
    seconds = {"batch": 0.0, "all": 0.0}

    def timed(name: str, function):
        def call(*arguments, **keywords):
            start, result = time.perf_counter(), function(*arguments, **keywords)
            seconds[name] += time.perf_counter() - start
            return result

        return call

    def work() -> int:
        before = learner.steps
        learner.update(1.0)
        return learner.steps - before

    with torch_threads(1):
        work()
        Batch.step = timed("batch", Batch.step)
        return rate(timed("all", work)), seconds["batch"] / seconds["all"]


if __name__ == "__main__":
    answer(batched, footprint, alone, training)
