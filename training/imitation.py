"""A warm start: the learner plays, and is taught what `scripted` would have done in its place."""

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from torch.nn import functional

from ..agents.loading import make_agent
from ..envs.core.records import Ints
from .ppo import DecisionBuffer, Policy
from .vec_env import MissionVecEnv


class Lesson(BaseCallback):
    """Notes the script's action in each slot, for each step of a rollout."""

    def __init__(self, env: MissionVecEnv, steps: int) -> None:
        super().__init__()
        self._env, self._steps = env, steps
        self._scripts = [make_agent("scripted", batch.spec) for batch in env.batches]
        self.advice: list[Ints] = []

    def _on_rollout_start(self) -> None:
        self.advice = []
        self._on_step()

    def _on_step(self) -> bool:
        if len(self.advice) < self._steps:
            pairs = zip(self._scripts, self._env.views, strict=True)
            self.advice.append(np.concatenate([np.ravel(s.act(view)) for s, view in pairs]))
        return True


def imitate(model: MaskablePPO, advice: Ints) -> None:
    """In place of PPO's update. `advice` has a row for each step. The value is learnt as usual."""
    buffer, policy = model.rollout_buffer, model.policy
    assert isinstance(buffer, DecisionBuffer)
    assert isinstance(policy, Policy)
    for group in policy.optimizer.param_groups:
        group["lr"] = model.lr_schedule(1)
    buffer.actions[:] = advice.reshape(buffer.actions.shape)
    for _ in range(model.n_epochs):
        for part in buffer.get(model.batch_size):
            actions = part.actions.long().flatten()
            values, log_chances, _ = policy.evaluate_actions(
                part.observations, actions, part.action_masks
            )
            error = functional.mse_loss(values.flatten(), part.returns)
            loss = model.vf_coef * error - log_chances.mean()
            policy.optimizer.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(policy.parameters(), model.max_grad_norm)
            policy.optimizer.step()
            model.logger.record_mean("train/imitation_loss", -log_chances.mean().item())
