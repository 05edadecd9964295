"""A network as a Stable-Baselines3 policy: it samples actions, and judges those that it took."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium.spaces import Space
from stable_baselines3.common.policies import BaseModel
from torch import Tensor

from ..agents.networks.base import Network
from ..agents.networks.compiled import CompiledMlp
from ..agents.networks.inputs import Inputs
from ..agents.networks.mlp_kernels import LEAST_LOG_PROB
from ..agents.networks.packing import compiles
from ..envs.engine.view import View
from ..envs.kit.errors import UsageError
from ..envs.kit.records import Floats, Ints
from .critics import Critic


class Choices(NamedTuple):
    """Each array has a value for each decision."""

    actions: Ints
    log_probs: Floats
    values: Floats


class Judgement(NamedTuple):
    """What the losses are made of, with gradients."""

    log_probs: Tensor
    entropies: Tensor
    values: Tensor
    # Beside a critic, the network's own estimates, which replays show. They steer nothing.
    shown_values: Tensor | None = None


class Policy(BaseModel):
    """Without a `critic`, the network gives the values too."""

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        network: Network,
        critic: Critic | None,
        rng: np.random.Generator,
        threads: int = 1,
    ) -> None:
        super().__init__(observation_space, action_space)
        self.network = network
        self.critic = critic
        self.rng = rng
        self.threads = threads
        self._frozen: CompiledMlp | None = None

    @property
    def torch_threads(self) -> int:
        """Beside a compiled network torch has little to do, and its idle threads would spin."""
        return 1 if compiles(self.network) else self.threads

    def read(self, view: View) -> Inputs:
        inputs = self.network.preprocessor.read(view)
        return inputs if self.critic is None else self.critic.add_inputs(inputs, view)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor, Tensor | None]:
        """Each action's log-probability, the values, and any that are only shown."""
        log_probs, values = self.network(inputs)
        if self.critic is None:
            return log_probs, values, None
        return log_probs, self.critic(inputs), values if self.network.has_value else None

    def _compiled(self) -> CompiledMlp | None:
        if self._frozen is None and compiles(self.network):
            return CompiledMlp(self.network, self.threads)
        return self._frozen

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Inside this the weights do not change, so a compiled network reads them only once."""
        with torch.no_grad():
            self._frozen = self._compiled()
        try:
            yield
        finally:
            self._frozen = None

    @torch.no_grad()
    def choose(self, inputs: Inputs) -> Choices:
        if compiled := self._compiled():
            chosen = compiled.choose(inputs, self.rng.random(len(inputs.counts))).decisions
            values = chosen.values if self.critic is None else self.critic(inputs).numpy()
            return Choices(chosen.actions, chosen.log_probs, values)
        return self._choose_in_torch(inputs)

    def _choose_in_torch(self, inputs: Inputs) -> Choices:
        log_probs, values = (tensor.cpu() for tensor in self(inputs)[:2])
        actions = self._sample(log_probs)
        chosen = log_probs.gather(1, actions[:, None])[:, 0]
        return Choices(actions.numpy(), chosen.numpy(), values.numpy())

    def _sample(self, log_probs: Tensor) -> Tensor:
        # softmax, because exp is many times slower on masked actions
        totals = log_probs.softmax(dim=1).cumsum(dim=1)
        draws = torch.from_numpy(self.rng.random((len(totals), 1), np.float32))
        return (totals > draws * totals[:, -1:]).byte().argmax(dim=1)

    def predict_values(self, inputs: Inputs) -> Floats:
        return self.choose(inputs).values

    def evaluate_actions(self, inputs: Inputs, actions: Tensor) -> Judgement:
        if compiles(self.network):
            chosen, entropies, own = CompiledMlp(self.network, self.threads).judge(inputs, actions)
            if self.critic is None:
                return Judgement(chosen, entropies, own)
            return Judgement(chosen, entropies, self.critic(inputs), own)
        log_probs, values, shown_values = self(inputs)
        entropies = -(log_probs.softmax(dim=1) * log_probs.clamp(min=LEAST_LOG_PROB)).sum(dim=1)
        chosen = log_probs.gather(1, actions[:, None])[:, 0]
        return Judgement(chosen, entropies, values, shown_values)

    @torch.no_grad()
    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: Any = None,
    ) -> tuple[Ints, Any]:
        """As `MaskablePPO.predict` asks, for one observation or one for each slot."""
        if action_masks is None:
            raise UsageError("this policy reads the legal actions, so give it action_masks")
        slots = np.ones(np.shape(observation)[:-1], np.bool_)
        inputs = self.network.preprocessor.read_arrays(observation, action_masks, slots)
        log_probs = self.network(inputs)[0].cpu()
        actions = log_probs.argmax(dim=1) if deterministic else self._sample(log_probs)
        return actions.numpy().reshape(slots.shape), state
