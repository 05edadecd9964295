"""Critics that stand apart from the policy's network. Only training has them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ..agents.networks.base import Network
from ..agents.networks.inputs import Inputs
from ..agents.networks.layers import Linear, draw_weights, relu_layers
from ..envs.engine.spec import Spec
from ..envs.engine.view import View
from ..envs.kit.errors import UsageError
from ..envs.kit.observers import feature_count


class Critic(nn.Module):
    def forward(self, inputs: Inputs) -> Tensor:
        """The value of each decision."""
        raise NotImplementedError

    def add_inputs(self, inputs: Inputs, view: View) -> Inputs:
        """What it reads of a view beyond what the policy does."""
        return inputs


class SeparateCritic(Critic):
    """A second network like the policy's, of which only the value is used."""

    def __init__(self, twin: Network) -> None:
        super().__init__()
        self.twin = twin

    def forward(self, inputs: Inputs) -> Tensor:
        values: Tensor = self.twin(inputs)[1]
        return values


class StateCritic(Critic):
    """MAPPO's critic. It also reads the agent's situation, to know whose value it gives."""

    def __init__(
        self, spec: Spec, situation_width: int, hidden: Sequence[int], generator: torch.Generator
    ) -> None:
        super().__init__()
        self.trunk = relu_layers([situation_width + state_width(spec), *hidden])
        self.value = Linear(hidden[-1], 1, gain=1.0)
        draw_weights(self, generator)

    def forward(self, inputs: Inputs) -> Tensor:
        features = np.concatenate([inputs.situation, inputs.state], axis=1)
        hidden = self.trunk(torch.as_tensor(features, device=self.value.weight.device))
        values: Tensor = self.value(hidden)[:, 0]
        return values

    def add_inputs(self, inputs: Inputs, view: View) -> Inputs:
        if view.state is None:
            raise UsageError("critic=state needs an environment that was made with state=True")
        games = np.nonzero(view.active)[0]
        sides = view.side[view.active, None].astype(np.float32)
        return inputs._replace(state=np.concatenate([view.state[games], sides], axis=1))


def state_width(spec: Spec) -> int:
    """The state is the same for both sides, so one more feature says which is deciding."""
    return feature_count(spec.config.mission.require("state_features")) + 1
