"""Pages, figures and tables from stored results."""

import base64
import csv
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import UsageError, make_batch
from hullbreach.evaluation import evaluate, report, tournament
from hullbreach.training import RunWriter, sweep
from tests.support import BOARDING, DOWNLOAD, GHOST

MARKUP, FORMULA, MATH = "<b>x</b>", "=1+1", r"_$\nothing$"


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.rows, self.text, self.pictures, self.cell = set(), [], "", [], False
        self.feed(file.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.rows += [[]] * (tag == "tr")
        self.cell = tag in ("td", "th")
        if tag == "img":
            kind, _, content = dict(attributes)["src"].partition(",")
            assert kind == "data:image/svg+xml;base64"
            self.pictures.append(ElementTree.fromstring(base64.b64decode(content)))

    def handle_endtag(self, tag):
        self.cell = False

    def handle_data(self, data):
        self.text += data
        if self.cell:
            self.rows[-1] = [*self.rows[-1], data]


def test_a_page_from_every_kind_of_source_keeps_labels_as_text(tmp_path, tiny_run):
    (tmp_path / "notes").mkdir()
    (tmp_path / "study.toml").write_text(
        f"""description = "<script>alert(1)</script>"\nmission = "{DOWNLOAD}"\nscenario = "duel"
        steps = 1\nseeds = [0, 1]\ntrainer = "tests.trainers:quick"
        hp.notes = '{tmp_path / "notes"}'\nevaluate = {{ games = 40, scenarios = "default" }}
        variants = {{ "{MARKUP}" = {{}}, "{FORMULA}" = {{ settings.interrupt = false }} }}"""
    )
    swept = sweep(tmp_path / "study.toml", tmp_path / "study")
    agents = {MARKUP: "random", FORMULA: "scripted", MATH: "scripted,stance=bold"}
    tournament(BOARDING, agents, games=10).write_json(tmp_path / "cup.json")
    (tmp_path / "test.json").write_text(evaluate(BOARDING, agents, games=10).to_json())
    files = {
        "figures": tmp_path / "pictures",
        "csv": tmp_path / "a.csv",
        "marl_eval": tmp_path / "a.json",
    }
    sources = [swept, tiny_run, tmp_path / "cup.json", tmp_path / "test.json"]
    page = Page(report(sources, tmp_path / "a.html", title=MARKUP, **files))

    assert not page.tags & {"b", "script", "link"}
    assert not re.search("https?:", (tmp_path / "a.html").read_text("utf-8"))
    assert len(page.pictures) == len(list(files["figures"].glob("*.png"))) == 8
    assert all(
        text in page.text for text in ("<script>alert(1)", "hullbreach sweep", "Too few seeds")
    )
    # One seed's policy is random and the other's is the script, so the seeds differ widely.
    script = evaluate(DOWNLOAD, "scripted", games=40, scenario="duel").results[0]["win_rate"]
    label, seeds, mean, over_seeds, over_games, baseline = page.rows[1]
    assert (label, seeds, mean, baseline) == (MARKUP, "2", f"{script / 2:.1%}", f"{script:.1%}")
    assert over_seeds == "0.0% to 100.0%" != over_games
    assert ["Win rate", "As red", "As blue", "The agent starts", "The opponent starts"] in page.rows
    assert next(row for row in page.rows if row[0] == tiny_run.name)[5] == "too few seeds"

    rows = list(csv.DictReader(files["csv"].read_text("utf-8").splitlines()))
    assert {row["kind"] for row in rows} == {"validation", "evaluation", "tournament"}
    assert {row["training"] for row in rows} == {MARKUP, f"'{FORMULA}", tiny_run.name, ""}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    runs = json.loads(files["marl_eval"].read_text())[f"{DOWNLOAD}-v0"]["duel"][MARKUP]
    assert list(runs["seed_1"]) == ["step_1", "step_2", "absolute_metrics"]
    assert [run["step_2"]["step_count"] for run in runs.values()] == [100, 100]
    assert runs["seed_1"]["absolute_metrics"] == {"win_rate": [script]}


def own_run(folder, seed, **keywords):
    run = RunWriter(GHOST, folder, "mine", seed=seed, validation_games=50, **keywords)
    return run, run.record(10, "scripted")


def test_runs_that_differ_only_in_their_seed_are_one_row(tmp_path):
    rates = [
        own_run(tmp_path / "runs" / name, seed)[1]
        for name, seed in zip("abc", (0, 1, 1), strict=True)
    ]
    own_run(tmp_path / "runs/d", 2, hp={"depth": 2})
    page = Page(report(tmp_path / "runs", tmp_path / "a.html"))
    assert [(row[0], row[2]) for row in page.rows[1:]] == [("a", "2"), ("c", "1"), ("d", "1")]
    assert page.rows[1][4] == f"{(rates[0] + rates[1]) / 2:.1%}"


def test_seeds_that_tie_claim_no_interval(tmp_path):
    for seed in (0, 1):
        run = RunWriter(GHOST, tmp_path / f"runs/{seed}", "mine", seed=seed, validation_games=5)
        assert run.record(10, "random") == 0
    assert "the seeds tie" in Page(report(tmp_path / "runs", tmp_path / "a.html")).rows[1]


def test_a_writers_run_is_no_agent_and_its_steps_rise(tmp_path):
    run, _ = own_run(tmp_path, 0)
    with pytest.raises(UsageError, match="steps must be a whole number of 11 or more"):
        run.record(10, "random")
    with pytest.raises(UsageError, match="holds no policy"):
        make_agent(tmp_path, make_batch(GHOST, side="players").spec)
    with pytest.raises(UsageError, match="already holds a run"):
        own_run(tmp_path, 0)


@pytest.mark.parametrize("target", ["out", "csv", "marl_eval"])
def test_a_report_replaces_only_its_own_files(tmp_path, tiny_run, target):
    files = {"out": tmp_path / "a.html"} | {target: tmp_path / "mine"}
    for _ in range(2):
        report(tiny_run, **files)
    (tmp_path / "mine").write_text("my notes")
    with pytest.raises(UsageError, match="left alone"):
        report(tiny_run, **files)
    assert (tmp_path / "mine").read_text() == "my notes"
