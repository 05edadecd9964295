"""A TorchRL policy as an agent."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from tensordict import TensorDict, TensorDictBase
from torchrl.envs import (
    Compose,
    ExplorationType,
    InitTracker,
    TensorDictPrimer,
    TransformedEnv,
    set_exploration_type,
)

from ...agents.sampling import sample_actions
from ...envs.engine.spec import Spec
from ...envs.engine.view import View
from ...envs.kit.errors import UsageError
from ...envs.kit.game import PASS
from ...envs.kit.records import Ints
from .env import MissionTorchRLEnv, actions_of

Key = str | tuple[str, ...]
_SEEN = ("observation", "action_mask", "active", "agent")


class TorchRLAgent:
    """The policy gets what its environment would give it, but nothing of the other side's.

    A group that is not this agent's to play has zeros, and can only pass.
    """

    label = "torchrl"

    def __init__(self, policy: Callable[[Any], Any], env: Any, greedy: bool) -> None:
        if not callable(policy):
            raise UsageError(f"the policy must be a module or function, not {policy!r}")
        if not isinstance(greedy, bool):
            raise UsageError(f"greedy must be true or false, not {greedy!r}")
        base, transforms = _unwrap(env)
        self.policy = policy
        self.greedy = greedy
        self.observation = base.game_spec.observation
        self._mission = base.game_spec.config.mission.id
        self._groups = list(base.group_map)
        self._device = base.device
        # What a recurrent policy remembers, as it is in one game at the start.
        self._blank_memory = {
            key: env.full_observation_spec[key].zero()[0]
            for primer in transforms
            if isinstance(primer, TensorDictPrimer)
            for key in primer.primers.keys(True, True)
        }
        self._memory: dict[Key, torch.Tensor] = {}
        self.stateless = not self._blank_memory
        seen = {(group, name) for group in self._groups for name in _SEEN}
        _check_inputs(policy, seen, {"is_init", *self._blank_memory}, transforms)

    def act(self, view: View) -> Ints:
        view = view.with_observation(self.observation)
        self._check_game(view.spec)
        places = {group: _Places(view, group) for group in self._groups}
        given = TensorDict(
            {group: own.gather(view) for group, own in places.items()}, [len(view.first)]
        )
        given["is_init"] = torch.tensor(view.first)[:, None]
        given = given.to(self._device).update(self._recall(view))
        with torch.no_grad(), set_exploration_type(ExplorationType.DETERMINISTIC):
            output = self.policy(given)
        self._remember(view, output)
        if not self.greedy:
            return self._sample(view, places, output)
        actions = np.zeros(view.active.shape, np.int64)
        for group, own in places.items():
            if own.in_view.any():
                actions[own.in_view] = actions_of(group, output)[own.in_group]
        return actions

    def _check_game(self, spec: Spec) -> None:
        config = spec.config
        if config.mission.id != self._mission:
            raise UsageError(f"the policy trained on {self._mission}, not {config.mission.id}")
        for number, side in enumerate(config.mission.sides):
            played = spec.side in (None, side) and config.seating.seats[number]
            if played and side not in self._groups:
                raise UsageError(
                    f"the policy was trained to play the {self._groups[0]}, not the {side}. "
                    "Choose the side with side="
                )

    def _recall(self, view: View) -> dict[Key, torch.Tensor]:
        first = torch.tensor(view.first, device=self._device)
        for key, blank in self._blank_memory.items():
            if key not in self._memory or len(self._memory[key]) != len(first):
                self._memory[key] = blank.expand(len(first), *blank.shape).clone()
            self._memory[key][first] = blank
        return {key: memory.clone() for key, memory in self._memory.items()}

    def _remember(self, view: View, output: TensorDictBase) -> None:
        """Only where it has decided. An opponent is also shown games that do not wait for it."""
        sides = view.spec.config.mission.sides
        for key, memory in self._memory.items():
            decided = view.active
            if key[0] in self._groups:
                decided = decided & (view.side == sides.index(key[0]))
            rows = torch.from_numpy(decided.any(axis=1))
            if (new := output.get(("next", key), None)) is not None:
                memory[rows] = new[rows]

    def _sample(self, view: View, places: dict[str, "_Places"], output: TensorDictBase) -> Ints:
        """With the game's own random numbers, so that no result depends on torch's."""
        logits = np.zeros(view.action_mask.shape, np.float32)
        for group, own in places.items():
            if not own.in_view.any():
                continue
            if (written := output.get((group, "logits"), None)) is None:
                raise UsageError(f"greedy=False needs a policy that writes {(group, 'logits')}")
            logits[own.in_view] = written.float().numpy(force=True)[own.in_group]
        legal = np.where(view.action_mask, logits, -np.inf)[view.active]
        return sample_actions(view, np.exp(legal - legal.max(axis=1, keepdims=True)))


class _Places:
    """Where the seats of one side are in a view, and where they go in its group."""

    def __init__(self, view: View, group: str) -> None:
        config = view.spec.config
        side = config.mission.sides.index(group)
        self.seats = config.seating.seats[side]
        self.in_view = view.side == side
        seats = self.in_view.cumsum(axis=1) - 1
        self.in_group = self.in_view.nonzero()[0], seats[self.in_view]

    def gather(self, view: View) -> TensorDictBase:
        shape = len(view.first), self.seats
        arrays = {}
        for name in _SEEN:
            source = getattr(view, name)
            array = np.zeros((*shape, *source.shape[2:]), source.dtype)
            if name == "action_mask":
                array = array.astype(np.bool_)
                array[..., PASS] = True
            array[self.in_group] = source[self.in_view]
            arrays[name] = torch.from_numpy(array)
        return TensorDict(arrays, shape)


def _unwrap(env: Any) -> tuple[MissionTorchRLEnv, list[Any]]:
    transforms: list[Any] = []
    while isinstance(env, TransformedEnv):
        transforms += _flattened(env.transform)
        env = env.base_env
    if not isinstance(env, MissionTorchRLEnv):
        raise UsageError(f"env must come from make_torchrl_env, and not be a {type(env).__name__}")
    return env, transforms


def _flattened(transform: Any) -> Iterator[Any]:
    if isinstance(transform, Compose):
        for part in transform:
            yield from _flattened(part)
    else:
        yield transform


def _check_inputs(
    policy: object, seen: set[tuple[str, str]], kept: set[Key], transforms: list[Any]
) -> None:
    """Refuse a policy that would silently get other inputs than it trained on."""
    reads = set(getattr(policy, "in_keys", seen))
    for transform in transforms:
        if isinstance(transform, InitTracker | TensorDictPrimer):
            continue
        if reads.intersection(transform.out_keys or ()) or transform.in_keys_inv:
            raise UsageError(
                f"an agent does not run the environment's transforms, and the policy depends on "
                f"{type(transform).__name__}. Make that a part of the policy, with "
                "TensorDictSequential, and give the environment without it"
            )
    if "state" in reads:
        raise UsageError("the policy reads 'state', which holds secrets and is only for critics")
    if missing := reads - seen - kept:
        raise UsageError(f"the policy reads {min(missing, key=str)!r}, which an agent is not given")
