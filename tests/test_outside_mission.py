"""The example mission, installed from its wheel beside hullbreach, works with every command."""

import json
import os
import re
import shutil
import subprocess
import sys

from hullbreach.envs import kit
from tests.generated import ROOT

EXAMPLE = ROOT / "examples/salvage"
SWEEP = """
mission = "salvage"
steps = 200
hp = { num_games = 8, n_steps = 8, validation_games = 4 }
evaluate = { games = 4 }
"""
COMMANDS = [
    "check salvage",
    "train salvage --out run --steps 200 --hp num_games=8 --hp n_steps=8 --hp validation_games=4",
    "evaluate salvage --agent run --agent scripted --agent search --games 200 --out results.json",
    "evaluate salvage --agent scripted --games 1 --set turns=3 --record games",
    "replay games/scripted_vs_scripted_00000.json",
    "replay games/scripted_vs_scripted_00000.json --out game.html",
    "sweep cell.toml --out sweep --workers 2",
]
# One process runs them all, since each would import torch again.
RUNNER = """
import sys
from hullbreach.cli import main

for command in sys.argv[1:]:
    try:
        main(command.split())
    except SystemExit as stop:
        if stop.code:
            sys.exit(f"{command} failed")
"""


def install(folder):
    source = shutil.copytree(EXAMPLE, folder / "source")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "wheel", *offline, "--wheel-dir", folder, source], check=True)
    (wheel,) = folder.glob("*.whl")
    subprocess.run([*pip, "install", *offline, "--target", folder / "site", wheel], check=True)
    return folder / "site"


def test_it_is_checked_trained_evaluated_searched_swept_and_replayed(tmp_path):
    paths = [str(install(tmp_path)), os.environ.get("PYTHONPATH", "")]
    (tmp_path / "cell.toml").write_text(SWEEP)
    output = subprocess.check_output(
        [sys.executable, "-c", RUNNER, *COMMANDS],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
        text=True,
    )
    trained, scripted, search = json.loads((tmp_path / "results.json").read_text())["results"]
    assert trained["games"] == 200
    assert search["win_rate"] > scripted["win_rate"]
    assert "scans hold" in output
    assert "Hold 5" in (tmp_path / "game.html").read_text("utf-8")
    assert "1 done, 0 failed" in output


def test_it_is_short_and_imports_only_the_kit():
    sources = [file.read_text("utf-8") for file in EXAMPLE.glob("hullbreach_salvage/*.py")]
    text = "".join(sources)
    assert 100 < text.count("\n") < 300
    imports = re.findall(r"^(?:from|import) (hullbreach\S*)(?: import (.*))?", text, re.MULTILINE)
    allowed = {"hullbreach.envs": {"kit", "register"}, "hullbreach.envs.kit": set(kit.__all__)}
    for module, names in imports:
        assert set(names.split(", ")) <= allowed[module]
    assert set(re.findall(r"\bkit\.(\w+)", text)) <= set(kit.__all__)
