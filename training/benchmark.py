"""Measuring speed. Play is random and legal, and observations and masks are always built."""

import platform
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib.metadata import version
from typing import Any

import numpy as np

from ..agents.loading import mission_for
from ..envs.adapters.aec import MissionAECEnv
from ..envs.adapters.parallel import MissionParallelEnv
from ..envs.engine.config import Config
from ..envs.engine.opponents import build_batch
from ..envs.engine.options import BatchOptions
from ..envs.kit.errors import positive_number
from ..envs.kit.records import Ints, Mask
from ..envs.scenarios.files import ScenarioChoice, load_config
from ..envs.scenarios.overrides import combined
from ..evaluation.progress import progress_bar
from ..storage.headings import changed_settings, scenario_label
from .hyperparameters import load_hyperparameters
from .mixtures import Part

TRIES = 5
_START = "from hullbreach.envs import make_batch; make_batch({!r}, observation={!r}).reset()"

# Does some work, and says how much, and how long the part that counts took.
Work = Callable[[], tuple[int, float]]


def bench(
    mission: str,
    *,
    scenario: ScenarioChoice = "default",
    settings: Mapping[str, Any] | None = None,
    observation: str | None = None,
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
    found = mission_for(mission, [], scenario)
    config = load_config(found, scenario, combined(settings, more_settings))
    observation = found.observer_name(observation)
    options = BatchOptions(observation=observation, threads=threads, device=device, copy=False)
    seconds = positive_number("seconds", seconds)
    works = {
        "batch_steps_per_second": _batched(config, num_games, seed, options),
        "parallel_env_steps_per_second": _parallel(
            MissionParallelEnv(config, observation=observation), seed
        ),
        "env_decisions_per_second": _aec(MissionAECEnv(config, observation=observation), seed),
    }
    figures: dict[str, Any] = {}
    with progress_bar(progress) as bar:
        task = bar.add_task("Measuring", total=len(works) + training + 1, note="")
        for name, work in works.items():
            figures[name] = _rate(work, seconds)
            bar.advance(task)
        figures["warm_start_seconds"] = _warm_start(found.id, observation)
        bar.advance(task)
        if training:
            figures["training_samples_per_second"] = _train(config, seconds, seed, options)
    return {
        "mission": found.name,
        "rules_version": found.version,
        "scenario": config.scenario,
        "scenario_label": scenario_label(config),
        "changed_settings": changed_settings(config),
        "observation": observation,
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
        done = 0
        taken = 0.0
        while taken < seconds / TRIES:
            amount, duration = work()
            done += amount
            taken += duration
        rates.append(done / taken)
    return statistics.median(rates)


def _random_legal(rng: np.random.Generator, masks: Mask) -> Ints:
    actions: Ints = (rng.integers(1, 2**15, masks.shape, np.int16) * masks).argmax(axis=-1)
    return actions


def _batched(config: Config, num_games: int, seed: int, options: BatchOptions) -> Work:
    batch = build_batch(config, num_games, seed, options)
    rng = np.random.default_rng(seed)
    view = batch.reset()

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


def _parallel(env: MissionParallelEnv, seed: int) -> Work:
    pick = _picker(seed)
    env.reset(seed=seed)

    def work() -> tuple[int, float]:
        start = time.perf_counter()
        observations = env.reset()[0]
        taken = time.perf_counter() - start
        steps = 0
        while env.agents:
            actions = {name: pick(seen["action_mask"]) for name, seen in observations.items()}
            start = time.perf_counter()
            observations = env.step(actions)[0]
            taken += time.perf_counter() - start
            steps += 1
        return steps, taken

    return work


def _aec(env: MissionAECEnv, seed: int) -> Work:
    pick = _picker(seed)
    env.reset(seed=seed)

    def work() -> tuple[int, float]:
        decisions = 0
        picking = 0.0
        start = time.perf_counter()
        env.reset()
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            before = time.perf_counter()
            action = None if terminated or truncated else pick(seen["action_mask"])
            picking += time.perf_counter() - before
            decisions += action is not None
            env.step(action)
        return decisions, time.perf_counter() - start - picking

    return work


def _train(config: Config, seconds: float, seed: int, options: BatchOptions) -> float:
    """PPO's rollouts and updates with the default preset, without validation."""
    from ..agents.devices import find_device
    from .learner import Learner
    from .torch_settings import torch_settings

    hp = load_hyperparameters(config.mission, "default", {"imitation": 0}, options.observation)
    options = replace(options, side=config.mission.pick_side(None))

    def work() -> tuple[int, float]:
        before = learner.steps
        start = time.perf_counter()
        learner.update(0.0)
        return learner.steps - before, time.perf_counter() - start

    device = find_device(options.device)
    part = Part(config, config.mission.default_opponent(str(options.side)))
    with torch_settings(1, device):
        learner = Learner([part], hp, seed, options)
    with torch_settings(learner.policy.torch_threads, device):
        return _rate(work, seconds)


def _warm_start(mission_id: str, observation: str) -> float:
    """A new Python process, from its launch to the end of its first reset."""
    durations = []
    for _ in range(3):
        start = time.perf_counter()
        command = [
            sys.executable,
            "-c",
            _START.format(mission_id, observation) + "; print(flush=True)",
        ]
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
