"""What a run does at each point of its budget: imitation first if asked for, and then PPO."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..storage.runs import Launch, budget_spent
from .hyperparameters import Hyperparameters


class Stage(NamedTuple):
    imitating: bool
    learning_rate: float
    ent_coef: float


def stage_at(hp: Hyperparameters, spent: float) -> Stage:
    """Each of the two stages anneals over its own share of the budget."""
    imitating = spent < hp.imitation or hp.imitation == 1
    left = 1 - spent / hp.imitation if imitating else (1 - spent) / (1 - hp.imitation)
    scale = left if hp.anneal else 1.0
    rate = hp.imitation_rate if imitating else hp.learning_rate
    return Stage(imitating, rate * scale, hp.ent_coef * scale)


def imitation_share(share: float, launches: Sequence[Launch]) -> float:
    """The share of the latest budget that goes to imitation.

    Once imitation has ended, a new budget leaves its end where it was.
    """
    if share == 1:
        return share
    for earlier, later in pairwise(launches):
        before = budget_spent(earlier, later.at_steps, later.at_seconds)
        after = budget_spent(later, later.at_steps, later.at_seconds)
        if 0 < share <= before:
            share = after * (share / before)
    return share
