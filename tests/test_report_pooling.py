"""Which runs a report takes for seeds of one training, and its export for marl-eval."""

import json
import shutil
from pathlib import Path

import pytest

from hullbreach.evaluation import report
from hullbreach.training import RunWriter, train
from tests.report_pages import Page, read_csv
from tests.support import GHOST, TINY


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def own_run(name, seed, steps=100, agent="scripted", **keywords):
    run = RunWriter(GHOST, f"runs/{name}", "mine", seed=seed, validation_games=20, **keywords)
    run.record(0, "random")
    return run.record(steps, agent)


def rows():
    return [(row["Run"], row["Seeds"]) for row in Page(report("runs")).tables["Results"]]


def copy_with(run, name, **changes):
    file = shutil.copytree(run, Path("runs", name)) / "run.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def test_runs_that_differ_only_in_their_seed_are_one_row():
    rates = [own_run("a", 0), own_run("b", 1, steps=104), own_run("c", 1)]
    own_run("d", 2, hp={"depth": 2})
    own_run("e", 3, steps=50)
    assert rows() == [("a", "2"), ("c", "1"), ("d", "1"), ("e (unfinished)", "1")]
    first = Page(report("runs")).tables["Results"][0]
    assert first["Win rate"] == f"{(rates[0] + rates[1]) / 2:.1%}"


def test_seeds_that_tie_claim_no_interval():
    assert own_run("a", 0, agent="random") == own_run("b", 1, agent="random") == 0
    assert Page(report("runs")).tables["Results"][0]["95% over seeds"] == "the seeds tie"


def test_any_other_difference_keeps_a_run_apart(tiny_run):
    stored = json.loads((tiny_run / "run.json").read_text())
    differences = {
        "budget": {"steps": 1400},
        "network": {"network": stored["network"] | {"ignore": ["own.*"]}},
        "observer": {"observation": "entities"},
        "opponent": {"opponent_version": "another"},
        "side": {"side": "both"},
        "unknown history": {"commands": ["mine.py", "mine.py"], "launches": []},
        "old extension": {
            "commands": ["hullbreach train --steps 500", "hullbreach train --steps=1500 --resume"],
            "launches": [],
        },
    }
    copy_with(tiny_run, "a")
    copy_with(tiny_run, "a renamed", seed=1, scenario="same.toml", preset="other", commands=["x"])
    for seed, (name, changes) in enumerate(differences.items(), 2):
        copy_with(tiny_run, name, seed=seed, **changes)
    assert rows() == [("a", "2"), *((name, "1") for name in sorted(differences))]


def test_an_unfinished_run_is_named_and_never_pooled(tiny_run, tmp_path):
    checkpoints = json.loads((tiny_run / "run.json").read_text())["checkpoints"]
    copy_with(tiny_run, "a")
    copy_with(tiny_run, "b", seed=1, checkpoints=checkpoints[:-1])
    copy_with(tiny_run, "c", seed=2, checkpoints=checkpoints[:-1], divergence="the loss is nan")
    page = Page(report("runs", csv="a.csv", marl_eval="a.json"))
    assert [row["Run"] for row in page.tables["Results"]] == [
        "a",
        "b (unfinished)",
        "c (unfinished)",
    ]
    assert "the loss is nan" in page.text
    finished = {(row["source"], row["finished"]) for row in read_csv(tmp_path / "a.csv")}
    assert finished == {("runs/a", "True"), ("runs/b", "False"), ("runs/c", "False")}
    assert "seed_1" not in (tmp_path / "a.json").read_text()


def test_an_extended_run_is_not_one_that_was_long_from_the_start():
    train(GHOST, "runs/a", steps=600, hp=TINY)
    for seed, name in enumerate("bc", 1):
        train(GHOST, f"runs/{name}", steps=100, hp=TINY, seed=seed)
        train(GHOST, f"runs/{name}", steps=600, resume=True)
    assert rows() == [("a", "1"), ("b", "2")]


def test_the_export_keeps_marl_evals_rules(tmp_path):
    for rounds in (6, 7):
        own_run(f"A,x {rounds}", 0, rounds=rounds, players=3)
        own_run(f"b {rounds}", 1, rounds=rounds, players=3, hp={"depth": 2})
    own_run("a,X 6", 2, rounds=6, players=3, hp={"depth": 3})
    own_run("c", 3, rounds=7, players=3, hp={"depth": 3})
    own_run("one seed more", 4, rounds=7, players=3)
    own_run("only one method", 0, rounds=8)
    page = Page(report("runs", marl_eval="a.json"))
    text = (tmp_path / "a.json").read_text()
    grid, lone = json.loads(text.lower()).values()
    assert list(grid) == [f"default with players=3; rounds={rounds}" for rounds in (6, 7)]
    for algorithms in grid.values():
        assert sorted(algorithms) == ["a;x 6", "a;x 6 (2)", "b 6"]
        assert [list(runs) for runs in algorithms.values()] == [["run_1"]] * 3
    assert list(lone) == ["default with rounds=8"]
    assert "leaves out runs/one seed more" in page.text
