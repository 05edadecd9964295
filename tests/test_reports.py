"""Pages, figures and tables from stored results."""

import json
import re
import shutil

import matplotlib as mpl
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import UsageError, make_batch
from hullbreach.evaluation import evaluate, report, tournament
from hullbreach.training import RunWriter, sweep
from tests.report_pages import Page, read_csv
from tests.support import BOARDING, DOWNLOAD, GHOST, contents

MARKUP, FORMULA, MATH = "<b>x</b>", "=1+1", r"_$\nothing$"


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_page_from_every_kind_of_source_keeps_labels_as_text(tmp_path, tiny_run):
    (tmp_path / "notes").mkdir()
    (tmp_path / "study.toml").write_text(
        f"""description = "<script>alert(1)</script>"\nmission = "{DOWNLOAD}"\nscenario = "duel"
        steps = 1\nseeds = [0, 1]\ntrainer = "tests.trainers:quick"
        hp.notes = '{tmp_path / "notes"}'\nevaluate = {{ games = 40, scenarios = "default" }}
        variants = {{ "{MARKUP}" = {{}}, "{FORMULA}" = {{ settings.interrupt = false }} }}"""
    )
    swept = sweep("study.toml", "study")
    agents = {MARKUP: "random", FORMULA: "scripted", MATH: "scripted,stance=bold"}
    tournament(BOARDING, agents, games=10).write_json("cup.json")
    (tmp_path / "test.json").write_text(evaluate(BOARDING, agents, games=10).to_json())
    files = {"figures": "pictures", "csv": "a.csv", "marl_eval": "a.json"}
    sources = [swept, tiny_run, "cup.json", "test.json"]
    page = Page(report(sources, "a.html", title=MARKUP, **files))

    assert not page.tags & {"b", "script", "link"}
    assert not re.search("https?:", (tmp_path / "a.html").read_text("utf-8"))
    assert len(page.pictures) == len(list(tmp_path.glob("pictures/*.png"))) == 8
    assert all(text in page.text for text in ("<script>alert(1)", "Too few seeds"))
    # One seed's policy is random and the other's is the script, so the seeds differ widely.
    script = evaluate(DOWNLOAD, "scripted", games=40, scenario="duel").results[0]
    plain, changed = page.tables["Results"]
    assert (plain["Training"], plain["Seeds"]) == (MARKUP, "2")
    assert plain["Win rate"] == f"{script['win_rate'] / 2:.1%}"
    assert plain[f"scripted (version {script['version']})"] == f"{script['win_rate']:.1%}"
    assert plain["95% over seeds"] == "0.0% to 100.0%" != plain["95% over games"]
    assert changed["Tested on"].startswith("duel with interrupt")
    assert changed["Points above the first row"]
    balance = page.tables["Balance by side and starter"][0]
    assert list(balance)[1:] == ["As red", "As blue", "The agent starts", "The opponent starts"]
    assert page.tables["Results'"][0]["95% over seeds"] == "too few seeds"

    rows = read_csv(tmp_path / "a.csv")
    assert {row["kind"] for row in rows} == {"validation", "evaluation", "tournament"}
    assert {row["training"] for row in rows} == {MARKUP, f"'{FORMULA}", tiny_run.name, ""}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    runs = json.loads((tmp_path / "a.json").read_text())[f"{DOWNLOAD}-v0"]["duel"]["trained"]
    assert list(runs["seed_1"]) == ["step_1", "step_2", "absolute_metrics"]
    assert [run["step_2"]["step_count"] for run in runs.values()] == [100, 100]
    assert runs["seed_1"]["absolute_metrics"] == {"win_rate": [script["win_rate"]]}


def test_every_output_names_the_changed_settings_and_how_the_agent_played(tmp_path, tiny_run):
    result = evaluate(GHOST, ["scripted", f"{tiny_run},greedy=false,label=mine"], games=20)
    result.write_json("test.json")
    version = result.results[1]["version"]
    page = Page(report([tiny_run, "test.json"], csv="a.csv", marl_eval="a.json"))

    assert page.tables["Results"][0]["Scenario"] == "seasoned with rounds=8"
    assert page.tables["Results'"][1]["Agent"] == f"mine ({version}, sampled)"
    assert page.tables["The policies"][0].items() >= {"Version": version, "Play": "greedy"}.items()
    curves, results = page.pictures
    assert all(words in curves for words in ("seasoned with rounds=8", f"{version}, greedy"))
    assert all(words in results for words in ("seasoned with rounds=8", f"{version}, sampled"))
    rows = read_csv(tmp_path / "a.csv")
    assert {row["changed_settings"] for row in rows} == {"rounds=8"}
    last_three = [(row["version"] == version, row["play"]) for row in rows[-3:]]
    assert last_three == [(True, "greedy"), (False, ""), (True, "sampled")]
    (tasks,) = json.loads((tmp_path / "a.json").read_text()).values()
    assert list(tasks["seasoned with rounds=8"]) == ["tiny; café (greedy)"]


def test_an_evaluations_paired_differences_are_kept_unless_the_opponents_differ():
    agents = ["random", "scripted"]
    result = evaluate(DOWNLOAD, agents, games=10, scenario="duel")
    result.write_json("same.json")
    evaluate(DOWNLOAD, agents, games=10, scenario="duel", opponent="self").write_json("self.json")
    (row,) = Page(report("same.json")).tables["Paired differences by agent"]
    (pair,) = result.differences
    low, high = (100 * end for end in pair["ci95"])
    assert list(row.values()) == [
        "scripted",
        "random",
        f"{100 * pair['difference']:+.1f} ({low:+.1f} to {high:+.1f})",
    ]
    assert "Paired differences by agent" not in Page(report("self.json")).tables


def test_several_scenarios_are_compared_with_the_cost_of_each(tmp_path):
    result = evaluate(GHOST, "scripted", games=40, scenario=["default", "squadron"], rounds=7)
    stored = result.to_dict()
    for entry, points in zip(stored["results"], (60, 95), strict=True):
        entry["points"] = points
    (tmp_path / "lists.json").write_text(json.dumps(stored))
    page = Page(report("lists.json", csv="a.csv"))
    costs = [(row["Scenario"], row["Cost in points"]) for row in page.tables["Results"]]
    assert costs == [("default with rounds=7", "60"), ("squadron with rounds=7", "95")]
    (row,) = page.tables["Paired differences by scenario"]
    assert list(row.values())[:4] == ["scripted", "squadron", "default", "+35"]
    assert row["Difference in win rate"].startswith(
        f"{100 * result.differences[0]['difference']:+.1f}"
    )
    rows = read_csv(tmp_path / "a.csv")
    assert [(row["scenario"], row["points"]) for row in rows] == [
        ("default", "60"),
        ("squadron", "95"),
    ]


class Impatient:
    def act(self, view):
        raise KeyboardInterrupt


@pytest.mark.parametrize("play", [evaluate, tournament])
def test_an_unfinished_result_is_named_as_such(play, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        play(GHOST, ["random", Impatient()], games=2, side="players", out="half.json")
    page = Page(report("half.json", csv="a.csv"))
    assert f"The {'tournament' if play is tournament else 'evaluation'} is unfinished" in page.text
    assert {row["finished"] for row in read_csv(tmp_path / "a.csv")} == {"False"}


def test_a_sweep_takes_no_difference_across_opponents_or_sides(tmp_path):
    (tmp_path / "study.toml").write_text(
        f"""mission = "{GHOST}"\nsteps = 1\ntrainer = "tests.trainers:idle"\nside = "players"
        opponents = ["hijack", "random"]\nhp.depth = [1, 2]\nevaluate.games = 10"""
    )
    rows = Page(report(sweep("study.toml"))).tables["Results"]
    assert [(bool(row["Points above"]), row["The row"]) for row in rows] == [
        (False, ""),
        (True, "opponent=hijack, depth=1"),
        (False, ""),
        (True, "opponent=random, depth=1"),
    ]


def test_a_folder_stands_for_its_results_and_each_other_file_is_named(tmp_path, tiny_run):
    shutil.copytree(tiny_run, "all/run")
    evaluate(GHOST, "random", games=2).write_json("all/test.json")
    (tmp_path / "all/cut.json").write_text("{")
    (tmp_path / "all/notes.txt").touch()
    (tmp_path / "all/deeper").mkdir()
    for _ in range(2):
        page = Page(report("all", "all/report.html"))
    assert "Evaluation: all/test.json" in page.text
    skipped = re.findall(r"Skipped all/(\S+): (.*)", page.text)
    assert [name for name, _ in skipped] == ["cut.json", "deeper", "notes.txt"]
    assert "cut off" in skipped[0][1]


def test_a_writers_run_is_no_agent_and_its_steps_rise(tmp_path):
    run = RunWriter(GHOST, tmp_path, "mine", validation_games=2)
    run.record(10, "random")
    with pytest.raises(UsageError, match="steps must be a whole number of 11 or more"):
        run.record(10, "random")
    with pytest.raises(UsageError, match="holds no policy"):
        make_agent(tmp_path, make_batch(GHOST, side="players").spec)
    with pytest.raises(UsageError, match="already holds a run"):
        RunWriter(GHOST, tmp_path, "mine", validation_games=2)


FILES = {"out": "a.html", "csv": "a.csv", "marl_eval": "a.json", "figures": "figures"}


def test_a_report_replaces_only_its_own_files_and_checks_them_all_first(tmp_path, tiny_run):
    report(tiny_run, **FILES)
    first = contents(tmp_path)
    with mpl.rc_context({"lines.linewidth": 9, "font.size": 30}):
        report(tiny_run, **FILES)
    assert contents(tmp_path) == first
    assert len(first) == 6
    like_ours = json.dumps(json.loads((tmp_path / "a.json").read_text()), indent=4)
    for file in first:
        for other in first:
            other.unlink(missing_ok=True)
        file.write_text(like_ours)
        with pytest.raises(UsageError, match="left alone"):
            report(tiny_run, **FILES)
        assert contents(tmp_path) == {file: like_ours.encode()}


@pytest.mark.parametrize(
    "files",
    [
        {"csv": "report.html"},
        {"csv": "a", "figures": "a/b"},
        {"csv": "f/1_learning_curves.svg", "figures": "f"},
    ],
)
def test_two_targets_cannot_share_a_name(tmp_path, tiny_run, files):
    with pytest.raises(UsageError, match="a name of their own"):
        report(tiny_run, **files)
    assert contents(tmp_path) == {}
