"""Missions from outside, their versions, and what `check` finds wrong with them."""

import re
import sys
from dataclasses import replace
from importlib.metadata import EntryPoint
from typing import Annotated

import gymnasium
import pettingzoo
import pytest
from pydantic import Field

from hullbreach.agents import make_agent
from hullbreach.cli import main
from hullbreach.envs import UsageError, kit, list_missions, make_batch, register, registry
from hullbreach.envs.drawing.svg import markup
from hullbreach.envs.kit.identity import identity, with_implied
from hullbreach.envs.kit.settings import check
from hullbreach.evaluation import check_mission, evaluate, tournament, write_dataset
from tests import tug
from tests.support import GHOST


@pytest.fixture(autouse=True)
def _forget_new_missions():
    before = list(registry.MISSIONS)
    yield
    registry.MISSIONS[:] = before
    registry._failures.clear()


@kit.rule
def add_one(game, scenario, agent):
    return 1


def test_without_a_script_the_usual_opponent_is_random(tmp_path):
    register(tug.MISSION)
    data = write_dataset("tug", "random", tmp_path / "data", games=4)
    played = tournament("tug", "random", side=tug.MISSION.sides[1], games=4)
    result = evaluate("tug", "random", games=4, csv=tmp_path / "games.csv")
    assert data.index["opponent"] == played.matrix[0]["agent"] == "random"
    assert "against random" in str(result)


def test_a_mission_needs_no_script_drawing_or_narration():
    register(tug.MISSION)
    result = evaluate("tug", ["random", "search,budget=32,horizon=20"], games=300)
    assert result.results[0]["opponent"] == "random"
    assert result.differences[0]["ci95"][0] > 0
    assert gymnasium.make("hullbreach/tug-v0").reset(seed=0)[0]["action_mask"].tolist() == [0, 1, 1]
    assert list_missions("tug")[0]["scenarios"] == {"default": ""}
    for lacking, call in {
        "no script": lambda: evaluate("tug", "scripted"),
        "no pretrained": lambda: evaluate("tug", "pretrained"),
        "no picture": lambda: pettingzoo.make("aec", "hullbreach/tug-v0", render_mode="ansi"),
    }.items():
        with pytest.raises(UsageError, match=f"tug-v0 has {lacking}"):
            call()


def test_each_version_has_its_own_script_and_a_bare_name_is_the_newest(tmp_path):
    first = register(tug.MISSION, script=kit.Script(add_one, "7"), search={"budget": 5})
    register(replace(first, version=1))
    assert [make_batch(name).spec.version for name in ("tug", "tug-v0", "Tug_v1")] == [1, 0, 1]
    old = make_batch("tug", version=0).spec
    assert (make_agent("scripted", old).version, make_agent("search", old).budget) == ("7", 5)
    assert make_agent("search", make_batch("tug").spec).budget == 128
    with pytest.raises(UsageError, match="tug-v1 has no script"):
        make_agent("scripted", make_batch("tug").spec)
    (tmp_path / "old.toml").write_text('mission = "tug-v0"')
    assert make_batch("tug", scenario=tmp_path / "old.toml").spec.version == 0
    for keywords, message in (
        ({"scenario": tmp_path / "old.toml"}, "another rules version"),
        ({"version": 0}, "different versions"),
    ):
        with pytest.raises(UsageError, match=message):
            make_batch("tug-v1", **keywords)


def plain(*arguments):
    pass


class Untyped:
    count: int


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "Tug of war"}, "lower-case"),
        ({"name": "tug_v2"}, "as `version`"),
        ({"name": GHOST}, "registered already"),
        ({"sides": ("red", "both")}, "two sides"),
        ({"actions": {"one": "", "two": ""}}, 'the first is "pass"'),
        ({"observers": {}}, "needs an observer"),
        ({"observers": {"a": kit.Observer(Untyped, tug.observe)}}, "must be declared as"),
        ({"observers": {"a": kit.Observer(tug.Seen, plain)}}, "with @rule"),
        ({"observers": {"a": kit.Observer(tug.Seen, tug.observe, {"one": ("foe", 0)})}}, "target"),
        ({"rules": tug.MISSION.rules._replace(legal=plain)}, "`legal` with @rule"),
        ({"game": Untyped}, "extend BaseGame"),
        ({"state_features": None}, "or neither"),
    ],
)
def test_a_mistake_in_a_mission_is_refused(changes, message):
    with pytest.raises(UsageError, match=message):
        register(replace(tug.MISSION, **changes))


def test_entry_points_load_and_a_broken_one_stops_no_other(monkeypatch):
    entries = [
        EntryPoint("broken", "no_such_package", registry.ENTRY_POINTS),
        EntryPoint("tug", "tests.tug:MISSION", registry.ENTRY_POINTS),
    ]
    monkeypatch.setattr(registry, "entry_points", lambda group: entries)
    with pytest.warns(UserWarning, match="no_such_package failed to load"):
        registry.discover_missions()
    assert "tests" in sys.modules  # as if it were importing us, so it waits
    assert "tug" not in [mission.name for mission in registry.MISSIONS]
    assert make_batch("tug").spec.mission == "tug"
    with pytest.raises(UsageError, match=r"unknown mission 'broken'.*No module named"):
        make_batch("broken")


@kit.rule
def peek(game, scenario, agent, out):
    out.goal = game.goal / 10


@kit.rule
def shout(game, scenario, agent, out):
    out.count = game.count


@kit.rule
def nudge_the_goal(game, scenario, side):
    game.goal += side * kit.roll(game.dice, 2)


@kit.rule
def one_choice(game, scenario, agent, mask):
    mask[1] = agent == game.agent
    return agent == game.agent


@kit.rule
def past_the_end(game, scenario, agent, mask):
    mask[3] = 1
    return True


def divide_by_zero(game, scenario, agent):
    return 1 / 0


def offer_nothing(decision):
    return kit.Offer("", "", {})


def no_standing(game, scenario):
    return []


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"observers": {"a": kit.Observer(tug.Seen, peek)}}, "the feature goal of 'a' changed"),
        ({"observers": {"a": kit.Observer(tug.Seen, shout)}}, "count of 'a' was 5"),
        ({"resample_hidden": nudge_the_goal}, "still depend on them: goal"),
        ({"legal": one_choice}, "two or more legal actions"),
        ({"legal": past_the_end}, "IndexError.*test_registry.py, line \\d+:\n    mask"),
        ({"report": lambda games, scenario: {}}, '"ending"'),
        ({"describe": divide_by_zero}, "ZeroDivisionError"),
        ({"describe": lambda game, scenario, agent: ""}, "at the top level of a module"),
        ({"guide": kit.Guide(((1, 2, 3),) * 2, None, offer_nothing, no_standing)}, "each legal"),
    ],
)
def test_check_finds_a_broken_promise(changes, message, capsys):
    rules = {key: changes.pop(key) for key in list(changes) if key in kit.Rules._fields}
    register(replace(tug.MISSION, rules=tug.MISSION.rules._replace(**rules), **changes))
    with pytest.raises(SystemExit, match="1"):
        main(["check", "tug"])
    assert re.search(message, capsys.readouterr().out)


def test_a_colour_may_be_a_plain_tuple():
    assert 'fill="#dc5050"' in markup([kit.Circle((0, 0), 1, (220, 80, 80))])


def test_check_passes_a_sound_mission_and_compile_compiles_it(capsys):
    register(tug.MISSION, script=add_one)
    assert check_mission("tug").passed
    with pytest.raises(SystemExit, match="0"):
        main(["compile", "tug"])
    assert capsys.readouterr().out == "tug-v0 is compiled.\n"


class Row(kit.Section):
    size: int = 1
    slots: Annotated[list[str], kit.Implied([])]


class Later(kit.Section):
    rounds: int = 3
    rows: dict[str, Row] = Field({})
    fog: Annotated[bool, kit.Implied(False)] = True


def test_a_later_field_is_no_part_of_an_identity_while_it_has_its_implied_value():
    stored = {"rounds": 3, "rows": {"a": {"size": 2}}}
    assert identity(check(Later, with_implied(Later, stored))) == stored
    assert identity(check(Later, stored)) == stored | {"fog": True}
    changed = {"rounds": 3, "rows": {"a": {"size": 2, "slots": ["crew"]}}}
    assert identity(check(Later, changed | {"fog": False})) == changed
