"""A Stable-Baselines3 `VecEnv` on the batch. A slot is one seat of one game."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from ..envs.adapters import spaces
from ..envs.adapters.rendering import Renderer
from ..envs.core.batch import Batch
from ..envs.core.errors import UsageError, one_of
from ..envs.core.records import Bools, Floats
from ..envs.core.view import View
from ..envs.registry import find_mission, make_batch


class MissionVecEnv(VecEnv):
    """Observations are plain features. MaskablePPO asks for the masks; other algorithms do not."""

    def __init__(self, batch: Batch, render_mode: str | None = None, first_game: int = 0) -> None:
        self.batch = batch
        mission = batch.spec.config.mission
        self.render_mode = render_mode and one_of("render_mode", render_mode, ["rgb_array"])
        self._side = mission.sides.index(str(batch.spec.side))
        self._seed: int | None = None
        self._first_game: int | None = first_game
        self._started = time.monotonic()
        slots = batch.num_games * batch.num_seats
        super().__init__(
            slots, spaces.feature_space(mission.observation), spaces.action_space(mission)
        )
        self._returns = np.zeros(slots)
        self._lengths, self._illegal = np.zeros((2, slots), np.int64)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        # SB3 would give slot i the seed + i, and then nearby seeds would share nearly all games.
        self._seed = seed
        return [seed] * self.num_envs

    def reset(self) -> Floats:
        view = self.batch.reset(self._seed, self._first_game)
        self._seed = self._first_game = None
        self._returns[:] = self._lengths[:] = self._illegal[:] = 0
        return self._offer(view)

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = np.reshape(actions, self._view.active.shape)

    def step_wait(self) -> VecEnvStepReturn:
        before, seats = self._view, self.batch.num_seats
        view = self.batch.step(self._actions)
        rewards = np.take_along_axis(view.reward, before.agent, axis=1).reshape(-1)
        dones = np.repeat(view.terminated | view.truncated, seats)
        self._returns += rewards
        self._lengths += before.active.reshape(-1)
        self._illegal += view.illegal_actions.reshape(-1)
        infos: list[dict[str, Any]] = [{"illegal_actions": n} for n in self._illegal.tolist()]
        self._report_endings(view, dones, infos)
        self._returns[dones] = self._lengths[dones] = self._illegal[dones] = 0
        return self._offer(view), rewards, dones, infos

    def _report_endings(self, view: View, dones: Bools, infos: list[dict[str, Any]]) -> None:
        slots = np.flatnonzero(dones)
        rows, seconds = slots // self.batch.num_seats, time.monotonic() - self._started
        won, truncated = view.outcome[rows, self._side] > 0, view.truncated[rows]
        columns = slots, self._returns[slots], self._lengths[slots], won, truncated
        for slot, total, length, success, cut in zip(*(c.tolist() for c in columns), strict=True):
            episode = {"r": total, "l": length, "t": seconds}
            infos[slot] |= {"episode": episode, "is_success": success, "TimeLimit.truncated": cut}
        if view.final_observation is not None:
            finals = view.final_observation.reshape(self.num_envs, -1)[slots]
            for slot, final in zip(slots.tolist(), finals, strict=True):
                infos[slot]["terminal_observation"] = final

    def _offer(self, view: View) -> Floats:
        self._view = view
        return view.observation.reshape(self.num_envs, -1)

    def action_masks(self) -> Bools:
        return self._view.action_mask.reshape(self.num_envs, -1).view(np.bool_)

    def get_images(self) -> Sequence[Any]:
        renderer, games = Renderer("rgb_array"), self.batch.games
        return [renderer.render(games, row, self._side) for row in range(games.count)]

    def close(self) -> None:
        pass

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise UsageError("the slots share one batch, and have no attributes of their own to set")

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"the slots have no method {method_name!r}")
        masks = self.action_masks()
        return list(masks if indices is None else masks[list(self._get_indices(indices))])

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


def make_vec_env(
    mission: str,
    num_games: int = 64,
    seed: int | None = 0,
    *,
    side: str | None = None,
    render_mode: str | None = None,
    **keywords: Any,
) -> MissionVecEnv:
    """For any SB3 algorithm. Further keywords are those of `make_batch`."""
    if not keywords.pop("copy", True):
        raise UsageError("SB3 keeps observations across steps, so copy must stay true")
    side = side or find_mission(mission).sides[0]
    keywords.setdefault("final_observation", True)
    return MissionVecEnv(make_batch(mission, num_games, seed, side=side, **keywords), render_mode)
