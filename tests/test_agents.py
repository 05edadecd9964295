"""Naming agents, and how the built-in ones play."""

import contextlib
import json
import shutil
import sys
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from hullbreach.agents import make_agent
from hullbreach.agents.names import parse_agent
from hullbreach.envs import UsageError, make_batch
from hullbreach.evaluation import evaluate
from tests.support import GHOST, GHOST_V0, first_legal

BOTS = """
class Bot:
    def __init__(self, spec, style="first", depth=1):
        self.options = spec.mission, style, depth
    def act(self, view):
        return view.action_mask.argmax(axis=-1)

class Mute:
    def __init__(self, spec): pass

class Fussy:
    def __init__(self): pass

ready = Bot.__new__(Bot)
number = 3
"""


@pytest.fixture
def spec():
    return make_batch(GHOST, side="players").spec


@pytest.fixture
def bots(tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text(BOTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("my_bots", None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("scripted", ("scripted", {}, "scripted")),
        ("a:B, depth=3, label=1e3", ("a:B", {"depth": 3}, "1e3")),
        ("runs/a,b@5,greedy=false", ("runs/a,b@5", {"greedy": False}, "runs/a,b@5,greedy=false")),
        ("a:B,sizes=[1,2],label==1+1", ("a:B", {"sizes": [1, 2]}, "=1+1")),
    ],
)
def test_names(text, expected):
    assert parse_agent(text) == expected


@given(st.text("ab,=@:/ \0[1"))
def test_any_name_is_refused_or_parsed(text):
    with contextlib.suppress(UsageError):
        assert parse_agent(text).name in text


@pytest.mark.usefixtures("bots")
def test_a_users_agent_is_found_in_the_working_folder(spec):
    assert make_agent("my_bots:Bot,style=last,depth=2", spec).options == (GHOST, "last", 2)
    assert make_agent("my_bots:ready", spec) is sys.modules["my_bots"].ready


@pytest.mark.usefixtures("bots")
@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("scriptd", "Did you mean 'scripted'"),
        ("runs/none", "no such run folder"),
        (".", "not a run folder"),
        ("random,depth=3", "unknown option 'depth'"),
        ("my_bots:Bot,dept=3", "Did you mean 'depth'"),
        ("my_bot:Bot", "No module named 'my_bot'"),
        ("my_bots:Bat", "no attribute 'Bat'"),
        ("my_bots:Mute", r"no act\(view\)"),
        ("my_bots:Fussy", r"must take \(spec"),
        ("my_bots:number", "not a class"),
        (3, "not an agent"),
    ],
)
def test_mistakes(spec, agent, message):
    with pytest.raises(UsageError, match=message):
        make_agent(agent, spec)


def test_random_is_uniform_and_its_seats_are_independent():
    batch = make_batch(GHOST, 6000, setup="random")
    actions = make_agent("random", batch.spec).act(batch.reset())
    _, counts = np.unique(actions, axis=0, return_counts=True)
    assert len(counts) == 15 * 15
    assert chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize("agent", ["random", "hijack", "scripted"])
@pytest.mark.parametrize("side", ["players", "hijackers"])
def test_built_in_agents_play_legally_on_either_side(agent, side):
    (result,) = evaluate(GHOST, agent, side=side, games=60, scenario="squadron").results
    assert result["illegal_actions"] == result["opponent_illegal_actions"] == 0


def test_the_hijack_agent_is_as_strong_as_the_hijack_ai_in_the_rules():
    inside, outside = (
        evaluate(GHOST_V0, "scripted", games=3000, scenario="squadron", hijackers=kind).results[0]
        for kind in ("scripted", "agents")
    )
    against_random = evaluate(
        GHOST_V0, "scripted", games=500, scenario="squadron", opponent="random"
    )
    assert inside["win_rate"] == pytest.approx(outside["win_rate"], abs=0.04)
    assert against_random.results[0]["ci95"][0] > inside["ci95"][1]


def test_a_run_plays_at_any_checkpoint_greedily_or_not(tiny_run):
    agents = [tiny_run, f"{tiny_run}@0", f"{tiny_run},greedy=false"]
    last, first, sampled = evaluate(GHOST, agents, games=30).results
    assert last["version"] == sampled["version"] != first["version"]
    assert (last["play"], sampled["play"]) == ("greedy", "sampled")
    assert last["illegal_actions"] == sampled["illegal_actions"] == 0


def shape(hidden):
    return {"hidden": hidden, "action_width": 32, "only": ["*"], "ignore": []}


def edit_manifest(folder, **changes):
    file = folder / "run.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def cut_weights(folder):
    for file in (folder / "checkpoints").iterdir():
        file.write_bytes(file.read_bytes()[:100])


@pytest.mark.parametrize(
    ("damage", "suffix", "message"),
    [
        (
            lambda run: edit_manifest(run, mission="boarding_action", rules_version=0),
            "",
            "policy for boarding_action-v0",
        ),
        (lambda run: edit_manifest(run, rules_version=9), "", "no rules version 9"),
        (lambda run: edit_manifest(run, format=9), "", "format 9"),
        (lambda run: edit_manifest(run, seed="x"), "", "run.json: seed"),
        (lambda run: edit_manifest(run, checkpoints=[]), "", "no checkpoint yet"),
        (lambda run: edit_manifest(run, side="hijackers"), "", "trained to play the hijackers"),
        (lambda run: edit_manifest(run, network=shape([8])), "", "does not fit"),
        (lambda run: edit_manifest(run, network=shape([10**9])), "", "hidden"),
        (lambda run: (run / "run.json").write_text("{"), "", "cannot read"),
        (cut_weights, "", "cannot read"),
        (lambda run: None, "@7", "no checkpoint at step '7'. It has: 0, "),
        (lambda run: None, ",greedy=maybe", "true or false"),
    ],
)
def test_a_run_that_cannot_play(tiny_run, tmp_path, spec, damage, suffix, message):
    run = shutil.copytree(tiny_run, tmp_path / "run")
    damage(run)
    with pytest.raises(UsageError, match=message):
        make_agent(f"{run}{suffix}", spec)


def plays(view, last=False):
    return view.action_mask.cumsum(axis=-1).argmax(axis=-1) if last else first_legal(view)


def builds(s):
    return make_agent("random", s)


@pytest.mark.parametrize(
    "function",
    [plays, lambda v: v.action_mask.argmax(-1), partial(plays, last=False), first_legal],
)
def test_a_plain_function_is_an_agent(function):
    class First:
        def act(self, view):
            return first_legal(view)

    theirs, ours = evaluate(GHOST, [First(), function], opponent=function, games=8).results
    assert ours["means"] == theirs["means"]
    assert ours["illegal_actions"] == ours["opponent_illegal_actions"] == 0


def test_a_function_may_still_build_an_agent_or_take_options(spec):
    assert make_agent(builds, spec).version == "1"
    view = make_batch(GHOST, side="players", setup="random").reset()
    assert (make_agent(f"{__name__}:plays,last=true", spec).act(view) > first_legal(view)).all()
