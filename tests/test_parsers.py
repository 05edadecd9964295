"""Seeded properties of all that people type: spelling changes nothing, and nonsense is refused."""

import json
import random
import string
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hullbreach.agents import make_agent
from hullbreach.agents.names import parse_agent
from hullbreach.envs import UsageError, ghost_in_the_machine, make_batch
from hullbreach.envs.boarding_action.scenario.plan import tidy_plan
from hullbreach.envs.kit.settings import flatten
from hullbreach.envs.registry import MISSIONS
from hullbreach.envs.scenarios.files import load_config
from hullbreach.envs.scenarios.overrides import parse_assignments
from hullbreach.evaluation import evaluate, report
from hullbreach.training import exploit, make_vec_env, sweep, train
from tests.boarding_action.variety import random_plan
from tests.support import BOARDING, GHOST
from tests.variety import random_config

each_mission = pytest.mark.parametrize("mission", MISSIONS, ids=lambda mission: mission.id)
RNG = st.integers(0, 2**32).map(random.Random)
WORDS = st.text(string.ascii_lowercase + "_", min_size=1, max_size=8)
VALUES = st.recursive(
    st.booleans() | st.integers(-3, 80) | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("typed") / "mine, é.toml"


def respelt(name, rng):
    return "".join(rng.choice([c.upper(), c.replace("_", "-")]) for c in name)


def as_toml(value):
    return json.dumps(value, ensure_ascii=False).replace("Infinity", "inf")


def as_saved(lines, rng):
    ends = [rng.choice(["", " ", "\t ", "\n", "  # é"]) + "\n" for _ in lines]
    text = rng.choice(["", "\ufeff"]) + "".join(map(str.__add__, lines, ends))
    return text.replace("\n", rng.choice(["\n", "\r\n"])).encode()


def typed(config, rng):
    """Keys and values, in any order and spelling."""
    pairs = [(respelt(k, rng), respelt_in(v, rng)) for k, v in flatten(config.values).items()]
    return rng.sample(pairs, len(pairs))


def respelt_in(value, rng):
    if isinstance(value, list):
        return [respelt_in(item, rng) for item in value]
    return respelt(value, rng) if isinstance(value, str) else value


@each_mission
@settings(max_examples=6)
@given(rng=RNG)
def test_a_scenario_is_the_same_however_it_is_typed(mission, file, rng):
    config = random_config(mission, rng)
    lines = [f"{key} = {as_toml(value)}" for key, value in typed(config, rng)]
    file.write_bytes(as_saved(lines, rng))
    assignments = parse_assignments(f" {k} = {as_toml(v)} " for k, v in typed(config, rng))
    for loaded in (load_config(mission, file, {}), load_config(mission, "default", assignments)):
        assert loaded.hash == config.hash
        first, second = (make_batch(mission.id, scenario=c).reset() for c in (config, loaded))
        assert (first.observation == second.observation).all()


@each_mission
@given(data=st.data())
def test_any_value_for_any_key_is_refused_or_plays(mission, data):
    keys = list(flatten(load_config(mission, "default", {}).values))
    key = data.draw(st.sampled_from(keys + [key.rpartition(".")[0] for key in keys]) | st.text())
    text = data.draw(VALUES.map(as_toml) | st.text() | st.sampled_from(["{}", "1979-05-27", "nan"]))
    with suppress(UsageError):
        batch = make_batch(mission.id, settings=parse_assignments([f"{key}={text}"]))
        assert batch.reset().action_mask.any()


@given(key=WORDS, value=VALUES)
def test_an_assignment_gives_back_its_value(key, value):
    text = as_toml(value).replace("\x7f", "\\u007f")
    assert parse_assignments([f"{key}={text}"]) == {key: value}


@each_mission
@given(data=st.data())
def test_a_damaged_scenario_file_is_refused_with_its_name_or_loads(mission, file, data):
    content = (mission.scenarios[0] / "default.toml").read_bytes()
    start = data.draw(st.integers(0, len(content)))
    stop, filling = start + data.draw(st.integers(0, 40)), data.draw(st.binary(max_size=4))
    file.write_bytes(content[:start] + filling + content[stop:])
    try:
        outcome = load_config(mission, file, {}).scenario
    except UsageError as refusal:
        outcome = str(refusal)
    assert str(file) in outcome


@given(rng=RNG)
def test_a_deck_plan_is_the_same_however_it_is_laid_out(rng):
    plan = random_plan(rng)
    margins = ["", "  ", "\t", "\n", "\r\n"]
    rows = [rng.choice(margins) + respelt(row, rng) + rng.choice(margins) for row in plan.split()]
    assert tidy_plan(rng.choice(["\n", "\r\n"]).join(rows)) == plan


@given(rng=RNG, slip=st.text(".#cx \n", max_size=3) | st.text(max_size=2))
def test_a_deck_plan_with_a_slip_is_refused_or_plays(rng, slip):
    plan = random_plan(rng)
    at = rng.randrange(len(plan))
    small = {"hull_breach": {"depth": 1, "width": 1}, "objectives.margin": 1}
    small |= {"hidden_setup.margin": 1, "deck.plan": plan[:at] + slip + plan[at + 1 :]}
    with suppress(UsageError):
        assert make_batch(BOARDING, settings=small).reset().active.all()


@given(name=WORDS, options=st.dictionaries(WORDS.filter("label".__ne__), st.integers()), rng=RNG)
def test_an_agents_options_come_back_as_typed(name, options, rng):
    gap = rng.choice(["", " "])
    text = f"{gap},{gap}".join([name, *(f"{key}{gap}={gap}{n}" for key, n in options.items())])
    assert parse_agent(f"{text}, Label = a, b") == (name, options, "a, b")


@given(name=st.text("ab é,=@1", min_size=1, max_size=12), step=st.sampled_from(["", "@500"]))
def test_a_runs_folder_may_have_any_name(file, name, step):
    (folder := file.parent / f"run{name}x").mkdir(exist_ok=True)
    assert parse_agent(f"{folder}{step},greedy=false")[:2] == (f"{folder}{step}", {"greedy": False})


@given(
    name=st.sampled_from(["random", "scripted", "search", "", "."]) | st.text().filter(str.isalnum),
    key=st.sampled_from(["budget", "horizon", "entry", "label", "spec", "self"]) | st.text(),
    value=VALUES.map(as_toml) | st.text(),
)
def test_any_agent_name_is_refused_or_makes_an_agent(name, key, value):
    with suppress(UsageError):
        assert make_agent(f"{name},{key}={value}", make_batch(BOARDING, side="attacker").spec).act


def test_an_agents_spelling_does_not_make_another_cell(file):
    def cells(*lines):
        file.write_text("\n".join([f'mission = "{BOARDING}"', "steps = 1", *lines]), "utf-8")
        return sweep(file, file.parent / "out", dry_run=True).cells

    clean = ['opponents = ["random", "scripted,entry=deep_strike"]', 'sides = ["defender"]']
    clean += ['presets = ["quick", "large"]', 'hp.optimizer = ["soap", "adam"]']
    typed = [line.upper().replace("_", "-").replace(",E", ", E") for line in clean]
    assert cells(*typed) == cells(*clean)


def test_every_interface_takes_settings_as_a_table_too():
    by_table = make_batch(GHOST, settings={"players": 3, "rounds": 4}, rounds=5).spec.settings
    assert by_table == make_batch(GHOST, players=3, rounds=5).spec.settings
    with pytest.raises(UsageError, match="settings must be a dict"):
        make_batch(GHOST, settings="players=3")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: make_agent("scripted", make_batch(GHOST)), "spec must be"),
        (lambda: report(evaluate(GHOST, "random", games=1)), "a source must be a path"),
        (lambda: evaluate(GHOST, "random", record=True), "record must be a path"),
        (lambda: evaluate(GHOST, "random", games=1).write_csv(None), "file must be a path"),
        (lambda: sweep({"mission": GHOST}), "file must be a path"),
        (lambda: train(GHOST, None), "out must be a path"),
        (lambda: train(GHOST, "never", hp="gamma=1"), "hp must be a dict"),
        (lambda: exploit(GHOST, "random", "never", opponent="random"), "takes no opponent"),
        (lambda: make_vec_env(GHOST, 1).step([0, 0]), "call reset"),
        (lambda: ghost_in_the_machine.env().last(), "call reset"),
    ],
)
def test_a_slip_in_python_is_a_usage_error(call, message):
    with pytest.raises(UsageError, match=message):
        call()
