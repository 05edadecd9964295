"""Promises about the source as a whole."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

from hullbreach.envs.digital_download import actions as download_actions
from hullbreach.envs.digital_download import state as download_state
from hullbreach.envs.ghost_in_the_machine import actions as ghost_actions
from hullbreach.envs.ghost_in_the_machine import state as ghost_state
from hullbreach.envs.ghost_in_the_machine.rules import templates
from hullbreach.envs.kit import jit
from hullbreach.envs.registry import MISSIONS

ROOT = Path(__file__).parents[1]
LAYERS = ["envs", "agents", "evaluation", "training", "cli"]


def imports(file):
    package = ".".join(["hullbreach", *file.relative_to(ROOT).parts[:-1]])
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}".split(".")[1:] for alias in node.names)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            assert "hullbreach" not in ast.unparse(node), f"{file} should import relatively"


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    used = {path[0] for file in (ROOT / layer).rglob("*.py") for path in imports(file)}
    assert layer in used
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])


def test_only_the_registry_and_a_missions_own_files_import_it():
    names, seen = {mission.name for mission in MISSIONS}, set()
    for file in (file for layer in LAYERS for file in (ROOT / layer).rglob("*.py")):
        own = names & {*file.relative_to(ROOT).with_suffix("").parts}
        used = names & {part for path in imports(file) for part in path}
        if not used <= own:
            seen.add(file.relative_to(ROOT).as_posix())
    assert seen == {"envs/__init__.py", "envs/registry.py"}


@pytest.mark.parametrize("mission", MISSIONS, ids=lambda mission: mission.id)
def test_the_missions_have_one_shape(mission):
    parts = {file.relative_to(mission.folder).as_posix() for file in mission.folder.rglob("*")}
    assert {part.removesuffix(".py") for part in parts} >= {
        *("state", "events", "actions", "play", "forecast", "rewards", "narration"),
        *("rules/setup", "rules/ending", "observation/features", "observation/surroundings"),
        *("scenario/settings", "scenario/record", "scenarios/default.toml"),
        *(f"scene/{name}" for name in ("board", "pieces", "panel", "style", "choices", "briefing")),
    }


@pytest.mark.parametrize("mission", MISSIONS, ids=lambda mission: mission.id)
def test_rules_know_nothing_of_the_interfaces(mission):
    paths = [path for file in (mission.folder / "rules").glob("*.py") for path in imports(file)]
    assert {path[2] for path in paths if path[1] != "core"} <= {"rules", "state", "events"}


def test_playing_and_listing_never_import_torch():
    code = (
        "import sys, hullbreach.cli; from hullbreach.evaluation import evaluate;"
        f"evaluate({MISSIONS[0].name!r}, 'scripted', games=2); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_cache_key_covers_every_file_with_a_rule():
    watched = {ROOT / f"envs/core/{name}.py" for name in jit._CORE_SOURCES}
    watched |= {file.resolve() for mission in MISSIONS for file in mission.compiled_sources}
    with_rules = {f for f in (ROOT / "envs").rglob("*.py") if "\n@rule\n" in f.read_text("utf-8")}
    assert len(with_rules) > 10
    assert with_rules <= watched


def test_an_edit_in_another_file_is_compiled_and_announced(tmp_path):
    (tmp_path / "kernel.py").write_text(
        "from pathlib import Path\n"
        "from hullbreach.envs.kit import jit\n"
        "from law import answer\n"
        "def run():\n"
        "    return answer()\n"
        "with jit.announce_compiling('the law'):\n"
        "    print(jit.entry_point(run, 'test', jit.source_digest([Path('law.py')]))())\n"
    )
    results = []
    for value in (1, 1, 22):
        law = (
            f"from hullbreach.envs.kit.jit import rule\n@rule\ndef answer():\n    return {value}\n"
        )
        (tmp_path / "law.py").write_text(law)
        done = subprocess.run(
            [sys.executable, "kernel.py"], cwd=tmp_path, capture_output=True, text=True
        )
        results.append((done.stdout.strip(), "Compiling the law" in done.stderr))
    assert results == [("1", True), ("1", False), ("22", True)]


def test_with_nowhere_to_keep_a_cache_it_still_compiles():
    code = (
        "from hullbreach.envs.kit import jit\n"
        "def run():\n    return 7\n"  # from no file, so Numba finds no folder for it
        "with jit.announce_compiling('it'):\n    print(jit.entry_point(run, 'test', '')())"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, "NUMBA_CACHE_DIR" in done.stderr) == ("7\n", True)


def test_the_sizes_in_the_records_fit_their_tables():
    assert len(download_actions.NAMES) == download_state.ACTIONS
    assert len(templates.BEARING) == ghost_state.MANEUVERS
    assert len(ghost_actions.MEANINGS) < 64  # a ship's options are the bits of one number
