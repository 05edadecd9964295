"""Stopping a sweep, and running it again: later, with changed code, or in a later release."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from hullbreach.evaluation import report
from hullbreach.storage.files import write_json
from hullbreach.storage.sweeps import CellFolder, SweepIndex
from hullbreach.training import sweep
from tests.report_pages import Page
from tests.support import GHOST, contents, import_path, wait_for


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def checkpoints_of(run):
    return json.loads((run / "run.json").read_bytes())["checkpoints"]


def test_a_sweep_that_the_first_release_left_half_done_resumes():
    shutil.copytree(Path(__file__).parent / "stored/format_1_half_done", ".", dirs_exist_ok=True)
    planned = sweep("sweep.toml", "sweep", dry_run=True)
    assert [cell.key for cell in planned.missing] == ["c7a20658a720-1", "c7a20658a720-2"]
    done, stopped, _ = (CellFolder.of(planned.folder, cell) for cell in planned.cells)
    finished = contents(done.path)
    saved = checkpoints_of(stopped.run)
    assert sweep("sweep.toml", "sweep").errors == {}
    assert contents(done.path) == finished
    assert checkpoints_of(stopped.run)[:-1] == [point | {"parts": {}} for point in saved]
    assert [row["Seeds"] for row in Page(report("sweep")).tables["Results"]] == ["3"]

    # Had one seed met another version of the opponent, it would be no seed of the same training.
    file = stopped.result(planned.cells[1].tests[0])
    file.write_text(file.read_text().replace("rules-v0", "rules-v9"))
    assert [row["Seeds"] for row in Page(report("sweep")).tables["Results"]] == ["2", "1"]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
@pytest.mark.parametrize(
    ("send", "number", "status"),
    [("kill", signal.SIGINT, 130), ("killpg", signal.SIGINT, 130), ("kill", signal.SIGTERM, -15)],
)
def test_a_signal_stops_the_sweep_once_its_cell_has_saved(send, number, status, monkeypatch):
    Path("long.toml").write_text(
        f'mission = "{GHOST}"\nsteps = 1\nseeds = [0, 1]\ntrainer = "tests.trainers:slow_to_save"'
    )
    monkeypatch.setenv("PYTHONPATH", import_path())
    command = [sys.executable, "-m", "hullbreach.cli", "sweep", "long.toml", "--workers=1"]
    heed_ctrl_c = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, start_new_session=True, **heed_ctrl_c) as process:
        try:
            files = wait_for(lambda: list(Path().glob("runs/long/cells/*/run/started")))
            getattr(os, send)(process.pid, number)
            assert process.wait(120) == status
        finally:
            process.kill()
    assert files[0].with_name("saved").exists()
    assert len(list(Path("runs/long/cells").iterdir())) == 1
    assert sweep("long.toml", dry_run=True).errors == {}


def test_changed_code_is_noticed_and_what_the_old_code_made_is_kept():
    Path("method.py").write_text(
        "def train(mission, out, **unused):\n"
        "    import helper\n"
        "    (out / 'model.txt').write_text(helper.AGENT)\n"
        "    return helper.AGENT\n"
    )
    Path("helper.py").write_text("AGENT = 'random'")
    Path("rival.py").write_text("def act(view): return view.action_mask.argmax(-1)")
    Path("own.toml").write_text(
        f"""mission = "{GHOST}"\nsteps = 1\ntrainer = "method:train"
        evaluate = {{ games = 10, baselines = "rival:act" }}"""
    )
    result = sweep("own.toml")
    assert result.errors == {}
    folder = CellFolder.of(result.folder, result.cells[0])

    Path("helper.py").write_text('AGENT = "random"  # only a comment is new')
    assert sweep("own.toml", dry_run=True).complete
    Path("rival.py").write_text("def act(view): return view.action_mask.argmax(2)")
    assert "to evaluate again: rival.py has changed" in str(sweep("own.toml", dry_run=True))
    Path("helper.py").write_text("AGENT = 'scripted'")
    assert "to train again: helper.py has changed" in str(sweep("own.toml", dry_run=True))

    assert sweep("own.toml").complete
    assert folder.read(result.cells[0].tests[0]).results[-1].wins > 0
    assert [file.read_text() for file in folder.earlier.glob("*/run/model.txt")] == ["random"]
    assert sweep("own.toml", dry_run=True).complete


def test_a_folder_goes_on_with_the_presets_that_it_was_started_with(tmp_path):
    file = tmp_path / "study.toml"
    file.write_text('mission = "digital_download"\nsteps = 1000\npresets = ["default", "quick"]')
    first_keys = ["bc1133fceefb-0", "86331cee499b-0"]  # as the first release made them
    fresh = sweep(file, tmp_path / "new", dry_run=True).cells
    assert not {cell.key for cell in fresh} & set(first_keys)

    cells = [
        cell.model_copy(update={"key": key}) for cell, key in zip(fresh, first_keys, strict=True)
    ]
    index = SweepIndex(description="", command="", file=file.name, source="", cells=cells)
    write_json(tmp_path / "old" / "sweep.json", index)
    file.write_text(file.read_text() + "\nseeds = [0, 1]")
    later = sweep(file, tmp_path / "old", dry_run=True).cells
    assert [cell.key for cell in later[::2]] == first_keys
    assert {cell.training.hp["network"] for cell in later} == {"mlp"}
