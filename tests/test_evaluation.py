import csv
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from hullbreach.envs import UsageError
from hullbreach.envs.engine.threads import FEWEST_IN_A_PART
from hullbreach.envs.ghost_in_the_machine import parallel_env
from hullbreach.envs.registry import find_mission
from hullbreach.evaluation import comparison, evaluate, load_replay, match
from hullbreach.evaluation.statistics import paired_interval, wilson
from hullbreach.storage.evaluations import StoredEvaluation
from hullbreach.storage.headings import read_stored
from tests.support import GHOST, first_legal
from tests.test_agents import edit_manifest


def test_wilson_matches_published_values():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe, 1998
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


@pytest.mark.parametrize(
    ("games", "chances"),
    [(50, (0.3, 0.3, 0.1, 0.3)), (400, (0.85, 0.08, 0.03, 0.04)), (1000, (0.0, 0.02, 0.01, 0.97))],
)
def test_the_paired_interval_covers_the_truth_95_times_in_100(games, chances):
    """The chances are that both win, only the first, only the second, and neither."""
    kinds = np.random.default_rng(0).choice(4, (3000, games), p=chances)
    intervals = [paired_interval(kind <= 1, kind % 2 == 0) for kind in kinds]
    truth = chances[1] - chances[2]
    assert 0.935 < np.mean([low <= truth <= high for low, high in intervals]) < 0.97


class Recorder:
    def __init__(self):
        self.openings, self.views = {}, []

    def act(self, view):
        self.views.append(view)
        for row in np.flatnonzero(view.first):
            self.openings[view.game_id[row]] = view.observation[row].tobytes()
        return first_legal(view)


def test_every_agent_meets_the_same_games_which_can_be_played_again():
    first, second = Recorder(), Recorder()
    evaluate(GHOST, [first, second], games=20, seed=4)
    assert first.openings == second.openings
    assert len(set(first.openings.values())) == 20
    assert all(view.state is None for view in first.views)
    for stream in ("evaluation", "training"):
        seen, _ = parallel_env(stream=stream).reset(seed=4, options={"game_id": 7})
        opening = b"".join(one["observation"].tobytes() for one in seen.values())
        assert (opening == first.openings[7]) == (stream == "evaluation")


def test_results_do_not_depend_on_rounds_or_threads(monkeypatch, tiny_run):
    agents = ["scripted", "random", f"{tiny_run},greedy=false"]
    whole = evaluate(GHOST, agents, games=50, scenario="default").to_dict()
    assert 2 * FEWEST_IN_A_PART <= 50  # or one thread would play them all
    assert evaluate(GHOST, agents, games=50, scenario="default", threads=2).to_dict() == whole
    monkeypatch.setattr(match, "_GAMES_AT_ONCE", 7)
    assert evaluate(GHOST, agents, games=50, scenario="default", threads=2).to_dict() == whole


def test_the_table_json_and_csv_agree(tmp_path):
    result = evaluate(
        GHOST, {"=1+1": "random", "[b]x[/b] :smile:": "scripted"}, games=200, players=3
    )
    result.write_csv(tmp_path / "games.csv")
    with (tmp_path / "games.csv").open(newline="") as stream:
        rows = list(csv.DictReader(stream))
    report = json.loads(result.to_json())
    random, scripted = report["results"]
    own = rows[200:]
    assert {row["agent"] for row in rows[:200]} == {"'=1+1"}
    assert [int(row["game_id"]) for row in own] == list(range(200))
    assert 0 < scripted["wins"] == sum(row["ending"] == "success" for row in own) < 200
    assert scripted["wins"] + scripted["losses"] == scripted["games"] == 200
    assert sum(scripted["loss_reasons"].values()) == scripted["losses"]
    assert scripted["means"]["xp"] == pytest.approx(np.mean([float(row["xp"]) for row in own]))
    (difference,) = report["differences"]
    assert difference["difference"] == pytest.approx(scripted["win_rate"] - random["win_rate"])
    assert difference["ci95"][0] < difference["difference"] < difference["ci95"][1]
    assert (report["settings"]["players"], report["config_hash"]) == (3, own[0]["config_hash"])
    assert f"| [b]x[/b] :smile: |    {scripted['win_rate']:.1%} |" in str(result)


def test_illegal_actions_are_reported():
    class Idle:
        def act(self, view):
            return np.zeros_like(view.agent)

    evaluation = evaluate(GHOST, Idle(), games=10, opponent=Idle())
    (result,) = evaluation.results
    assert f" {result['opponent_illegal_actions']:,} |" in str(evaluation)
    assert result["agent"] == "Idle"
    assert min(result["illegal_actions"], result["opponent_illegal_actions"]) >= 20


def test_a_run_brings_its_scenario_unless_runs_differ(tiny_run, tmp_path):
    report = evaluate(GHOST, ["scripted", tiny_run], games=5).to_dict()
    assert (report["scenario"], report["settings"]["rounds"]) == ("seasoned", 8)
    other = shutil.copytree(tiny_run, tmp_path / "other")
    edit_manifest(other, settings=report["settings"] | {"players": 5})
    with pytest.raises(UsageError, match="give --scenario"):
        evaluate(GHOST, [tiny_run, other], games=5)
    assert (
        evaluate(GHOST, [tiny_run, other], games=5, scenario="fleet").results[0]["scenario"]
        == "fleet"
    )


def csv_rows(file):
    with file.open(newline="") as stream:
        return list(csv.DictReader(stream))


def test_every_form_names_the_changes_and_how_each_side_played(tiny_run, tmp_path):
    file = tmp_path / "games.csv"
    file.write_text("format,mission,rules_version,scenario,config_hash,seed,agent,opponent,side\n")
    agents = {"best": tiny_run, "drawn": f"{tiny_run},greedy=false"}
    result = evaluate(GHOST, agents, games=2, opponent="random", viral_infection=False, csv=file)
    changes = "rounds=8, viral_infection.enabled=false"
    version = result.results[0]["version"]
    assert result.to_dict()["changed_settings"] == {"rounds": 8, "viral_infection.enabled": False}
    for words in (f"seasoned with {changes}", f"{version}, sampled", "random (version 1)"):
        assert words in str(result)
    named = ("changed_settings", "version", "play", "opponent_version")
    assert [[row[key] for key in named] for row in csv_rows(file)[::2]] == [
        [changes, version, "greedy", "1"],
        [changes, version, "sampled", "1"],
    ]


def test_scenarios_are_compared_on_the_same_games(tmp_path):
    shared = {"games": 40, "rounds": 12}
    agents, scenarios = ["random", "scripted"], ["stock", "default"]
    targets = {"out": tmp_path / "e", "csv": tmp_path / "c", "record": tmp_path / "r"}
    both = evaluate(f"{GHOST}-v0", agents, scenario=scenarios, record_first=1, **shared, **targets)
    stock, usual = (
        evaluate(f"{GHOST}-v0", agents, scenario=[name], **shared) for name in scenarios
    )
    assert "scenarios" not in stock.to_dict()
    assert both.results == stock.results + usual.results
    assert both.differences[:2] == stock.differences + usual.differences
    won = [result.entries[1].columns["outcome"] > 0 for result in (usual, stock)]
    assert both.differences[3] == {
        "agent": "scripted",
        "baseline": "scripted",
        "scenario": "default",
        "baseline_scenario": "stock",
        "difference": pytest.approx(won[0].mean() - won[1].mean()),
        "ci95": list(paired_interval(*won)),
    }
    assert "| default - stock, for scripted " in str(both)
    headings = read_stored(targets["out"], StoredEvaluation).headings()
    labels = [heading.scenario_label for heading in headings.values()]
    assert labels == ["stock with rounds=12", "default with rounds=12"]
    assert [(row["scenario"], row["config_hash"]) for row in csv_rows(targets["csv"])[::80]] == [
        (name, heading.config_hash) for name, heading in headings.items()
    ]
    replay = load_replay(targets["record"] / "random_vs_hijack_in_stock_00000.json")
    assert (replay.scenario, len(list(targets["record"].iterdir()))) == ("stock", 4)


def test_each_scenario_has_its_cost_if_the_mission_has_points(monkeypatch):
    priced = replace(find_mission(GHOST), points=lambda settings: 500 * settings.players)
    monkeypatch.setattr(comparison, "mission_for", lambda *arguments: priced)
    result = evaluate(GHOST, "random", scenario=["default", "fleet"], games=1)
    costs = [500 * listed["settings"]["players"] for listed in result.to_dict()["scenarios"]]
    assert [entry["points"] for entry in result.results] == costs
    assert f" {costs[1]:,} |" in str(result)
