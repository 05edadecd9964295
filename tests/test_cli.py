"""The commands, as a user types them."""

import json
import shlex
import signal
import subprocess
import sys

import pytest

from hullbreach.cli import main
from tests.support import BOARDING, GHOST, TINY

HP = " ".join(f"--hp {key}={value}" for key, value in TINY.items())


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        return stop.value.code, *capsys.readouterr()

    return run


def test_list(run):
    assert GHOST in run("list")[1]
    status, text, _ = run("list Ghost-In-The-Machine")
    assert status == 0
    assert all(word in text for word in ("squadron", "crew.engineer", "own.hull", "attack_11"))
    assert len(json.loads(run(f"list {GHOST} --json")[1])[0]["actions"]) == 113


def test_train_then_evaluate(run, tmp_path):
    status, out, err = run(f"train {GHOST} --out 'a run' --steps 700 --set players=3 {HP}")
    assert (status, out) == (0, "")
    assert "validation" in err
    line = f"evaluate {GHOST} --agent scripted --agent 'a run,label=mine' --games 40 --csv g.csv"
    assert "| mine - scripted " in run(line)[1]
    report = json.loads(run(f"{line} --json")[1])
    assert report.keys() >= {"mission", "scenario", "rules_version", "config_hash", "seed"}
    assert report["settings"]["players"] == 3
    assert [result["agent"] for result in report["results"]] == ["scripted", "mine"]
    promised = "agent opponent side games wins draws losses win_rate ci95 illegal_actions"
    assert report["results"][0].keys() >= set(promised.split())
    assert len((tmp_path / "g.csv").read_text().splitlines()) == 81


def test_exploit_then_report(run, tmp_path):
    status, out, _ = run(
        f"exploit {GHOST} --agent scripted --out r --steps 700 --games 30 --json {HP}"
    )
    usual, response = json.loads(out)["results"]
    assert (status, usual["agent"], response["agent"]) == (0, "hijack", "best response")
    assert (response["side"], response["opponent"], response["games"]) == (
        "hijackers",
        "scripted",
        30,
    )
    assert run("report r")[:2] == (0, "report.html\n")
    assert "best response" in (tmp_path / "report.html").read_text("utf-8")


def test_the_hint_after_training_names_the_run_and_its_side(run):
    run(f"train {GHOST} --out search --steps 1 --side hijackers {HP}")
    hint = run(f"train {GHOST} --out search --resume")[2].partition("Compare: hullbreach ")[2]
    result = json.loads(run(f"{hint} --games 2 --json")[1])["results"][1]
    assert (result["version"][:7], result["side"]) == ("sha256:", "hijackers")


def test_an_exploit_resumes_as_it_was(run):
    line = f"exploit {GHOST} --agent scripted --out r --games 2 --json"
    run(f"{line} --steps 1 --seed 3 --set players=3 --side hijackers {HP}")
    result = json.loads(run(f"{line} --steps 900 --resume")[1])
    assert (result["seed"], result["settings"]["players"]) == (3, 3)
    assert (result["results"][0]["agent"], result["results"][0]["side"]) == ("scripted", "players")


def test_a_tilde_is_the_home_folder(run, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for line in (
        f"train {GHOST} --out=~/run --steps 1 {HP}",
        f"evaluate {GHOST} --agent=~/run --games 1 --out=~/a.json --csv=~/a.csv --record=~/games",
        f"dataset {GHOST} --agent random --games 1 --out=~/data",
        "report ~/run ~/a.json --out=~/a.html --csv=~/b.csv",
    ):
        assert run(line)[0] == 0
    assert [entry.name for entry in tmp_path.iterdir()] == ["home"]
    assert f"validation,{tmp_path / 'home/run'}," in (tmp_path / "home/b.csv").read_text("utf-8")


def test_tournament_and_dataset(run, tmp_path):
    line = (
        f"tournament {GHOST} --agent scripted --agent random --opponent hijack --games 20 --out t"
    )
    assert "| Win rate as players, against hijackers |" in run(line)[1]
    assert json.loads(run(f"{line} --json")[1]) == json.loads((tmp_path / "t").read_text())
    assert run(f"dataset {GHOST} --agent random --games 3 --out d")[1].startswith(
        "Decisions in d: "
    )


def test_a_sweep_with_a_failed_cell_exits_with_1(run, tmp_path):
    (tmp_path / "s.toml").write_text(f'mission = "{GHOST}"\nsteps = 1\ntrainer = "nowhere:train"')
    assert run("sweep s.toml --dry-run")[0] == 0
    status, out, _ = run("sweep s.toml")
    assert (status, "failed: cannot load the code 'nowhere:train'" in out) == (1, True)
    assert run("report runs/s")[0] == 0
    assert "Left out: default, seed 0" in (tmp_path / "report.html").read_text("utf-8")


def test_bench_reports_each_measure(run):
    status, out, _ = run(f"bench {GHOST} --seconds 0.05 --games 16 --json")
    result = json.loads(out)["results"][0]
    assert status == 0
    assert sum(value > 0 for key, value in result.items() if "second" in key) == 5


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("list ghost_in_the_mashine", "Did you mean 'ghost_in_the_machine'"),
        ("bench nothing", "unknown mission"),
        ("bench --seconds 0", "seconds must be"),
        (f"evaluate {GHOST} --agent scriptd", "Did you mean 'scripted'"),
        (f"evaluate {GHOST} --agent random --opponent hijak", "Did you mean 'hijack'"),
        (f"evaluate {GHOST} --agent random --set playrs=3", "Did you mean 'players'"),
        (f"evaluate {GHOST} --agent random --set games=3", "unknown setting 'games'"),
        (f"evaluate {GHOST} --agent random --set players=many", "valid integer, not 'many'"),
        (f"evaluate {GHOST} --agent random --set players", "KEY=VALUE"),
        (f"evaluate {GHOST} --agent random --games 0", "games must be"),
        (f"evaluate {GHOST} --agent random --seed -1", "seed must be"),
        (f"evaluate {GHOST} --agent random --side red", "players, hijackers"),
        (f"evaluate {GHOST} --agent random --scenario mine/notes.txt", "not valid TOML"),
        (f"evaluate {GHOST} --agent random --csv mine/notes.txt", "left alone"),
        (f"evaluate {GHOST} --agent random --csv mine", "is a folder"),
        (f"evaluate {GHOST} --agent mine", "not a run folder"),
        (f"train {GHOST} --out mine", "holds other files"),
        (f"train {GHOST} --out mine --resume", "not a run folder"),
        (f"train {GHOST} --out mine/notes.txt", "is a file"),
        (f"train {GHOST} --out mine/notes.txt/run", "cannot write"),
        (f"train {GHOST} --out new --steps 5 --minutes 1", "not both"),
        (f"train {GHOST} --out new --minutes nan", "minutes must be"),
        (f"train {GHOST} --out new --preset quik", "Did you mean 'quick'"),
        (f"train {GHOST} --out new --hp gama=0.9", "unknown hyperparameter 'gama'"),
        (f"train {GHOST} --out new --hp gamma=2", "gamma: should be less"),
        (f"train {GHOST} --out new --hp num_games=8192 --hp n_steps=4096", "the limit is 8"),
        (f"train {GHOST} --out new --device abacus", "cannot use the device 'abacus'"),
        (f"train {GHOST} --out new --device cuda:99", "cannot use the device"),
        (f"train {GHOST} --out new --opponent nobody", "unknown agent"),
        (f"train {GHOST} --out new --threads 0", "threads must be"),
        (f"evaluate {BOARDING} --agent scripted,entry=breech", "Did you mean 'breach'"),
        (f"evaluate {BOARDING} --agent scripted,entry=breach --set hull_breach=false", "is off"),
        (f"evaluate {BOARDING} --agent scripted,entry=breach --set setup=random", "no effect"),
        (f"evaluate {BOARDING} --agent search,budget=1.5", "budget must be"),
        (f"tournament {BOARDING} --agent random", "at least two agents"),
        (f"tournament {GHOST} --agent random --out mine/notes.txt", "left alone"),
        (f"tournament {GHOST} --agent random --opponent random --side both", "must name the side"),
        (f"exploit {GHOST} --agent self --out new", "name the agent"),
        (f"exploit {GHOST} --agent scripted --out new --games 0", "games must be"),
        (f"exploit {GHOST} --agent scriptd --out new", "Did you mean 'scripted'"),
        (f"dataset {GHOST} --agent random --out mine", "holds other files"),
        (f"dataset {GHOST} --agent random --out new --reward dense", "unknown reward"),
        ("sweep mine/notes.txt", "not valid TOML"),
        ("sweep nothing.toml", "cannot be read"),
        ("report nothing", "there is no nothing"),
        ("report mine", "neither a run nor a sweep"),
        ("report mine/notes.txt", "not JSON"),
        (f"evaluate {BOARDING} --agent hijack", "unknown agent 'hijack'"),
    ],
)
def test_a_mistake_is_one_message_and_changes_nothing(run, tmp_path, line, message):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.txt").write_text("my notes")
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["mine", "notes.txt"]
    assert (tmp_path / "mine/notes.txt").read_text() == "my notes"


def test_ctrl_c_saves_and_exits_with_130(tmp_path):
    line = f"-m hullbreach.cli train {GHOST} --out run --minutes 5 {HP}"
    with subprocess.Popen(
        [sys.executable, *shlex.split(line)], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if "validation" in line)
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    steps = json.loads((tmp_path / "run/run.json").read_text())["checkpoints"][-1]["steps"]
    assert process.returncode == 130
    assert json.loads((tmp_path / "run/run.json").read_text())["commands"][0].startswith(
        "hullbreach train"
    )
    assert f"Saved run at step {steps:,}" in rest
