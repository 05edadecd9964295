import os
import signal

import numpy as np
import pytest
from hypothesis import settings

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["OMP_NUM_THREADS"] = "1"  # or torch's threads fight the other worker for the cores
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_waiting_between_frames(monkeypatch):
    monkeypatch.setattr("hullbreach.envs.adapters.rendering.RENDER_FPS", 0)


@pytest.fixture
def uncompiled():
    """The dice count on integer overflow, of which NumPy warns in plain Python."""
    with np.errstate(over="ignore"):
        yield


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory):
    from hullbreach.training import train
    from tests.support import GHOST, TINY

    folder = tmp_path_factory.mktemp("runs") / "tiny, café"
    return train(GHOST, folder, steps=1500, hp=TINY, scenario="seasoned", rounds=8)
