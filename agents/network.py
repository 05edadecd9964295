"""The network of a trained policy.

One layer reads each legal action, so what is learnt about one maneuver holds for the others. A
trunk reads the situation and the mean of those readings, and says what to look for in an action.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from ..envs.kit.errors import UsageError
from ..envs.kit.mission import Mission
from ..storage.runs import Architecture
from .inputs import Inputs, Reader

_MASKED = -1e8


def find_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:  # torch raises each of these
        cause = str(error).splitlines()[0].partition(". ")[0]
        raise UsageError(f"torch cannot use the device {name!r}: {cause}") from None
    return device


def _linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


def _words(actions: Sequence[str]) -> Tensor:
    """For each action, which words are in its name."""
    names = [action.split("_") for action in actions]
    known = sorted({word for name in names for word in name})
    return torch.tensor([[float(word in name) for word in known] for name in names])


class Network(nn.Module):
    words: Tensor

    def __init__(self, mission: Mission, architecture: Architecture) -> None:
        super().__init__()
        self.reader, width = Reader(mission, architecture), architecture.action_width
        self.register_buffer("words", _words(mission.action_names), persistent=False)
        self.row = _linear(self.reader.row_width, width, 4.0)
        self.word = nn.Parameter(0.2 * torch.randn(self.words.shape[1], width))
        widths = [self.reader.situation_width + width, *architecture.hidden]
        layers = [_linear(a, b, math.sqrt(2)) for a, b in pairwise(widths)]
        self.trunk = nn.Sequential(*(part for layer in layers for part in (layer, nn.ReLU(True))))
        self.query = _linear(widths[-1], width, 0.01)
        self.value = _linear(widths[-1], 1, 1.0)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """The log-probability of each action, and the value."""
        situation, counts, actions, rows = (
            torch.as_tensor(array, device=self.words.device) for array in inputs
        )
        owners = torch.repeat_interleave(counts)
        names = (self.words @ self.word + self.row.bias).index_select(0, actions)
        options = names.addmm_(rows, self.row.weight.T).relu_()
        total = options.new_zeros(len(counts), options.shape[1]).index_add_(0, owners, options)
        hidden = self.trunk(torch.cat([situation, total / counts[:, None]], dim=1))
        scores = (self.query(hidden).index_select(0, owners) * options).sum(dim=1)
        logits = scores.new_full((len(counts), len(self.words)), _MASKED)
        return logits.index_put_((owners, actions), scores).log_softmax(dim=1), self.value(hidden)
