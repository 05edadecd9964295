"""Tianshou's DQN on the AEC form, with one network for all ships. It needs `tianshou`."""

import logging
import sys

import numpy as np
import torch
from tianshou.algorithm import DQN, MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

from hullbreach.envs import ghost_in_the_machine


def make_env(stream="training"):
    # With illegal="raise", a mask that Tianshou did not follow would stop the run.
    return PettingZooEnv(ghost_in_the_machine.env(reward="shaped", illegal="raise", stream=stream))


steps = int(sys.argv[1]) if len(sys.argv) > 1 else 30_000
logging.getLogger("tianshou.data").setLevel(logging.ERROR)  # it warns of a return for each agent
np.random.seed(0)
torch.manual_seed(0)
env = make_env()
features = env.observation_space["observation"].shape
network = Net(state_shape=features, action_shape=env.action_space.n, hidden_sizes=[64, 64])
policy = DiscreteQLearningPolicy(model=network, action_space=env.action_space, eps_training=0.1)
dqn = DQN(policy=policy, optim=AdamOptimizerFactory(lr=1e-3), gamma=0.95, target_update_freq=200)
team = MultiAgentOffPolicyAlgorithm(algorithms=[dqn] * len(env.agents), env=env)

games = DummyVectorEnv([make_env] * 8)
games.seed(0)
collector = Collector(team, games, VectorReplayBuffer(50_000, 8), exploration_noise=True)
result = team.run_training(
    OffPolicyTrainerParams(
        training_collector=collector,
        max_epochs=1,
        epoch_num_steps=steps,
        collection_step_num_env_steps=200,
        update_step_num_gradient_steps_per_sample=0.05,
        batch_size=128,
        multi_agent_return_reduction=lambda returns: returns.mean(axis=1),
        show_progress=False,
    )
)
tests = DummyVectorEnv([lambda: make_env("evaluation")])
tests.seed(0)
returns = Collector(team, tests).collect(n_episode=100, reset_before_collect=True).returns
print(f"after {result.train_step:,} steps: reward {returns.mean():.2f} a game")
