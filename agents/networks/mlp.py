"""The networks `mlp` and `conv`.

A trunk reads the situation and the mean of the actions' readings. In `conv` it also reads what
three convolutions make of the board.
"""

import math

import torch
from torch import Tensor, nn

from ...envs.engine.spec import Spec
from ...storage.runs import Architecture
from .base import ActionScorer, Tensors, mean_by_decision
from .layers import Conv, Linear, relu_layers
from .layouts import flat_layout

_PATCHES = 18  # the most along a side of the board, after the first convolution
_CHANNELS = 16
_BOARD_WIDTH = 32  # of the board's summary


def _board_encoder(planes: int, height: int, width: int) -> nn.Sequential:
    """The first layer reads patches of squares, so that a large board costs little more."""
    patch = math.ceil(max(height, width) / _PATCHES)
    padding = patch // 2 if height % patch or width % patch else 0  # to leave out no square
    encoder = nn.Sequential(Conv(planes, _CHANNELS, patch, patch, padding), nn.ReLU(inplace=True))
    sides = [(side + 2 * padding) // patch for side in (height, width)]
    for _ in range(2):
        halving = Conv(_CHANNELS, _CHANNELS, kernel=3, stride=2, padding=1)
        encoder.extend([halving, nn.ReLU(inplace=True)])
        sides = [math.ceil(side / 2) for side in sides]
    summary = Linear(_CHANNELS * math.prod(sides), _BOARD_WIDTH, gain=1.0)
    return encoder.extend([nn.Flatten(), summary])


class Mlp(ActionScorer):
    def __init__(self, spec: Spec, architecture: Architecture) -> None:
        super().__init__(spec, flat_layout(spec, architecture), architecture)
        board_shape = self.preprocessor.board_shape
        self.board = _board_encoder(*board_shape) if board_shape[0] else None
        summaries = self.width if self.board is None else self.width + _BOARD_WIDTH
        inputs = self.preprocessor.situation_width + summaries
        self.trunk = relu_layers([inputs, *architecture.hidden])
        self.add_heads(architecture.hidden[-1])

    def score(self, inputs: Tensors, decisions: Tensor) -> tuple[Tensor, Tensor]:
        readings = self.embed_actions(inputs).relu_()
        parts = [inputs.situation, mean_by_decision(readings, decisions, inputs.counts)]
        if self.board is not None:
            parts.append(self.board(inputs.board.float()))
        hidden = self.trunk(torch.cat(parts, dim=1))
        return self.heads(hidden, readings, decisions)
