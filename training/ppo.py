"""Masked PPO on a mission's batches, as a Stable-Baselines3 algorithm.

It differs from `MaskablePPO` in three ways. It reads the batches' views, and runs the network only
for the slots that have a choice, so a timestep is one unforced decision. It can start by imitating
`scripted`. And it draws only on generators of its own.

To change the method, subclass it and override `build_network`, a loss, or either half of the loop.
"""

import math
from collections import defaultdict
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import MaybeCallback
from stable_baselines3.common.utils import explained_variance, update_learning_rate
from torch import Tensor

from ..agents.inputs import Inputs
from ..agents.loading import make_agent
from ..agents.network import Network, find_device
from ..agents.neural import all_finite
from ..envs.engine.view import Agent
from ..envs.kit.errors import UsageError
from ..envs.kit.records import Ints
from .hyperparameters import Hyperparameters
from .optimizer import OPTIMIZERS
from .policy import Judgement, Policy
from .rollouts import DecisionBuffer, Minibatch, Transition
from .schedule import stage_at
from .vec_env import MissionVecEnv, SlotStep

_RECENT_EPISODES = 2000  # that the logged returns and win rates cover


class DivergenceError(UsageError):
    """Training has produced a number that is not finite. The message says which."""


class MissionPPO(MaskablePPO):
    """`seed` decides the first weights, the sampling and the shuffling, but not the games."""

    env: MissionVecEnv
    policy: Policy  # type: ignore[assignment]
    rollout_buffer: DecisionBuffer  # type: ignore[assignment]

    def __init__(
        self, env: MissionVecEnv, hp: Hyperparameters, seed: int | None = None, device: str = "cpu"
    ) -> None:
        self.hp = hp
        self.spent = 0.0  # the share of the budget
        self.stage = stage_at(hp, self.spent)
        self.rng = np.random.default_rng(seed)
        self._measures: dict[str, list[float]] = defaultdict(list)
        super().__init__(
            Policy,  # type: ignore[arg-type]
            env,
            n_steps=hp.n_steps,
            batch_size=hp.batch_size,
            n_epochs=hp.n_epochs,
            gamma=hp.gamma,
            gae_lambda=hp.gae_lambda,
            vf_coef=hp.vf_coef,
            max_grad_norm=hp.max_grad_norm,
            stats_window_size=_RECENT_EPISODES,
            device=find_device(device),
        )
        self.set_logger(Logger(folder=None, output_formats=[]))

    def _setup_model(self) -> None:
        generator = torch.Generator().manual_seed(int(self.rng.integers(2**63)))
        network = self.build_network(generator).to(self.device)
        optimizer = OPTIMIZERS[self.hp.optimizer](network.parameters(), self.hp.learning_rate)
        self.policy = Policy(
            self.observation_space, self.action_space, network, optimizer, self.rng
        )
        self.rollout_buffer = DecisionBuffer(self.n_envs, self.gamma, self.gae_lambda)

    def build_network(self, generator: torch.Generator) -> Network:
        network = Network(self.env.game_spec, self.hp.architecture)
        network.initialize(generator)
        return network

    def _setup_learn(self, *arguments: Any, **keywords: Any) -> tuple[int, BaseCallback]:
        total, callback = super()._setup_learn(*arguments, **keywords)
        self._update_current_progress_remaining(self.num_timesteps, max(total, 1))
        return total, callback

    def _update_current_progress_remaining(self, num_timesteps: int, total_timesteps: int) -> None:
        super()._update_current_progress_remaining(num_timesteps, total_timesteps)
        self.spent = num_timesteps / total_timesteps

    def iterate(self, spent: float, callback: MaybeCallback = None) -> dict[str, float]:
        """One turn of `learn`'s loop, for a caller that keeps the budget, which may be a time.

        `spent` is the share of it that is gone. Gives what the turn logged.
        """
        _, hooks = self._setup_learn(0, callback, reset_num_timesteps=False)
        self.spent = spent
        if self.collect_rollouts(self.env, hooks, self.rollout_buffer, self.n_steps):
            self.train()
        if self.ep_info_buffer and self.ep_success_buffer:
            episodes = self.ep_info_buffer
            self.logger.record("rollout/ep_rew_mean", fmean(episode["r"] for episode in episodes))
            self.logger.record("rollout/ep_len_mean", fmean(episode["l"] for episode in episodes))
            self.logger.record("rollout/success_rate", fmean(self.ep_success_buffer))
        measures = {name: float(value) for name, value in self.logger.name_to_value.items()}
        self.logger.dump(self.num_timesteps)
        return measures

    def collect_rollouts(  # type: ignore[override]
        self,
        env: MissionVecEnv,
        callback: BaseCallback,
        rollout_buffer: DecisionBuffer,
        n_rollout_steps: int,
        use_masking: bool = True,
    ) -> bool:
        """Fill the buffer. Gives False if the callback stopped it."""
        if not use_masking:
            raise UsageError("this policy scores only legal actions, so masking must stay on")
        self.stage = stage_at(self.hp, self.spent)
        self.policy.set_training_mode(False)
        rollout_buffer.reset()
        callback.on_rollout_start()

        for _ in range(n_rollout_steps):
            slots = env.deciding_slots()
            inputs = self._inputs(env)
            choices = self.policy.choose(inputs)
            if not np.isfinite(choices.values).all():
                raise DivergenceError("the value estimates are not finite")
            targets = self._teacher_actions(env) if self.stage.imitating else choices.actions

            actions = np.zeros(env.num_envs, np.int64)  # the other slots pass
            actions[slots] = choices.actions
            step = env.play(actions)
            self.num_timesteps += len(slots)
            self._note_episodes(step)

            transition = Transition(
                slots=slots,
                actions=targets,
                log_probs=choices.log_probs,
                values=choices.values,
                rewards=step.rewards,
                terminated=step.terminated,
                truncated=step.truncated,
            )
            rollout_buffer.add(inputs, transition)
            callback.update_locals(locals())
            if not callback.on_step():
                return False

        last_values = self.policy.predict_values(self._inputs(env))
        rollout_buffer.compute_returns(env.deciding_slots(), last_values)
        callback.on_rollout_end()
        return True

    def _inputs(self, env: MissionVecEnv) -> Inputs:
        return Inputs.join([self.policy.network.preprocessor.read(view) for view in env.views])

    @cached_property
    def teachers(self) -> list[Agent]:
        """Whom the policy imitates, in each batch."""
        return [make_agent("scripted", batch.spec) for batch in self.env.batches]

    def _teacher_actions(self, env: MissionVecEnv) -> Ints:
        pairs = zip(self.teachers, env.views, strict=True)
        return np.concatenate([np.asarray(agent.act(view))[view.active] for agent, view in pairs])

    def _note_episodes(self, step: SlotStep) -> None:
        endings = list(self.env.endings(step).values())
        self._update_info_buffer(endings, np.ones(len(endings), np.bool_))

    @torch.enable_grad()
    def train(self) -> None:
        """Learn from the buffer, in `n_epochs` passes."""
        buffer = self.rollout_buffer
        usable = buffer.usable
        if len(usable) < 2:  # advantages need a spread
            return
        self.policy.set_training_mode(True)
        update_learning_rate(self.policy.optimizer, self.stage.learning_rate)
        policy_loss = self.imitation_loss if self.stage.imitating else self.ppo_loss
        self._measures.clear()

        for _ in range(self.n_epochs):
            for minibatch in buffer.minibatches(self.batch_size, self.rng, self.device):
                judged = self.policy.evaluate_actions(minibatch.inputs, minibatch.actions)
                loss = policy_loss(minibatch, judged)
                loss = loss + self.vf_coef * self.value_loss(minibatch, judged)
                self.measure("loss", loss)
                self._descend(loss)
            self._n_updates += 1

        if not all_finite(self.policy.parameters()):
            raise DivergenceError("the weights are not finite")
        for name, values in self._measures.items():
            self.logger.record(f"train/{name}", fmean(values))
        explained = explained_variance(buffer.values[usable], buffer.returns[usable])
        self.logger.record("train/explained_variance", explained)
        self.logger.record("train/learning_rate", self.stage.learning_rate)

    def ppo_loss(self, minibatch: Minibatch, judged: Judgement) -> Tensor:
        """The clipped surrogate, less the entropy bonus."""
        advantages = minibatch.advantages
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        log_ratio = judged.log_probs - minibatch.old_log_probs
        ratio = log_ratio.exp()
        clipped_ratio = ratio.clamp(1 - self.hp.clip_range, 1 + self.hp.clip_range)
        surrogate_loss = -torch.min(advantages * ratio, advantages * clipped_ratio).mean()
        entropy_loss = -judged.entropies.mean()

        self.measure("policy_gradient_loss", surrogate_loss)
        self.measure("entropy_loss", entropy_loss)
        self.measure("approx_kl", (ratio - 1 - log_ratio).mean())
        self.measure("clip_fraction", (ratio != clipped_ratio).float().mean())
        return surrogate_loss + self.stage.ent_coef * entropy_loss

    def imitation_loss(self, minibatch: Minibatch, judged: Judgement) -> Tensor:
        """The cross-entropy with the teacher's actions, in positions that the policy reached."""
        loss = -judged.log_probs.mean()
        self.measure("imitation_loss", loss)
        return loss

    def value_loss(self, minibatch: Minibatch, judged: Judgement) -> Tensor:
        loss = torch.nn.functional.mse_loss(judged.values, minibatch.returns)
        self.measure("value_loss", loss)
        return loss

    def measure(self, name: str, value: Tensor) -> None:
        """Its mean over the update is logged as `train/NAME`."""
        self._measures[name].append(value.item())

    def _descend(self, loss: Tensor) -> None:
        if not math.isfinite(loss.item()):
            raise DivergenceError("the loss is not finite")
        self.policy.optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
        self.policy.optimizer.step()
