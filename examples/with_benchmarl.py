"""BenchMARL's MAPPO or QMIX on an easy scenario, and then beside `random`. It needs `benchmarl`."""

import argparse
from dataclasses import replace
from pathlib import Path

from benchmarl.algorithms import MappoConfig, QmixConfig
from benchmarl.experiment import Experiment, ExperimentConfig
from benchmarl.models import MlpConfig
from torch import nn

from hullbreach.evaluation import evaluate
from hullbreach.training import make_benchmarl_task, make_torchrl_agent

MISSION = "ghost_in_the_machine"
SCENARIO = "easy"
ALGORITHMS = {
    "mappo": replace(MappoConfig.get_from_yaml(), lmbda=0.75, entropy_coef=0.003),
    "qmix": QmixConfig.get_from_yaml(),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("algorithm", choices=ALGORITHMS)
parser.add_argument("--frames", type=int, default=400_000)
parser.add_argument("--seed", type=int, default=0, help="of the training")
parser.add_argument("--out", type=Path, default=Path("runs/benchmarl"))
given = parser.parse_args()
given.out.mkdir(parents=True, exist_ok=True)

# BenchMARL's defaults suit slow environments. These take more games and fewer updates.
config = replace(
    ExperimentConfig.get_from_yaml(),
    max_n_frames=given.frames,
    lr=1e-3,
    on_policy_n_envs_per_worker=500,
    on_policy_collected_frames_per_batch=10_000,
    on_policy_minibatch_size=500,
    on_policy_n_minibatch_iters=2,
    off_policy_n_envs_per_worker=500,
    off_policy_collected_frames_per_batch=10_000,
    off_policy_train_batch_size=256,
    off_policy_n_optimizer_steps=100,
    off_policy_memory_size=100_000,
    polyak_tau=0.02,
    evaluation_interval=100_000,
    evaluation_episodes=100,
    loggers=["csv"],
    save_folder=given.out,
)
experiment = Experiment(
    task=make_benchmarl_task(MISSION, scenario=SCENARIO, reward="shaped"),
    algorithm_config=ALGORITHMS[given.algorithm],
    model_config=MlpConfig(num_cells=[64, 64], layer_class=nn.Linear, activation_class=nn.ReLU),
    seed=given.seed,
    config=config,
)
experiment.run()

agent = make_torchrl_agent(experiment.policy, experiment.test_env)
agents = {"random": "random", given.algorithm: agent}
print(evaluate(MISSION, agents, scenario=SCENARIO, games=2000))
