"""A Stable-Baselines3 model as an agent. Its policy's class and spaces say how it plays."""

import hashlib
from typing import Any, cast

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from sb3_contrib.common.recurrent.policies import RecurrentActorCriticPolicy
from sb3_contrib.qrdqn.policies import QRDQNPolicy
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.dqn.policies import DQNPolicy

from ..envs.engine.spec import Spec
from ..envs.engine.view import View
from ..envs.kit.errors import UsageError
from ..envs.kit.mission import Mission
from ..envs.kit.records import Floats, Ints
from ..envs.registry import MISSIONS
from ..storage.runs import HASHED
from .sampling import sample_actions
from .sb3_models import FEATURES, MASK, Arrays, Model

_ACTOR_CRITICS = (ActorCriticPolicy, MaskableActorCriticPolicy)
_Q_LEARNERS = (DQNPolicy, QRDQNPolicy)


class Sb3Agent:
    """It plays as the model's `predict` does, but draws on `view.seed` alone.

    By default only a model that trained with masks gets them: another may have learned that a
    masked action stands for the first legal one.
    """

    stateless = True

    def __init__(
        self,
        model: Model,
        spec: Spec,
        greedy: bool = True,
        masked: bool | None = None,
        observation: str | None = None,
    ) -> None:
        self._model = model
        self._maskable = isinstance(model.policy, MaskableActorCriticPolicy)
        self.greedy = _flag("greedy", greedy)
        self.masked = self._maskable if masked is None else _flag("masked", masked)
        _check_policy(model.policy)
        self.observation = _find_observer(model.policy, spec.config.mission, observation)

    @property
    def version(self) -> str:
        """Of the weights as they are now, since a model in memory may train on."""
        digest = hashlib.sha256()
        for tensor in self._model.policy.state_dict().values():
            digest.update(tensor.detach().cpu().double().numpy().tobytes())
        if self._model.normalizer:
            digest.update(self._model.normalizer.to_bytes())
        version = HASHED + digest.hexdigest()[:12]
        if self.masked == self._maskable:
            return version
        return f"{version}, {'masked' if self.masked else 'unmasked'}"

    def act(self, view: View) -> Ints:
        if not self.greedy:
            return sample_actions(view, self.policy_and_value(view)[0])
        actions = np.zeros(view.active.shape, np.int64)
        if view.active.any():
            actions[view.active] = self._forward(view, False)[0].argmax(dim=1).numpy()
        return actions

    def policy_and_value(self, view: View) -> tuple[Floats, Floats]:
        """For each active seat, the chance of each action, and the value."""
        if not view.active.any():
            return np.zeros((0, view.action_mask.shape[-1]), np.float32), np.zeros(0, np.float32)
        scores, values = self._forward(view, True)
        if isinstance(self._model.policy, _Q_LEARNERS):
            return _epsilon_greedy(scores, self._model.exploration_rate).numpy(), values.numpy()
        return scores.softmax(dim=1).numpy(), values.numpy()

    def _forward(self, view: View, with_critic: bool) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits or Q-values of the actions, and the values, for each active seat."""
        policy = self._model.policy
        inputs = self._inputs(view.with_observation(self.observation))
        was_training = policy.training
        policy.set_training_mode(False)
        try:
            with torch.no_grad(), torch.autocast(policy.device.type, enabled=False):
                scores = _scores(policy, inputs).float().cpu()
                if self.masked:
                    scores[torch.as_tensor(view.action_mask[view.active] == 0)] = -torch.inf
                if with_critic and isinstance(policy, _ACTOR_CRITICS):
                    return scores, policy.predict_values(inputs).float().cpu().flatten()
                return scores, scores.amax(dim=1)
        finally:
            policy.set_training_mode(was_training)

    def _inputs(self, view: View) -> Any:
        policy = self._model.policy
        parts: Arrays = {
            FEATURES: view.observation[view.active],
            MASK: view.action_mask[view.active],
        }
        if self._model.normalizer:
            parts = self._model.normalizer.apply(parts)
        tensors = {key: torch.as_tensor(part, device=policy.device) for key, part in parts.items()}
        if isinstance(policy.observation_space, spaces.Dict):
            return {key: tensors[key] for key in policy.observation_space.spaces}
        return tensors[FEATURES]


def _scores(policy: Any, inputs: Any) -> torch.Tensor:
    if isinstance(policy, DQNPolicy):
        scores = policy.q_net(inputs)
    elif isinstance(policy, QRDQNPolicy):
        scores = policy.quantile_net(inputs).mean(dim=1)
    else:
        scores = policy.get_distribution(inputs).distribution.logits.clone()
    return cast(torch.Tensor, scores)


def _epsilon_greedy(q_values: torch.Tensor, epsilon: float) -> torch.Tensor:
    allowed = q_values.isfinite()
    best = torch.nn.functional.one_hot(q_values.argmax(dim=1), q_values.shape[1])
    return (1 - epsilon) * best + epsilon * allowed / allowed.sum(dim=1, keepdim=True)


def _flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise UsageError(f"{name} must be true or false, not {value!r}")
    return value


def _check_policy(policy: Any) -> None:
    kind = type(policy).__name__
    if isinstance(policy, RecurrentActorCriticPolicy):
        raise UsageError(
            f"an SB3 model with a {kind} has memory, so it needs an agent of your own that keeps "
            "its states"
        )
    if not isinstance(policy, _ACTOR_CRITICS + _Q_LEARNERS):
        raise UsageError(
            f"an SB3 model with a {kind} is no agent. "
            "Those of MaskablePPO, PPO, A2C, TRPO, DQN and QRDQN are"
        )
    if not all(weights.isfinite().all() for weights in policy.parameters()):
        raise UsageError("the SB3 model has weights that are not finite, so its training diverged")


def _find_observer(policy: Any, mission: Mission, wanted: str | None) -> str:
    names = list(mission.observers) if wanted is None else [mission.observer_name(wanted)]
    fitting = [name for name in names if _fits(policy, mission, name)]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise UsageError(
            f"the SB3 model fits the observations {' and '.join(fitting)} of {mission.id}. "
            "Say which one it trained on with the option observation"
        )
    offered = ", ".join(f"({mission.observer(name).size},) for {name}" for name in names)
    others = [
        other.id
        for other in MISSIONS
        if other.id != mission.id and any(_fits(policy, other, name) for name in other.observers)
    ]
    raise UsageError(
        f"the SB3 model does not fit {mission.id}. It reads {_shape(policy.observation_space)} and "
        f"picks from {policy.action_space}. The mission's observations are {offered}, and its "
        f"actions Discrete({len(mission.actions)})"
        + (f". The model fits {' and '.join(others)}" if others else "")
    )


def _fits(policy: Any, mission: Mission, observation: str) -> bool:
    """A model reads plain features, or the Gymnasium form's dict of features and mask."""
    actions = len(mission.actions)
    features = (mission.observer(observation).size,)
    readable = [features, {FEATURES: features}, {FEATURES: features, MASK: (actions,)}]
    space = policy.action_space
    picks = isinstance(space, spaces.Discrete) and (space.start, space.n) == (0, actions)
    return picks and _shape(policy.observation_space) in readable


def _shape(space: spaces.Space[Any]) -> object:
    if isinstance(space, spaces.Dict):
        return {key: _shape(part) for key, part in space.spaces.items()}
    return space.shape if isinstance(space, spaces.Box) else space
