"""Masked PPO on a mission's batches, as a Stable-Baselines3 algorithm.

It differs from `MaskablePPO` in three ways. It reads the batches' views, and runs the network only
for the slots that have a choice, so a timestep is one unforced decision. It can start by imitating
`scripted`. And it draws only on generators of its own.

To change the method, subclass it and override a loss, a `build_` method, or a half of the loop.
"""

import math
import operator
import os
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from statistics import fmean
from typing import Any, Self

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.save_util import load_from_zip_file
from stable_baselines3.common.type_aliases import MaybeCallback
from stable_baselines3.common.utils import explained_variance, update_learning_rate
from torch import Tensor
from torch.nn.functional import mse_loss

from ..agents.devices import find_device
from ..agents.loading import make_agent
from ..agents.networks.base import Network
from ..agents.networks.building import build_network
from ..agents.networks.inputs import Inputs
from ..agents.networks.naming import imported
from ..agents.networks.own import ModuleBuilder
from ..agents.neural import agent_of, all_finite
from ..envs.engine.view import Agent, View
from ..envs.kit.errors import UsageError
from ..envs.kit.records import Ints
from ..storage.runs import SHARED
from .critics import Critic, SeparateCritic, StateCritic
from .hyperparameters import Hyperparameters, load_hyperparameters, with_network_named
from .memory import check_minibatch, check_rollout
from .optimizer import OPTIMIZERS
from .policy import Judgement, Policy
from .rollouts import DecisionBuffer, Minibatch, Transition
from .schedule import stage_at
from .vec_env import MissionVecEnv, SlotStep

_RECENT_EPISODES = 2000  # that the logged returns and win rates cover


class DivergenceError(UsageError):
    """Training has produced a number that is not finite. The message says which."""


class MissionPPO(MaskablePPO):
    """`env` comes from `make_vec_env`, and `hp` changes the default preset of its mission.

    `seed` decides the first weights, the sampling and the shuffling, but not the games. `network`
    is a name, or the class of a user's own module.
    """

    env: MissionVecEnv
    policy: Policy  # type: ignore[assignment]
    rollout_buffer: DecisionBuffer  # type: ignore[assignment]

    def __init__(
        self,
        env: MissionVecEnv,
        hp: Hyperparameters | Mapping[str, Any] | None = None,
        seed: int | None = None,
        device: str = "cpu",
        network: str | ModuleBuilder | None = None,
    ) -> None:
        if not isinstance(env, MissionVecEnv):
            raise UsageError(f"MissionPPO takes what make_vec_env returns, unwrapped, not {env!r}")
        self.spec = env.game_spec
        if not isinstance(hp, Hyperparameters):
            changes, network = with_network_named(hp, network)
            hp = load_hyperparameters(
                self.spec.config.mission, "default", changes, self.spec.observation
            )
        self.hp = hp
        self.own_module: ModuleBuilder | None = None
        if hp.architecture.is_own:
            self.own_module = imported("network", network)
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
        hp = self.hp
        check_minibatch(self.spec, hp, self.n_envs)  # first, as a huge network is slow to build
        generator = torch.Generator().manual_seed(int(self.rng.integers(2**63)))
        network = build_network(self.spec, hp.architecture, self.own_module, generator)
        check_rollout(self.spec, hp, network, self.n_envs)
        critic = self.build_critic(network, generator)
        spaces = self.observation_space, self.action_space
        self.policy = Policy(*spaces, network, critic, self.rng, self.env.batches[0].games.threads)
        self.policy.to(self.device).set_training_mode(False)
        self.policy.optimizer = self.build_optimizer(list(self.policy.parameters()))
        self.rollout_buffer = DecisionBuffer(
            self.n_envs, self.gamma, self.gae_lambda, carry_over=bool(self.env.partners)
        )
        self._dropout_seed = generator.initial_seed() // 2

    def build_critic(self, network: Network, generator: torch.Generator) -> Critic | None:
        """None lets the policy's network give the values."""
        if self.hp.critic == "state":
            width = network.preprocessor.situation_width
            return StateCritic(self.spec, width, self.hp.hidden, generator)
        if self.hp.critic == "separate":
            twin = self.hp.architecture.model_copy(update={"critic": SHARED})
            return SeparateCritic(build_network(self.spec, twin, self.own_module, generator))
        return None

    def build_optimizer(self, parameters: list[torch.nn.Parameter]) -> torch.optim.Optimizer:
        return OPTIMIZERS[self.hp.optimizer](parameters, self.hp.learning_rate)

    def _setup_learn(self, *arguments: Any, **keywords: Any) -> tuple[int, BaseCallback]:
        views = list(self.env.views)
        total, callback = super()._setup_learn(*arguments, **keywords)
        if any(map(operator.is_not, views, self.env.views)):  # SB3 has reset the environment
            self.rollout_buffer.forget_games()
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
        rollout_buffer.reset()
        callback.on_rollout_start()
        with self.policy.frozen():
            for _ in range(n_rollout_steps):
                self._collect_step(env, callback, rollout_buffer)
                if not callback.on_step():
                    return False
            last_values = self.policy.predict_values(self._inputs(env))
        rollout_buffer.compute_returns(env.deciding_slots(), last_values)
        callback.on_rollout_end()
        return True

    def _collect_step(
        self, env: MissionVecEnv, callback: BaseCallback, rollout_buffer: DecisionBuffer
    ) -> None:
        slots = env.deciding_slots()
        inputs = self._inputs(env)
        choices = self.policy.choose(inputs)
        if not np.isfinite(choices.values).all():
            raise DivergenceError("the value estimates are not finite")
        targets = self._teacher_actions(env) if self.stage.imitating else choices.actions

        actions = np.zeros(env.num_envs, np.int64)  # the other slots pass
        actions[slots] = choices.actions
        step = env.play(actions, self.hp.team_spirit)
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

    def _inputs(self, env: MissionVecEnv) -> Inputs:
        return Inputs.join([self.policy.read(view) for view in env.views])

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
        update_learning_rate(self.policy.optimizer, self.stage.learning_rate)
        policy_loss = self.imitation_loss if self.stage.imitating else self.ppo_loss
        threads = self.policy.threads
        self._measures.clear()

        self.policy.set_training_mode(True)
        with self.policy.network.randomness(self._dropout_seed + self.num_timesteps):
            for _ in range(self.n_epochs):
                for minibatch in buffer.minibatches(
                    self.hp.batch_size, self.rng, self.device, threads
                ):
                    judged = self.policy.evaluate_actions(minibatch.inputs, minibatch.actions)
                    loss = policy_loss(minibatch, judged)
                    loss = loss + self.vf_coef * self.value_loss(minibatch, judged)
                    self.measure("loss", loss)
                    self._descend(loss)
                self._n_updates += 1
        self.policy.set_training_mode(False)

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
        loss = mse_loss(judged.values, minibatch.returns)
        self.measure("value_loss", loss)
        if judged.shown_values is not None:
            loss = loss + mse_loss(judged.shown_values, minibatch.returns)
        return loss

    def measure(self, name: str, value: Tensor) -> None:
        """Its mean over the update is logged as `train/NAME`."""
        self._measures[name].append(value.item())

    def _descend(self, loss: Tensor) -> None:
        if not math.isfinite(loss.item()):
            raise DivergenceError("the loss is not finite")
        self.policy.optimizer.zero_grad()
        torch.autograd.backward(loss)
        for module in self.policy.children():  # so a critic's gradients do not shrink the policy's
            torch.nn.utils.clip_grad_norm_(module.parameters(), self.max_grad_norm)
        self.policy.optimizer.step()

    @property
    def observation(self) -> str:
        """With this and `act`, the model is an agent."""
        return self.spec.observation

    def act(self, view: View) -> Ints:
        return agent_of(self.policy.network).act(view)

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "teachers", "spec"]

    @classmethod
    def load(  # type: ignore[override]
        cls, path: str | os.PathLike[str], env: MissionVecEnv, device: str = "cpu"
    ) -> Self:
        """Of what `save` wrote. Like every SB3 file it is a pickle, so open only your own."""
        data, parameters, _ = load_from_zip_file(os.fspath(path), device=find_device(device))
        assert data is not None
        model = cls(env, data["hp"], device=device, network=data["own_module"])
        model.set_parameters(parameters)
        model.num_timesteps = data["num_timesteps"]
        return model
