"""Users' own algorithms, for the sweeps of the tests. None needs torch."""

import os
import time
from pathlib import Path

from hullbreach.training import RunWriter


def quick(mission, out, *, scenario, side, opponent, seed, hp, **unused):
    """It goes from random play to the script's. `hp["notes"]` is a folder that counts the calls."""
    notes = Path(hp["notes"])
    (notes / f"{seed}-{os.getpid()}").write_text(str(os.getppid()))
    while (notes.parent / "hold").exists():
        time.sleep(0.05)
    if (notes.parent / "faulty").exists() and seed:
        os._exit(3) if seed == 1 else {}["<i>key</i>"]
    game = {"scenario": scenario, "side": side, "opponent": opponent}
    run = RunWriter(mission, out, "quick", seed=seed, validation_games=20, **game)
    run.record(0, "random")
    run.record(100 + seed, "scripted")
    return "scripted" if seed else "random"


def interrupted(mission, out, **unused):
    raise KeyboardInterrupt


def idle(mission, out, **unused):
    return "random"


def slow_to_save(mission, out, **unused):
    """Like `train`, it saves at the first Ctrl-C, and a second one would stop it at once."""
    try:
        (out / "started").touch()
        time.sleep(600)
    except KeyboardInterrupt:
        time.sleep(0.7)
        (out / "saved").touch()
        raise


class Passer:
    """It names no observer, so it reads the default one."""

    def act(self, view):
        return view.action_mask.argmax(axis=2)


def heedless(mission, out, **unused):
    return Passer()


def recording(mission, out, *, scenario, side, opponent, observation, seed, steps, **unused):
    game = {"scenario": scenario, "side": side, "opponent": opponent, "observation": observation}
    run = RunWriter(mission, out, "recording", seed=seed, validation_games=2, **game)
    run.record(steps, "scripted")
    return "scripted"


def mute(mission, out, **unused):
    pass
