"""Measuring speed. Play is random and legal, and observations and masks are always built."""

import platform
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Any

import numpy as np

from ..envs.adapters.aec import MissionAECEnv
from ..envs.adapters.parallel import MissionParallelEnv
from ..envs.engine.config import Config
from ..envs.engine.opponents import build_batch
from ..envs.engine.options import BatchOptions
from ..envs.kit.errors import positive_number
from ..envs.kit.records import Ints, Mask
from ..envs.registry import find_mission
from ..envs.scenarios.files import ScenarioChoice, load_config
from ..envs.scenarios.overrides import combined
from ..evaluation.progress import progress_bar
from .hyperparameters import load_hyperparameters

TRIES = 5
_START = "from hullbreach.envs import make_batch; make_batch({!r}).reset()"

# Does some work, and says how much, and how long the part that counts took.
Work = Callable[[], tuple[int, float]]


def bench(
    mission: str,
    *,
    scenario: ScenarioChoice = "default",
    settings: Mapping[str, Any] | None = None,
    num_games: int = 4096,
    seconds: float = 5.0,
    seed: int = 0,
    threads: int = 1,
    device: str = "cpu",
    training: bool = True,
    progress: bool = False,
    **more_settings: Any,
) -> dict[str, Any]:
    """Time each interface for `seconds`, and give the median of five tries.

    The time that the stand-in agent takes to pick an action is left out.
    """
    config = load_config(find_mission(mission), scenario, combined(settings, more_settings))
    seconds = positive_number("seconds", seconds)
    works = {
        "batch_steps_per_second": _batched(config, num_games, seed, threads),
        "parallel_env_steps_per_second": _parallel(config, seed),
        "env_decisions_per_second": _aec(config, seed),
    }
    figures: dict[str, Any] = {}
    with progress_bar(progress) as bar:
        task = bar.add_task("Measuring", total=len(works) + training + 1, note="")
        for name, work in works.items():
            figures[name] = _rate(work, seconds)
            bar.advance(task)
        figures["warm_start_seconds"] = _warm_start(config.mission.id)
        bar.advance(task)
        if training:
            figures["training_samples_per_second"] = _train(config, seconds, seed, threads, device)
    return {
        "mission": config.mission.name,
        "scenario": config.scenario,
        "config_hash": config.hash,
        "num_games": num_games,
        "threads": threads,
        "machine": f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
        "hullbreach": version("hullbreach"),
        **figures,
        "peak_memory_mb": _peak_memory_mb(),
    }


def _rate(work: Work, seconds: float) -> float:
    work()
    rates = []
    for _ in range(TRIES):
        done, taken = 0, 0.0
        while taken < seconds / TRIES:
            amount, duration = work()
            done, taken = done + amount, taken + duration
        rates.append(done / taken)
    return statistics.median(rates)


def _random_legal(rng: np.random.Generator, masks: Mask) -> Ints:
    actions: Ints = (rng.integers(1, 2**15, masks.shape, np.int16) * masks).argmax(axis=-1)
    return actions


def _batched(config: Config, num_games: int, seed: int, threads: int) -> Work:
    batch = build_batch(config, num_games, seed, BatchOptions(threads=threads, copy=False))
    rng, view = np.random.default_rng(seed), batch.reset()

    def work() -> tuple[int, float]:
        nonlocal view
        actions = _random_legal(rng, view.action_mask)
        start = time.perf_counter()
        view = batch.step(actions)
        return num_games, time.perf_counter() - start

    return work


def _picker(seed: int) -> Callable[[Mask], int]:
    choice = random.Random(seed).choice
    return lambda mask: int(choice(mask.nonzero()[0]))


def _parallel(config: Config, seed: int) -> Work:
    env, pick = MissionParallelEnv(config), _picker(seed)
    env.reset(seed=seed)

    def work() -> tuple[int, float]:
        start = time.perf_counter()
        observations = env.reset()[0]
        steps, taken = 0, time.perf_counter() - start
        while env.agents:
            actions = {name: pick(seen["action_mask"]) for name, seen in observations.items()}
            start = time.perf_counter()
            observations = env.step(actions)[0]
            steps, taken = steps + 1, taken + time.perf_counter() - start
        return steps, taken

    return work


def _aec(config: Config, seed: int) -> Work:
    env, pick = MissionAECEnv(config), _picker(seed)
    env.reset(seed=seed)

    def work() -> tuple[int, float]:
        decisions, picking, start = 0, 0.0, time.perf_counter()
        env.reset()
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            before = time.perf_counter()
            action = None if terminated or truncated else pick(seen["action_mask"])
            decisions, picking = (
                decisions + (action is not None),
                picking + time.perf_counter() - before,
            )
            env.step(action)
        return decisions, time.perf_counter() - start - picking

    return work


def _train(config: Config, seconds: float, seed: int, threads: int, device: str) -> float:
    """PPO's rollouts and updates with the default preset, without validation."""
    from .learner import Learner, torch_threads

    hp = load_hyperparameters(config.mission, "default", {"imitation": 0})
    side = config.mission.pick_side(None)
    options = BatchOptions(side, reward=hp.reward, threads=threads, device=device)
    learner = Learner(config, hp, seed, options)

    def work() -> tuple[int, float]:
        before, start = learner.steps, time.perf_counter()
        learner.update(1.0)
        return learner.steps - before, time.perf_counter() - start

    with torch_threads(threads):
        return _rate(work, seconds)


def _warm_start(mission_id: str) -> float:
    """A new Python process, from its launch to the end of its first reset."""
    durations = []
    for _ in range(3):
        start = time.perf_counter()
        command = [sys.executable, "-c", _START.format(mission_id) + "; print(flush=True)"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            process.stdout.readline()
            durations.append(time.perf_counter() - start)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
    return statistics.median(durations)


def _peak_memory_mb() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6
