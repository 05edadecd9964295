"""Sweep files, and cells on local processes."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from hullbreach.envs import UsageError
from hullbreach.evaluation import evaluate
from hullbreach.storage.sweeps import CellFolder
from hullbreach.training import sweep
from tests.support import BOARDING, GHOST, TINY, import_path

START = f'mission = "{GHOST}"\nsteps = 500\n'
GRID = f"""missions = ["{GHOST}"]
scenarios = ["default", "mine.toml"]
seeds = [0, 1, 2]
steps = 500
[settings]
helm_not_responding = [true, false]
rounds = 8
[hp]
hidden = [[16], [8, 8]]
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "mine.toml").write_text("players = 3")
    (tmp_path / "notes").mkdir()

    def run(text, **keywords):
        (tmp_path / "study.toml").write_bytes(text.encode())
        return sweep(tmp_path / "study.toml", tmp_path / "out", **keywords)

    return run


def test_a_dry_run_lists_the_crossed_cells_and_writes_nothing(run, tmp_path):
    result = run(GRID, dry_run=True)
    assert len({cell.key for cell in result.cells}) == len(result.missing) == 24
    last = result.cells[-1]
    assert last.label == "mine.toml, helm_not_responding=false, hidden=[8, 8]"
    assert (last.seed, last.settings["players"], last.settings["rounds"]) == (2, 3, 8)
    assert (last.settings["helm_not_responding"], last.training.hp["hidden"]) == (
        {"enabled": False},
        [8, 8],
    )
    assert "24 to do" in str(result)
    assert not (tmp_path / "out").exists()


def test_a_file_as_people_type_it_gives_the_same_cells(run):
    typed = GRID.replace("helm_not_responding", "Helm-Not-Responding").replace("seeds", "Seed")
    typed = typed.replace(f'missions = ["{GHOST}"]', 'Mission = "Ghost-in-the-Machine"')
    typed = "\ufeff" + typed.replace("[hp]", "[HP]").replace("\n", "  \r\n\r\n")
    assert run(typed, dry_run=True).cells == run(GRID, dry_run=True).cells


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "missions is missing"),
        (f'mission = "{GHOST}"', "give steps or minutes"),
        (START + "format = 2", "has format 2"),
        (START + "seedz = [1]", "unknown key 'seedz'. Did you mean 'seeds'?"),
        (START + "seeds = [1, 1]", "two cells would be the same training"),
        (START + "seed = 1\nseeds = [2]", "'seeds' is given twice"),
        (START + "seeds = []", "seeds: should have at least 1 item"),
        (START + "settings = 3", "settings: should be a table"),
        (START + "settings.playrs = [2, 3]", "Did you mean 'players'?"),
        (START + "settings.players = [2, 9]", "players: should be less than or equal to 6"),
        (START + "settings.players = []", "settings.players: has no choices"),
        (START + "hp.hidden = [128, 64]", "Write [[128, 64]] for one choice, or [[128], [64]]"),
        (START + "hp.gama = 0.9", "unknown hyperparameter 'gama'"),
        (START + 'trainer = "mine.py"', 'trainer: should be "ppo" or "module:function"'),
        (START + 'opponent = "hijak"', "Did you mean 'hijack'?"),
        (START + 'evaluate.scenarios = ["flet"]', "Did you mean 'fleet'?"),
        (START + 'evaluate.baselines = "search,budget=0"', "budget must be"),
        (START + "variants.a.players = 3", "variant 'a': unknown key 'players'"),
        (START + "settings.rounds = [5, 6]\nvariants.a.settings.rounds = 7", "the same training"),
        (START + "".join(f"hp.x{n} = [1, 2]\n" for n in range(60)), "limit of 10,000 cells"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(run, tmp_path, text, message):
    with pytest.raises(UsageError, match=r"study\.toml: ") as refusal:
        run(text)
    assert message in str(refusal.value)
    assert not (tmp_path / "out").exists()


def test_a_failed_cell_stops_no_other_and_a_rerun_does_what_is_missing(run, tmp_path):
    def calls():
        return sorted(note.name[0] for note in (tmp_path / "notes").iterdir())

    text = f"""{START}seeds = [0, 1, 2]\ntrainer = "tests.trainers:quick"
    hp.notes = '{tmp_path / "notes"}'\nevaluate.games = 20\n"""
    (tmp_path / "faulty").touch()
    result = run(text)
    assert list(result.errors.values()) == [
        "its process ended with status 3",
        "KeyError: '<i>key</i>'",
    ]
    assert "1 done, 2 failed" in str(result)
    assert "Traceback" in CellFolder.of(result.folder, result.cells[2]).log.read_text()
    (tmp_path / "faulty").unlink()
    result = run(text + 'evaluate.scenarios = ["default", "mine.toml"]')
    assert (result.missing, result.errors, calls()) == ([], {}, list("01122"))
    cell = result.cells[1]
    _, other = (CellFolder.of(result.folder, cell).read(test) for test in cell.tests)
    direct = evaluate(GHOST, "scripted", games=20, players=3)
    assert (other.scenario, other.config_hash) == ("mine.toml", direct.to_dict()["config_hash"])
    assert other.games_won().tolist() == (direct.entries[0].columns["outcome"] > 0).tolist()


def test_ppo_trains_against_a_copy_of_a_run(run, tmp_path, tiny_run):
    shutil.copytree(tiny_run, tmp_path / "frozen")
    hp = "".join(f"hp.{key} = {value}\n" for key, value in TINY.items())
    result = run(
        f'{START}side = "hijackers"\nopponent = "frozen,greedy=false"\n{hp}evaluate.games = 10'
    )
    assert result.errors == {}
    folder = CellFolder.of(result.folder, result.cells[0])
    (test,) = folder.results.iterdir()
    trained = json.loads(test.read_text())["results"][-1]
    assert (trained["opponent"], trained["opponent_play"]) == ("frozen greedy=false", "sampled")
    assert (
        trained["wins"]
        == evaluate(
            GHOST,
            folder.run,
            side="hijackers",
            opponent=f"{tiny_run},greedy=false",
            scenario="default",
            games=10,
        ).results[0]["wins"]
    )


def test_a_users_own_trainer_gets_its_keys_as_they_were_typed(run):
    text = f'{START}trainer = "a:b"\nhp.numLayers = 2\nvariants.x.hp = {{ net.Width = 3 }}'
    assert run(text, dry_run=True).cells[0].training.hp == {"numLayers": 2, "net.Width": 3}


def test_observations_are_an_axis_and_the_default_keeps_its_key(run):
    usual, entities = run(f'{START}observations = ["Forecast", "entities"]', dry_run=True).cells
    assert usual.key == run(START, dry_run=True).cells[0].key != entities.key
    assert entities.label == "default, observation=entities"
    with pytest.raises(UsageError, match="Did you mean 'entities'"):
        run(f'{START}observation = "entites"')


def test_a_mission_that_a_module_registers_is_swept_in_other_processes(tmp_path):
    (tmp_path / "my_missions.py").write_text(
        "from dataclasses import replace\nfrom hullbreach.envs import register\n"
        "from tests import tug\nregister(tug.MISSION)\n"
        "def add_a_version(): register(replace(tug.MISSION, version=1))"
    )
    (tmp_path / "study.toml").write_text(
        'mission = "tug"\nsteps = 1\ntrainer = "tests.trainers:idle"\nevaluate.games = 10'
    )
    program = """import my_missions
from hullbreach.training import sweep
print(sweep("study.toml", "old").complete)
my_missions.add_a_version()
print(*(sweep("study.toml", out, dry_run=True).cells[0].mission for out in ("old", "new")))"""
    command = [sys.executable, "-c", program]
    printed = subprocess.check_output(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": import_path()}
    )
    assert printed.split() == [b"True", b"tug-v0", b"tug-v1"]


def test_a_cell_that_ctrl_c_stops_has_not_failed(run, tmp_path):
    result = run(f'{START}trainer = "tests.trainers:interrupted"')
    assert (result.errors, len(result.missing)) == ({}, 1)


def test_a_folder_of_other_things_is_left_alone(run, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/thesis.tex").touch()
    with pytest.raises(UsageError, match="holds other files"):
        run(START.replace(GHOST, BOARDING))
