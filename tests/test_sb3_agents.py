"""A Stable-Baselines3 model is an agent."""

import json
import pickle
import random
import shlex
import zipfile
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import QRDQN, MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from hullbreach.agents import Sb3Model, make_agent
from hullbreach.agents.names import names_code
from hullbreach.cli import main
from hullbreach.envs import UsageError, make_batch
from hullbreach.evaluation import evaluate, report, tournament
from hullbreach.training import make_vec_env, sweep, train
from tests.report_pages import Page
from tests.support import BOARDING, DOWNLOAD, GHOST, TINY

SMALL = {"policy_kwargs": {"net_arch": [8]}, "seed": 0}
ON_POLICY = {"n_steps": 8, "batch_size": 8, "n_epochs": 1}
OFF_POLICY = {"buffer_size": 64, "learning_starts": 8, "batch_size": 8}
KEYWORDS = {
    MaskablePPO: ON_POLICY,
    PPO: ON_POLICY,
    A2C: {},
    DQN: OFF_POLICY,
    QRDQN: OFF_POLICY,
}


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def trained(algorithm=MaskablePPO, env=None, policy="MlpPolicy"):
    env = make_vec_env(GHOST, 2, seed=0) if env is None else env
    return algorithm(policy, env, **SMALL, **KEYWORDS[algorithm]).learn(32)


def dict_env():
    return DummyVecEnv([lambda: gymnasium.make(f"hullbreach/{BOARDING}-v0", side="attacker")])


def positions(mission, observation=None):
    batch = make_batch(mission, 16, seed=1, observation=observation)
    player = make_agent("random", batch.spec)
    view = batch.reset()
    for _ in range(5):
        yield view
        view = batch.step(player.act(view))


def predicted(model, view, wrapper=None):
    features, masks = view.observation[view.active], view.action_mask[view.active]
    if isinstance(model.observation_space, gymnasium.spaces.Dict):
        features = {"observation": features, "action_mask": masks}
    more = {"action_masks": masks} if isinstance(model, MaskablePPO) else {}
    features = wrapper.normalize_obs(features) if wrapper else features
    return model.predict(features, deterministic=True, **more)[0]


def check_plays_as(choice, model, mission=GHOST, observation=None, wrapper=None):
    agent = None
    for view in positions(mission, observation):
        agent = agent or make_agent(choice, view.spec.with_observation("forecast"))
        actions = agent.act(view)
        np.testing.assert_array_equal(actions[view.active], predicted(model, view, wrapper))
        assert not actions[~view.active].any()
    assert agent.observation == view.spec.observation
    return agent.version


def generators():
    return pickle.dumps((random.getstate(), np.random.get_state(), torch.get_rng_state().numpy()))


@pytest.mark.parametrize("algorithm", KEYWORDS)
def test_a_model_plays_as_it_predicts_from_memory_and_from_its_file(algorithm):
    model = trained(algorithm)
    model.save("model")
    version = check_plays_as(model, model)
    assert check_plays_as("sb3,path=model.zip", model) == version
    assert check_plays_as(model.policy, model) == version
    assert version.startswith("sha256:")
    model.learn(32)
    assert check_plays_as(model, model) != version

    before = generators()
    agents = ["sb3,path=model,greedy=false,masked=true", Sb3Model(model, masked=True)]
    first, second = (evaluate(GHOST, agents, games=games, csv=f"{games}.csv") for games in (6, 12))
    assert generators() == before
    assert [row["play"] for row in first.results] == ["sampled", "greedy"]
    assert [row["illegal_actions"] for row in second.results] == [0, 0]
    assert first.results[0]["version"].endswith("masked") == (algorithm is not MaskablePPO)
    assert set(Path("6.csv").read_text().splitlines()) < set(
        Path("12.csv").read_text().splitlines()
    )


def test_only_a_model_that_trained_with_masks_gets_them_unasked():
    result = evaluate(GHOST, [trained(MaskablePPO), trained(PPO)], games=6)
    assert [row["agent"] for row in result.results] == ["MaskablePPO", "PPO"]
    assert [row["illegal_actions"] > 0 for row in result.results] == [False, True]


def test_sampled_play_follows_the_models_chances():
    model = trained()
    view = make_batch(GHOST, 2000, seed=0).reset()
    agent = make_agent(Sb3Model(model, greedy=False), view.spec)
    features = torch.as_tensor(view.observation[view.active])
    with torch.no_grad():
        chances = model.policy.get_distribution(features, view.action_mask[view.active])
    chances = chances.distribution.probs.numpy()
    np.testing.assert_allclose(agent.policy_and_value(view)[0], chances, atol=1e-6)
    shares = np.bincount(agent.act(view)[view.active], minlength=chances.shape[1]) / len(chances)
    np.testing.assert_allclose(shares, chances.mean(axis=0), atol=0.02)


@pytest.mark.parametrize("mission", [GHOST, BOARDING, DOWNLOAD])
def test_a_model_that_has_just_trained_goes_wherever_an_agent_does(mission):
    model = trained(env=make_vec_env(mission, 2, seed=0, observation="entities"))
    check_plays_as(model, model, mission, "entities")
    (row,) = evaluate(mission, model, opponent=model, partner=model, games=2, record="r").results
    assert row["version"] == row["opponent_version"] == row["partner_version"]
    assert json.loads(min(Path("r").glob("*.json")).read_bytes())["thoughts"]
    assert not tournament(mission, [model, "random"], games=2).to_dict()["forfeits"]
    env = make_vec_env(mission, 2, seed=0, opponent=model)
    env.reset()
    pickle.loads(pickle.dumps(env)).step(env.action_masks().argmax(axis=1))


def test_a_model_is_an_opponent_in_gymnasium_and_in_training():
    model = trained(env=make_vec_env(f"{GHOST}-v0", 2, seed=0))
    env = gymnasium.make(f"hullbreach/{GHOST}-v0", opponent=model)
    env.reset(seed=0)
    env.unwrapped.simulate(seed=0)
    run = train(f"{GHOST}-v0", "run", opponent=model, steps=300, hp=TINY)
    assert json.loads((run / "run.json").read_bytes())["opponent_version"].startswith("sha256:")


def test_a_function_may_build_a_model():
    model = trained()
    check_plays_as(lambda spec: model, model)


def test_a_model_of_the_gymnasium_forms_dict():
    model = trained(env=dict_env(), policy="MultiInputPolicy")
    model.save("model")
    for choice in (model, "sb3,path=model.zip"):
        check_plays_as(choice, model, f"{BOARDING}-v0")


@pytest.mark.parametrize("algorithm", [PPO, DQN])
@pytest.mark.parametrize("form", ["plain", "dict"])
def test_a_model_under_vec_normalize_gets_its_statistics_or_is_refused(algorithm, form):
    mission = GHOST if form == "plain" else f"{BOARDING}-v0"
    wrapper = VecNormalize(make_vec_env(GHOST, 2, seed=0) if form == "plain" else dict_env())
    model = trained(algorithm, wrapper, "MlpPolicy" if form == "plain" else "MultiInputPolicy")
    model.save("model")
    wrapper.save("statistics.pkl")
    loaded = algorithm.load("model")
    choices = model, Sb3Model(loaded, normalize=wrapper), "sb3,path=model,normalize=statistics.pkl"
    (version,) = {check_plays_as(choice, model, mission, wrapper=wrapper) for choice in choices}
    assert check_plays_as("sb3,path=model,normalize=false", model, mission) != version
    for choice in (loaded, "sb3,path=model"):
        with pytest.raises(UsageError, match="trained under VecNormalize"):
            evaluate(mission, choice, games=2)


def test_what_cannot_play_is_refused_with_the_cause():
    model = trained()
    model.save("model")
    Path("empty.zip").touch()
    VecNormalize(make_vec_env(GHOST, 2, observation="entities")).save("other.pkl")
    features = model.observation_space.shape[0]
    recurrent = RecurrentPPO("MlpLstmPolicy", model.env, policy_kwargs={"lstm_hidden_size": 4})
    for mission, agent, cause in (
        (DOWNLOAD, model, rf"reads \({features},\) .* for forecast.* The model fits {GHOST}"),
        (GHOST, "sb3,path=model,observation=entities", r"are \(\d+,\) for entities, and its"),
        (GHOST, "sb3,path=model,normalize=other.pkl", rf"the SB3 model reads \({features},\)"),
        (GHOST, "sb3,path=model,normalize=model.zip", "cannot read model.zip as a VecNormalize"),
        (GHOST, "sb3,path=model,gredy=false", "Did you mean 'greedy'"),
        (GHOST, "sb3,path=model,masked=1", "masked must be true or false"),
        (GHOST, "sb3,path=missing.zip", "there is no SB3 model at missing.zip"),
        (GHOST, "sb3,path=empty.zip", "cannot read empty.zip as an SB3 model"),
        (GHOST, "sb3", "needs the model's file"),
        (GHOST, recurrent, "has memory"),
    ):
        with pytest.raises(UsageError, match=cause):
            evaluate(mission, agent, games=2)
    with torch.no_grad():
        next(model.policy.parameters()).fill_(torch.nan)
    with pytest.raises(UsageError, match="not finite"):
        evaluate(GHOST, model, games=2)


def test_a_file_is_loaded_only_when_it_is_asked_for(capsys, monkeypatch):
    trained().save("model")
    agent = "SB3, Path=model.zip"
    assert names_code(agent)
    train(GHOST, "run", opponent=agent, steps=300, hp=TINY)
    evaluate(GHOST, agent, games=2, out="results.json")
    Path("sweep.toml").write_text(f'mission = "{GHOST}"\nagents = ["{agent}"]')

    monkeypatch.setattr(zipfile, "ZipFile", lambda *_: pytest.fail("the model was opened"))
    for name in ("model.zip", "model"):
        with pytest.raises(SystemExit, match="2"):
            main(shlex.split(f"evaluate {GHOST} --agent {name}"))
        assert f"name the agent sb3,path={name}\n" in capsys.readouterr().err
    with pytest.raises(UsageError, match="give that opponent again"):
        train(GHOST, "run", steps=600, resume=True)
    sweep("sweep.toml", "sweep", dry_run=True)
    page = Page(report(["results.json", "run"]))
    assert "No command makes the SB3 model" in page.text
    assert f"--agent '{agent}'" in page.script


def test_a_sweep_plays_a_model_again_once_its_file_has_changed():
    Path("files").mkdir()
    model = trained()
    model.save("files/model")
    text = f'mission = "{GHOST}"\nagents = ["sb3,path=model.zip"]\n[evaluate]\ngames = 2'
    Path("files/sweep.toml").write_text(text)
    assert sweep("files/sweep.toml", "sweep").complete
    assert "sb3 path=model.zip (sha256:" in Page(report("sweep")).text
    model.learn(32).save("files/model")
    assert not sweep("files/sweep.toml", "sweep", dry_run=True).complete
