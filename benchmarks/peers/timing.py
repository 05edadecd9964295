"""How every measure is timed. It runs in each peer's environment, so it needs only NumPy."""

import json
import random
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

TRIES, SECONDS = 5, 1.0

Work = Callable[[], int]  # does some steps, and says how many


def _one_try(work: Work) -> float:
    done, start = 0, time.perf_counter()
    while (taken := time.perf_counter() - start) < SECONDS:
        done += work()
    return done / taken


def rate(work: Work) -> float:
    """The median of several tries, after one call that may compile."""
    work()
    return statistics.median(_one_try(work) for _ in range(TRIES))


def ratio(first: Work, second: Work) -> float:
    """Of their rates. They take turns, since a shared machine's speed drifts."""
    _one_try(first), _one_try(second)
    return statistics.median(_one_try(first) / _one_try(second) for _ in range(TRIES))


def one_game(env: Any) -> Work:
    """The usual AEC loop, with a random legal action for each decision."""
    choice = random.Random(0).choice
    env.reset(seed=0)

    def work() -> int:
        decisions = 0
        env.reset()
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            over = terminated or truncated
            env.step(None if over else int(choice(seen["action_mask"].nonzero()[0])))
            decisions += not over
        return decisions

    return work


def answer(*measures: Callable[..., Any]) -> None:
    """Run the measure that the command line names, on its JSON arguments."""
    measure = {measure.__name__: measure for measure in measures}[sys.argv[1]]
    print(json.dumps(measure(*json.loads(sys.argv[2]))))
