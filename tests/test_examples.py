"""The examples run, on small budgets."""

import subprocess
import sys

import pytest

from hullbreach.training import sweep
from tests.generated import ROOT

EXAMPLES = {
    "own_agent.py": ([], "| Charger "),
    "tree_search.py": (["1", "3"], "| tree - scripted "),
    "language_agent.py": ([], "| words - random "),
    "plain_sb3.py": (["4096"], "| sb3 - random "),
    "cross_play.py": (["2000"], " with runs/captain_1 |"),
    "own_loop.py": (["2000"], "own_loop.html"),
    "own_network.py": (["1", "8"], "| mine - random "),
    "fine_tuning.py": (["1", "8"], "| fine-tuned - pretrained "),
    "central_critic.py": (["1", "8"], "| state - shared "),
    "ablation.py": (["2000", "1"], "2 done, 0 failed"),
}


OURS = [file for file in (ROOT / "examples").glob("*.py") if not file.name.startswith("with_")]


@pytest.mark.parametrize("file", sorted(OURS), ids=lambda file: file.name)
def test_an_example_runs(file, tmp_path):
    arguments, expected = EXAMPLES[file.name]
    command = [sys.executable, file, *arguments]
    assert expected in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_the_worked_study_switches_off_one_rule_at_a_time(tmp_path):
    cells = sweep(ROOT / "examples/special_rules.toml", tmp_path, dry_run=True).cells
    printed = cells[0].settings
    changed = [sum(cell.settings[key] != printed[key] for key in printed) for cell in cells]
    assert changed == [0] * 3 + [1] * 18
