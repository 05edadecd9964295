"""MaskablePPO with our network, learning only from real decisions."""

from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from ..agents.network import Network
from ..envs.kit.errors import UsageError
from .hyperparameters import Hyperparameters
from .imitation import Lesson
from .optimizer import OPTIMIZERS
from .rollouts import DecisionBuffer, InputsVecEnv, inputs_in

MAX_ROLLOUT_BYTES = 8 * 2**30


class Policy(MaskableActorCriticPolicy):
    """Only what `MaskablePPO.learn` calls. SB3's distribution classes are slow, so none is used."""

    def __init__(self, *arguments: Any, network: Network, optimizer: str) -> None:
        self._given = network, optimizer  # in a tuple, since a module cannot be assigned this early
        super().__init__(*arguments)

    def _build(self, lr_schedule: Schedule) -> None:
        self.network, optimizer = self._given
        self.optimizer = OPTIMIZERS[optimizer](self.parameters(), lr_schedule(1))

    def forward(
        self, obs: Any, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_chances, values = self.network(inputs_in(obs))
        # softmax, because exp is many times slower on the huge logits of masked actions
        totals = log_chances.softmax(dim=1).cumsum(dim=1)
        draws = torch.rand(len(totals), 1, device=totals.device) * totals[:, -1:]
        actions = (totals > draws).byte().argmax(dim=1)
        log_chances = log_chances.gather(1, actions[:, None])[:, 0]
        return _by_slot(obs, actions), _by_slot(obs, values[:, 0]), _by_slot(obs, log_chances)

    def evaluate_actions(
        self, obs: Any, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_chances, values = self.network(obs)
        entropy = -(log_chances.softmax(dim=1) * log_chances).sum(dim=1)
        return values, log_chances.gather(1, actions[:, None])[:, 0], entropy

    def predict_values(self, obs: Any) -> Tensor:
        """NaN where a slot has no decision, since the value of those is never trained."""
        values = _by_slot(obs, self.network(inputs_in(obs))[1][:, 0])
        return values.masked_fill(~obs["decides"], torch.nan)


def _by_slot(obs: dict[str, Tensor], values: Tensor) -> Tensor:
    return values.new_zeros(len(obs["decides"])).masked_scatter_(obs["decides"], values)


class Model(MaskablePPO):
    """While it has a lesson, it imitates in place of PPO's update. The value is learnt as usual."""

    lesson: Lesson | None = None

    def _update_info_buffer(self, infos: list[dict[str, Any]], dones: Any = None) -> None:
        ended = np.flatnonzero(dones)  # SB3 would look through every slot
        super()._update_info_buffer([infos[slot] for slot in ended], dones[ended])

    def train(self) -> None:
        buffer, policy = self.rollout_buffer, self.policy
        assert isinstance(buffer, DecisionBuffer)
        if buffer.usable.sum() < 2:  # advantages need a spread
            return
        if self.lesson is None:
            super().train()
            return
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
    env: InputsVecEnv, hp: Hyperparameters, torch_seed: int, device: torch.device
) -> Model:
    mission = env.mission
    if (needed := 4 * hp.n_steps * env.num_envs * mission.observer().size) > MAX_ROLLOUT_BYTES:
        raise UsageError(
            f"num_games and n_steps ask for a rollout of {needed / 2**30:.0f} GiB, "
            f"and the limit is {MAX_ROLLOUT_BYTES // 2**30}"
        )
    # Not through SB3's `seed`, which would seed the games too.
    torch.manual_seed(torch_seed)
    np.random.seed(torch_seed)
    network = Network(mission, hp.architecture)
    return Model(
        Policy,
        env,
        rollout_buffer_class=DecisionBuffer,
        policy_kwargs={"network": network, "optimizer": hp.optimizer},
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
