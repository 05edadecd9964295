"""Search that a policy guides."""

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.agents.expert import Expert, Guide
from hullbreach.agents.lookahead import Lookahead, Trials
from hullbreach.cli.play.session import Session
from hullbreach.envs import UsageError, make_batch
from hullbreach.envs.engine.view import narrowed
from hullbreach.evaluation import evaluate
from hullbreach.training import sweep, train
from tests.support import BOARDING, DOWNLOAD, GHOST, TINY

SEATS = [
    (GHOST, {"side": "players"}),
    (GHOST, {"side": "players", "opponent": "scripted"}),
    (GHOST, {"side": "hijackers"}),
    (BOARDING, {"side": "defender"}),
    (BOARDING, {}),
    (DOWNLOAD, {}),
]


def midgame(mission, games=6, **keywords):
    batch = make_batch(mission, games, seed=2, **keywords)
    script = make_agent("scripted", batch.spec)
    view = batch.reset()
    for _ in range(9):
        view = batch.step(script.act(view))
    return view


@pytest.mark.parametrize(("mission", "keywords"), SEATS)
def test_it_plays_legally_and_the_same_in_any_batch(mission, keywords):
    view = midgame(mission, **keywords)
    expert = make_agent("expert,budget=16,weight=1e6", view.spec)
    actions = expert.act(view)
    assert np.take_along_axis(view.action_mask, actions[..., None], axis=2).all()
    alone = [expert.act(narrowed(view, np.array([row])))[0] for row in range(len(actions))]
    np.testing.assert_array_equal(alone, actions)


@pytest.mark.parametrize(("mission", "keywords"), SEATS[::3])
def test_with_no_budget_or_no_weight_it_is_its_policy(mission, keywords):
    view = midgame(mission, 40, **keywords)
    usual = make_agent("pretrained", view.spec).act(view)
    for name in ("expert,budget=1", "expert,budget=8,weight=1e-9"):
        np.testing.assert_array_equal(make_agent(name, view.spec).act(view), usual)
    assert (make_agent("expert,budget=8,weight=1e6", view.spec).act(view) != usual).any()


def test_it_cannot_see_the_dice():
    view = midgame(BOARDING, 20, side="attacker")
    expert = make_agent("expert,budget=16,weight=1e6", view.spec)
    actions = expert.act(view)
    view._games.records["dice"]["key"] += 1
    np.testing.assert_array_equal(expert.act(view), actions)


class Indifferent:
    """The script's moves, with an even prior and one value for everything."""

    def __init__(self, spec, value=0.0):
        self.act = make_agent("scripted", spec).act
        self.value = value

    def policy_and_value(self, view):
        masks = view.action_mask[view.active].astype(np.float32)
        return masks / masks.sum(axis=1, keepdims=True), np.full(len(masks), self.value, np.float32)


@pytest.mark.parametrize(("horizon", "sign"), [(1, -1), (2, 1)])
def test_a_value_counts_for_the_side_that_is_to_move(horizon, sign):
    view = midgame(BOARDING, side="attacker")
    rows = np.arange(6)
    trials = Trials(rows, rows, rows, view.action_mask.argmax(axis=2))
    policies = [Indifferent(view.spec, value) for value in (0.0, 0.25)]
    low, high = (Lookahead(own, own, horizon).values(view, trials) for own in policies)
    np.testing.assert_allclose(high - low, sign * 0.25, atol=1e-6)


def test_its_simulations_find_the_good_actions_without_a_prior():
    view = midgame(GHOST, 30, side="players")
    policy = Indifferent(view.spec)
    expert = Expert(Guide(policy, policy), view.spec, budget=160, actions=40, weight=1e3, horizon=2)
    rows = np.arange(30).repeat(16)
    judge = Lookahead(policy, policy, horizon=2)
    found, random = (
        judge.values(view, Trials(rows, rows, np.arange(len(rows)), agent.act(view)[rows]))
        for agent in (expert, make_agent("random", view.spec))
    )
    assert found.mean() > random.mean() + 0.05


def test_aligned_dice_are_the_same_after_unequal_rolls():
    view = midgame(BOARDING, side="attacker")
    simulation = view.simulate(rows=[0, 0])
    simulation.games.records["dice"]["drawn"][1] += 7
    apart = simulation.copy().play_out().observation
    simulation.align_dice(0)
    together = simulation.copy()
    assert "Since your last decision" not in together.view.text()
    ends = together.play_out().observation
    assert (apart[0] != apart[1]).any()
    np.testing.assert_array_equal(ends[0], ends[1])


def test_a_run_brings_its_scenario_and_is_named_by_its_weights(tiny_run):
    result = evaluate(GHOST, [f"expert,policy={tiny_run},budget=4", tiny_run], games=4)
    expert, policy = result.results
    assert result.to_dict()["scenario"] == "seasoned"
    assert expert["version"].startswith("1, budget 4, ")
    assert expert["version"].endswith(f"policy {policy['version']}")


def test_it_can_expect_its_policy_or_the_script_on_the_other_side():
    view = midgame(DOWNLOAD, 12, side="red")
    names = (f"expert,budget=8,weight=1e6,expects={whom}" for whom in ("policy", "script"))
    first, second = (make_agent(name, view.spec) for name in names)
    assert (first.act(view) != second.act(view)).any()
    assert "expects script" in second.version


def test_a_run_of_one_side_meets_the_script_in_its_simulations(tmp_path):
    run = train(BOARDING, tmp_path, steps=1, hp=TINY, side="defender", scenario="skirmish")
    agent = f"expert,policy={run},budget=4,horizon=1"
    assert evaluate(BOARDING, agent, games=2, side="defender").results[0]["illegal_actions"] == 0
    with pytest.raises(UsageError, match="trained to play the defender"):
        evaluate(BOARDING, agent, games=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("policy=scripted", "must be a run's folder or 'pretrained', and scripted is neither"),
        ("policy=os:system", "and os:system is neither"),
        ("budget=0", "budget"),
        ("weight=-1", "weight"),
        ("budgt=3", "budget"),
        ("expects=os:system", "unknown expects"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(UsageError, match=message):
        make_agent(f"expert,{options}", make_batch(GHOST).spec)


def test_a_sweep_gives_its_cell_a_copy_of_the_policy(tiny_run, tmp_path):
    file = tmp_path / "study.toml"
    agent = f"expert,policy={tiny_run},budget=4"
    file.write_text(f'mission = "{GHOST}"\nagents = ["{agent}"]\nevaluate.games = 4', "utf-8")
    swept = sweep(file, tmp_path / "out")
    assert swept.complete
    assert len(list(swept.folder.glob("cells/*/agents/*/run.json"))) == 1


def test_it_is_an_opponent_and_an_adviser_on_the_play_page():
    config = make_batch(BOARDING, scenario="skirmish").spec.config
    session = Session(config, "attacker", "expert,budget=4", seed=1)
    (legal,) = session.game.waiting().values()
    assert session.hint(session.advisers.index("expert")) in legal
