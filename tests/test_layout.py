"""Promises about the source as a whole."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hullbreach.envs.digital_download import actions as download_actions
from hullbreach.envs.digital_download import state as download_state
from hullbreach.envs.ghost_in_the_machine import actions as ghost_actions
from hullbreach.envs.ghost_in_the_machine import state as ghost_state
from hullbreach.envs.ghost_in_the_machine.rules import templates
from hullbreach.envs.registry import MISSIONS

ROOT = Path(__file__).parents[1]
LAYERS = ["envs", "storage", "agents", "evaluation", "training", "cli"]
NOT_SOURCE = shutil.ignore_patterns("__pycache__", "pretrained", "ladders", "protocols")


def test_imports_run_one_way(tmp_path):
    """The folders install as one package, so import-linter has to find them under that name."""
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, tmp_path / "hullbreach" / layer, ignore=NOT_SOURCE)
    (tmp_path / "hullbreach/__init__.py").touch()
    command = [Path(sys.executable).with_name("lint-imports"), "--config", ROOT / "pyproject.toml"]

    def lint():
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert (done := lint()).returncode == 0, done.stdout
    (tmp_path / "hullbreach/envs/boarding_action/extra.py").write_text("from ..engine import batch")
    assert "boarding_action.extra" in lint().stdout


@pytest.mark.parametrize("mission", MISSIONS, ids=lambda mission: mission.id)
def test_the_missions_have_one_shape(mission):
    folder = ROOT / "envs" / mission.name
    parts = {file.relative_to(folder).as_posix() for file in folder.rglob("*")}
    assert {part.removesuffix(".py") for part in parts} >= {
        *("state", "events", "actions", "play", "forecast", "rewards", "narration"),
        *("mission", "script", "text/position", "observation/entities"),
        *("rules/setup", "rules/ending", "observation/features", "observation/surroundings"),
        *("scenario/settings", "scenario/record", "scenarios/default.toml"),
        *(f"scene/{name}" for name in ("board", "pieces", "panel", "style", "choices")),
    }


def test_playing_and_listing_never_import_torch():
    code = (
        "import sys, hullbreach.cli; from hullbreach.evaluation import evaluate;"
        f"evaluate({MISSIONS[0].name!r}, 'scripted', games=2); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_sizes_in_the_records_fit_their_tables():
    assert len(download_actions.NAMES) == download_state.ACTIONS
    assert len(templates.BEARING) == ghost_state.MANEUVERS
    # A ship's options are the bits of two numbers.
    assert len(ghost_actions.MEANINGS) - 64 < ghost_actions.BASIC_ACTIONS < 64
