"""A rollout's decisions. A step in which a slot could only pass takes no time, and is not kept."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..agents.inputs import Inputs
from ..envs.kit.records import Bools, Floats, Ints


class Transition(NamedTuple):
    """One step of all the games."""

    # With a value for each decision:
    slots: Ints
    actions: Ints  # to learn from: those that were played, or in imitation the teacher's
    log_probs: Floats
    values: Floats
    # With a value for each slot:
    rewards: Floats
    terminated: Bools
    truncated: Bools


class Minibatch(NamedTuple):
    inputs: Inputs
    actions: Tensor
    old_log_probs: Tensor
    advantages: Tensor
    returns: Tensor


def _join_and_release(parts: list[Inputs]) -> Inputs:
    """Empties the list as it goes, so that a rollout is not in memory twice."""
    ends = [sum(len(part[field]) for part in parts) for field in range(len(Inputs._fields))]
    shapes = ((end, *array.shape[1:]) for end, array in zip(ends, parts[0], strict=True))
    joined = Inputs(*map(np.empty, shapes, [array.dtype for array in parts[0]]))
    while parts:
        for field, array in enumerate(parts.pop()):
            start = ends[field] - len(array)
            joined[field][start : ends[field]] = array
            ends[field] = start
    return joined


class DecisionBuffer:
    """`add` each step, `compute_returns`, and then take `minibatches`."""

    def __init__(self, num_slots: int, gamma: float, gae_lambda: float) -> None:
        self.num_slots = num_slots
        self.gamma = gamma
        self.gae_lambda = gae_lambda
        self.reset()

    def reset(self) -> None:
        self._inputs: list[Inputs] = []
        self._steps: list[Transition] = []
        self.values: Floats = np.empty(0, np.float32)  # of each decision
        self.returns: Floats = np.empty(0, np.float32)  # NaN where it is not known

    def add(self, inputs: Inputs, step: Transition) -> None:
        self._inputs.append(inputs)
        self._steps.append(step)

    def compute_returns(self, last_slots: Ints, last_values: Floats) -> None:
        """The lambda-returns, given the values of the decisions that follow the rollout.

        Only decisions have trained values. So where a slot stops on a forced step, or its game is
        cut short, its last decision has no known return, and earlier ones rest on that one's value.
        """
        future = np.full(self.num_slots, np.nan, np.float32)
        future[last_slots] = last_values
        returns = []
        for step in reversed(self._steps):
            future[step.terminated] = 0.0
            future[step.truncated] = np.nan
            future[step.slots] *= self.gamma
            future += step.rewards
            returns.append(future[step.slots])
            advantages = np.nan_to_num(returns[-1] - step.values)
            future[step.slots] = step.values + self.gae_lambda * advantages
        self.returns = np.concatenate(returns[::-1])
        self.values = np.concatenate([step.values for step in self._steps])
        self._inputs = [_join_and_release(self._inputs)]

    @property
    def usable(self) -> Ints:
        """The decisions whose return is known."""
        return np.flatnonzero(~np.isnan(self.returns))

    def minibatches(
        self, size: int, rng: np.random.Generator, device: torch.device
    ) -> Iterator[Minibatch]:
        """The usable decisions in a new order, in equal parts of about that size."""
        (inputs,) = self._inputs
        actions = np.concatenate([step.actions for step in self._steps])
        log_probs = np.concatenate([step.log_probs for step in self._steps])
        columns = actions, log_probs, self.returns - self.values, self.returns
        order = rng.permutation(self.usable)
        count = min(round(len(order) / size), len(order) // 2)  # advantages need a spread
        for part in np.array_split(order, max(count, 1)):
            tensors = (torch.as_tensor(column[part], device=device) for column in columns)
            yield Minibatch(inputs.take(part), *tensors)
