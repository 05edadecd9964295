"""A TorchRL environment on the batch. Each side is a group, with a place for each of its seats."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tensordict import TensorDict, TensorDictBase
from torchrl.data import Bounded, Categorical, Composite, Unbounded
from torchrl.envs import EnvBase

from ...agents.devices import find_device
from ...envs.adapters.by_side import BatchBySide, Position, Seats
from ...envs.adapters.rendering import Frame, Renderer
from ...envs.engine.spec import Spec
from ...envs.kit.errors import UsageError, one_of, whole_number
from ...envs.kit.features import FEATURE_LIMIT
from ...envs.kit.observers import feature_count
from ...envs.kit.records import Bools
from ...envs.making import read_batch_keywords
from ...envs.scenarios.files import ScenarioChoice

_DONE_KEYS = ("done", "terminated", "truncated")
_ROOT_KEYS = (*_DONE_KEYS, "state", "game_id", "next", "collector")
_FIXED_OPTIONS = {
    "copy": "TorchRL keeps tensors across steps, so they are always new",
    "final_observation": "a game's last observation is always under 'next'",
}


class MissionTorchRLEnv(EnvBase):  # type: ignore[misc]
    """All agents of a game end together, so the done flags are at the root."""

    def __init__(self, games: BatchBySide, device: torch.device) -> None:
        super().__init__(device=device, batch_size=[games.num_games])
        if taken := set(games.seats).intersection(_ROOT_KEYS):
            raise UsageError(f"TorchRL has its own use for the name of the side {taken.pop()!r}")
        self.games = games
        self.game_spec = games.spec
        self.group_map = {
            side: _seat_names(games.spec, side, count) for side, count in games.seats.items()
        }
        self._generator = np.random.default_rng(games.batch.key.seed)  # of `rand_action`
        self._make_specs()

    def _make_specs(self) -> None:
        spec = self.game_spec
        root = (self.games.num_games,)
        observations = Composite(game_id=Unbounded(root, dtype=torch.int64), shape=root)
        actions = Composite(shape=root)
        rewards = Composite(shape=root)
        if self.games.has_state:
            size = feature_count(spec.config.mission.require("state_features"))
            observations["state"] = _features(*root, size)
        for side, count in self.games.seats.items():
            shape = (*root, count)
            info = Composite(
                outcome=Bounded(-1, 1, shape, dtype=torch.float32),
                illegal_actions=_flags(*shape),
                shape=shape,
            )
            observations[side] = Composite(
                observation=_features(*shape, spec.observer.size),
                action_mask=_flags(*shape, len(spec.action_names)),
                active=_flags(*shape),
                agent=Categorical(len(spec.agent_names), shape),
                info=info,
                shape=shape,
            )
            actions[side] = Composite(
                action=Categorical(len(spec.action_names), shape), shape=shape
            )
            rewards[side] = Composite(
                reward=Unbounded((*shape, 1), dtype=torch.float32), shape=shape
            )
        self.full_observation_spec = observations
        self.full_action_spec = actions
        self.full_reward_spec = rewards
        self.full_done_spec = Composite({key: _flags(*root, 1) for key in _DONE_KEYS}, shape=root)

    def _set_seed(self, seed: int | None) -> None:
        self.games.reseed(seed)
        self._generator = np.random.default_rng(seed)

    def _reset(
        self, tensordict: TensorDictBase | None = None, seed: int | None = None, **_: Any
    ) -> TensorDictBase:
        if seed is not None:
            self._set_seed(seed)
        return self._pack(self.games.reset(self._rows(tensordict, "_reset")))

    def _reset_proc_data(
        self, tensordict: TensorDictBase | None, fresh: TensorDictBase
    ) -> TensorDictBase:
        """TorchRL's own merges the rows of every tensor, which is slow. Ours are whole already.

        Like that one, it clears the caller's other entries in the rows of a partial reset.
        """
        if tensordict is None:
            return fresh
        restarted = tensordict.pop("_reset", None)
        if restarted is not None and not restarted.all():
            for key in set(tensordict.keys(True, True)).difference(fresh.keys(True, True)):
                entry = tensordict.get(key).clone()
                entry[restarted.reshape(-1)] = 0
                tensordict.set(key, entry)
        return tensordict.update(fresh)

    def _step(self, tensordict: TensorDictBase) -> TensorDictBase:
        actions = {side: actions_of(side, tensordict) for side in self.group_map}
        position, rewards = self.games.step(actions, self._rows(tensordict, "_step"))
        after = self._pack(position)
        for side, reward in rewards.items():
            after.set((side, "reward"), torch.from_numpy(reward[..., None]))
        return after

    def rand_action(self, tensordict: TensorDictBase | None = None) -> TensorDictBase:
        """Legal actions, unlike those that the action spec draws."""
        actions = {
            side: _tensordict({"action": chosen}, chosen.shape, self.device)
            for side, chosen in self.games.random_actions(self._generator).items()
        }
        drawn = TensorDict(actions, self.batch_size, device=self.device)
        return drawn if tensordict is None else tensordict.update(drawn)

    def render(self, row: int = 0, mode: str = "rgb_array") -> Frame:
        """One game, as the side that is played knows it. Without a side, all of it."""
        games = self.games.games_in_play("render")
        mission = games.config.mission
        renderer = Renderer(one_of("mode", mode, ("rgb_array", "ansi")), mission)
        row = whole_number("row", row, 0, games.count - 1)
        return renderer.render(games, row, mission.viewpoint_side(self.game_spec.side))

    def _rows(self, tensordict: TensorDictBase | None, key: str) -> Bools | None:
        """The games that TorchRL's `_reset` or `_step` flags pick."""
        flags = None if tensordict is None else tensordict.get(key, None)
        if flags is None:
            return None
        if flags.dtype != torch.bool or flags.numel() != self.games.num_games:
            raise UsageError(
                f"{key!r} must hold one bool for each game, "
                f"not {flags.dtype} of shape {tuple(flags.shape)}"
            )
        rows: Bools = flags.cpu().numpy().reshape(-1)
        return rows

    def _pack(self, position: Position) -> TensorDictBase:
        entries: dict[str, Any] = {
            "game_id": position.game_id,
            "done": (position.terminated | position.truncated)[:, None],
            "terminated": position.terminated[:, None],
            "truncated": position.truncated[:, None],
        }
        if position.state is not None:
            entries["state"] = position.state
        for side, seats in position.sides.items():
            entries[side] = _pack_group(seats, self.device)
        return _tensordict(entries, self.batch_size, self.device)


def build_env(
    mission: str,
    num_games: int,
    seed: int | None,
    scenario: ScenarioChoice,
    state: bool | None,
    threads: int,
    device: str,
    keywords: dict[str, Any],
) -> MissionTorchRLEnv:
    for option, reason in _FIXED_OPTIONS.items():
        if option in keywords:
            raise UsageError(f"there is no option {option} here: {reason}")
    keywords = keywords | {"device": device, "state": state}
    config, options = read_batch_keywords(mission, threads, scenario, keywords)
    if state is None:
        options = replace(options, state=config.mission.state_features is not None)
    return MissionTorchRLEnv(BatchBySide(config, num_games, seed, options), find_device(device))


def _pack_group(seats: Seats, device: torch.device) -> TensorDictBase:
    shape = seats.agent.shape
    info = {"outcome": seats.outcome, "illegal_actions": seats.illegal_actions}
    entries = {
        "observation": seats.observation,
        "action_mask": seats.action_mask,
        "active": seats.active,
        "agent": seats.agent,
        "info": _tensordict(info, shape, device),
    }
    return _tensordict(entries, shape, device)


def _tensordict(
    entries: dict[str, Any], shape: tuple[int, ...], device: torch.device
) -> TensorDictBase:
    """On the CPU its tensors share the arrays' memory."""
    tensors = {
        key: torch.from_numpy(value) if isinstance(value, np.ndarray) else value
        for key, value in entries.items()
    }
    return TensorDict(tensors, shape, device=device)


def actions_of(side: str, tensordict: TensorDictBase) -> NDArray[Any]:
    actions = tensordict.get((side, "action"), None)
    if actions is None:
        raise UsageError(f"the policy must write its actions to {(side, 'action')}")
    array: NDArray[Any] = actions.numpy(force=True)
    return array


def _seat_names(spec: Spec, side: str, count: int) -> list[str]:
    """The agents' own names, unless they take turns in fewer seats."""
    number = spec.config.mission.sides.index(side)
    sides = spec.config.seating.sides
    agents = [name for name, own in zip(spec.agent_names, sides, strict=True) if own == number]
    return agents if len(agents) == count else [f"{side}_seat_{seat}" for seat in range(count)]


def _features(*shape: int) -> Bounded:
    return Bounded(-FEATURE_LIMIT, FEATURE_LIMIT, shape, dtype=torch.float32)


def _flags(*shape: int) -> Categorical:
    return Categorical(2, shape, dtype=torch.bool)
