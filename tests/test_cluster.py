"""Sweeps on a real Dask cluster. Everything is bound to 127.0.0.1."""

import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from hullbreach.envs import UsageError
from hullbreach.storage.sweeps import CellFolder
from hullbreach.training import sweep
from tests.support import GHOST, TINY, import_path, wait_for

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def study(tmp_path):
    (tmp_path / "notes").mkdir()
    file = tmp_path / "study.toml"
    file.write_text(
        f"""mission = "{GHOST}"\nsteps = 1\nseeds = [0, 1, 2]\ntrainer = "tests.trainers:quick"
        hp.notes = '{tmp_path / "notes"}'\nevaluate.games = 10"""
    )
    return file


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and two workers. Each has a folder of its own."""
    with ExitStack() as stack:

        def start(name, *arguments):
            (home := tmp_path / name).mkdir()
            own = {"PYTHONPATH": import_path(), "TMPDIR": str(home)}
            command = [sys.executable, "-m", "dask", *arguments, *LOCAL]
            process = stack.enter_context(subprocess.Popen(command, cwd=home, env=os.environ | own))
            stack.callback(process.kill)
            return process

        start("scheduler", "scheduler", "--port", "0", "--scheduler-file", "at.json")
        file = tmp_path / "scheduler/at.json"
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        assert address.startswith("tcp://127.0.0.1:")
        yield address, [start(n, "worker", address, "--nthreads", "1", "--no-nanny") for n in "ab"]


def test_a_killed_worker_costs_no_cell(study, cluster, tmp_path):
    address, workers = cluster
    (tmp_path / "hold").touch()
    with ThreadPoolExecutor() as background:
        running = background.submit(sweep, study, tmp_path / "out", cluster=address)
        notes, victim = tmp_path / "notes", str(workers[0].pid)
        try:
            lost = wait_for(lambda: [n for n in notes.iterdir() if n.read_text() == victim])[0]
            workers[0].kill()
        finally:
            (tmp_path / "hold").unlink()
        result = running.result()
    assert (result.missing, result.errors) == ([], {})
    assert sorted(note.name[0] for note in notes.iterdir()) == sorted("012" + lost.name[0])
    assert len(list((tmp_path / "out").glob("cells/*/results/*"))) == 3
    for cell in result.cells:
        folder = CellFolder.of(result.folder, cell)
        assert json.loads((folder.run / "run.json").read_text())["seed"] == cell.seed
        assert folder.read(cell.tests[0]).results[-1].games == 10


def test_a_cell_ends_when_its_sweep_is_killed(study, cluster, tmp_path):
    (tmp_path / "hold").touch()
    command = [sys.executable, "-m", "hullbreach.cli", "sweep", study, "--cluster", cluster[0]]
    with subprocess.Popen(command, cwd=tmp_path) as client:
        note = wait_for(lambda: list((tmp_path / "notes").iterdir()))[0]
        client.kill()
    wait_for(lambda: not psutil.pid_exists(int(note.name.partition("-")[2])))


def test_a_cell_that_ctrl_c_stops_on_its_worker_starts_again(study, cluster, tmp_path):
    (tmp_path / "hold").touch()
    with ThreadPoolExecutor() as background:
        running = background.submit(sweep, study, tmp_path / "out", cluster=cluster[0])
        note = wait_for(lambda: list((tmp_path / "notes").iterdir()))[0]
        os.kill(int(note.name.partition("-")[2]), signal.SIGINT)
        (tmp_path / "hold").unlink()
        assert running.result().complete


def test_checkpoints_come_back_as_they_are_saved_so_no_stop_loses_them(cluster, tmp_path):
    def saved():
        manifests = tmp_path.glob("runs/long/cells/*/run/run.json")
        return next((json.loads(file.read_bytes())["checkpoints"] for file in manifests), [])

    hp = "".join(f"hp.{k} = {v}\n" for k, v in (TINY | {"validate_every": 10**9}).items())
    (tmp_path / "long.toml").write_text(f'mission = "{GHOST}"\nsteps = {10**9}\n{hp}')
    command = [
        sys.executable,
        "-m",
        "hullbreach.cli",
        "sweep",
        "long.toml",
        "--cluster",
        cluster[0],
    ]
    with subprocess.Popen(command, cwd=tmp_path) as client:
        try:
            assert [checkpoint["steps"] for checkpoint in wait_for(saved)] == [0]
            client.terminate()
            client.wait(120)
        finally:
            client.kill()
    steps = saved()[-1]["steps"]
    files = {file.name for file in tmp_path.glob("runs/long/cells/*/run/checkpoints/*")}
    assert files == {"0.safetensors", f"{steps}.safetensors", f"{steps}.optimizer.safetensors"}


def test_an_unreachable_cluster_is_named(study, tmp_path, monkeypatch):
    monkeypatch.setattr("hullbreach.training.sweeps.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(UsageError, match=f"cannot reach a Dask scheduler at {address}"):
            sweep(study, tmp_path / "out", cluster=address)
    assert not (tmp_path / "out").exists()
