"""Your own torch module as the policy, trained at the batch's full speed."""

import sys

import torch
from torch import nn

from hullbreach.evaluation import evaluate
from hullbreach.training import train


class Net(nn.Module):
    """It reads each enemy with one small layer, and keeps the strongest of the readings."""

    def __init__(self, spec):
        super().__init__()
        self.spec = spec
        self.enemy = nn.Sequential(nn.LazyLinear(32), nn.ReLU())
        self.trunk = nn.Sequential(nn.LazyLinear(128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU())
        self.logits = nn.Linear(128, len(spec.action_names))
        self.value = nn.Linear(128, 1)

    def forward(self, observation):  # (decisions, features). hullbreach masks the logits
        parts = self.spec.unpack(observation)
        enemies = self.enemy(parts["enemy"]).amax(dim=1)
        hidden = self.trunk(torch.cat([parts["game"], parts["own"], enemies], dim=1))
        return self.logits(hidden), self.value(hidden)


if __name__ == "__main__":
    steps, games = map(int, sys.argv[1:] or (500_000, 1000))
    mission = "ghost_in_the_machine"
    setup = {"scenario": "easy", "observation": "entities", "preset": "quick"}
    run = train(mission, "runs/own", network=Net, steps=steps, progress=True, **setup)
    # A stored run never imports code, so the class is named again.
    agents = {"random": "random", "mine": f"{run},network=__main__:Net"}
    print(evaluate(mission, agents, games=games))
