import os
import threading

import numpy as np
import pytest

from hullbreach.envs.engine import threads
from hullbreach.storage.runs import read_manifest
from hullbreach.training import train
from tests.support import GHOST, TINY


@pytest.mark.parametrize(("limit", "wanted"), [(None, 6), ("4", 4), ("9", 6), ("0", 6), ("", 6)])
def test_the_default_is_the_allowed_cores(monkeypatch, limit, wanted):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: set(range(6)), raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS")
    if limit is not None:
        monkeypatch.setenv("OMP_NUM_THREADS", limit)
    assert threads.thread_count(None) == wanted
    assert threads.thread_count(9) == 9


def test_rows_are_shared_only_in_parts_that_are_worth_a_thread():
    sizes = []
    for rows in (40, 100):
        threads.share_rows(8, lambda part: sizes.append(len(part)), (), (np.arange(rows),))
    assert sizes == [40, 25, 25, 25, 25]


def test_a_failure_waits_for_the_other_threads():
    failed, done = threading.Event(), []

    def fail():
        failed.set()
        raise ValueError("the first")

    with pytest.raises(ValueError, match="the first"):
        threads.run_together([fail, lambda: done.append(failed.wait() and sum(range(10**6)))])
    assert done


def test_the_default_network_learns_the_same_weights_on_any_number_of_threads(tmp_path):
    hp = TINY | {"num_games": 200, "batch_size": 1100}
    runs = [train(GHOST, tmp_path / str(n), steps=4000, hp=hp, seed=0, threads=n) for n in (1, 3)]
    steps = read_manifest(runs[0]).checkpoints[-1].steps
    first, second = ((run / f"checkpoints/{steps}.safetensors").read_bytes() for run in runs)
    assert first == second
