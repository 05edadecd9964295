"""MAPPO from TorchRL's parts: one policy for all ships, and a critic on the state.

It needs `torchrl`.
"""

import sys

import torch
from tensordict.nn import TensorDictModule
from torch import nn
from torchrl.collectors import Collector
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

from hullbreach.evaluation import evaluate
from hullbreach.training import make_torchrl_agent, make_torchrl_env

MISSION = "ghost_in_the_machine"
SCENARIO = "easy"
frames = int(sys.argv[1]) if len(sys.argv) > 1 else 500_000
torch.manual_seed(0)
env = make_torchrl_env(MISSION, num_games=500, seed=0, scenario=SCENARIO, reward="shaped")


def network(source, outputs, target):
    features = env.observation_spec[source].shape[-1]
    layers = MLP(features, outputs, num_cells=[64, 64], activation_class=nn.ReLU)
    return TensorDictModule(layers, [source], [target])


# Each side is a group. Here the rules play the hijackers, so there is only "players".
actions = len(env.game_spec.action_names)
policy = ProbabilisticActor(
    network(("players", "observation"), actions, ("players", "logits")),
    in_keys={"logits": ("players", "logits"), "mask": ("players", "action_mask")},
    out_keys=[env.action_key],
    distribution_class=MaskedCategorical,
    return_log_prob=True,
)
critic = network("state", 1, "state_value")
advantage = GAE(gamma=0.99, lmbda=0.75, value_network=critic, average_gae=True)
loss = ClipPPOLoss(policy, critic, entropy_coeff=0.003)
loss.set_keys(action=env.action_key, advantage=("players", "advantage"))
optimizer = torch.optim.Adam(loss.parameters(), 2e-3)

for steps in Collector(env, policy, frames_per_batch=10_000, total_frames=frames):
    # The ships share their mean reward, and so one advantage.
    steps["next", "reward"] = steps["next", "players", "reward"].mean(dim=-2)
    with torch.no_grad():
        advantage(steps)
    steps["players", "advantage"] = steps["advantage"][..., None].expand(*steps["players"].shape, 1)
    steps = steps.reshape(-1)
    for _ in range(40):
        terms = loss(steps[torch.randint(len(steps), (500,))])
        optimizer.zero_grad()
        (terms["loss_objective"] + terms["loss_critic"] + terms["loss_entropy"]).backward()
        optimizer.step()
    print(f"reward {steps['next', 'reward'].sum() / steps['next', 'done'].sum():.2f} a game")

agents = {"random": "random", "torchrl": make_torchrl_agent(policy, env)}
print(evaluate(MISSION, agents, scenario=SCENARIO, games=500))
