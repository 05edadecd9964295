"""Kills trainings and sweeps at random moments, and resumes them. `make kills` runs it."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from safetensors.numpy import load_file

from tests.support import GHOST, TINY

STEPS = 12_000


def train(out):
    hp = [f"--hp={key}={value}" for key, value in TINY.items()]
    resume = ["--resume"] * (out / "run.json").exists()
    return ["train", GHOST, f"--out={out}", f"--steps={STEPS}", "--opponent=self", *hp, *resume]


def sweep(out):
    file, hp = out.with_suffix(".toml"), "".join(f"hp.{k} = {v}\n" for k, v in TINY.items())
    file.write_text(f'mission = "{GHOST}"\nsteps = {STEPS // 3}\nseeds = [0, 1]\n{hp}')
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


def await_moment(process, out, rng, in_a_save):
    """Any moment from the launch on, or one in which a file is half written."""
    old, drafts = set(files_in(out, ".draft")), set()
    wanted, deadline = rng.randint(1, 7), time.monotonic() + rng.uniform(0, 12)
    while process.poll() is None and len(drafts) < wanted:
        drafts |= set(files_in(out, ".draft")) - old
        if not in_a_save and time.monotonic() > deadline:
            return
    if not in_a_save:
        time.sleep(rng.uniform(0, 0.3))


def kill(process, with_children):
    with suppress(psutil.NoSuchProcess):
        children = psutil.Process(process.pid).children(recursive=True)
        for victim in [*children * with_children, process]:
            victim.kill()
        for child in children:  # which must end by themselves if they were spared
            deadline = time.monotonic() + 60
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
        out, in_a_save = folder / f"run, n° {runs}", done % 2 == 0
        old = set(files_in(out, ".draft"))
        line = [sys.executable, "-m", "hullbreach.cli", *command(out)]
        with tempfile.TemporaryFile() as log, subprocess.Popen(line, stdout=log, stderr=log) as job:
            if done < kills:
                await_moment(job, out, rng, in_a_save)
            if killed := done < kills and job.poll() is None:
                kill(job, in_a_save)
            job.wait()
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
