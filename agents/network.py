"""The network of a trained policy.

A feature named `ACTION.x` describes one action. Those are scored by weights that all actions of a
kind share, so what is learnt about one maneuver holds for the others. The rest go through a trunk.
"""

import math
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import groupby, pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..envs.core.errors import UsageError
from ..envs.core.mission import Mission
from .runs import Architecture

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


def _stretches(columns: Sequence[int]) -> list[slice]:
    """Slices copy many times faster than an index array."""
    starts = [c for c in columns if c - 1 not in columns]
    stops = [c + 1 for c in columns if c + 1 not in columns]
    return [slice(start, stop) for start, stop in zip(starts, stops, strict=True)]


class _Table(NamedTuple):
    """Features that describe a stretch of actions: each column has a number for every one."""

    features: slice
    actions: slice
    columns: int


def _tables(names: Sequence[str], actions: Sequence[str]) -> list[_Table]:
    """A mission lays a table out column by column, each in the order of the actions."""
    owners = [name.partition(".")[0] for name in names]
    tables = []
    for _, group in groupby(dict.fromkeys(owners), key=lambda owner: _kinds(names, owner)):
        members = list(group)
        if members[0] in actions:
            start, first = owners.index(members[0]), actions.index(members[0])
            columns, rows = owners.count(members[0]), len(members)
            tables.append(
                _Table(slice(start, start + columns * rows), slice(first, first + rows), columns)
            )
    return tables


def _kinds(names: Sequence[str], owner: str) -> list[str]:
    return [name.removeprefix(owner) for name in names if name.startswith(f"{owner}.")]


class Network(nn.Module):
    def __init__(self, mission: Mission, architecture: Architecture) -> None:
        super().__init__()
        names, actions = list(mission.features), mission.action_names
        self._tables = _tables(names, actions)
        shared = [
            column
            for column, name in enumerate(names)
            if name.partition(".")[0] not in actions
            and not any(fnmatchcase(name, pattern) for pattern in architecture.ignore)
        ]
        if not shared:
            raise UsageError("ignore leaves the network no features")
        self._shared = _stretches(shared)

        widths = [len(shared), *architecture.hidden]
        layers = [_linear(a, b, math.sqrt(2)) for a, b in pairwise(widths)]
        self.trunk = nn.Sequential(*(part for layer in layers for part in (layer, nn.ReLU(True))))
        self.logits = _linear(widths[-1], len(actions), 0.01)
        self.weights = _linear(widths[-1], sum(table.columns for table in self._tables), 0.01)
        self.value = _linear(widths[-1], 1, 1.0)

    def forward(self, features: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """The log-probability of each action, and the value."""
        hidden = self.trunk(torch.cat([features[:, part] for part in self._shared], dim=1))
        logits = self.logits(hidden)
        weights = (4 * self.weights(hidden)).split([t.columns for t in self._tables], dim=1)
        parts, done = (
            [],
            0,
        )  # joined once, which is much faster to differentiate than adding to slices
        for table, own in zip(self._tables, weights, strict=False):
            rows = features[:, table.features].view(len(features), table.columns, -1)
            parts += [
                logits.new_zeros(len(rows), table.actions.start - done),
                (own[:, None] @ rows)[:, 0],
            ]
            done = table.actions.stop
        logits = logits + torch.cat([*parts, torch.zeros_like(logits[:, done:])], dim=1)
        if mask is not None:
            logits = logits.masked_fill(mask == 0, _MASKED)
        return logits.log_softmax(dim=1), self.value(hidden)
