"""The BenchMARL task."""

import re
import subprocess
import sys
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
import torch

from hullbreach.envs import UsageError, make_batch
from hullbreach.evaluation import evaluate
from hullbreach.training import make_benchmarl_task, make_torchrl_agent
from tests.generated import ROOT
from tests.support import BOARDING, DOWNLOAD, GHOST

pytestmark = pytest.mark.benchmarl
benchmarl = pytest.importorskip("benchmarl")


def experiment(task, folder, algorithm="mappo", model="mlp", **changes):
    config = replace(
        benchmarl.experiment.ExperimentConfig.get_from_yaml(),
        max_n_frames=160,
        on_policy_n_envs_per_worker=4,
        on_policy_collected_frames_per_batch=80,
        on_policy_minibatch_size=40,
        on_policy_n_minibatch_iters=1,
        off_policy_n_envs_per_worker=4,
        off_policy_collected_frames_per_batch=80,
        off_policy_train_batch_size=40,
        off_policy_n_optimizer_steps=2,
        off_policy_memory_size=160,
        evaluation_interval=160,
        evaluation_episodes=4,
        loggers=["csv"],
        save_folder=folder,
    )
    return benchmarl.experiment.Experiment(
        task=task,
        algorithm_config=benchmarl.algorithms.algorithm_config_registry[algorithm].get_from_yaml(),
        model_config=benchmarl.models.model_config_registry[model].get_from_yaml(),
        seed=3,
        config=replace(config, **changes),
    )


@pytest.mark.parametrize(
    ("mission", "keywords", "algorithm", "model"),
    [
        (GHOST, {}, "mappo", "gru"),
        (GHOST, {"state": False}, "qmix", "mlp"),
        (GHOST, {"hijackers": "agents", "observation": "entities"}, "vdn", "mlp"),
        (GHOST, {"side": "hijackers", "opponent": "random"}, "masac", "mlp"),
        (BOARDING, {}, "ippo", "mlp"),
        (DOWNLOAD, {"side": "blue", "opponent": "random"}, "qmix", "mlp"),
        (DOWNLOAD, {}, "iql", "lstm"),
    ],
    ids=str,
)
def test_it_trains_with_legal_actions_and_its_policy_is_an_agent(
    mission, keywords, algorithm, model, tmp_path
):
    task = make_benchmarl_task(mission, illegal="raise", max_cycles=8, **keywords)
    trained = experiment(task, tmp_path, algorithm, model)
    trained.run()
    side = next(iter(trained.group_map))
    assert list(tmp_path.rglob(f"collection_{side}_win_rate.csv"))
    agent = make_torchrl_agent(trained.policy, trained.test_env)
    assert agent.stateless == (model == "mlp")
    (result,) = evaluate(mission, agent, side=side, opponent="random", games=2).results
    assert (result["games"], result["illegal_actions"]) == (2, 0)


def test_the_critic_reads_the_state_and_the_actor_does_not(tmp_path):
    mappo = experiment(make_benchmarl_task(GHOST, max_steps=5), tmp_path)
    assert set(mappo.policy.in_keys) == {("players", "observation"), ("players", "action_mask")}
    assert mappo.losses["players"].critic_network.in_keys == ["state"]


def test_it_evaluates_on_validation_games_and_trains_on_others(tmp_path):
    made = experiment(make_benchmarl_task(GHOST, max_steps=5), tmp_path)
    for env, stream in ((made.test_env, "validation"), (made.env_func(), "training")):
        env.set_seed(3)
        expected = make_batch(GHOST, 4, 3, stream=stream, state=True).reset().state
        assert np.array_equal(env.reset()["state"], expected)


def test_a_seed_repeats_a_training_and_its_checkpoint_opens(tmp_path):
    task = make_benchmarl_task(GHOST, max_steps=5)
    runs = [experiment(task, tmp_path, checkpoint_at_end=True) for _ in "ab"]
    for run in runs:
        run.run()
    checkpoint = next(runs[0].folder_name.rglob("checkpoint_*.pt"))
    runs.append(benchmarl.experiment.Experiment.reload_from_file(str(checkpoint)))
    first, *others = (torch.nn.utils.parameters_to_vector(run.policy.parameters()) for run in runs)
    assert all(torch.equal(first, other) for other in others)


def test_it_gives_the_logger_a_video_if_asked(tmp_path):
    made = experiment(make_benchmarl_task(GHOST, max_steps=4, video=True), tmp_path)
    with patch.object(made.logger.loggers[0], "log_video") as log_video:
        made.evaluate()
    _, video = log_video.call_args.args
    assert video.shape[:3] == (1, 3, 3)  # films, frames, colours
    assert not torch.equal(video[0, 0], video[0, 2])


def test_a_tasks_name_and_length_follow_its_game():
    plain = make_benchmarl_task(f"{GHOST}-v0")
    short = make_benchmarl_task(f"{GHOST}-v0", rounds=3)
    assert plain.name == f"{GHOST}-v0_default"
    assert re.fullmatch(rf"{plain.name}_[0-9a-f]{{12}}", short.name)
    assert 3 < short.config["max_steps"] < plain.config["max_steps"]
    assert make_benchmarl_task(GHOST, max_cycles=9).config["max_steps"] == 9
    with pytest.raises(UsageError, match="Experiment sets it"):
        make_benchmarl_task(GHOST, seed=1)
    with pytest.raises(UsageError, match="Did you mean 'players'"):
        make_benchmarl_task(GHOST, playres=1)


def test_the_log_has_the_share_of_ended_games_that_were_won():
    task = make_benchmarl_task(DOWNLOAD, max_steps=1)
    steps = task.get_env_fun(4, False, 0, "cpu")().rollout(1)
    assert task.log_info(steps) == {}
    steps["next", "done"][:2] = True
    steps["next", "red", "info", "outcome"][0] = 1
    assert task.log_info(steps) == {"collection/red/win_rate": 0.5, "collection/blue/win_rate": 0}


@pytest.mark.parametrize("algorithm", ["mappo", "qmix"])
def test_the_example_beats_random(algorithm, tmp_path):
    command = [sys.executable, ROOT / "examples/with_benchmarl.py", algorithm]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert float(re.search(rf"{algorithm} - random +\| +(\S+)", output)[1]) > 25
