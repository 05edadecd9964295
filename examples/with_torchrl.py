"""TorchRL's PPO on the Parallel form, with one policy for all ships. It needs `torchrl`."""

import sys

import torch
from tensordict.nn import TensorDictModule
from torch import nn
from torchrl.envs import PettingZooWrapper, check_env_specs
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

from hullbreach.envs import ghost_in_the_machine

rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 30
torch.manual_seed(0)
game = ghost_in_the_machine.parallel_env(mask="info", reward="shaped")
env = PettingZooWrapper(game, use_mask=True, categorical_actions=True, seed=0)
check_env_specs(env)


def network(outputs, name):
    features = len(game.game_spec.feature_names)
    layers = MLP(features, outputs, num_cells=[64, 64], activation_class=nn.ReLU)
    return TensorDictModule(layers, [("ship", "observation")], [("ship", name)])


# TorchRL groups the agents ship_0, ship_1 and so on under "ship".
policy = ProbabilisticActor(
    network(len(game.game_spec.action_names), "logits"),
    in_keys={"logits": ("ship", "logits"), "mask": ("ship", "action_mask")},
    out_keys=[env.action_key],
    distribution_class=MaskedCategorical,
    return_log_prob=True,
)
critic = network(1, "value")
keys = {name: ("ship", name) for name in ("value", "reward", "done", "terminated")}
advantage = GAE(gamma=0.99, lmbda=0.7, value_network=critic, time_dim=0)
loss = ClipPPOLoss(policy, critic, normalize_advantage=True, normalize_advantage_exclude_dims=[-2])
advantage.set_keys(**keys)
loss.set_keys(action=env.action_key, **keys)
optimizer = torch.optim.Adam(loss.parameters(), 2e-3)

for number in range(rounds):
    with torch.no_grad():
        steps = advantage(env.rollout(1000, policy, break_when_any_done=False))
    for _ in range(32):
        terms = loss(steps[torch.randint(len(steps), (250,))])
        optimizer.zero_grad()
        (terms["loss_objective"] + terms["loss_critic"] + terms["loss_entropy"]).backward()
        optimizer.step()
    after = steps["next", "ship"]
    reward = after["reward"].sum() / after["done"].sum()
    illegal = after["info", "illegal_actions"].max()
    print(f"round {number}: reward {reward:.2f} a game, {illegal:.0f} illegal actions")
