"""A rollout's decisions. A step in which a slot could only pass takes no time, and is not kept."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..agents.networks.inputs import Inputs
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
    columns: list[list[NDArray[Any]]] = [list(arrays) for arrays in zip(*parts, strict=True)]
    parts.clear()
    joined: list[Any] = []
    for arrays in columns:
        end = sum(map(len, arrays))
        joined.append(np.empty((end, *arrays[0].shape[1:]), arrays[0].dtype))
        while arrays:
            array = arrays.pop()
            joined[-1][end - len(array) : end] = array
            end -= len(array)
    return Inputs(*joined)


class DecisionBuffer:
    """`add` each step, `compute_returns`, and then take `minibatches`.

    With `carry_over`, a decision that still waits for its slot's next one at the end of a rollout
    goes into the following rollout. Beside a partner such waits are long, and hold most rewards.
    """

    def __init__(
        self, num_slots: int, gamma: float, gae_lambda: float, carry_over: bool = False
    ) -> None:
        self.num_slots = num_slots
        self.gamma = gamma
        self.gae_lambda = gae_lambda
        self.carry_over = carry_over
        self._waiting: tuple[Inputs, Transition] | None = None
        self.reset()

    def forget_games(self) -> None:
        """When the environment starts anew, nothing of its old games may be carried over."""
        self._waiting = None

    def reset(self) -> None:
        self._inputs: list[Inputs] = []
        self._steps: list[Transition] = []
        if self._waiting:
            self.add(*self._waiting)
            self._waiting = None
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
        if self.carry_over:
            self._waiting = self._still_waiting(last_slots)

    def _still_waiting(self, last_slots: Ints) -> tuple[Inputs, Transition]:
        """As one step: each slot's open decision, and the rewards that it has had since."""
        latest = np.full(self.num_slots, -1)
        rewards = np.zeros(self.num_slots, np.float32)
        count = 0
        for step in self._steps:
            latest[step.slots] = count + np.arange(len(step.slots))
            count += len(step.slots)
            rewards += self.gamma * step.rewards
            rewards[step.slots] = step.rewards[step.slots]
            latest[step.terminated | step.truncated] = -1
        latest[last_slots] = -1
        slots = np.flatnonzero(latest >= 0)
        decisions = latest[slots]
        no_slot = np.zeros(self.num_slots, np.bool_)
        step = Transition(
            slots=slots,
            actions=np.concatenate([step.actions for step in self._steps])[decisions],
            log_probs=np.concatenate([step.log_probs for step in self._steps])[decisions],
            values=self.values[decisions],
            rewards=rewards,
            terminated=no_slot,
            truncated=no_slot,
        )
        return self._inputs[0].take(decisions), step

    @property
    def usable(self) -> Ints:
        """The decisions whose return is known."""
        return np.flatnonzero(~np.isnan(self.returns))

    def minibatches(
        self, size: int, rng: np.random.Generator, device: torch.device, threads: int = 1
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
            yield Minibatch(inputs.take(part, threads), *tensors)
