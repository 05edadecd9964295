import shlex

import pytest

from hullbreach.agents.pretrained import pretrained_run
from hullbreach.envs.registry import MISSIONS, find_mission
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation import evaluate
from hullbreach.training.hyperparameters import load_hyperparameters
from hullbreach.training.starting import hyperparameters_after
from tests.support import GHOST
from tests.test_layout import ROOT

each_side = pytest.mark.parametrize(
    ("mission", "side"),
    [(mission, side) for mission in MISSIONS for side in mission.sides],
    ids=lambda value: getattr(value, "id", value),
)


@each_side
def test_it_plays_legally_and_beats_random(mission, side):
    result = evaluate(mission.id, ["random", "pretrained"], side=side, games=100, seed=9)
    own = result.results[1]
    assert (own["illegal_actions"], own["play"], own["version"][:7]) == (0, "greedy", "sha256:")
    assert result.differences[0]["ci95"][0] > 0.2


@each_side
def test_the_manual_gives_the_command_that_trains_it_again(mission, side):
    run = pretrained_run(mission, side)
    manifest = run.manifest
    (command,) = manifest.commands
    # A policy was trained when a bare name meant its version.
    newest = mission is find_mission(mission.name)
    again = command if newest else command.replace(mission.name, mission.id)
    page = (ROOT / "docs/pretrained.md").read_text("utf-8")
    assert again in page
    assert "--hp" not in shlex.split(command)
    preset = load_hyperparameters(mission, manifest.preset, {})
    if manifest.init:
        assert f"--out {manifest.init.name}\n" in page
        preset = hyperparameters_after(run, mission, manifest.preset, {})
    assert type(preset).model_validate(manifest.hyperparameters) == preset
    assert manifest.config_hash == load_config(mission, manifest.scenario, {}).hash


@pytest.mark.parametrize("mission", MISSIONS, ids=lambda mission: mission.id)
def test_each_is_one_file_of_under_5_mb(mission):
    for run in mission.baselines.pretrained.iterdir():
        (weights,) = run.rglob("*.safetensors")
        assert weights.stat().st_size < 5e6


def test_it_takes_options_and_leaves_the_scenario_to_the_user():
    result = evaluate(GHOST, "Pretrained,greedy=false", opponent="pretrained", games=2, players=5)
    assert result.results[0]["play"] == "sampled"
    assert result.results[0]["version"] != result.results[0]["opponent_version"]
