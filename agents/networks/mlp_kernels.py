"""`mlp` and `relational` as compiled code, one decision at a time: outputs and gradients.

A decision has few legal actions, and half of its activations are zero. These kernels skip the rest,
which torch cannot. No result depends on the other decisions in a call, or on the number of threads.
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from ...envs.kit.jit import rule
from ...envs.kit.lanes import loader, store, total, where_positive
from ...envs.kit.records import Floats, Ints, Mask, Shorts
from ...envs.kit.stack import on_stack
from .inputs import Tables, gather_decision
from .piece_kernels import (
    READING_LANES,
    Pieces,
    Seen,
    add_piece_gradients,
    back_through_pairs,
    back_through_pointer,
    back_through_pools,
    load_reading,
    new_seen,
    pool_pieces,
    read_pieces,
    relate,
    with_pointer,
)

LAYER_LANES = 64  # the layers' widths are padded with zeros to multiples of this
MAX_INPUTS = 8192  # of a layer
BLOCK = 64  # decisions whose gradients are added up while they are in the cache
GREEDY = -1.0  # as a draw

_load_layer = loader(LAYER_LANES)
_ZEROS = np.zeros(LAYER_LANES, np.float32)
_LARGEST = float(np.finfo(np.float32).max)
LEAST_LOG_PROB = -1e4  # its chance is 0 too, and 0 times this is a number


class Weights(NamedTuple):
    names: Floats  # actions, reading
    row: Floats  # columns, reading
    pieces: Floats  # a bias for each slot and then each group's fields, by a piece's reading
    # Inputs by outputs, with the bias as the last input. The first layer reads the mean reading,
    # any pools and then the situation. The last gives the query, and the value at `value_place`.
    layers: tuple[Floats, ...]


class Net(NamedTuple):
    tables: Tables
    pieces: Pieces
    weights: Weights
    situation_place: int
    value_place: int


class Rows(NamedTuple):
    """Each array has a row for each legal action. The first two are given."""

    actions: Ints
    features: Floats
    readings: Floats
    probes: Floats  # what is added to the pieces' keys
    log_probs: Floats
    chances: Floats


class Decisions(NamedTuple):
    """Each array has a row for each decision. The first three are given."""

    situation: Floats
    firsts: Ints  # of its rows
    counts: Ints
    actions: Ints
    log_probs: Floats  # of those
    entropies: Floats
    values: Floats


class _Picked:
    places: Annotated[Shorts, MAX_INPUTS]


_new_picked = on_stack(_Picked)


@rule
def _multiply(factors: Floats, matrix: Floats, out: Floats, add: bool) -> None:
    """`factors @ matrix`, without the factors that are zero."""
    places = _new_picked().places
    count = np.uint64(0)
    for place in range(len(factors)):
        places[count] = place
        count += np.uint64(factors[place] != 0)
    for start in range(0, matrix.shape[1], LAYER_LANES):
        sums = _load_layer(out, start) if add else _load_layer(_ZEROS, 0)
        for number in range(count):
            picked = places[number]
            sums = sums + _load_layer(matrix[picked], start) * factors[picked]
        store(out, start, sums)


@rule
def _gate(gates: Floats, values: Floats, width: int) -> None:
    for start in range(0, width, LAYER_LANES):
        store(values, start, where_positive(_load_layer(gates, start), _load_layer(values, start)))


@rule
def _read_actions(net: Net, rows: Rows, first: int, count: int, seen: Seen, mean: Floats) -> None:
    part = net.pieces.part
    for start in range(0, rows.readings.shape[1], READING_LANES):
        sums = load_reading(_ZEROS, 0)
        for row in range(first, first + count):
            action = rows.actions[row]
            columns = net.tables.columns[action]
            features = rows.features[row]
            reading = load_reading(net.weights.names[action], start)
            for cell in range(net.tables.sizes[action]):
                weights = load_reading(net.weights.row[columns[cell]], start)
                reading = reading + weights * features[cell]
            if start < part:
                reading = with_pointer(net.pieces, seen, action, start, reading)
                reading = where_positive(reading, reading)
            else:
                store(rows.probes[row], start - part, reading)
                reading = relate(net.pieces, seen, start, reading)
            store(rows.readings[row], start, reading)
            sums = sums + reading
        store(mean, start, sums * (1 / count))


@rule
def _score_actions(query: Floats, rows: Rows, first: int, count: int) -> float:
    """Fills their log-probabilities and chances, and gives the entropy."""
    own = slice(first, first + count)
    readings = rows.readings[own]
    log_probs = rows.log_probs[own]
    chances = rows.chances[own]
    best = -_LARGEST
    for row in range(count):
        products = load_reading(_ZEROS, 0)
        for start in range(0, readings.shape[1], READING_LANES):
            products = products + load_reading(query, start) * load_reading(readings[row], start)
        score = total(products)
        log_probs[row] = 0.0 if math.isnan(score) else min(max(score, -_LARGEST), _LARGEST)
        best = max(best, log_probs[row])
    weight = 0.0
    for row in range(count):
        log_probs[row] = max(log_probs[row] - best, LEAST_LOG_PROB)
        chances[row] = math.exp(log_probs[row])
        weight += chances[row]
    log_weight = math.log(weight)
    share = 1 / weight
    entropy = 0.0
    for row in range(count):
        log_probs[row] -= log_weight
        chances[row] *= share
        entropy -= chances[row] * log_probs[row]
    return entropy


@rule
def _forward_one(
    net: Net, situation: Floats, trace: Any, decision: int, rows: Rows, first: int, count: int
) -> float:
    """`trace` gets each layer's inputs, and then the last outputs."""
    layers = net.weights.layers
    inputs = trace[0][decision]
    for place in range(net.situation_place):
        inputs[place] = 0.0
    overall = inputs[net.situation_place : len(inputs) - 1]
    for place in range(len(overall)):
        overall[place] = situation[place]
    seen = new_seen()
    read_pieces(net.pieces, net.weights.pieces, situation, seen)
    pool_pieces(net.pieces, seen, inputs)
    _read_actions(net, rows, first, count, seen, inputs)
    for layer in range(len(layers)):
        inputs = trace[layer][decision]
        outputs = trace[layer + 1][decision]
        inputs[len(inputs) - 1] = 1.0
        _multiply(inputs, layers[layer], outputs, False)
        if layer + 1 < len(layers):
            _gate(outputs, outputs, layers[layer].shape[1])
    return _score_actions(trace[len(layers)][decision], rows, first, count)


@rule
def _pick(rows: Rows, first: int, count: int, draw: float) -> int:
    """The row of the likeliest action, or the one at `draw` of the way through the chances."""
    picked = first
    if draw == GREEDY:
        for row in range(first, first + count):
            picked = row if rows.log_probs[row] > rows.log_probs[picked] else picked
        return picked
    whole = 0.0
    for row in range(first, first + count):
        whole += rows.chances[row]
    passed = 0.0
    for row in range(first, first + count - 1):
        passed += rows.chances[row]
        picked += passed <= draw * whole
    return picked


def forward(net: Net, rows: Rows, out: Decisions, trace: Any, draws: Any, decisions: Ints) -> None:
    """With `draws` it picks the actions. With none they are given."""
    for decision in decisions:
        first = out.firsts[decision]
        count = out.counts[decision]
        situation = out.situation[decision]
        out.entropies[decision] = _forward_one(net, situation, trace, decision, rows, first, count)
        out.values[decision] = trace[len(trace) - 1][decision, net.value_place]
        if len(draws):
            out.actions[decision] = rows.actions[_pick(rows, first, count, draws[decision])]
        out.log_probs[decision] = -math.inf
        for row in range(first, first + count):
            if rows.actions[row] == out.actions[decision]:
                out.log_probs[decision] = rows.log_probs[row]


class Player(NamedTuple):
    """A network, with room for one decision."""

    net: Net
    greedy: bool
    situation: Floats
    rows: Rows
    trace: tuple[Floats, ...]


def decide(player: Player, seen: Floats, mask: Mask, draw: float) -> int:
    net, greedy, situation, rows, trace = player
    count = gather_decision(net.tables, seen, mask, situation, rows.actions, rows.features)
    _forward_one(net, situation, trace, np.int64(0), rows, np.int64(0), count)  # type: ignore[arg-type]
    return rows.actions[_pick(rows, np.int64(0), count, GREEDY if greedy else draw)]  # type: ignore[arg-type, no-any-return]


class Slopes(NamedTuple):
    """The gradient of the loss with respect to the outputs, for each decision."""

    log_probs: Floats
    entropies: Floats
    values: Floats


@rule
def _score_slope(rows: Rows, out: Decisions, slopes: Slopes, decision: int, row: int) -> float:
    chance = rows.chances[row]
    chosen = rows.actions[row] == out.actions[decision]
    surprise = rows.log_probs[row] + out.entropies[decision]
    slope = slopes.log_probs[decision] * (chosen - chance)
    return slope - slopes.entropies[decision] * chance * surprise  # type: ignore[no-any-return]


@rule
def _back_to_query(
    rows: Rows, out: Decisions, slopes: Slopes, decision: int, query: Floats
) -> None:
    first = out.firsts[decision]
    for place in range(len(query)):
        query[place] = 0.0
    for start in range(0, rows.readings.shape[1], READING_LANES):
        sums = load_reading(_ZEROS, 0)
        for row in range(first, first + out.counts[decision]):
            slope = _score_slope(rows, out, slopes, decision, row)
            sums = sums + load_reading(rows.readings[row], start) * slope
        store(query, start, sums)


@rule
def _back_through_readings(
    net: Net,
    rows: Rows,
    out: Decisions,
    slopes: Slopes,
    decision: int,
    query: Floats,
    input_slopes: Floats,
    gradients: Weights,
) -> None:
    tables = net.tables
    pieces = net.pieces
    seen = new_seen()
    read_pieces(pieces, net.weights.pieces, out.situation[decision], seen)
    back_through_pools(pieces, seen, input_slopes)
    first = out.firsts[decision]
    count = out.counts[decision]
    for start in range(0, rows.readings.shape[1], READING_LANES):
        through_mean = load_reading(input_slopes, start) * (1 / count)
        for row in range(first, first + count):
            action = rows.actions[row]
            columns = tables.columns[action]
            features = rows.features[row]
            slope = load_reading(query, start) * _score_slope(rows, out, slopes, decision, row)
            slope = slope + through_mean
            if start < pieces.part:
                slope = where_positive(load_reading(rows.readings[row], start), slope)
                back_through_pointer(pieces, seen, action, start, slope)
            else:
                probe = load_reading(rows.probes[row], start - pieces.part)
                slope = back_through_pairs(pieces, seen, start, probe, slope)
            sums = gradients.names[action]
            store(sums, start, load_reading(sums, start) + slope)
            for cell in range(tables.sizes[action]):
                sums = gradients.row[columns[cell]]
                store(sums, start, load_reading(sums, start) + slope * features[cell])
    add_piece_gradients(pieces, out.situation[decision], seen, gradients.pieces)


def backward(
    net: Net,
    transposed: Any,
    rows: Rows,
    out: Decisions,
    trace: Any,
    slopes: Slopes,
    start: int,
    stop: int,
    errors: Any,
    gradients: Weights,
) -> None:
    """Add some decisions' gradients. `errors` is room for a block's slopes at each layer's inputs.

    `transposed` has each layer as outputs by inputs, and of the first not the situation.
    """
    last = len(transposed)
    for first in range(start, stop, BLOCK):
        size = min(BLOCK, stop - first)
        for place in range(size):
            decision = first + place
            _back_to_query(rows, out, slopes, decision, errors[last][place])
            errors[last][place, net.value_place] = slopes.values[decision]
            for layer in range(last - 1, -1, -1):
                error = errors[layer][place]
                _multiply(errors[layer + 1][place], transposed[layer], error, False)
                if layer > 0:
                    _gate(trace[layer][decision], error, len(error))
            query = trace[last][decision]
            _back_through_readings(
                net, rows, out, slopes, decision, query, errors[0][place], gradients
            )
        for layer in range(last):
            sums = gradients.layers[layer]
            for number in range(len(sums)):
                inputs = trace[layer][first : first + size, number]
                _multiply(inputs, errors[layer + 1], sums[number], True)
