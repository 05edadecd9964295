"""Kills trainings and sweeps at random moments, and resumes them. `make kills` runs it."""

import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from safetensors.numpy import load_file

from tests.support import GHOST, TINY

STEPS = 4500


def train(out):
    hp = [f"--hp={key}={value}" for key, value in TINY.items()]
    resume = ["--resume"] * (out / "run.json").exists()
    return ["train", GHOST, f"--out={out}", f"--steps={STEPS}", "--opponent=self", *hp, *resume]


def sweep(out):
    file, hp = out.with_suffix(".toml"), "".join(f"hp.{k} = {v}\n" for k, v in TINY.items())
    observations = 'observations = ["forecast", "entities"]'
    file.write_text(f'mission = "{GHOST}"\nsteps = {STEPS // 3}\n{observations}\n{hp}')
    return ["sweep", str(file), f"--out={out}", "--workers=1"]


def files_in(out, ending):
    return [Path(at, name) for at, _, names in os.walk(out) for name in names if ending in name]


def saved(out):
    """Each run's checkpoints, once all that is stored has been opened."""
    runs = {}
    for file in files_in(out, ".json"):
        content = json.loads(file.read_bytes())
        if file.name == "run.json":
            runs[file] = points = content["checkpoints"]
            names = [f"{point['steps']}" for point in points]
            for name in names + [f"{name}.optimizer" for name in names[-1:]]:
                load_file(file.parent / f"checkpoints/{name}.safetensors")
    return runs


def children_of(process):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(process.pid).children(recursive=True)
    return []


def kill_in_a_save(process, out, rng):
    """With its children, which are looked up beforehand since a save is over in a moment."""
    seen, children = set(files_in(out, ".draft")), []
    for _ in range(rng.randint(3, 12)):
        children = children_of(process)
        while process.poll() is None and not (drafts := set(files_in(out, ".draft")) - seen):
            pass
        if process.poll() is not None:
            return children
        seen |= drafts
    for victim in [*children, process]:
        with suppress(psutil.NoSuchProcess):
            victim.kill()
    return children


def kill_at_any_time(process, out, rng):
    """Its children must end by themselves."""
    with suppress(subprocess.TimeoutExpired):
        process.wait(rng.uniform(0, 8))
    children = children_of(process)
    process.kill()
    return children


def await_end(children):
    deadline = time.monotonic() + 60
    for child in children:
        with suppress(psutil.NoSuchProcess):
            while child.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, "a cell outlived its sweep"
                time.sleep(0.02)


def check_finished(out):
    assert saved(out)
    assert not files_in(out, ".draft")
    for file, points in saved(out).items():
        assert points[-1]["steps"] >= json.loads(file.read_bytes())["steps"]
        assert len(list((file.parent / "checkpoints").iterdir())) == len(points) + 1
        assert (file.parent / "learning_curve.png").exists()


def torment(command, folder, kills, seed):
    """Gives the number of kills that left a file half written."""
    rng, done, torn, runs, before = random.Random(seed), 0, 0, 0, {}
    while True:
        out, kill = folder / f"run, n° {runs}", (kill_in_a_save, kill_at_any_time)[done % 2]
        old = set(files_in(out, ".draft"))
        line = [sys.executable, "-m", "hullbreach.cli", *command(out)]
        with tempfile.TemporaryFile() as log, subprocess.Popen(line, stdout=log, stderr=log) as job:
            children = kill(job, out, rng) if done < kills else []
            killed = job.wait() == -signal.SIGKILL
            await_end(children)
            log.seek(0)
            assert killed or job.returncode == 0, log.read().decode()
        now = saved(out)
        assert all(now[run][: len(points)] == points for run, points in before.items())
        before, done = now, done + killed
        torn += bool(set(files_in(out, ".draft")) - old)
        if not killed:
            check_finished(out)
            runs, before = runs + 1, {}
            if done == kills:
                return torn


if __name__ == "__main__":
    for command in (train, sweep):
        with tempfile.TemporaryDirectory() as scratch:
            torn = torment(command, Path(scratch), 20, 0)
        print(
            f"{command.__name__}: resumed after 20 kills, {torn} of them in mid-write", flush=True
        )
