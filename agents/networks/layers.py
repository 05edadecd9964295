"""Layers that use neither torch's global generator, nor its default type or device."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn

CPU_FLOATS: dict[str, Any] = {"device": "cpu", "dtype": torch.float32}
_RELU_GAIN = math.sqrt(2)


def _zero_parameters(layer: nn.Module) -> None:
    """torch would draw them from its global generator."""
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)


class Linear(nn.Linear):
    def __init__(self, inputs: int, outputs: int, gain: float = _RELU_GAIN) -> None:
        super().__init__(inputs, outputs, **CPU_FLOATS)
        self.gain = gain

    reset_parameters = _zero_parameters


class Conv(nn.Conv2d):
    gain = _RELU_GAIN

    def __init__(self, inputs: int, outputs: int, kernel: int, stride: int, padding: int) -> None:
        super().__init__(inputs, outputs, kernel, stride, padding, **CPU_FLOATS)

    reset_parameters = _zero_parameters


def relu_layers(widths: Sequence[int]) -> nn.Sequential:
    """The first width is the input's."""
    layers = nn.Sequential()
    for inputs, outputs in pairwise(widths):
        layers.extend([Linear(inputs, outputs), nn.ReLU(inplace=True)])
    return layers


def draw_weights(module: nn.Module, generator: torch.Generator) -> None:
    for layer in module.modules():
        if isinstance(layer, Linear | Conv):
            nn.init.orthogonal_(layer.weight, layer.gain, generator)


def words_of(actions: Sequence[str]) -> Tensor:
    """For each action, which words are in its name."""
    names = [action.split("_") for action in actions]
    known = sorted({word for name in names for word in name})
    return torch.tensor([[word in name for word in known] for name in names], **CPU_FLOATS)
