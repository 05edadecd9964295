"""hullbreach's side of the comparison. As for the peers, picking the actions is timed too."""

import resource
import timeit
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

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


def _stepping(mission: str, games: int, threads: int = 1, observation: str = "forecast") -> Work:
    batch = envs.make_batch(mission, games, 0, threads, copy=False, observation=observation)
    rng, view = np.random.default_rng(0), batch.reset()

    def work() -> int:
        nonlocal view
        masks = view.action_mask.reshape(view.active.size, -1)
        view = batch.step(_pick(masks, rng.random(len(masks))).reshape(view.active.shape))
        assert not view.illegal_actions.any()
        return games

    return work


def batched(mission: str, observation: str, games: int) -> float:
    return rate(_stepping(mission, games, observation=observation))


def two_threads(mission: str) -> float:
    return ratio(_stepping(mission, 4096, 2), _stepping(mission, 4096))


def two_batches(mission: str) -> float:
    """What the machine gives two threads that never wait for each other."""
    first, second, alone = (_stepping(mission, 2048) for _ in range(3))

    def work() -> int:
        with ThreadPoolExecutor(1) as other:
            elsewhere = other.submit(lambda: sum(second() for _ in range(20)))
            return sum(first() for _ in range(20)) + elsewhere.result()

    return ratio(work, alone)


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


def _learning(mission: str, threads: int) -> Work:
    """PPO's rollouts and updates, with the default preset."""
    import torch

    from hullbreach.envs.engine.options import BatchOptions
    from hullbreach.envs.registry import find_mission
    from hullbreach.envs.scenarios.files import load_config
    from hullbreach.training.hyperparameters import load_hyperparameters
    from hullbreach.training.learner import Learner
    from hullbreach.training.mixtures import Part

    config = load_config(find_mission(mission), "default", {})
    hp = load_hyperparameters(config.mission, "default", {"imitation": 0})
    side = config.mission.pick_side(None)
    part = Part(config, config.mission.default_opponent(side))
    learner = Learner([part], hp, 0, BatchOptions(side, threads=threads))
    torch.set_num_threads(learner.policy.torch_threads)

    def work() -> int:
        before = learner.steps
        learner.update(0.0)
        return learner.steps - before

    return work


def training(mission: str) -> float:
    return rate(_learning(mission, 1))


def training_on_two(mission: str) -> float:
    return ratio(_learning(mission, 2), _learning(mission, 1))


def simulation(mission: str, games: int, copies: int, turns: int | None) -> float:
    """`pretrained` plays on from a position: in the compiled loop, and asked through torch."""
    import torch

    from hullbreach.agents import make_agent
    from hullbreach.agents.neural import PolicyAgent

    torch.set_num_threads(1)
    batch = envs.make_batch(mission, games, seed=0)
    compiled = make_agent("pretrained", batch.spec)
    in_torch = SimpleNamespace(act=PolicyAgent(compiled.network).act)
    view = batch.reset()
    for _ in range(12):
        view = batch.step(compiled.act(view))

    def playing(agent: object) -> Work:
        return lambda: len(view.simulate(copies).play_out(agent, turns).reward)

    return ratio(playing(compiled), playing(in_torch))


if __name__ == "__main__":
    answer(batched, two_threads, two_batches, tenfold, alone, training, training_on_two, simulation)
