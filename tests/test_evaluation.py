import csv
import json
import shutil

import numpy as np
import pytest

from hullbreach.envs import UsageError
from hullbreach.envs.ghost_in_the_machine import parallel_env
from hullbreach.evaluation import evaluate, match
from hullbreach.evaluation.statistics import paired_interval, wilson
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

    (result,) = evaluate(GHOST, Idle(), games=10, opponent=Idle()).results
    assert result["agent"] == "Idle"
    assert min(result["illegal_actions"], result["opponent_illegal_actions"]) >= 20


def test_a_run_brings_its_scenario_unless_runs_differ(tiny_run, tmp_path):
    report = evaluate(GHOST, ["scripted", tiny_run], games=5).to_dict()
    assert (report["scenario"], report["settings"]["rounds"]) == ("seasoned", 8)
    other = shutil.copytree(tiny_run, tmp_path / "other")
    edit_manifest(other, settings=report["settings"] | {"players": 5})
    with pytest.raises(UsageError, match="give --scenario"):
        evaluate(GHOST, [tiny_run, other], games=5)
    assert evaluate(GHOST, [tiny_run, other], games=5, scenario="fleet").config.scenario == "fleet"
