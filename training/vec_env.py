"""A Stable-Baselines3 `VecEnv` on a batch for each side. A slot is one seat of one game."""

import time
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple, cast

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from ..envs.adapters import spaces
from ..envs.adapters.rendering import RENDER_FPS, Renderer
from ..envs.engine.batch import Batch
from ..envs.engine.games import MAX_BATCH_SIZE
from ..envs.engine.view import View
from ..envs.kit.errors import UsageError, one_of, whole_number
from ..envs.kit.records import Bools, Floats
from ..envs.making import make_batch
from ..envs.registry import find_mission
from .selfplay import Pool


class _Slots(NamedTuple):
    """What a step did, with a value for each slot."""

    reward: Floats
    done: Bools
    won: Bools
    truncated: Bools
    decided: Bools
    illegal: Bools


def _by_slot(batch: Batch, before: View, view: View) -> _Slots:
    won = np.take_along_axis(view.outcome, before.side, axis=1) > 0
    return _Slots(
        np.take_along_axis(view.reward, before.agent, axis=1).reshape(-1),
        np.repeat(view.terminated | view.truncated, batch.num_seats),
        won.reshape(-1),
        np.repeat(view.truncated, batch.num_seats),
        before.active.reshape(-1),
        view.illegal_actions.reshape(-1),
    )


def _joined(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    """From arrays of games and seats to one of slots."""
    flat = [array.reshape(-1, array.shape[-1]) for array in arrays]
    return flat[0] if len(flat) == 1 else np.concatenate(flat)


class MissionVecEnv(VecEnv):
    """Observations are plain features. MaskablePPO asks for the masks; other algorithms do not."""

    def __init__(
        self, batches: Sequence[Batch], render_mode: str | None = None, first_game: int = 0
    ) -> None:
        self.batches, self.views = batches, list[View]()
        self.mission = mission = batches[0].spec.config.mission
        self.render_mode = render_mode and one_of("render_mode", render_mode, ["rgb_array"])
        self._seed: int | None = None
        self._first_game: int | None = first_game
        self._started = time.monotonic()
        *self._splits, slots = accumulate(batch.num_games * batch.num_seats for batch in batches)
        super().__init__(
            slots,
            spaces.feature_space(batches[0].spec.observer.record),
            spaces.action_space(mission),
        )
        cast(dict[str, Any], self.metadata)["render_fps"] = RENDER_FPS
        self._returns = np.zeros(slots)
        self._lengths, self._illegal = np.zeros((2, slots), np.int64)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        # SB3 would give slot i the seed + i, and then nearby seeds would share nearly all games.
        self._seed = seed
        return [seed] * self.num_envs

    def reset(self) -> Any:
        first = self._options[0].get("game_id", self._first_game)
        self.views = [batch.reset(self._seed, first) for batch in self.batches]
        self._reset_options()
        self._seed = self._first_game = None
        self._returns[:] = self._lengths[:] = self._illegal[:] = 0
        return self._observe()

    def _observe(self) -> Any:
        return _joined([view.observation for view in self.views])

    def step_async(self, actions: np.ndarray) -> None:
        if not self.views:
            raise UsageError("call reset() before step()")
        self._actions = np.split(np.reshape(actions, self.num_envs), self._splits)

    def step_wait(self) -> VecEnvStepReturn:
        parts = []
        for number, (batch, before) in enumerate(zip(self.batches, self.views, strict=True)):
            view = batch.step(self._actions[number].reshape(before.active.shape))
            self.views[number] = view
            parts.append(_by_slot(batch, before, view))
            if isinstance(batch.opponent, Pool):
                ended = np.flatnonzero(view.terminated)
                outcomes = view.outcome[ended, before.side[ended, 0]].astype(np.int64)
                batch.opponent.note_results(before.game_id[ended], outcomes)
        step = _Slots(*map(np.concatenate, zip(*parts, strict=True)))
        self._returns += step.reward
        self._lengths += step.decided
        self._illegal += step.illegal
        infos: list[dict[str, Any]] = [{"illegal_actions": n} for n in self._illegal.tolist()]
        self._report_endings(step, infos)
        self._returns[step.done] = self._lengths[step.done] = self._illegal[step.done] = 0
        return self._observe(), step.reward, step.done, infos

    def _report_endings(self, step: _Slots, infos: list[dict[str, Any]]) -> None:
        slots, seconds = np.flatnonzero(step.done), time.monotonic() - self._started
        columns = (
            c[slots].tolist() for c in (self._returns, self._lengths, step.won, step.truncated)
        )
        for slot, total, length, success, cut in zip(slots.tolist(), *columns, strict=True):
            episode = {"r": total, "l": length, "t": seconds}
            infos[slot] |= {"episode": episode, "is_success": success, "TimeLimit.truncated": cut}
        finals = [v.final_observation for v in self.views if v.final_observation is not None]
        if finals:
            for slot, final in zip(slots.tolist(), _joined(finals)[slots], strict=True):
                infos[slot]["terminal_observation"] = final

    def action_masks(self) -> Bools:
        return _joined([view.action_mask for view in self.views]).view(np.bool_)

    def get_images(self) -> Sequence[Any]:
        """One for each game, since its slots would all show the same."""
        renderer = Renderer("rgb_array", self.mission)
        return [
            renderer.render(batch.games, row, self.mission.sides.index(str(batch.spec.side)))
            for batch in self.batches
            for row in range(batch.num_games)
        ]

    def close(self) -> None:
        pass

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise UsageError(
            "the slots share their batches, and have no attributes of their own to set"
        )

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
    keywords.setdefault("final_observation", True)
    found, games = find_mission(mission), whole_number("num_games", num_games, 1, MAX_BATCH_SIZE)
    shares = found.games_by_side(found.pick_side(side), games).items()
    batches = [make_batch(mission, count, seed, side=own, **keywords) for own, count in shares]
    return MissionVecEnv(batches, render_mode)
