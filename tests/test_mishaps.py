"""Kills, full disks, read-only folders and rival runs lose nothing."""

import errno
import itertools
import os
import shlex
import subprocess
import sys

import pytest

from hullbreach.envs import UsageError
from hullbreach.evaluation import evaluate, write_dataset
from hullbreach.storage import files
from hullbreach.training import RunWriter, sweep, train
from hullbreach.training.log import RecordWriter
from tests import kills
from tests.support import GHOST, TINY, contents

WRITERS = {
    "train": lambda out: train(GHOST, out, steps=1, hp=TINY),
    "writer": lambda out: RunWriter(GHOST, out, "mine", validation_games=2),
    "dataset": lambda out: write_dataset(GHOST, "random", out, games=1),
    "record": lambda out: evaluate(GHOST, "random", games=1, record=out),
    "sweep": lambda out: sweep(kills.sweep(out)[1], out),
}
each_writer = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


def no_space(*arguments):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGKILL")
@pytest.mark.parametrize("command", [kills.train, kills.sweep])
def test_a_killed_run_resumes(command, tmp_path):
    kills.torment(command, tmp_path, kills=1, seed=1)


def test_a_disk_that_fills_at_any_write_costs_no_checkpoint(tmp_path, monkeypatch):
    for writes in range(8):  # the manifest, two checkpoints of three files, and the curve
        out, left = tmp_path / str(writes), itertools.count(writes, -1)
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", lambda file, left=left: next(left) > 0 or no_space())
            with pytest.raises(UsageError, match=r"cannot write .*: No space left"):
                train(GHOST, out, steps=1, hp=TINY)
        before = kills.saved(out)
        train(GHOST, out, steps=1, hp=TINY, resume=bool(before))
        kills.check_finished(out)
        assert all(kills.saved(out)[run][: len(old)] == old for run, old in before.items())


def test_a_full_disk_under_the_log_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(RecordWriter, "write", no_space)
    with pytest.raises(UsageError, match=r"tfevents.*: No space left"):
        WRITERS["train"](tmp_path)


@each_writer
def test_a_full_disk_is_named_and_leaves_the_folder_usable(write, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(UsageError, match="No space left"):
        write(tmp_path / "out")
    assert files.is_empty(tmp_path / "out")


@each_writer
def test_two_runs_cannot_share_a_folder(write, tmp_path):
    with files.claim(tmp_path / "out"), pytest.raises(UsageError, match="another run is writing"):
        write(tmp_path / "out")
    assert files.is_empty(tmp_path / "out")


@pytest.mark.parametrize("resume", [False, True])
def test_a_run_in_progress_is_not_taken_for_a_damaged_one(tmp_path, resume):
    next(WRITERS["train"](tmp_path).glob("checkpoints/*.optimizer.*")).unlink()  # just replaced
    with files.claim(tmp_path), pytest.raises(UsageError, match="another run is writing"):
        train(GHOST, tmp_path, resume=resume)


def test_a_run_that_was_killed_in_its_first_save_starts_again(tmp_path):
    (tmp_path / ".hullbreach-0.draft").write_text("{")
    with pytest.raises(UsageError, match="Start the run without --resume"):
        train(GHOST, tmp_path, resume=True)
    kills.check_finished(WRITERS["train"](tmp_path))


def test_a_users_own_files_in_a_run_are_kept(tmp_path):
    own = WRITERS["train"](tmp_path) / "checkpoints/best.safetensors"
    own.write_text("mine")
    train(GHOST, tmp_path, steps=900, resume=True)
    assert own.read_text() == "mine"


@pytest.mark.skipif(sys.platform != "linux", reason="it needs setpriv")
@pytest.mark.parametrize(
    "line",
    [
        f"train {GHOST} --out run --resume --steps 9000",
        f"dataset {GHOST} --agent random --out new",
        f"evaluate {GHOST} --agent random --games 10000000 --csv new/games.csv",
    ],
)
def test_a_read_only_folder_is_named_at_once(line, tmp_path):
    WRITERS["train"](tmp_path / "run")
    before = contents(tmp_path)
    subprocess.run(["chmod", "-R", "a-w", tmp_path], check=True)
    unprivileged = ["setpriv", "--bounding-set", "-dac_override"] * (os.geteuid() == 0)
    command = [*unprivileged, sys.executable, "-m", "hullbreach.cli", *shlex.split(line)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "Permission denied" in done.stderr
    assert contents(tmp_path) == before


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs /dev/full")  # noqa: PTH110
def test_output_that_is_sent_to_a_full_disk_is_an_error():
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        command = [sys.executable, "-m", "hullbreach.cli", "list"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr == "hullbreach: cannot write: No space left on device\n"
