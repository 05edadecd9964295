"""Networks by name, users' own modules and algorithms, critics, and starting from other weights."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from hullbreach.agents import make_agent
from hullbreach.agents.neural import read_tensors
from hullbreach.agents.pretrained import pretrained_run
from hullbreach.envs import UsageError, make_batch
from hullbreach.envs.registry import find_mission
from hullbreach.evaluation import evaluate, load_replay
from hullbreach.storage.runs import read_manifest, weights_file
from hullbreach.training import MissionPPO, make_vec_env, sweep, train
from tests import networks
from tests.support import BOARDING, DOWNLOAD, GHOST, TINY, import_path

SMALL = TINY | {"validation_games": 2, "num_games": 4, "n_steps": 8, "imitation": 0}
OWN = "tests.networks:Net"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def weights(run, checkpoint=-1):
    steps = read_manifest(Path(run)).checkpoints[checkpoint].steps
    return read_tensors(weights_file(Path(run), steps))


def same(first, second):
    return all(torch.equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize(
    ("mission", "observation", "network", "critic"),
    [
        (GHOST, "forecast", "attention", "separate"),
        (BOARDING, "entities", "attention", "state"),
        (DOWNLOAD, "board", "conv", "state"),
        (BOARDING, "board", OWN, "shared"),
        (DOWNLOAD, "entities", OWN, "separate"),
    ],
)
def test_a_network_and_a_critic_train_resume_and_play(mission, observation, network, critic):
    hp = SMALL | {"network": network, "critic": critic}
    train(mission, "run", steps=1, observation=observation, hp=hp)
    train(mission, "run", steps=80, resume=True, network=network)
    assert not same(weights("run", 0), weights("run"))
    assert len(list(Path("run/checkpoints").glob("*.critic.*"))) == (critic != "shared")
    assert read_manifest(Path("run")).format == 2
    result = evaluate(mission, f"run,network={network}", games=2).results[0]
    assert result["illegal_actions"] == 0


def test_the_state_reaches_the_critic_and_never_the_policy():
    env = make_vec_env(BOARDING, 4, seed=0, side="attacker", state=True)
    policy = MissionPPO(env, SMALL | {"critic": "state"}, seed=0).learn(60).policy
    (view,) = env.views
    log_probs, values, _ = policy(policy.read(view))
    other_log_probs, other_values, _ = policy(policy.read(replace(view, state=view.state + 1)))
    assert torch.equal(log_probs, other_log_probs)
    assert not torch.allclose(values, other_values)
    with pytest.raises(UsageError, match="state=True"):
        MissionPPO(make_vec_env(GHOST, 4), SMALL | {"critic": "state"}).learn(1)


@pytest.mark.parametrize("critic", ["shared", "separate", "state"])
def test_the_value_loss_shapes_the_policys_trunk_only_if_it_is_shared(critic):
    class OnlyValues(MissionPPO):
        def ppo_loss(self, minibatch, judged):
            return torch.zeros(())

    model = OnlyValues(make_vec_env(GHOST, 4, seed=0, state=True), SMALL | {"critic": critic})
    network = model.policy.network
    trunk, head = network.trunk[0].weight.clone(), network.value.weight.clone()
    model.learn(1)
    assert torch.equal(trunk, network.trunk[0].weight) == (critic != "shared")
    assert not torch.equal(head, network.value.weight)


@pytest.mark.parametrize(
    ("network", "message"),
    [
        (
            networks.TooFewActions,
            r"logits of shape \(3, \d\d+\) and values of shape \(3,\).*\(3, 5\)",
        ),
        (networks.LogitsOnly, r"and values of shape \(3,\). It returned float32 of shape \(3, "),
        (networks.WrongInput, r"Given observations of shape \(3, \d+\).* raised RuntimeError"),
        (networks.Detached, "no parameter that can be trained"),
        (torch.nn.Linear, "failed to build from a spec: TypeError"),
        (torch.nn.ReLU(), "already built"),
        (str, "must be a torch.nn.Module, not str"),
        ("tests.networks:Nett", "cannot load the network"),
        ("atention", "Did you mean 'attention'"),
        ("conv", "reads a board"),
    ],
)
def test_an_unusable_network_is_refused_before_anything_is_written(network, message):
    with pytest.raises(UsageError, match=message):
        train(GHOST, "run", steps=1, hp=SMALL, network=network)
    assert not Path("run").exists()


def test_a_network_that_cannot_read_a_board_is_not_given_one():
    with pytest.raises(UsageError, match="cannot read the planes"):
        train(DOWNLOAD, "run", steps=1, observation="board", network="attention")


def test_an_own_network_repeats_with_its_seed_and_leaves_the_global_generator():
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        torch.rand(1)
        before = torch.get_rng_state()
        train(GHOST, name, steps=100, hp=SMALL, network=networks.Net, seed=seed)
        assert torch.equal(before, torch.get_rng_state())
    assert same(weights("a"), weights("b"))
    assert not same(weights("a", 0), weights("c", 0))

    batch = make_batch(GHOST, 32)
    agent, view = make_agent("a", batch.spec, network=networks.Net), batch.reset()
    np.testing.assert_array_equal(agent.policy_and_value(view)[1], agent.policy_and_value(view)[1])


def test_a_stored_run_never_imports_its_network():
    train(GHOST, "run", steps=1, hp=SMALL, network=OWN)
    for use in (
        lambda: evaluate(GHOST, "run", games=1),
        lambda: train(GHOST, "run", steps=200, resume=True),
        lambda: train(GHOST, "next", steps=1, init="run"),
    ):
        with pytest.raises(UsageError, match=f"{OWN}. A stored run never imports code"):
            use()
    with pytest.raises(UsageError, match=f"has the network {OWN}, not"):
        evaluate(GHOST, "run,network=tests.networks:Detached", games=1)

    train(GHOST, "beside", steps=1, hp=SMALL, partner=f"run,network={OWN}")
    with pytest.raises(UsageError, match="give that partner again"):
        train(GHOST, "beside", steps=200, resume=True)

    manifest = json.loads(Path("run/run.json").read_text())
    manifest["network"]["name"] = "mlp"  # so that only the hyperparameters name the code
    Path("run/run.json").write_text(json.dumps(manifest))
    with pytest.raises(UsageError, match="must be a class or module:name, not None"):
        train(GHOST, "run", steps=200, resume=True)


def test_a_network_without_a_value_needs_another_critic_and_shows_no_thoughts():
    train(GHOST, "run", steps=1, hp=SMALL | {"critic": "state"}, network=networks.LogitsOnly)
    evaluate(GHOST, "run,network=tests.networks:LogitsOnly", games=1, record="games")
    (file,) = Path("games").glob("*.json")
    assert load_replay(file).actions
    assert json.loads(file.read_text())["thoughts"] == []


def test_a_sweep_trains_and_tests_an_own_network(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", import_path())
    Path("s.toml").write_text(
        f'mission = "{GHOST}"\nsteps = 1\nevaluate.games = 2\n'
        f'hp = {{ network = "{OWN}", num_games = 4, validation_games = 2 }}'
    )
    assert sweep("s.toml", "out").errors == {}
    (trained,) = Path("out").glob("cells/*/trained.json")
    assert OWN not in trained.read_text()


class Frozen(MissionPPO):
    def build_optimizer(self, parameters):
        return torch.optim.SGD(parameters, momentum=0.5)

    def train(self):
        self.stage = self.stage._replace(learning_rate=0.0)
        super().train()


def test_train_takes_a_subclass_and_must_be_given_it_again():
    train(GHOST, "run", steps=1, hp=SMALL, algorithm=Frozen)
    with pytest.raises(UsageError, match="Frozen: give that algorithm again"):
        train(GHOST, "run", steps=200, resume=True)
    train(GHOST, "run", steps=200, resume=True, algorithm=f"{__name__}:Frozen")
    assert same(weights("run", 0), weights("run"))
    with pytest.raises(UsageError, match="subclass of MissionPPO"):
        train(GHOST, "other", algorithm=dict)


def test_a_model_is_an_agent_and_is_saved_and_loaded_as_sb3s_are():
    env = make_vec_env(GHOST, 4, seed=0, observation="entities")
    model = MissionPPO(env, SMALL, seed=0, network="attention").learn(100)
    model.save("model.zip")
    again = MissionPPO.load("model.zip", env)
    assert same(model.policy.state_dict(), again.policy.state_dict())
    first, second = evaluate(GHOST, {"a": model, "b": again}, games=20).results
    assert (first["means"], first["illegal_actions"]) == (second["means"], 0)
    assert again.learn(1, reset_num_timesteps=False).num_timesteps > model.num_timesteps


@pytest.mark.parametrize("mission", [GHOST, BOARDING, DOWNLOAD])
def test_init_starts_from_the_pretrained_weights_without_imitation(mission):
    hp = {"num_games": 4, "n_steps": 4, "validation_games": 2, "also": []}
    train(mission, "run", steps=1, init="pretrained", hp=hp)
    source = pretrained_run(find_mission(mission), None)
    assert same(weights(source), weights("run", 0))
    manifest = read_manifest(Path("run"))
    assert manifest.hyperparameters["imitation"] == 0
    assert manifest.init.version == make_agent("pretrained", make_batch(mission).spec).version


def test_init_takes_a_runs_version_network_and_critic_onto_another_scenario():
    old = f"{GHOST}-v0"
    hp = SMALL | {"network": "attention", "critic": "state"}
    train(old, "first", steps=1, observation="entities", hp=hp, rounds=7)
    small = {key: value for key, value in SMALL.items() if key != "hidden"}
    critics = []

    class Watched(MissionPPO):
        def train(self):
            critics.append({k: v.clone() for k, v in self.policy.critic.state_dict().items()})
            assert not self.policy.optimizer.state

    train(GHOST, "next", steps=1, init="first", scenario="fleet", hp=small, algorithm=Watched)
    assert same(weights("first"), weights("next", 0))
    assert same(read_tensors(next(Path("first").rglob("*.critic.*"))), critics[0])
    manifest = read_manifest(Path("next"))
    assert (manifest.mission_id, manifest.observation) == (old, "entities")

    train(GHOST, "same", steps=1, init="first@0", hp=small)
    assert read_manifest(Path("same")).settings["rounds"] == 7
    Path("first").rename("moved")
    train(GHOST, "same", steps=200, resume=True)
    train(GHOST, "same", steps=300, resume=True, init="moved@0")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"hp": {"hidden": [8]}}, r"have hidden = \[16\], and cannot take \[8\]"),
        ({"network": "attention"}, "have network = 'relational'"),
        ({"observation": "entities"}, "read the observation forecast"),
        ({"init": "scripted"}, "scripted is neither"),
        ({"mission": BOARDING}, f"holds a policy for {GHOST}"),
    ],
)
def test_init_refuses_what_its_weights_do_not_fit(tiny_run, keywords, message):
    with pytest.raises(UsageError, match=message):
        train(**{"mission": GHOST, "out": "run", "init": tiny_run} | keywords)
    assert not Path("run").exists()
