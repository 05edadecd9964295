"""The TorchRL environment and its agent, on every TorchRL that is supported."""

import copy
import pickle
import re
import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

from hullbreach.envs import UsageError, make_batch, register, registry
from hullbreach.evaluation import evaluate
from hullbreach.training import make_torchrl_agent, make_torchrl_env
from tests import tug
from tests.generated import ROOT
from tests.support import BOARDING, DOWNLOAD, GHOST
from tests.test_manual import snippets

pytestmark = pytest.mark.torchrl
envs = pytest.importorskip("torchrl.envs")
collectors = pytest.importorskip("torchrl.collectors")
modules = pytest.importorskip("torchrl.modules")
tensordict = pytest.importorskip("tensordict")
Module = pytest.importorskip("tensordict.nn").TensorDictModule
Sequential = tensordict.nn.TensorDictSequential

CASES = [(GHOST, {"hijackers": "agents"}), (GHOST, {"players": 4, "state": False})]
CASES += [
    (mission.id, {"observation": observer})
    for mission in registry.newest_missions()
    for observer in mission.observers
]
CASES += [
    (mission.id, {"side": side, "opponent": "random"})
    for mission in registry.MISSIONS
    for side in mission.sides
]


@pytest.fixture
def outside():
    """Registers changed forms of the tiny mission, for one test."""
    before = list(registry.MISSIONS)
    yield lambda **changes: register(replace(tug.MISSION, **changes)).id
    registry.MISSIONS[:] = before


def actor(env, group):
    features = env.observation_spec[group, "observation"].shape[-1]
    layer = torch.nn.Linear(features, len(env.game_spec.action_names))
    return modules.ProbabilisticActor(
        Module(layer, [(group, "observation")], [(group, "logits")]),
        in_keys={"logits": (group, "logits"), "mask": (group, "action_mask")},
        out_keys=[(group, "action")],
        distribution_class=modules.MaskedCategorical,
    )


def actors(env):
    torch.manual_seed(0)
    return Sequential(*(actor(env, group) for group in env.group_map))


@pytest.mark.parametrize(("mission", "keywords"), CASES, ids=str)
def test_it_fits_its_specs(mission, keywords):
    env = make_torchrl_env(mission, 3, 0, illegal="raise", max_cycles=2, **keywords)
    assert env.batch_size == (3,)
    assert ("state" in env.observation_keys) == keywords.get("state", True)
    envs.check_env_specs(env, break_when_any_done="both")


def test_groups_are_sides_with_a_place_for_each_seat():
    ships = {"players": ["ship_0", "ship_1"]}
    assert make_torchrl_env(GHOST).group_map == ships
    assert list(make_torchrl_env(GHOST, hijackers="agents").group_map) == ["players", "hijackers"]
    assert make_torchrl_env(DOWNLOAD).group_map == {"red": ["red_seat_0"], "blue": ["blue_seat_0"]}


def test_an_outside_mission_needs_no_state(outside):
    rules = tug.MISSION.rules._replace(fill_state=None)
    mission = outside(state_features=None, rules=rules)
    env = make_torchrl_env(mission, 8, 0)
    envs.check_env_specs(env, break_when_any_done=False)
    assert "state" not in env.observation_keys
    with pytest.raises(UsageError, match="tug-v0 has no state"):
        make_torchrl_env(mission, state=True)
    with pytest.raises(UsageError, match="the side 'next'"):
        make_torchrl_env(outside(sides=("next", "blue")))


@pytest.mark.parametrize("transformed", [False, True])
def test_a_collector_gets_the_games_of_make_batch(transformed):
    options = {"reward": "shaped", "max_cycles": 7, "state": True, "illegal": "raise"}
    env = make_torchrl_env(GHOST, 6, 1, **options)
    policy = actors(env)
    if transformed:
        env = envs.TransformedEnv(env, envs.Compose(envs.RewardSum(), envs.StepCounter()))
    collector = collectors.Collector(env, policy, frames_per_batch=60, total_frames=240)
    steps = torch.cat([part.clone() for part in collector], dim=1)
    assert steps["next", "terminated"].any()
    assert steps["next", "truncated"].any()

    batch = make_batch(GHOST, 6, 1, final_observation=True, **options)
    view = batch.reset(first_game=int(steps["game_id"][0, 0]))
    totals = np.zeros((6, 2), np.float32)
    for step in steps.unbind(1):
        assert np.array_equal(step["players", "observation"], view.observation)
        assert np.array_equal(step["players", "action_mask"], view.action_mask)
        assert np.array_equal(step["state"], view.state)
        assert not step["done"].any()
        view = batch.step(step["players", "action"].numpy())
        after = step["next"]
        ended = view.terminated | view.truncated
        last = np.where(ended[:, None, None], view.final_observation, view.observation)
        assert np.array_equal(after["players", "observation"], last)
        assert np.array_equal(after["players", "reward"][..., 0], view.reward)
        assert np.array_equal(after["terminated"][:, 0], view.terminated)
        assert np.array_equal(after["truncated"][:, 0], view.truncated)
        assert np.array_equal(after["done"][:, 0], ended)
        totals += view.reward
        if transformed:
            assert np.allclose(after["players", "episode_reward"][..., 0], totals)
        totals[ended] = 0
    trajectories = steps["collector", "traj_ids"]
    assert len(trajectories.unique()) == len(steps["game_id"].unique())


def test_a_partial_reset_leaves_the_other_games_and_their_entries():
    env = make_torchrl_env(GHOST, 3, 0)
    stepped, before = env.step_and_maybe_reset(env.rand_action(env.reset()))
    kept = stepped.clone()
    before["players", "memory"] = torch.ones(3, 2)
    before["_reset"] = torch.tensor([[False], [True], [False]])
    after = env.reset(before)
    assert after["game_id"].tolist() == [0, 4, 2]
    assert after["players", "memory"][:, 0].tolist() == [1, 0, 1]
    assert "_reset" not in after
    assert torch.equal(after["state"][::2], kept["next", "state"][::2])
    assert torch.equal(after["state"][1], make_torchrl_env(GHOST, 5, 0).reset()["state"][4])
    assert (stepped == kept).all()


def test_a_rollout_can_play_every_game_to_its_end():
    env = make_torchrl_env(GHOST, 8, 0, illegal="raise")
    steps = env.rollout(500, break_when_all_done=True)
    assert steps["next", "terminated"][:, -1].all()
    assert not steps["next", "terminated"][:, -2].all()
    assert (steps["game_id"] == torch.arange(8)[:, None]).all()


def test_a_step_counter_truncates_and_a_mask_transform_fits():
    env = make_torchrl_env(BOARDING, 2, 0, illegal="raise")
    counted = envs.TransformedEnv(env, envs.Compose(envs.StepCounter(3), envs.RewardSum()))
    steps = counted.rollout(7, break_when_any_done=False)
    assert steps["game_id"][1].tolist() == [1, 1, 1, 3, 3, 3, 5]
    assert steps["next", "truncated"].sum() == 4
    mask = envs.ActionMask(("players", "action"), ("players", "action_mask"))
    masked = envs.TransformedEnv(make_torchrl_env(GHOST, 4, 0, illegal="raise"), mask)

    def draw(tensordict):
        return tensordict.update(masked.full_action_spec.rand())

    steps = masked.rollout(30, draw, break_when_any_done=False)
    assert steps["next", "done"].any()


def test_a_seed_repeats_all_of_a_rollout_and_leaves_torchs_generator_alone():
    def rollout(env):
        return env.rollout(20, break_when_any_done=False)

    generator = torch.get_rng_state()
    expected = rollout(make_torchrl_env(GHOST, 4, 7))
    env = make_torchrl_env(GHOST, 4)
    assert not (rollout(env) == expected).all()
    following = env.set_seed(7)
    assert (rollout(env) == expected).all()
    assert torch.equal(env.reset(seed=7)["state"], expected["state"][:, 0])
    assert not torch.equal(env.reset(seed=following)["state"], expected["state"][:, 0])
    assert torch.equal(generator, torch.get_rng_state())


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike(duplicate):
    env = make_torchrl_env(GHOST, 4, 0)
    start = env.reset()
    first, second = (
        own.rollout(20, tensordict=start.clone(), auto_reset=False, break_when_any_done=False)
        for own in (duplicate(env), env)
    )
    assert (first == second).all()


def test_the_workers_of_a_collector_play_other_games():
    make = partial(make_torchrl_env, GHOST, 2, illegal="raise")
    collector = collectors.MultiSyncCollector(
        [make, make], actors(make()), frames_per_batch=80, total_frames=80, cat_results="stack"
    )
    (steps,) = [part.clone() for part in collector]
    collector.shutdown()
    assert steps.shape == (2, 2, 20)
    assert steps["next", "done"].any()
    assert len(steps["state"][:, :, 0].flatten(0, 1).unique(dim=0)) == 4


def test_a_collector_can_play_at_random():
    env = make_torchrl_env(GHOST, 4, 0, illegal="raise")
    (steps,) = collectors.Collector(env, env.rand_action, frames_per_batch=120, total_frames=120)
    assert steps["next", "done"].any()


def test_it_draws_one_game():
    env = make_torchrl_env(GHOST, 2, 0)
    env.reset()
    assert env.render().shape[2] == 3
    assert env.render(0, "ansi") != env.render(1, "ansi")


def test_mistakes_are_named():
    env = make_torchrl_env(GHOST, 2, 0)

    def given(key, value):
        return tensordict.TensorDict({key: value}, [2])

    with pytest.raises(UsageError, match=r"call reset\(\) before step"):
        env.step(env.full_action_spec.zero())
    start = env.reset()
    for message, call in {
        "write its actions to .'players', 'action'": lambda: env.step(start),
        r"shape \(2, 2\)": lambda: env.step(given(("players", "action"), torch.zeros(2, 2))),
        "one bool for each game": lambda: env.reset(given("_reset", torch.ones(2, 2).bool())),
        "row must be": lambda: env.render(2),
        "no option copy": lambda: make_torchrl_env(GHOST, copy=False),
        "Did you mean 'players'": lambda: make_torchrl_env(GHOST, playres=3),
        "cannot use the device": lambda: make_torchrl_env(GHOST, device="abacus"),
        "needs side=": lambda: make_torchrl_env(GHOST, opponent="random"),
    }.items():
        with pytest.raises(UsageError, match=message):
            call()


class Counting(torch.nn.Module):
    """A policy with memory: its nth decision of a game takes the nth legal action, in a circle."""

    def forward(self, mask, active, count):
        skipped = count.long() % mask.sum(-1, keepdim=True)
        return (mask.cumsum(-1) > skipped).int().argmax(-1), count + active[..., None]


def counting(env):
    from torchrl.data import Composite, Unbounded

    memory = Composite(shape=env.batch_size)
    parts = []
    for group, seats in env.group_map.items():
        shape = (*env.batch_size, len(seats))
        memory[group] = Composite(count=Unbounded((*shape, 1)), shape=shape)
        reads = [(group, "action_mask"), (group, "active"), (group, "count")]
        parts.append(Module(Counting(), reads, [(group, "action"), ("next", group, "count")]))
    return Sequential(*parts), envs.TransformedEnv(env, envs.TensorDictPrimer(memory))


@pytest.mark.parametrize("make", [counting, lambda env: (actors(env), env)])
@pytest.mark.parametrize(
    ("mission", "keywords"),
    [
        (GHOST, {"observation": "entities"}),
        (GHOST, {"hijackers": "agents"}),
        (DOWNLOAD, {}),
        (DOWNLOAD, {"side": "blue", "opponent": "random"}),
    ],
    ids=str,
)
def test_an_agent_plays_as_its_policy_does_in_the_environment(mission, keywords, make):
    policy, env = make(make_torchrl_env(mission, 4, 0, max_cycles=25, **keywords))
    agent = make_torchrl_agent(policy, env)
    with envs.set_exploration_type(envs.ExplorationType.DETERMINISTIC), torch.no_grad():
        steps = env.rollout(60, policy, break_when_any_done=False)
    keywords = keywords | {"observation": None}
    batch = make_batch(mission, 4, 0, max_cycles=25, state=True, illegal="raise", **keywords)
    view = batch.reset()
    for step in steps.unbind(1):
        assert np.array_equal(step["state"], view.state)
        view = batch.step(agent.act(view))


def test_an_agent_with_memory_plays_alike_as_an_opponent(outside):
    mission = outside()
    agent = make_torchrl_agent(*counting(make_torchrl_env(mission, 1)))
    red, blue = (
        evaluate(mission, agent, side=side, opponent=agent, games=200).results[0]
        for side in ("red", "blue")
    )
    assert (red["wins"], red["draws"]) == (blue["losses"], blue["draws"])
    assert 0 < red["wins"] < 200


def test_sampled_play_depends_only_on_the_games():
    env = make_torchrl_env(GHOST, 1)
    policy = actors(env)
    for parameter in policy.parameters():
        torch.nn.init.zeros_(parameter)
    agent = make_torchrl_agent(policy, env, greedy=False)
    ours, random = evaluate(GHOST, [agent, "random"], games=50, players=3).results
    assert ours["play"] == "sampled"
    assert ours["means"] == random["means"]


def test_an_agent_is_refused_what_it_cannot_play():
    env = make_torchrl_env(DOWNLOAD, 1, side="red", opponent="random")
    policy = actors(env)
    agent = make_torchrl_agent(policy, env)
    scale = envs.ObservationNorm(0.0, 2.0, in_keys=[("red", "observation")])
    scaled = envs.TransformedEnv(env, scale.clone())

    def reading(key):
        return Sequential(Module(torch.nn.Identity(), [key], ["unused"]), policy)

    plain = Module(lambda mask: mask.int().argmax(-1), [("red", "action_mask")], [env.action_key])
    sampling = make_torchrl_agent(plain, env, greedy=False)
    for message, call in {
        "holds secrets": lambda: make_torchrl_agent(reading("state"), env),
        "reads 'game_id'": lambda: make_torchrl_agent(reading("game_id"), env),
        "depends on ObservationNorm": lambda: make_torchrl_agent(policy, scaled),
        "come from make_torchrl_env": lambda: make_torchrl_agent(policy, None),
        "play the red, not the blue": lambda: evaluate(DOWNLOAD, agent, side="blue", games=1),
        "trained on digital_download": lambda: evaluate(GHOST, agent, games=1),
        "writes .'red', 'logits'": lambda: evaluate(DOWNLOAD, sampling, side="red", games=1),
    }.items():
        with pytest.raises(UsageError, match=message):
            call()
    whole = make_torchrl_agent(Sequential(scale, policy), env)
    assert (
        evaluate(DOWNLOAD, whole, side="red", opponent="random", games=2).results[0]["games"] == 2
    )


def test_the_manuals_python_runs(capsys):
    """Its blocks are marked `py`, which keeps them from the tests that have no TorchRL."""
    exec("\n".join(snippets(ROOT / "docs/torchrl.md", "py")), {})
    assert "| torchrl " in capsys.readouterr().out


def test_the_example_beats_random():
    command = [sys.executable, ROOT / "examples/with_torchrl.py", "150000"]
    output = subprocess.check_output(command, text=True)
    assert float(re.search(r"torchrl - random +\| +(\S+)", output)[1]) > 5
