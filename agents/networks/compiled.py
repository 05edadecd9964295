"""Running a small network on the kernels of `mlp_kernels.py`, with gradients that torch can use."""

import copy
import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ...envs.engine.compiling import kernel_for
from ...envs.engine.threads import run_together, share_rows
from ...envs.kit.records import Floats, Ints
from . import mlp_kernels as kernels
from .inputs import Inputs
from .layers import CPU_FLOATS
from .mlp_kernels import Decisions, Net, Player, Rows, Slopes, Weights
from .packing import Compilable, packed_weights, piece_tables, situation_place, value_place

_FEWEST_IN_A_PART = 64  # decisions that are worth waking a thread for
_SHARD = 512  # decisions. Gradients are summed by shard, so that no sum depends on the threads


class Pass(NamedTuple):
    """All that a forward pass leaves."""

    rows: Rows
    decisions: Decisions
    trace: tuple[Floats, ...]


def _as_weights(tensors: Sequence[Tensor]) -> Weights:
    names, row, pieces, *layers = (tensor.detach().numpy() for tensor in tensors)
    return Weights(names, row, pieces, tuple(layers))


def _floats(*shape: int) -> Floats:
    return np.empty(shape, np.float32)


class CompiledMlp:
    """The network's weights as they are now. Gradients reach it if they are enabled here."""

    def __init__(self, network: Compilable, threads: int = 1) -> None:
        with torch.autocast("cpu", enabled=False):
            self._packed = packed_weights(network)
        self._threads = threads
        self._shares_trunk = network.shares_trunk
        self._net = Net(
            network.preprocessor.tables,
            piece_tables(network),
            _as_weights(self._packed),
            situation_place(network),
            value_place(network),
        )

    def on_threads(self, threads: int) -> "CompiledMlp":
        twin = copy.copy(self)
        twin._threads = threads
        return twin

    def _kernel(self, function: Any, *arguments: Any) -> Any:
        return kernel_for(function, *arguments, variant=len(self._net.weights.layers))

    def _new_rows(self, actions: Ints, features: Floats) -> Rows:
        count = len(actions)
        width = self._net.weights.names.shape[1]
        readings = _floats(count, width)
        probes = _floats(count, width - self._net.pieces.part)
        return Rows(actions, features, readings, probes, _floats(count), _floats(count))

    def _new_trace(self, decisions: int) -> tuple[Floats, ...]:
        layers = self._net.weights.layers
        widths = [*map(len, layers), layers[-1].shape[1]]
        return tuple(_floats(decisions, width) for width in widths)

    def choose(self, inputs: Inputs, draws: NDArray[np.float64]) -> Pass:
        """Each decision has a draw from 0 up to 1, or GREEDY."""
        return self._forward(inputs, np.empty(len(draws), np.int64), draws)

    def _forward(self, inputs: Inputs, actions: Ints, draws: NDArray[np.float64]) -> Pass:
        count = len(inputs.counts)
        firsts = inputs.counts.cumsum() - inputs.counts
        outputs = _floats(3, count)
        decisions = Decisions(inputs.situation, firsts, inputs.counts, actions, *outputs)
        done = Pass(self._new_rows(inputs.actions, inputs.rows), decisions, self._new_trace(count))
        shared = self._net, *done, draws
        numbers = np.arange(count)
        forward = self._kernel(kernels.forward, *shared, numbers)
        share_rows(self._threads, forward, shared, (numbers,), _FEWEST_IN_A_PART)
        return done

    def judge(self, inputs: Inputs, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The log-probability of each action, and each decision's entropy and value."""
        done = self._forward(inputs, np.ascontiguousarray(actions, np.int64), np.empty(0))
        return _Differentiable.apply(self, done, *self._packed)  # type: ignore[no-untyped-call, no-any-return]

    def gradients(self, done: Pass, slopes: Slopes) -> list[Tensor]:
        """Of the packed weights."""
        count = len(slopes.values)
        shards = math.ceil(count / _SHARD)
        bounds = list(pairwise(count * shard // shards for shard in range(shards + 1)))
        sums = [torch.empty(shards, *matrix.shape, **CPU_FLOATS) for matrix in self._packed]
        own_sums = [_as_weights([matrix[shard] for matrix in sums]) for shard in range(shards)]
        transposed = self._transposed()
        widths = [transposed[0].shape[1], *map(len, transposed)]

        def add_up(own: range) -> None:
            errors = tuple(torch.empty(kernels.BLOCK, w, **CPU_FLOATS).numpy() for w in widths)
            for shard in own:
                *readers, layers = own_sums[shard]
                for array in (*readers, *layers):
                    array.fill(0)
                arguments = self._net, transposed, *done, slopes, *bounds[shard], errors
                backward = self._kernel(kernels.backward, *arguments, own_sums[shard])
                backward(*arguments, own_sums[shard])

        parts = min(self._threads, shards)
        run_together([partial(add_up, range(part, shards, parts)) for part in range(parts)])
        return [matrix.sum(dim=0) for matrix in sums]

    def _transposed(self) -> tuple[Floats, ...]:
        first, *others = self._packed[-len(self._net.weights.layers) :]
        inputs = [first[: self._net.situation_place], *(layer[:-1] for layer in others)]
        transposed = tuple(matrix.detach().T.contiguous().numpy() for matrix in inputs)
        if not self._shares_trunk:  # the value is then only for display
            transposed[-1][self._net.value_place] = 0
        return transposed

    def new_player(self, greedy: bool) -> Player:
        features = self._net.tables.features
        rows = self._new_rows(np.empty(len(features), np.int64), _floats(*features.shape))
        situation = _floats(len(self._net.tables.situation))
        return Player(self._net, greedy, situation, rows, self._new_trace(1))

    def decide_kernel(self) -> Any:
        no_mask = np.empty(0, np.int8)
        return self._kernel(kernels.decide, self.new_player(True), _floats(0), no_mask, 0.0)


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, net: CompiledMlp, done: Pass, *packed: Tensor) -> tuple[Tensor, ...]:
        context.gradients = partial(net.gradients, done)
        outputs = done.decisions.log_probs, done.decisions.entropies, done.decisions.values
        return tuple(torch.from_numpy(array.copy()) for array in outputs)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        arrays = Slopes(*(slope.contiguous().numpy() for slope in slopes))
        return None, None, *context.gradients(arrays)
