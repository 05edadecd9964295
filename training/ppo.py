"""MaskablePPO with our network, learning only from real decisions."""

from collections.abc import Callable, Generator
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.buffers import BaseBuffer
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from ..agents.network import Network
from ..envs.core.errors import UsageError
from ..envs.core.records import Bools
from .hyperparameters import Hyperparameters
from .imitation import Lesson
from .vec_env import MissionVecEnv

MAX_ROLLOUT_BYTES = 8 * 2**30


class Policy(MaskableActorCriticPolicy):
    """Only what `MaskablePPO.learn` calls. SB3's distribution classes are slow, so none is used."""

    def __init__(self, *arguments: Any, network: Network) -> None:
        self._given = (network,)  # in a tuple, since a module cannot be assigned this early
        super().__init__(*arguments)

    def _build(self, lr_schedule: Schedule) -> None:
        (self.network,) = self._given
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5, fused=True)

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        masks = torch.as_tensor(action_masks, device=obs.device)
        log_chances, values = self.network(obs, masks)
        # softmax, because exp is many times slower on the huge logits of masked actions
        totals = log_chances.softmax(dim=1).cumsum(dim=1)
        draws = torch.rand(len(obs), 1, device=obs.device) * totals[:, -1:]
        actions = (totals > draws).byte().argmax(dim=1)
        return actions, values, log_chances.gather(1, actions[:, None])[:, 0]

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_chances, values = self.network(obs, action_masks)
        entropy = -(log_chances.softmax(dim=1) * log_chances).sum(dim=1)
        return values, log_chances.gather(1, actions[:, None])[:, 0], entropy

    def predict_values(self, obs: Any) -> Tensor:
        values: Tensor = self.network(obs, None)[1]
        return values


class DecisionBuffer(MaskableRolloutBuffer):
    """A step in which a slot could only pass takes no time, and stays out of the loss."""

    def __init__(self, *arguments: Any, next_masks: Callable[[], Bools], **keywords: Any) -> None:
        self._next_masks = next_masks
        super().__init__(*arguments, **keywords)

    def reset(self) -> None:
        if hasattr(self, "action_masks"):  # SB3 would allocate every array anew
            BaseBuffer.reset(self)
        else:
            super().reset()
            self.action_masks = self.action_masks.astype(np.bool_)

    def compute_returns_and_advantage(self, last_values: Tensor, dones: np.ndarray) -> None:
        self.decided = self.action_masks.sum(axis=2) > 1
        # The lambda-return from the next step on. A forced step hands it back untouched.
        # The value of a forced step is never trained, so a rollout that ends on one has none.
        ahead = np.where(
            self._next_masks().sum(axis=1) > 1, last_values.cpu().numpy()[:, 0], np.nan
        )
        ends = dones
        for step in reversed(range(self.buffer_size)):
            decided, value = self.decided[step], self.values[step]
            future = np.where(ends, 0.0, np.where(decided, self.gamma, 1.0) * ahead)
            self.returns[step] = total = self.rewards[step] + future
            blend = value + self.gae_lambda * np.nan_to_num(total - value)
            ahead, ends = np.where(decided, blend, total), self.episode_starts[step] > 0
        self._usable = self.decided & ~np.isnan(self.returns)
        self.returns[:] = np.where(np.isnan(self.returns), self.values, self.returns)
        self.advantages = self.returns - self.values

    def get(  # type: ignore[override]  # as in the class that it extends
        self, batch_size: int | None = None
    ) -> Generator[MaskableRolloutBufferSamples, None, None]:
        chosen = np.random.permutation(np.flatnonzero(self._usable))
        if len(chosen) < 2:  # SB3 needs one minibatch with a spread; forced steps move no logit
            chosen = np.arange(self.decided.size)
        arrays = (
            self.observations,
            self.actions,
            self.values,
            self.log_probs,
            self.advantages,
            self.returns,
            self.action_masks,
        )
        flat = [array.reshape(self.decided.size, *array.shape[2:]) for array in arrays]
        parts = min(round(len(chosen) / (batch_size or len(chosen))), len(chosen) // 2)
        for part in np.array_split(chosen, max(parts, 1)):
            yield MaskableRolloutBufferSamples(
                *(torch.as_tensor(array.take(part, axis=0), device=self.device) for array in flat)
            )


class Model(MaskablePPO):
    """While it has a lesson, it imitates in place of PPO's update. The value is learnt as usual."""

    lesson: Lesson | None = None

    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: Any = None) -> None:
        ended = np.flatnonzero(dones)  # SB3 would look through every slot
        super()._update_info_buffer([infos[slot] for slot in ended], dones[ended])

    def train(self) -> None:
        if self.lesson is None:
            super().train()
            return
        buffer, policy = self.rollout_buffer, self.policy
        self._update_learning_rate(policy.optimizer)
        buffer.actions[:] = np.reshape(self.lesson.advice, buffer.actions.shape)
        for _ in range(self.n_epochs):
            for part in buffer.get(self.batch_size):
                values, log_chances, _ = policy.evaluate_actions(
                    part.observations, part.actions.long().flatten(), part.action_masks
                )
                surprise = -log_chances.mean()
                error = torch.nn.functional.mse_loss(values.flatten(), part.returns)
                policy.optimizer.zero_grad()
                torch.autograd.backward(surprise + self.vf_coef * error)
                torch.nn.utils.clip_grad_norm_(policy.parameters(), self.max_grad_norm)
                policy.optimizer.step()
                self.logger.record("train/imitation_loss", surprise.item())


def build_model(
    env: MissionVecEnv, hp: Hyperparameters, torch_seed: int, device: torch.device
) -> Model:
    mission = env.mission
    if (needed := 4 * hp.n_steps * env.num_envs * len(mission.features)) > MAX_ROLLOUT_BYTES:
        raise UsageError(
            f"num_games and n_steps ask for a rollout of {needed / 2**30:.0f} GiB, "
            f"and the limit is {MAX_ROLLOUT_BYTES // 2**30}"
        )
    # Not through SB3's `seed`, which would seed the games too.
    torch.manual_seed(torch_seed)
    np.random.seed(torch_seed)
    return Model(
        Policy,
        env,
        rollout_buffer_class=DecisionBuffer,
        rollout_buffer_kwargs={"next_masks": env.action_masks},
        policy_kwargs={"network": Network(mission, hp.architecture)},
        stats_window_size=2000,
        device=device,
        n_steps=hp.n_steps,
        batch_size=hp.batch_size,
        n_epochs=hp.n_epochs,
        learning_rate=hp.learning_rate,
        gamma=hp.gamma,
        gae_lambda=hp.gae_lambda,
        clip_range=hp.clip_range,
        ent_coef=hp.ent_coef,
        vf_coef=hp.vf_coef,
        max_grad_norm=hp.max_grad_norm,
    )
