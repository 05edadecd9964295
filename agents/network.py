"""The network of a trained policy.

One layer reads each legal action, so what is learnt about one maneuver holds for the others. A
trunk reads the situation and the mean of those readings, and says what to look for in an action.
If the observation has a board, the trunk also reads what a few convolutions make of it.

Nothing here uses torch's global generator, or its default type or device.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

from ..envs.engine.spec import Spec
from ..envs.kit.errors import UsageError
from ..storage.runs import Architecture
from .inputs import Inputs, Preprocessor

_CPU_FLOATS: dict[str, Any] = {"device": "cpu", "dtype": torch.float32}
_RELU_GAIN = math.sqrt(2)
_PATCHES = 18  # the most along a side of the board, after the first convolution
_CHANNELS = 16
_BOARD_WIDTH = 32  # of the board's summary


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


def _zero_parameters(layer: nn.Module) -> None:
    """torch would draw them from its global generator."""
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)


class _Linear(nn.Linear):
    def __init__(self, inputs: int, outputs: int, gain: float = _RELU_GAIN) -> None:
        super().__init__(inputs, outputs, **_CPU_FLOATS)
        self.gain = gain

    reset_parameters = _zero_parameters


class _Conv(nn.Conv2d):
    gain = _RELU_GAIN

    def __init__(self, inputs: int, kernel: int, stride: int, padding: int) -> None:
        super().__init__(inputs, _CHANNELS, kernel, stride, padding, **_CPU_FLOATS)

    reset_parameters = _zero_parameters


def _board_encoder(planes: int, height: int, width: int) -> nn.Sequential:
    """The first layer reads patches of squares, so that a large board costs little more."""
    patch = math.ceil(max(height, width) / _PATCHES)
    padding = patch // 2 if height % patch or width % patch else 0  # to leave out no square
    encoder = nn.Sequential(_Conv(planes, patch, patch, padding), nn.ReLU(inplace=True))
    sides = [(side + 2 * padding) // patch for side in (height, width)]
    for _ in range(2):
        encoder.extend([_Conv(_CHANNELS, kernel=3, stride=2, padding=1), nn.ReLU(inplace=True)])
        sides = [math.ceil(side / 2) for side in sides]
    summary = _Linear(_CHANNELS * math.prod(sides), _BOARD_WIDTH, gain=1.0)
    return encoder.extend([nn.Flatten(), summary])


def _words(actions: Sequence[str]) -> Tensor:
    """For each action, which words are in its name."""
    names = [action.split("_") for action in actions]
    known = sorted({word for name in names for word in name})
    return torch.tensor([[word in name for word in known] for name in names], **_CPU_FLOATS)


class Network(nn.Module):
    """Its weights are zero until they are loaded or `initialize` draws them."""

    words: Tensor

    def __init__(self, spec: Spec, architecture: Architecture) -> None:
        super().__init__()
        self.preprocessor = Preprocessor(spec, architecture)
        width = architecture.action_width
        self.register_buffer("words", _words(spec.action_names), persistent=False)
        self.row = _Linear(self.preprocessor.row_width, width, gain=4.0)
        self.word = nn.Parameter(torch.zeros(self.words.shape[1], width, **_CPU_FLOATS))
        board_shape = self.preprocessor.board_shape
        self.board = _board_encoder(*board_shape) if board_shape[0] else None
        summaries = width if self.board is None else width + _BOARD_WIDTH
        widths = [self.preprocessor.situation_width + summaries, *architecture.hidden]
        self.trunk = nn.Sequential()
        for inputs, outputs in pairwise(widths):
            self.trunk.extend([_Linear(inputs, outputs), nn.ReLU(inplace=True)])
        self.query = _Linear(widths[-1], width, gain=0.01)
        self.value = _Linear(widths[-1], 1, gain=1.0)

    @property
    def device(self) -> torch.device:
        return self.words.device

    def initialize(self, generator: torch.Generator) -> None:
        nn.init.normal_(self.word, std=0.2, generator=generator)
        for layer in self.modules():
            if isinstance(layer, _Linear | _Conv):
                nn.init.orthogonal_(layer.weight, layer.gain, generator)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """For each decision, the log-probability of each action, and the value."""
        situation, counts, actions, rows, board = (
            torch.as_tensor(array, device=self.device) for array in inputs
        )
        decisions = torch.repeat_interleave(counts)  # to which each row belongs

        names = (self.words @ self.word + self.row.bias).index_select(0, actions)
        readings = names.addmm_(rows, self.row.weight.T).relu_()
        totals = readings.new_zeros(len(counts), readings.shape[1])
        mean_reading = totals.index_add_(0, decisions, readings) / counts[:, None]

        parts = [situation, mean_reading]
        if self.board is not None:
            parts.append(self.board(board.float()))
        hidden = self.trunk(torch.cat(parts, dim=1))
        scores = (self.query(hidden).index_select(0, decisions) * readings).sum(dim=1)

        # A legal action's score is made finite, so whatever it is, it beats a masked one's.
        logits = scores.new_full((len(counts), len(self.words)), -math.inf)
        logits.index_put_((decisions, actions), scores.nan_to_num())
        return logits.log_softmax(dim=1), self.value(hidden)[:, 0]
