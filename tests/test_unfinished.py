"""Evaluations, tournaments and datasets keep what is finished, and go on from it."""

import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from hullbreach.cli import main
from hullbreach.envs import UsageError
from hullbreach.evaluation import evaluate, load_dataset, match, tournament, write_dataset
from hullbreach.storage import files
from hullbreach.storage.evaluations import StoredEvaluation
from hullbreach.storage.headings import read_stored
from hullbreach.storage.tournaments import Standings
from tests.support import BOARDING, GHOST, first_legal

STORED = Path(__file__).parent / "stored"
GAME = {"scenario": "skirmish", "games": 12}


class Fragile:
    """Raises `error` when it meets the game `limit`. It notes the games that it plays."""

    limit = error = None
    played = None

    def __init__(self, spec=None):
        pass

    def act(self, view):
        if Fragile.limit is not None and view.game_id.max() >= Fragile.limit:
            raise Fragile.error
        Fragile.played.update(view.game_id.tolist())
        return first_legal(view)


class Mended(Fragile):
    label = "Fragile"

    def act(self, view):
        return view.action_mask.shape[-1] - 1 - view.action_mask[..., ::-1].argmax(axis=-1)


def breaks(limit, error=KeyboardInterrupt):
    Fragile.limit = limit
    Fragile.error = error
    Fragile.played = set()


@pytest.fixture(autouse=True)
def _small_rounds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(match, "_GAMES_AT_ONCE", 3)
    breaks(None)


def files_in(folder):
    found = (file for file in Path(folder).rglob("*") if file.is_file())
    return {str(file.relative_to(folder)): file.read_bytes() for file in found}


def compare(folder, agents=("scripted", Fragile, "random"), **more):
    targets = {name: f"{folder}/{name}" for name in ("out", "csv", "record")}
    return evaluate(BOARDING, agents, **GAME | targets | {"record_first": 8} | more)


def untimed(result):
    content = result.to_dict()
    return content | {"ratings": [row | {"seconds_per_decision": 0} for row in content["ratings"]]}


@pytest.mark.parametrize(
    ("error", "raised", "finished"),
    [
        (KeyboardInterrupt, KeyboardInterrupt, ["scripted"]),
        (RuntimeError("bug"), UsageError, ["scripted", "random"]),
        (SystemExit(1), UsageError, ["scripted", "random"]),
    ],
)
def test_a_resumed_evaluation_equals_an_uninterrupted_one(error, raised, finished):
    breaks(9, error)
    with pytest.raises(raised, match="unfinished: it lacks 3 games of Fragile") as stop:
        compare("stopped")
    stored = read_stored(Path("stopped/out"), StoredEvaluation)
    assert [result.agent for result in stored.results] == finished
    assert [result["agent"] for result in stop.value.result.results] == finished
    assert (stored.format, stored.missing[0].agent) == (2, "Fragile")
    assert not Path("stopped/csv").exists()
    breaks(None)
    compare("stopped", resume=True)
    assert Fragile.played == {9, 10, 11}
    whole = compare("whole")
    assert files_in("stopped") == files_in("whole")
    assert sorted(os.listdir("stopped")) == ["csv", "out", "record"]  # noqa: PTH208
    assert (whole.to_dict()["format"], len(whole.differences)) == (1, 3)


def test_an_error_names_the_agent_or_the_opponent_and_keeps_its_cause():
    breaks(0, RuntimeError("bug"))
    with pytest.raises(
        UsageError, match=r"agent mine failed as attacker: .*bug \(test_unfinished"
    ) as stop:
        evaluate(BOARDING, {"random": "random", "mine": Fragile}, **GAME)
    assert stop.value.__cause__ is Fragile.error
    assert stop.value.result.results[0]["games"] == 12
    with pytest.raises(UsageError, match="the opponent Fragile failed as defender"):
        compare("nothing", "random", opponent=Fragile)
    assert not [name for name in files_in("nothing") if not name.endswith(".lock")]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"resume": False}, "Add --resume to go on, or delete"),
        ({"seed": 1}, "--seed was 0, and is now 1"),
        ({"games": 14}, "--games was 12"),
        ({"side": "attacker"}, "--side was both"),
        ({"hull_breach": False}, "the setting hull_breach.enabled was True"),
        ({"opponent": "random"}, "--opponent was scripted"),
        ({"record_first": 2}, "--record-first was 8"),
        ({"agents": {"a": "scripted,stance=bold", "b": Fragile}}, "a change to the agent a"),
        ({"agents": {"a": "scripted", "b": Mended}}, "agent b: its code or its weights"),
        ({"agents": {"a": "scripted"}}, "the list of agents was a, b"),
    ],
)
def test_resuming_anything_else_is_refused(change, message):
    same = {"agents": {"a": "scripted", "b": Fragile}, "resume": True}
    breaks(3)
    with pytest.raises(KeyboardInterrupt):
        compare("run", **same)
    before = files_in("run")
    with pytest.raises(UsageError, match=message):
        compare("run", **same | change)
    assert files_in("run") == before


def test_other_weights_are_a_changed_agent():
    agent = Fragile()
    agent.network = torch.nn.Linear(2, 2)
    breaks(3)
    with pytest.raises(KeyboardInterrupt):
        evaluate(GHOST, agent, games=6, csv="games.csv")
    agent.network.bias.data += 1
    with pytest.raises(UsageError, match="its code or its weights"):
        evaluate(GHOST, agent, games=6, csv="games.csv", resume=True)


def test_an_agent_that_was_mended_plays_all_its_games_again():
    breaks(6, RuntimeError("bug"))
    with pytest.raises(UsageError):
        compare("stopped", ["random", Fragile])
    compare("stopped", ["random", Mended], resume=True)
    compare("whole", ["random", Mended])
    assert files_in("stopped") == files_in("whole")


def test_an_earlier_result_gives_way_only_to_a_whole_one():
    first = evaluate(GHOST, Fragile, games=6, out="e.json")
    breaks(0)
    assert evaluate(GHOST, Fragile, games=6, out="e.json", resume=True).results == first.results
    with pytest.raises(UsageError, match="--seed was 0"):
        evaluate(GHOST, Fragile, games=6, seed=1, out="e.json", resume=True)
    breaks(3)
    with pytest.raises(KeyboardInterrupt):
        evaluate(GHOST, Fragile, games=6, seed=1, out="e.json")
    assert json.loads(Path("e.json").read_bytes()) == first.to_dict()
    breaks(None)
    assert evaluate(GHOST, Fragile, games=6, seed=1, out="e.json", resume=True).to_dict()["seed"]


def test_a_damaged_round_is_played_again():
    breaks(6)
    with pytest.raises(KeyboardInterrupt):
        evaluate(GHOST, Fragile, games=9, out="e.json")
    max(Path("e.json.unfinished").glob("*.npz")).write_bytes(b"PK")
    breaks(None)
    evaluate(GHOST, Fragile, games=9, out="e.json", resume=True)
    assert Fragile.played == set(range(3, 9))


WORK = {
    "evaluate": lambda out, **more: evaluate(
        GHOST, "random", games=6, out=f"{out}/e", record=f"{out}/r", record_first=1, **more
    ),
    "dataset": lambda out, **more: write_dataset(
        GHOST, "random", out, games=6, shard_games=2, **more
    ),
}


@pytest.mark.parametrize("work", WORK.values(), ids=WORK)
def test_a_disk_that_fills_at_any_write_loses_nothing(work, monkeypatch):
    def no_space():
        raise OSError(errno.ENOSPC, "No space left on device")

    work("whole")
    for writes in range(6):
        left = itertools.count(writes, -1)
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", lambda file, left=left: next(left) > 0 or no_space())
            with pytest.raises(UsageError, match="No space left"):
                work(str(writes))
        work(str(writes), resume=True)
        assert files_in(str(writes)) == files_in("whole")


def test_two_runs_cannot_share_a_result():
    with files.claim(Path("e.json.unfinished")), pytest.raises(UsageError, match="another run"):
        evaluate(GHOST, "random", games=1, out="e.json")
    assert Path("e.json.unfinished/.hullbreach.lock").exists()


KILLER = """
import os

def play(view):
    if os.path.exists("armed"):
        os.kill(os.getpid(), 9)
    return view.action_mask.argmax(axis=-1)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGKILL")
def test_a_killed_evaluation_says_what_it_lacks_and_resumes(capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("killer.py").write_text(KILLER)
    Path("armed").touch()
    line = f"evaluate {GHOST} --agent random --agent killer:play --games 5 --out e.json".split()
    assert subprocess.run([sys.executable, "-m", "hullbreach.cli", *line]).returncode == -9
    stored = read_stored(Path("e.json"), StoredEvaluation)
    assert stored.unfinished_note.endswith("it lacks 5 games of killer:play.")
    Path("armed").unlink()
    with pytest.raises(SystemExit, match="0"):
        main([*line, "--resume"])
    assert "killer:play - random" in capsys.readouterr().out


def test_ctrl_c_prints_what_is_finished(capsys):
    breaks(0)
    with pytest.raises(SystemExit, match="130"):
        main(["evaluate", GHOST, "--agent=random", f"--agent={__name__}:Fragile", "--games=3"])
    printed = capsys.readouterr()
    assert "| random " in printed.out
    assert "With --out FILE, finished games are kept" in printed.err


def test_ctrl_c_in_compiled_code_is_no_forfeit():
    breaks(0, SystemError("returned a result with an exception set"))
    Fragile.error.__cause__ = KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt):
        tournament(GHOST, Fragile, side="players", games=2)


def test_a_resumed_tournament_equals_an_uninterrupted_one():
    def play(folder, **more):
        targets = {"out": f"{folder}/out", "record": f"{folder}/record", "record_first": 4}
        return tournament(BOARDING, ["scripted", "random", Fragile], **GAME | targets | more)

    breaks(3)
    with pytest.raises(
        KeyboardInterrupt, match="lacks 3 games of scripted against Fragile"
    ) as stop:
        play("stopped")
    stored = read_stored(Path("stopped/out"), Standings)
    assert (len(stored.by_side), len(stored.missing), stored.ratings) == (1, 5, [])
    assert "unfinished" in str(stop.value.result)
    breaks(None)
    with pytest.raises(UsageError, match="--seed was 0"):
        play("stopped", resume=True, seed=1)
    resumed = play("stopped", resume=True)
    assert untimed(resumed) == untimed(play("whole"))
    assert files_in("stopped/record") == files_in("whole/record")
    assert play("stopped", resume=True).to_dict() == resumed.to_dict()


def test_a_stopped_dataset_is_read_only_on_request_and_resumes():
    def write(out, agent=Fragile, **more):
        return write_dataset(BOARDING, agent, out, **GAME | {"shard_games": 2} | more)

    breaks(8)
    with pytest.raises(KeyboardInterrupt, match="lacks the last 4 of its 12 games"):
        write("stopped")
    with pytest.raises(UsageError, match=r"unfinished.*--resume"):
        load_dataset("stopped")
    assert set(load_dataset("stopped", unfinished=True).arrays()["game_id"]) == set(range(8))
    for change, message in [
        ({"resume": False}, "Add --resume"),
        ({"games": 14}, "--games was 12"),
        ({"reward": "shaped"}, "--reward was outcome"),
        ({"agent": Mended}, "its code or its weights"),
    ]:
        with pytest.raises(UsageError, match=message):
            write("stopped", **{"resume": True} | change)
    breaks(None)
    write("stopped", resume=True)
    assert Fragile.played == {8, 9, 10, 11}
    write("whole")
    assert files_in("stopped") == files_in("whole")


def test_a_dataset_goes_on_with_an_agent_that_failed_and_was_mended():
    breaks(2, RuntimeError("bug"))
    with pytest.raises(UsageError, match=r"the agent Fragile failed .* Add --resume"):
        write_dataset(GHOST, Fragile, "data", games=4, shard_games=2)
    assert write_dataset(GHOST, Mended, "data", games=4, resume=True).index["stopped_by"] is None


def test_a_dataset_that_the_first_release_left_stopped_resumes():
    shutil.copytree(STORED / "format_1", ".", dirs_exist_ok=True)
    index = json.loads(Path("dataset/dataset.json").read_bytes())
    Path("dataset/dataset.json").write_text(json.dumps(index | {"games": 5}))
    with pytest.raises(UsageError, match="unfinished"):
        load_dataset("dataset")
    assert len(load_dataset("dataset", unfinished=True)) == 28
    same = {"games": 5, "scenario": "scenario.toml"}
    resumed = write_dataset(GHOST, "scripted", "dataset", resume=True, **same)
    whole = write_dataset(f"{GHOST}-v0", "scripted", "whole", **same).arrays()
    assert (resumed.index["illegal_actions"], whole.pop("illegal").any()) == (None, False)
    assert resumed.arrays().keys() == whole.keys()
    for key, array in load_dataset("dataset").arrays().items():
        np.testing.assert_allclose(array, whole[key], atol=1e-6)


def test_the_stored_samples_of_format_2_open_and_resume():
    shutil.copytree(STORED / "format_2", ".", dirs_exist_ok=True)
    several = read_stored(Path("scenarios.json"), StoredEvaluation)
    assert (list(several.headings()), len(several.differences)) == (["default", "stock"], 1)
    for work, more in ((evaluate, {}), (tournament, {"side": "players"})):
        file = Path("stopped_evaluation.json" if work is evaluate else "stopped_tournament.json")
        assert (
            "20 games of random" in read_stored(file, StoredEvaluation, Standings).unfinished_note
        )
        result = work(GHOST, ["scripted", "random"], games=20, out=file, resume=True, **more)
        content = result.to_dict()
        rows = content.get("results") or content["matrix"]
        assert content["rules_version"] == 0
        assert [row["wins"] for row in rows] == [several.results[0].wins, 0]
