"""A mission's protocol: its sweep, its shipped baselines, and the report that joins them."""

import hashlib
import json
import shutil
import subprocess
from pathlib import Path
from statistics import fmean
from tomllib import loads

import pytest

from hullbreach.cli import main
from hullbreach.envs import UsageError
from hullbreach.envs.registry import find_mission
from hullbreach.evaluation import report
from hullbreach.storage.protocols import open_protocol
from hullbreach.training import RunWriter, protocol, protocol_file, sweep
from tests.report_pages import Page, read_csv
from tests.support import BOARDING, DOWNLOAD, GHOST, GHOST_V0
from tests.trainers import Passer

# Of each released protocol's files. Never change these.
FROZEN = {
    (f"{GHOST}-v1", "standard-v1"): "d999c98f71aa",
    (f"{BOARDING}-v1", "standard-v1"): "bf34f6a13d3c",
    (f"{DOWNLOAD}-v0", "standard-v1"): "8c2e82cd5e98",
}
each_protocol = pytest.mark.parametrize(("mission", "name"), FROZEN)
OURS = "tests.trainers:recording"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def dry_run(text):
    Path("mine.toml").write_text(text, "utf-8")
    return sweep("mine.toml", dry_run=True)


@each_protocol
def test_a_protocol_never_changes(mission, name):
    files = sorted(open_protocol(find_mission(mission), name).folder.iterdir())
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
    assert digest == FROZEN[mission, name]


@each_protocol
def test_the_baselines_are_what_the_manuals_command_trains(mission, name):
    hp = {"critic": ["shared", "state"]}
    stored = open_protocol(find_mission(mission), name).read_baselines()
    assert loads(stored.source) == loads(protocol_file(mission, "ppo", hp=hp, name=name))
    cells = protocol(mission, "ppo", hp=hp, name=name, dry_run=True).cells
    trials = [trial for baseline in stored.baselines for trial in baseline.trials]
    assert [len(baseline.trials) for baseline in stored.baselines] == [5] * 4
    for cell, trial in zip(cells, trials, strict=True):
        run = trial.run
        assert run.finished
        assert len(run.launches) == 1  # a resumed run plays other games
        assert (run.seed, run.steps, run.side) == (cell.seed, cell.training.steps, cell.side)
        assert run.observation == cell.training.observation
        assert run.hyperparameters.items() <= cell.training.hp.items()
        played = [(test.settings, test.seed, len(test.won)) for test in trial.tests]
        assert played == [(test.settings, test.seed, test.games) for test in cell.tests]


def test_the_shipped_file_with_a_trainer_is_the_protocol():
    shipped = open_protocol(find_mission(BOARDING)).sweep_file.read_text("utf-8")
    cells = dry_run(f'trainer = "{OURS}"\n{shipped}').cells
    assert cells == protocol(BOARDING, OURS, dry_run=True).cells
    assert len(cells) == 10


def test_the_command_prints_the_file_that_it_would_run(capsys):
    with pytest.raises(SystemExit):
        main(["protocol", GHOST, "--trainer=ppo", "--hp=gamma=[0.9, 1]", "--small", "--print"])
    expected = protocol(GHOST, "ppo", hp={"gamma": [0.9, 1]}, small=True, dry_run=True)
    assert dry_run(capsys.readouterr().out).cells == expected.cells
    assert len(expected.cells) == 8


def test_other_choices_go_to_another_folder():
    choices = [{}, {"small": True}, {"observation": "entities"}, {"hp": {"a": 1}}, {"hp": {"a": 2}}]
    folders = [protocol(GHOST, OURS, dry_run=True, **chosen).folder for chosen in choices]
    assert len(set(folders)) == len(choices)
    assert folders[0] == Path(f"runs/{GHOST}-tests_trainers_recording")


def test_a_trainers_hyperparameter_may_be_named_like_another_choice():
    cells = protocol(GHOST, OURS, hp={"preset": ["a", "b"], "trainer": "c"}, dry_run=True).cells
    assert cells[-1].label.endswith(f"{OURS}, observation=entities, hp.preset=b, hp.trainer=c")


def test_a_trainer_may_return_a_run_with_a_network_of_its_own():
    text = protocol_file(GHOST, "tests.networks:train_own", observation="entities", small=True)
    Path("mine.toml").write_text(text.replace("    1002,\n", ""), "utf-8")
    assert not sweep("mine.toml").errors


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('scenario = "default"', 'scenario = "duel"', "change its scenario or settings"),
        (
            "[evaluate]",
            "settings.recalibrations = 2\n[evaluate]",
            "change its scenario or settings",
        ),
        ('opponent = "scripted"', 'opponent = "random"', "change its opponent"),
        ('side = "both"', 'side = "red"', "change its side"),
        ('    "duel",\n', "", "change its evaluate.scenarios"),
        ("seed = 1000", "seed = 0", "change its evaluate.seed"),
        ("seed = 1000", 'seed = 1000\nopponent = "random"', "change its evaluate.opponent"),
        ('"entities"', '"board"', "allows only the observations forecast and entities"),
        ('preset = "protocol"', 'preset = "pretrained"', "the hyperparameter also adds others"),
        ("steps = 1000000", "minutes = 1", "trains with a budget in steps"),
        ('"standard-v1"', '"standard-v7"', "unknown protocol"),
    ],
)
def test_a_sweep_that_names_the_protocol_must_play_its_games(old, new, message):
    with pytest.raises(UsageError, match=message):
        dry_run(protocol_file(DOWNLOAD, "ppo").replace(old, new))


def test_mistakes_are_named():
    with pytest.raises(UsageError, match=f"{GHOST_V0} has no protocol"):
        protocol(GHOST_V0, "ppo")
    with pytest.raises(UsageError, match="names code as module:name"):
        protocol(GHOST, print)
    with pytest.raises(UsageError, match=r'^trainer: should be "ppo" or "module:function"'):
        protocol(GHOST, "mine.py")
    with pytest.raises(UsageError, match=r"without \.py"):
        protocol(GHOST, "mine.py:train")
    assert not Path("runs").exists()


def test_a_trainer_that_returns_nothing_is_told_so():
    Path("mine.toml").write_text(f'mission = "{GHOST}"\nsteps = 1\ntrainer = "tests.trainers:mute"')
    (error,) = sweep("mine.toml").errors.values()
    assert "the trainer returned None" in error


def test_a_run_writer_refuses_an_agent_that_reads_another_observer():
    run = RunWriter(GHOST, "run", "mine", observation="entities", validation_games=2)
    with pytest.raises(UsageError, match="set the agent's attribute observation to 'entities'"):
        run.record(1, Passer())


def test_a_trainer_that_ignores_its_observer_fails_that_observers_cells():
    text = protocol_file(GHOST, "tests.trainers:heedless", small=True).replace("    1002,\n", "")
    Path("mine.toml").write_text(text, "utf-8")
    result = sweep("mine.toml")
    forecast, entities = result.cells
    assert forecast not in result.missing
    assert "observation='entities', but its agent reads forecast" in result.errors[entities.key]


@pytest.fixture(scope="module")
def official(tmp_path_factory):
    """Its trainer returns `scripted` at once."""
    folder = tmp_path_factory.mktemp("protocol") / "official"
    assert protocol(GHOST, OURS, folder, observation="entities").complete
    return folder


def test_a_report_compares_a_method_with_the_best_baseline_of_its_observer(official):
    page = Page(report(official, csv="all.csv", marl_eval="curves.json"))
    ours, *baselines = page.tables["Results"]
    assert (ours["Training"], ours["Seeds"]) == (f"{OURS}, entities", "5")
    (script,) = [title for title in ours if title.startswith("scripted")]
    assert ours["Win rate"] == ours[script] == baselines[0][script]
    stored = open_protocol(find_mission(GHOST)).read_baselines().baselines
    for number, table in enumerate(["Results", "Held out: squadron", "Held out: escort"]):
        row = page.tables[table][0]
        means = {
            baseline.label: fmean(t.tests[number].results[-1].win_rate for t in baseline.trials)
            for baseline in stored
            if "entities" in baseline.label
        }
        best = max(means, key=means.get)
        lead = float(row["Win rate"].rstrip("%")) - 100 * means[best]
        assert row["The row"] == f"baseline: {best}"
        assert float(row["Points above"].split()[0]) == pytest.approx(lead, abs=0.06)
    assert [row["Points above"] for row in baselines] == [""] * 4
    assert "unofficial" not in page.text
    sources = {row["source"] for row in read_csv(Path("all.csv")) if "baseline" in row["training"]}
    assert sources == {str(Path(f"baselines/{GHOST}-v1/standard-v1"))}
    (tasks,) = json.loads(Path("curves.json").read_bytes()).values()
    assert len(tasks["default"]) == 5


def edit_runs(folder, change):
    for file in folder.glob("cells/*/run/run.json"):
        run = json.loads(file.read_bytes())
        change(run)
        file.write_text(json.dumps(run))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda run: run["checkpoints"][0].update(steps=3_000_000), "more than the budget"),
        (lambda run: run.update(init={"name": "pretrained"}), "started from trained weights"),
        (lambda run: run.update(config_hash="other"), "trained on other scenarios"),
        (lambda run: run.update(opponent="self"), "trained with other players"),
        (lambda run: run.update(seed=0), "trained with other seeds"),
        (None, "only 4 of its 5 seeds"),
    ],
)
def test_a_row_that_breaks_a_rule_is_unofficial_and_has_no_difference(official, spoil, cause):
    folder = shutil.copytree(official, Path("spoilt"))
    if spoil:
        edit_runs(folder, spoil)
    else:
        shutil.rmtree(min((folder / "cells").iterdir()))
    page = Page(report([official, folder], marl_eval="curves.json"))
    sound, spoilt, *baselines = page.tables["Results"]
    assert len(baselines) == 4
    assert sound["Points above"]
    assert spoilt["Training"] == f"{OURS}, entities, in spoilt (unofficial)"
    assert not spoilt["Points above"]
    assert f"marl-eval's file leaves out {spoilt['Training']}" in page.text
    assert cause in page.text


def test_a_small_run_is_unofficial_and_its_reports_commands_repeat_it(tmp_path):
    result = protocol(GHOST, OURS, observation="forecast", small=True)
    page = Page(report(result.folder))
    assert "Points above" not in page.tables["Results"][0]
    assert "40,000 steps in place of 2,000,000; 3 of the 5 seeds left out; 100 games" in page.text
    (tmp_path / "again").mkdir()
    writing, _, _ = page.script.partition("hullbreach sweep protocol.toml")
    subprocess.run(["sh", "-c", writing], cwd="again", check=True)
    assert sweep("again/protocol.toml", result.folder, dry_run=True).complete
