"""A network's weights as the kernels want them: transposed, and padded to whole vectors."""

import math
from itertools import accumulate
from typing import TypeGuard

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from .base import Network
from .layers import CPU_FLOATS
from .mlp import Mlp
from .mlp_kernels import LAYER_LANES
from .piece_kernels import MAX_PIECE_FLOATS, MAX_SLOTS, READING_LANES, Pieces
from .relational import Relational

Compilable = Mlp | Relational
_MOST_WEIGHTS = 2**18  # more do not stay in the cache, and then torch is faster


def compiles(network: Network) -> TypeGuard[Compilable]:
    if type(network) is Relational:
        slots = len(network.slot)
        fits = slots <= MAX_SLOTS and 3 * slots * _part(network) <= MAX_PIECE_FLOATS
    elif type(network) is Mlp:
        fits = network.board is None
    else:
        return False
    inputs = [_padded(layer.in_features, LAYER_LANES) for layer in _layers(network)]
    outputs = [*inputs[1:], _padded(network.width + 1, LAYER_LANES)]
    weights = sum(map(math.prod, zip(inputs, outputs, strict=True)))
    return fits and weights <= _MOST_WEIGHTS and network.device.type == "cpu"


def _padded(width: int, lanes: int) -> int:
    return math.ceil(width / lanes) * lanes


def _part(network: Compilable) -> int:
    return _padded(network.part_width, READING_LANES)


def _shapes(network: Compilable) -> list[tuple[int, ...]]:
    return network.shapes if isinstance(network, Relational) else []


def _readings(network: Compilable) -> int:
    return network.width // network.part_width


def _layers(network: Compilable) -> list[nn.Linear]:
    return [*(layer for layer in network.trunk if isinstance(layer, nn.Linear)), network.query]


def situation_place(network: Compilable) -> int:
    """Among the first layer's inputs. The mean reading and the pools come before it."""
    return _padded((_readings(network) + len(_shapes(network))) * _part(network), LAYER_LANES)


def value_place(network: Compilable) -> int:
    """Among the last layer's outputs. The query comes before it."""
    return (_readings(network) - 1) * _part(network) + network.part_width


def _widened(matrix: Tensor, lanes: int) -> Tensor:
    return pad(matrix, (0, -matrix.shape[-1] % lanes))


def _by_parts(matrix: Tensor, network: Compilable) -> Tensor:
    """Its columns are readings side by side, and each is padded."""
    parts = torch.unflatten(matrix, 1, (-1, network.part_width))
    return _widened(parts, READING_LANES).flatten(1)


def _with_bias(layer: nn.Linear) -> Tensor:
    """Inputs by outputs."""
    return torch.cat([_widened(layer.weight, LAYER_LANES).T, layer.bias[None]])


def _first_layer(network: Compilable) -> Tensor:
    layer = _layers(network)[0]
    read = network.width + len(_shapes(network)) * network.part_width
    situation, readings = torch.split(layer.weight, [layer.in_features - read, read], dim=1)
    readings = _widened(_by_parts(readings, network), LAYER_LANES)
    return torch.cat([readings.T, situation.T, layer.bias[None]])


def _last_layer(network: Compilable) -> Tensor:
    query = _by_parts(_with_bias(network.query), network)[:, : value_place(network)]
    return torch.cat([query, _with_bias(network.value)], dim=1)


def _piece_weights(network: Compilable) -> Tensor:
    if not isinstance(network, Relational):
        return torch.zeros(1, READING_LANES, **CPU_FLOATS)
    fields = [layer.get_parameter("weight").T for layer in network.pieces]
    return _by_parts(torch.cat([network.slot_biases(), *fields]), network)


def packed_weights(network: Compilable) -> list[Tensor]:
    """The arrays of `Weights`, in order."""
    middle = map(_with_bias, _layers(network)[1:-1])
    layers = _first_layer(network), *middle, _last_layer(network)
    packed = [
        _by_parts(network.embed_names(), network),
        _by_parts(network.row.weight.T, network),
        _piece_weights(network),
        *(_widened(layer, LAYER_LANES) for layer in layers),
    ]
    return [matrix.contiguous() for matrix in packed]


def piece_tables(network: Compilable) -> Pieces:
    shapes = _shapes(network)
    part = _part(network)
    counts = [slots for slots, _ in shapes]
    sizes = [fields for _, fields in shapes]

    def by_slot(values: list[int]) -> np.ndarray:
        return np.array(values, np.uint32).repeat(counts)

    slot_sizes = by_slot(sizes)
    first_start = network.preprocessor.situation_width - int(slot_sizes.sum())
    targets = network.targets if isinstance(network, Relational) else [0] * network.action_count
    return Pieces(
        starts=(first_start + slot_sizes.cumsum() - slot_sizes).astype(np.uint32),
        sizes=slot_sizes,
        columns=by_slot([*accumulate(sizes, initial=sum(counts))][:-1]),
        pools=by_slot([(_readings(network) + group) * part for group in range(len(shapes))]),
        targets=np.asarray(targets).astype(np.uint32),
        part=part,
    )
