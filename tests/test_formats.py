"""What the first release stored opens whole. Never rewrite tests/stored: add to it."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import UsageError, make_batch
from hullbreach.evaluation import evaluate, load_dataset, load_replay, report, tournament
from hullbreach.training import sweep, train
from tests.support import BOARDING, DOWNLOAD, GHOST, GHOST_V0, TINY, contents

CELL = Path("sweep/cells/1743a0296213-0")
RUN, REPLAY = CELL / "run", Path(f"replays/{GHOST}.json")
# Each kind of JSON file, and a way to open it.
STORED = {
    RUN / "run.json": lambda: evaluate(GHOST, RUN, games=1),
    Path("sweep/sweep.json"): lambda: report("sweep"),
    CELL / "results/2ec3d6d71192.json": lambda: report("sweep"),
    Path("evaluation.json"): lambda: report("evaluation.json"),
    Path("tournament.json"): lambda: report("tournament.json"),
    REPLAY: lambda: load_replay(REPLAY),
    Path("dataset/dataset.json"): lambda: load_dataset("dataset"),
}


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "stored/format_1", tmp_path / "é, 1"))


def read(file):
    return json.loads(Path(file).read_bytes())


def edit(file, **changes):
    Path(file).write_text(json.dumps(read(file) | changes))


def test_a_scenario_gives_the_results_that_were_stored():
    shared = {"scenario": "scenario.toml", "games": 20}
    for name, result in (
        ("evaluation", evaluate(GHOST_V0, ["random", "scripted"], **shared)),
        ("tournament", tournament(GHOST_V0, ["random", "scripted"], side="players", **shared)),
    ):
        old, new = read(f"{name}.json"), result.to_dict()
        assert old.keys() <= new.keys()
        assert new["config_hash"] == old["config_hash"] == "ec122f897f63"
        for rows in old.get("results") or old["matrix"], new.get("results") or new["matrix"]:
            assert [(row["agent"], row["wins"]) for row in rows] == [
                ("random", 0),
                ("scripted", 18),
            ]


def test_a_report_reads_every_result():
    report(["sweep", RUN, "evaluation.json", "tournament.json"], csv="all.csv")
    kinds = [line.split(",")[0] for line in Path("all.csv").read_text("utf-8").splitlines()[1:]]
    assert kinds == (["validation"] * 2 + ["evaluation"] * 2) * 2 + ["tournament"] * 2


def test_a_sweep_is_still_done_and_a_new_test_needs_no_training():
    before = contents(RUN)
    assert sweep("sweep.toml", "sweep", dry_run=True).complete
    Path("sweep.toml").write_text(Path("sweep.toml").read_text() + "seed = 1")
    assert sweep("sweep.toml", "sweep").complete
    assert contents(RUN) == before


def test_a_run_plays_as_it_did_and_resumes():
    old = read(CELL / "results/2ec3d6d71192.json")["results"][-1]
    new = evaluate(GHOST, RUN, games=50).results[0]
    assert (new["version"], new["loss_reasons"]) == (old["version"], old["loss_reasons"])
    assert new["means"] == pytest.approx(old["means"])
    points = read(RUN / "run.json")["checkpoints"]
    train(GHOST, RUN, steps=6500, resume=True)
    assert read(RUN / "run.json")["checkpoints"][:-1] == [p | {"parts": {}} for p in points]


@pytest.mark.parametrize(
    ("mission", "winner", "steps"),
    [(GHOST, "players", 23), (BOARDING, "attacker", 30), (DOWNLOAD, "blue", 289)],
)
def test_a_replay_is_the_same_game(mission, winner, steps):
    game = load_replay(f"replays/{mission}.json")
    assert (game.winner, len(game.actions)) == (winner, steps)


def test_a_dataset_holds_what_the_game_shows():
    data, batch = load_dataset("dataset"), make_batch(GHOST_V0, scenario="scenario.toml")
    arrays, view = data.arrays(), batch.reset()
    assert (len(data), len(arrays)) == (28, 10)
    assert data.index["feature_names"] == list(batch.spec.feature_names)
    assert data.index["action_names"] == list(batch.spec.action_names)
    np.testing.assert_allclose(arrays["observation"][0], view.observation[0, 0], atol=1e-6)
    assert arrays["action"][0] == make_agent("scripted", batch.spec).act(view)[0, 0]


@pytest.mark.parametrize("file", STORED, ids=str)
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 9}, "has format 9, and this release reads .. It needs a newer hullbreach"),
        ({"format": "1"}, "format must be a whole number"),
        ({"kind": "thesis"}, "its kind is 'thesis'"),
        ({"mission": GHOST, "rules_version": 3}, f"no rules version 3 of {GHOST}"),
    ],
)
def test_another_version_or_kind_is_named(file, change, message):
    edit(file, **change)
    with pytest.raises(UsageError, match=message) as refusal:
        STORED[file]()
    assert str(file) in str(refusal.value)


@pytest.mark.parametrize("file", ["scenario.toml", "sweep.toml"])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("format = 1", "format = 2", "newer hullbreach"), (GHOST, f"{GHOST}-v3", "rules version")],
)
def test_another_version_of_a_typed_file_is_named(file, old, new, message):
    Path(file).write_text(Path(file).read_text().replace(old, new))
    with pytest.raises(UsageError, match=f"{file}: .*{message}"):
        sweep("sweep.toml", "sweep", dry_run=True)


@pytest.fixture
def trap(monkeypatch):
    """A module that leaves a mark if it is ever imported."""
    mark = Path("sprung").absolute()
    for folder in (Path(), CELL):
        (folder / "trap.py").write_text(f"open({str(mark)!r}, 'w')", "utf-8")
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield "trap:Agent"
    assert not mark.exists()


def test_a_run_cannot_name_code(trap):
    algorithm = read(RUN / "run.json")["algorithm"]
    edit(RUN / "run.json", opponent=f" {trap},depth=2", algorithm=trap, scenario=trap)
    evaluate(GHOST, RUN, games=1)
    report(RUN)
    with pytest.raises(UsageError, match="give that algorithm again"):
        train(GHOST, RUN, steps=6500, resume=True)
    edit(RUN / "run.json", algorithm=algorithm)
    with pytest.raises(UsageError, match="give that opponent again"):
        train(GHOST, RUN, steps=6500, resume=True)
    train(GHOST, "self", steps=1, hp=TINY, opponent="self")
    edit("self/run.json", validation_opponent=trap)
    train(GHOST, "self", steps=2000, resume=True)


def test_a_sweeps_folder_cannot_name_code(trap):
    edit(CELL / "trained.json", agent=trap)
    shutil.rmtree(CELL / "results")
    assert "names code to import" in str(sweep("sweep.toml", "sweep").errors)


def test_a_cell_imports_nothing_from_its_own_folder(trap):
    Path("trap.py").unlink()
    Path("sweep.toml").write_text(Path("sweep.toml").read_text() + f'baselines = "{trap}"')
    assert "No module named 'trap'" in str(sweep("sweep.toml", "sweep").errors)


def test_a_run_of_format_2_plays_is_reported_and_resumes():
    """It has a mixture, a partner, the network `attention` and a central critic."""
    run = shutil.copytree(Path(__file__).parent / "stored/format_2/mixed_run", "mixed")
    result = evaluate(GHOST, run, games=20).results[0]
    assert (result["version"], result["losses"]) == ("sha256:24cb87c5607b", 20)
    assert "stock with players=3, against random, beside scripted" in report(run).read_text()
    points = read("mixed/run.json")["checkpoints"]
    train(GHOST, run, steps=210, resume=True)
    *earlier, last = read("mixed/run.json")["checkpoints"]
    assert (earlier, last["parts"].keys()) == (points, points[-1]["parts"].keys())
