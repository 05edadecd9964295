"""What every network of a policy has in common."""

import math
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...envs.engine.spec import Spec
from ...storage.runs import SHARED, Architecture
from .inputs import Inputs, Preprocessor
from .layers import CPU_FLOATS, Linear, draw_weights, words_of
from .layouts import Layout


class Tensors(NamedTuple):
    """All of `Inputs` but the state, which no policy may see."""

    situation: Tensor
    counts: Tensor
    actions: Tensor
    rows: Tensor
    board: Tensor


class Network(nn.Module):
    """It reads what its side knows, and scores the legal actions."""

    has_value = True
    _place: Tensor

    def __init__(self, spec: Spec, layout: Layout) -> None:
        super().__init__()
        self.preprocessor = Preprocessor(spec, layout)
        self.action_count = len(spec.action_names)
        self.register_buffer("_place", torch.empty(0, **CPU_FLOATS), persistent=False)

    @property
    def device(self) -> torch.device:
        return self._place.device

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """For each decision, the log-probability of each action, and the value."""
        arrays = (getattr(inputs, field) for field in Tensors._fields)
        tensors = Tensors(*(torch.as_tensor(array, device=self.device) for array in arrays))
        decisions = torch.repeat_interleave(tensors.counts)
        scores, values = self.score(tensors, decisions)
        # A legal action's score is made finite, so whatever it is, it beats a masked one's.
        logits = scores.new_full((len(tensors.counts), self.action_count), -math.inf)
        logits.index_put_((decisions, tensors.actions), scores.nan_to_num())
        return logits.log_softmax(dim=1), values

    def score(self, inputs: Tensors, decisions: Tensor) -> tuple[Tensor, Tensor]:
        """The score of each legal action, and each decision's value.

        `decisions` says to which decision each legal action belongs.
        """
        raise NotImplementedError

    def randomness(self, seed: int) -> AbstractContextManager[None]:
        """Whatever the network draws inside this, as for dropout, depends only on the seed."""
        return nullcontext()


class ActionScorer(Network):
    """One layer reads each legal action, so what is learnt about one maneuver holds for the others.

    A trunk then says what to look for in those readings. The weights are zero until they are
    loaded, or `initialize` draws them.
    """

    words: Tensor
    columns: Tensor

    def __init__(
        self, spec: Spec, layout: Layout, architecture: Architecture, readings: int = 1
    ) -> None:
        """An action has so many readings, side by side, each of `action_width`."""
        super().__init__(spec, layout)
        self.part_width = architecture.action_width
        self.width = readings * self.part_width
        self.shares_trunk = architecture.critic == SHARED
        self.register_buffer("words", words_of(spec.action_names), persistent=False)
        columns = torch.from_numpy(self.preprocessor.tables.columns.astype("int64"))
        self.register_buffer("columns", columns, persistent=False)
        self.row = Linear(self.preprocessor.row_width, self.width, gain=4.0)
        self.word = nn.Parameter(torch.zeros(self.words.shape[1], self.width, **CPU_FLOATS))

    def add_heads(self, trunk_width: int) -> None:
        self.query = Linear(trunk_width, self.width, gain=0.01)
        self.value = Linear(trunk_width, 1, gain=1.0)

    def initialize(self, generator: torch.Generator) -> None:
        nn.init.normal_(self.word, std=0.2, generator=generator)
        draw_weights(self, generator)

    def embed_names(self) -> Tensor:
        return torch.addmm(self.row.bias, self.words, self.word)

    def embed_actions(self, inputs: Tensors) -> Tensor:
        """Each legal action, from the words of its name and its row of features."""
        names = self.embed_names().index_select(0, inputs.actions)
        if not inputs.rows.shape[1]:
            return names
        rows = inputs.rows.new_zeros(len(names), self.row.in_features + 1)
        rows.scatter_(1, self.columns.index_select(0, inputs.actions), inputs.rows)
        return names.addmm_(rows[:, :-1], self.row.weight.T)

    def heads(self, hidden: Tensor, readings: Tensor, decisions: Tensor) -> tuple[Tensor, Tensor]:
        scores = (self.query(hidden).index_select(0, decisions) * readings).sum(dim=1)
        # Beside another critic the value is only for display, and must not shape the trunk.
        values = self.value(hidden if self.shares_trunk else hidden.detach())
        return scores, values[:, 0]


def mean_by_decision(readings: Tensor, decisions: Tensor, counts: Tensor) -> Tensor:
    totals = readings.new_zeros(len(counts), readings.shape[1])
    return totals.index_add_(0, decisions, readings) / counts[:, None]
