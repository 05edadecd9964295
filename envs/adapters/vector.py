"""Gymnasium's vector environment: `num_envs` single environments on one batch."""

from typing import Any, Self

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..engine.config import Config
from ..kit.errors import UsageError
from ..kit.records import Bools
from . import spaces
from .one_side import OneSide, StepResult, plain_seed, simulated
from .rendering import RENDER_FPS, Renderer


class MissionVectorEnv(VectorEnv[Any, Any, Any]):
    metadata = {  # noqa: RUF012
        "render_modes": ["rgb_array", "ansi"],
        "render_fps": RENDER_FPS,
        "autoreset_mode": AutoresetMode.SAME_STEP,
    }

    def __init__(
        self,
        config: Config,
        *,
        num_envs: int = 1,
        render_mode: str | None = None,
        mask: str = "observation",
        **options: Any,
    ) -> None:
        self._renderer = Renderer(render_mode, config.mission)
        self.render_mode = self._renderer.mode
        if self.render_mode == "human":
            raise UsageError("a vector environment renders as 'rgb_array' or 'ansi', not 'human'")
        self._mask_in_info = spaces.mask_is_in_info(mask)
        self._side = OneSide(config, num_envs, final_observation=True, **options)
        self.game_spec = self._side.batch.spec
        self.num_envs = num_envs
        self.single_observation_space = spaces.observation_space(self.game_spec, self._mask_in_info)
        self.single_action_space = spaces.action_space(config.mission)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if not np.all((options or {}).get("reset_mask", True)):
            raise UsageError("it resets all games or none. Give make_vec vectorization_mode='sync'")
        super().reset(seed=plain_seed(seed))
        self._side.reset(self, seed, options)
        return self._offer()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        result = self._side.step(actions)
        observations, infos = self._offer()
        ended = result.terminated | result.truncated
        if ended.any():
            infos |= _with_flags(self._final(result, ended), ended)
        return observations, result.reward, result.terminated, result.truncated, infos

    def action_masks(self) -> Bools:
        return self._side.asked().masks.astype(np.bool_)

    def simulate(self, seed: int | None = None) -> Self:
        """A copy whose dice, and all that its side does not know, are drawn anew."""
        return simulated(self, seed)

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        games = self._side.batch.games
        side = self._side.side
        return tuple(self._renderer.render(games, row, side) for row in range(self.num_envs))

    def _offer(self) -> tuple[Any, dict[str, Any]]:
        features, masks, agents = self._side.asked()
        infos: dict[str, Any] = {
            "agent": agents,
            "illegal_actions": self._side.illegal_actions.copy(),
        }
        if self._mask_in_info:
            infos["action_mask"] = masks
        everywhere = np.ones(self.num_envs, np.bool_)
        return spaces.pack(features, masks, self._mask_in_info), _with_flags(infos, everywhere)

    def _final(self, result: StepResult, ended: Bools) -> dict[str, Any]:
        features, masks, _ = self._side.asked_at_the_end()
        observations = np.full(self.num_envs, None, object)
        for row in np.flatnonzero(ended):
            observations[row] = spaces.pack(features[row], masks[row], self._mask_in_info)
        info: dict[str, Any] = {
            "outcome": result.outcome,
            "is_success": result.outcome > 0,
            "illegal_actions": result.illegal_actions,
        }
        if self._mask_in_info:
            info["action_mask"] = masks
        return {"final_obs": observations, "final_info": _with_flags(info, ended)}


def _with_flags(infos: dict[str, Any], rows: Bools) -> dict[str, Any]:
    """Gymnasium pairs each key with `_key`, which says which environments have a value."""
    return infos | {f"_{key}": rows.copy() for key in infos}
