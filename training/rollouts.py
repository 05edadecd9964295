"""Rollouts as the network reads them, without the steps in which a slot could only pass."""

from collections.abc import Generator, Sequence
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box, Space
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from stable_baselines3.common.buffers import RolloutBuffer
from torch import Tensor

from ..agents.inputs import Inputs, Reader
from ..envs.engine.batch import Batch
from ..storage.runs import Architecture
from .vec_env import MissionVecEnv


class InputsVecEnv(MissionVecEnv):
    """Its observation is the `Inputs` of the slots that decide, in a dict that SB3 passes on."""

    def __init__(self, batches: Sequence[Batch], network: Architecture, first_game: int) -> None:
        super().__init__(batches, first_game=first_game)
        self._reader = Reader(self.mission, network)

    def _observe(self) -> Any:
        inputs = Inputs.join([self._reader.read(view) for view in self.views])
        decides = np.concatenate([view.active.reshape(-1) for view in self.views])
        return inputs._asdict() | {"decides": decides}


def inputs_in(observation: dict[str, Any]) -> Inputs:
    return Inputs(*(observation[name] for name in Inputs._fields))


class DecisionBuffer(MaskableRolloutBuffer):
    """A step in which a slot could only pass takes no time, and stays out of the loss."""

    def __init__(self, size: int, _: Space[Any], *arguments: Any, **keywords: Any) -> None:
        super().__init__(size, Box(0, 1, (0,)), *arguments, **keywords)

    def reset(self) -> None:
        RolloutBuffer.reset(self)
        self.decided = np.zeros((self.buffer_size, self.n_envs), np.bool_)
        self._inputs: list[Inputs] = []

    def add(self, *arguments: Any, action_masks: Any = None, **keywords: Any) -> None:
        observation, *others = arguments
        self.decided[self.pos] = observation["decides"]
        self._inputs.append(inputs_in(observation))
        RolloutBuffer.add(self, self.observations[0], *others, **keywords)

    def compute_returns_and_advantage(self, last_values: Tensor, dones: np.ndarray) -> None:
        """`last_values` is NaN where the rollout ends on a forced step."""
        # The lambda-return from the next step on. A forced step hands it back untouched.
        ahead, ends = last_values.cpu().numpy(), dones
        for step in reversed(range(self.buffer_size)):
            decided, value = self.decided[step], self.values[step]
            future = np.where(ends, 0.0, np.where(decided, self.gamma, 1.0) * ahead)
            self.returns[step] = total = self.rewards[step] + future
            blend = value + self.gae_lambda * np.nan_to_num(total - value)
            ahead, ends = np.where(decided, blend, total), self.episode_starts[step] > 0
        self.usable = self.decided & ~np.isnan(self.returns)
        self.returns[:] = np.where(self.usable, self.returns, self.values)
        self.advantages = self.returns - self.values
        self._inputs = [Inputs.join(self._inputs)]

    def get(  # type: ignore[override]  # as in the class that it extends
        self, batch_size: int | None = None
    ) -> Generator[MaskableRolloutBufferSamples, None, None]:
        arrays = self.actions, self.values, self.log_probs, self.advantages, self.returns
        columns = [array[self.decided] for array in arrays]
        chosen = np.random.permutation(np.flatnonzero(self.usable[self.decided]))
        parts = min(round(len(chosen) / (batch_size or len(chosen))), len(chosen) // 2)
        for part in np.array_split(chosen, max(parts, 1)):
            tensors = [torch.as_tensor(column[part], device=self.device) for column in columns]
            yield MaskableRolloutBufferSamples._make([self._inputs[0].take(part), *tensors, None])
