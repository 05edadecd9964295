"""The network `attention`: it attends to the pieces, and each action points at one.

One layer for each group reads its pieces, so neither their order nor their number matters. The
situation asks them a few questions, and the trunk reads the answers. The cost grows with the number
of pieces, and not with its square.
"""

import math

import torch
from torch import Tensor, nn

from ...envs.engine.spec import Spec
from ...storage.runs import Architecture
from .base import ActionScorer, Tensors, mean_by_decision
from .layers import Linear, relu_layers
from .layouts import layout_by_piece, required_pieces, target_slots

_HEADS = 4
_IGNORED = -1e4  # the score of an empty slot


class Attention(ActionScorer):
    targets: Tensor

    def __init__(self, spec: Spec, architecture: Architecture) -> None:
        groups = required_pieces(spec, architecture)
        super().__init__(spec, layout_by_piece(spec, architecture), architecture)
        self._shapes = [group.shape for group in groups.values()]
        sizes = [math.prod(shape) for shape in self._shapes]
        self._sizes = [self.preprocessor.situation_width - sum(sizes), *sizes]
        targets = torch.tensor(target_slots(spec), device="cpu")
        self.register_buffer("targets", targets, persistent=False)

        width = self.width
        first = architecture.hidden[0]
        self.pieces = nn.ModuleList(Linear(fields, width) for _, fields in self._shapes)
        self.pointer = Linear(width, width)
        self.context = relu_layers([self._sizes[0] + width, first])
        self.questions = Linear(first, _HEADS * width, gain=0.1)
        self.trunk = relu_layers([first + _HEADS * width, *architecture.hidden])
        self.add_heads(architecture.hidden[-1])

    def score(self, inputs: Tensors, decisions: Tensor) -> tuple[Tensor, Tensor]:
        overall, *groups = torch.split(inputs.situation, self._sizes, dim=1)
        pieces, present, places = self._read_pieces(groups)

        # Each action reads its own piece. One that points at none gets the empty slot 0.
        pointed = decisions * pieces.shape[1] + places[self.targets][inputs.actions]
        targets = pieces.flatten(0, 1).index_select(0, pointed) * present.flatten()[pointed, None]
        readings = (self.embed_actions(inputs) + self.pointer(targets)).relu_()

        mean_reading = mean_by_decision(readings, decisions, inputs.counts)
        context = self.context(torch.cat([overall, mean_reading], dim=1))
        questions = self.questions(context).unflatten(1, (_HEADS, self.width))
        matches = (questions @ pieces.mT).masked_fill(~present[:, None], _IGNORED)
        answers = (matches.softmax(dim=2) * present[:, None]) @ pieces

        hidden = self.trunk(torch.cat([context, answers.flatten(1)], dim=1))
        return self.heads(hidden, readings, decisions)

    def _read_pieces(self, groups: list[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """The reading of each slot, whether it holds a piece, and where each slot has gone.

        Slots that are empty in every decision are left out, to save time. They go to slot 0.
        """
        count = len(groups[0])
        readings = [groups[0].new_zeros(count, 1, self.width)]
        present = [groups[0].new_zeros(count, 1, dtype=torch.bool)]
        used = [present[0].new_ones(1)]
        for features, shape, layer in zip(groups, self._shapes, self.pieces, strict=True):
            slots = torch.unflatten(features, 1, shape)
            filled = (slots.amax(dim=2) > 0) | (slots.amin(dim=2) < 0)
            used.append(filled.any(dim=0))
            kept = used[-1].nonzero()[:, 0]
            readings.append(layer(slots.index_select(1, kept)))
            present.append(filled.index_select(1, kept))
        all_used = torch.cat(used)
        places = (all_used.cumsum(dim=0) - 1) * all_used
        return torch.cat(readings, dim=1).relu_(), torch.cat(present, dim=1), places
