"""Training neither changes the process's global state nor depends on it."""

import pickle
import random
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import matplotlib.image
import numpy as np
import pytest
import torch

from hullbreach.agents import make_agent
from hullbreach.envs import make_batch
from hullbreach.training import train
from tests.support import GHOST, TINY


def in_a_new_thread(function):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function).result()


def global_state():
    return {
        "python": random.getstate(),
        "numpy": pickle.dumps(np.random.get_state()),
        "torch": torch.get_rng_state().tolist(),
        "threads": (torch.get_num_threads(), in_a_new_thread(torch.get_num_threads)),
        "modes": (torch.get_default_dtype(), torch.is_grad_enabled()),
        "handler": signal.getsignal(signal.SIGINT),
        "style": {key: str(value) for key, value in dict.items(matplotlib.rcParams)},
        "path": list(sys.path),
    }


def weights_of(folder, **keywords):
    train(GHOST, folder, steps=800, hp=TINY, **keywords)
    return {file.name: file.read_bytes() for file in folder.glob("checkpoints/*")}


@pytest.fixture(scope="module")
def usual_weights(tmp_path_factory):
    return weights_of(tmp_path_factory.mktemp("usual"))


@pytest.fixture
def three_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    yield
    torch.set_num_threads(before)


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_a_run_is_the_same_in_a_strange_process(tmp_path, usual_weights, three_threads, mode):
    with ExitStack() as changes:
        changes.callback(torch.set_default_dtype, torch.float32)
        torch.set_default_dtype(torch.float64)
        changes.enter_context(mode())
        changes.enter_context(torch.autocast("cpu"))
        changes.enter_context(matplotlib.rc_context({"text.usetex": True, "savefig.dpi": 9}))
        before = global_state()
        assert weights_of(tmp_path) == usual_weights
        batch = make_batch(GHOST, side="players")
        make_agent(f"{tmp_path},greedy=false", batch.spec).act(batch.reset())
        assert global_state() == before
    assert matplotlib.image.imread(tmp_path / "learning_curve.png").shape[1] > 900


def test_trainings_in_threads_do_not_disturb_each_other(tmp_path, usual_weights, three_threads):
    before = global_state()
    with ThreadPoolExecutor(3) as threads:
        runs = [threads.submit(weights_of, tmp_path / str(n), seed=n // 2) for n in range(3)]
        during = {in_a_new_thread(torch.get_num_threads) for _ in runs if runs[0].result()}
    assert runs[0].result() == runs[1].result() == usual_weights != runs[2].result()
    assert (global_state(), during) == (before, {3})


def test_a_programs_own_handler_for_ctrl_c_stays_in_charge(tmp_path):
    heard = []

    class Interrupter:
        def act(self, view):
            signal.raise_signal(signal.SIGINT)
            return view.action_mask.argmax(axis=-1)

    before = signal.signal(signal.SIGINT, lambda *_: heard.append(True))
    try:
        train(GHOST, tmp_path, steps=1, hp=TINY, opponent=Interrupter())
    finally:
        signal.signal(signal.SIGINT, before)
    assert len(heard) > TINY["n_steps"]
