"""A heading names each setting that was changed."""

from pathlib import Path

import pytest

from hullbreach.envs.registry import find_mission
from hullbreach.envs.scenarios.files import load_config
from hullbreach.storage.evaluations import StoredEvaluation
from hullbreach.storage.headings import Citable, games_of, read_stored, scenario_label
from tests.support import GHOST


@pytest.mark.parametrize(
    ("scenario", "changes", "label"),
    [
        ("stock", {}, "stock"),
        ("stock", {"crew.engineer": False}, "stock"),
        ("stock", {"crew.engineer": True}, "stock with crew.engineer=true"),
        ("default", {"Viral-Infection": False}, "default with viral_infection.enabled=false"),
    ],
)
def test_changes_are_against_the_scenario_of_that_name(scenario, changes, label):
    config = load_config(find_mission(f"{GHOST}-v0"), scenario, changes)
    assert scenario_label(config) == label
    assert f", scenario {label} (" in Citable(kind="any", **games_of(config, 0)).heading


def test_a_file_of_the_first_release_is_compared_with_default():
    file = Path(__file__).parent / "stored/format_1/evaluation.json"
    stored = read_stored(file, StoredEvaluation)
    changed = stored.changed_settings
    assert {key for key in changed if not key.startswith("ships.frigate.")} == {
        "players",
        "player_ships",
        "helm_not_responding.enabled",
    }
    assert changed["ships.frigate.hull"] == 4
    assert stored.scenario_label.startswith("scenario.toml (default with players=")
