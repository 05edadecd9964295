"""The network `relational`: each legal action is read beside each piece.

One layer for each group reads its pieces, and gives three things for each. The *pointer* is added
to the actions that point at the piece. The *key* is added to every action in turn, and the ReLUs of
those pairs are summed, as in a relation network (Santoro and others, 2017). The *summaries* are
summed by group, for the trunk. So the number of pieces does not matter to the weights.
"""

import math

import torch
from torch import Tensor, nn

from ...envs.engine.spec import Spec
from ...storage.runs import Architecture
from .base import ActionScorer, Tensors, mean_by_decision
from .layers import CPU_FLOATS, Linear, relu_layers
from .layouts import layout_by_piece, required_pieces, target_slots

PER_PIECE = 0.25  # keeps a sum over a dozen pieces near the size of one reading


class Relational(ActionScorer):
    targets: Tensor

    def __init__(self, spec: Spec, architecture: Architecture) -> None:
        groups = required_pieces(spec, architecture)
        super().__init__(spec, layout_by_piece(spec, architecture), architecture, readings=2)
        self.shapes = [group.shape for group in groups.values()]
        self.overall_width = self.preprocessor.situation_width - sum(map(math.prod, self.shapes))
        targets = torch.tensor(target_slots(spec), device="cpu")
        self.register_buffer("targets", targets, persistent=False)

        part = self.part_width
        self.pieces = nn.ModuleList(Linear(fields, 3 * part) for _, fields in self.shapes)
        # Slots have an order, such as the nearest first, which their features do not show.
        slots = sum(slots for slots, _ in self.shapes)
        self.slot = nn.Parameter(torch.zeros(slots, 3 * part, **CPU_FLOATS))
        inputs = self.overall_width + self.width + len(groups) * part
        self.trunk = relu_layers([inputs, *architecture.hidden])
        self.add_heads(architecture.hidden[-1])

    def slot_biases(self) -> Tensor:
        pairs = zip(self.pieces.children(), self.shapes, strict=True)
        biases = [layer.get_parameter("bias").expand(slots, -1) for layer, (slots, _) in pairs]
        return self.slot + torch.cat(biases)

    def score(self, inputs: Tensors, decisions: Tensor) -> tuple[Tensor, Tensor]:
        sizes = [self.overall_width, *map(math.prod, self.shapes)]
        overall, *groups = torch.split(inputs.situation, sizes, dim=1)
        pieces, present = self._read_pieces(groups)
        pointers, keys, summaries = (pieces * present).chunk(3, dim=2)
        own, probes = self.embed_actions(inputs).chunk(2, dim=1)

        no_piece = torch.zeros_like(pointers[:, :1])
        pointed = torch.cat([no_piece, pointers], dim=1)[decisions, self.targets[inputs.actions]]
        pairs = (probes[:, None] + keys[decisions]).relu() * present[decisions]
        readings = torch.cat([(own + pointed).relu(), PER_PIECE * pairs.sum(dim=1)], dim=1)

        by_group = torch.split(summaries.relu(), [slots for slots, _ in self.shapes], dim=1)
        pools = [PER_PIECE * group.sum(dim=1) for group in by_group]
        mean_reading = mean_by_decision(readings, decisions, inputs.counts)
        hidden = self.trunk(torch.cat([overall, mean_reading, *pools], dim=1))
        return self.heads(hidden, readings, decisions)

    def _read_pieces(self, groups: list[Tensor]) -> tuple[Tensor, Tensor]:
        """The reading of each slot, and whether it holds a piece."""
        readings = []
        present = []
        for features, shape, layer in zip(groups, self.shapes, self.pieces, strict=True):
            slots = torch.unflatten(features, 1, shape)
            readings.append(layer(slots))
            present.append((slots != 0).any(dim=2, keepdim=True))
        return torch.cat(readings, dim=1) + self.slot, torch.cat(present, dim=1)
