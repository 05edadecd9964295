"""`hullbreach list` leaves nothing out, and a misspelt name gets the nearest one."""

import json
import shlex
from pathlib import Path

import pytest

from hullbreach.cli import main
from hullbreach.envs.registry import MISSIONS
from hullbreach.training.hyperparameters import Hyperparameters, load_hyperparameters, presets_of
from tests.support import GHOST


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        return stop.value.code, *capsys.readouterr()

    return run


def cells_of(text, title):
    """A table's rows by their first cells, and the lines below it."""
    _, table, below, *_ = f"{text}\n\n"[text.index(f"\n{title}\n") :].split("\n\n")
    header, _, *rows = ([c.strip() for c in line.split("|")[1:-1]] for line in table.splitlines())
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}, below.splitlines()


@pytest.mark.parametrize("mission", list(MISSIONS), ids=lambda mission: mission.id)
def test_every_value_is_listed(run, mission):
    text = run(f"list {mission.id}")[1]
    (entry,) = json.loads(run(f"list {mission.id} --json")[1])
    assert "a long list" not in text
    assert list(entry["hyperparameters"]) == list(Hyperparameters.model_fields)
    assert list(entry["presets"]) == list(presets_of(mission))
    rows, below = cells_of(text, "Presets")
    for preset, values in entry["presets"].items():
        assert values == load_hyperparameters(mission, preset, {}).model_dump(mode="json")
        for key, value in values.items():
            line = next(
                (line for line in below if line.endswith(f"{key} = {json.dumps(value)}")), ""
            )
            assert rows[key][preset] == json.dumps(value) or preset in line.partition(":")[0]
    for title, defaults in (
        ("Settings", entry["defaults"]),
        ("Hyperparameters", entry["presets"]["default"]),
    ):
        rows, below = cells_of(text, title)
        for key in rows.keys() & defaults.keys():
            value = json.dumps(defaults[key])
            assert rows[key]["Default"] == value or f"{key} = {value}" in below
    for observation, presets in entry["presets_by_observation"].items():
        for preset, values in presets.items():
            hp = load_hyperparameters(mission, preset, {}, observation)
            assert values == hp.model_dump(mode="json")
            for key, value in values.items():
                assert (
                    value == entry["presets"][preset][key] or f"{key}={json.dumps(value)}" in text
                )


@pytest.mark.parametrize(
    ("flags", "table", "nearest"),
    [
        ("--hp learning_rat=0.1", "[hp]\nlearning_rat = 0.1", "learning_rate"),
        ("--hp Gama=0.9", "[variants.a.hp]\nGama = 0.9", "gamma"),
        ("--hp epochs=2", "[hp]\nepochs = 2", "n_epochs"),
        ("--preset quik", 'presets = ["default", "quik"]', "quick"),
    ],
)
def test_a_misspelt_name_gets_the_nearest(run, flags, table, nearest):
    Path("sweep.toml").write_text(f'mission = "{GHOST}"\nsteps = 100\n{table}')
    for command in (
        f"train {GHOST} --out run --steps 100 {flags}",
        f"exploit {GHOST} --agent scripted --out run --steps 100 {flags}",
        "sweep sweep.toml --out run",
    ):
        status, _, message = run(command)
        assert status == 2
        assert f"Did you mean {nearest!r}?" in message
        assert not Path("run").exists()
