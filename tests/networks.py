"""Users' own networks, sound and broken."""

import torch
from torch import nn

from hullbreach.training import train
from tests.support import TINY


class Net(nn.Module):
    """With what the built-in ones lack: dropout, a norm's counter, and tied and unused weights."""

    def __init__(self, spec):
        super().__init__()
        self.trunk = nn.Sequential(nn.LazyLinear(8), nn.BatchNorm1d(8), nn.Dropout(0.2), nn.ReLU())
        self.logits = nn.Linear(8, len(spec.action_names))
        self.value = nn.Linear(8, 1)
        self.same_value = self.value
        self.unused = nn.Linear(2, 2)

    def forward(self, observation):
        hidden = self.trunk(observation)
        return self.logits(hidden), self.value(hidden).squeeze()


class LogitsOnly(Net):
    def forward(self, observation, action_mask):
        assert action_mask.dtype == torch.bool
        assert action_mask.sum(dim=1).min() >= 2
        return super().forward(observation)[0]


class TooFewActions(Net):
    def forward(self, observation):
        logits, value = super().forward(observation)
        return logits[:, :5], value


class Detached(Net):
    def forward(self, observation):
        return [part.detach() for part in super().forward(observation)]


class WrongInput(Net):
    def forward(self, observation):
        return self.logits(observation)


def train_own(mission, out, **task):
    """A trainer for a sweep, whose file does not name the network."""
    return train(mission, out, network=Net, **task | {"steps": 1, "hp": TINY})
