"""Gymnasium's single environment: one policy makes each of a side's decisions in turn."""

from typing import Any

import gymnasium
import numpy as np

from ..engine.config import Config
from ..kit.errors import UsageError
from ..kit.records import Bools
from . import spaces
from .one_side import Turns, plain_seed
from .rendering import RENDER_FPS, RENDER_MODES, Renderer


class MissionEnv(gymnasium.Env[Any, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        config: Config,
        *,
        render_mode: str | None = None,
        mask: str = "observation",
        **options: Any,
    ) -> None:
        self._renderer = Renderer(render_mode)
        self.render_mode = self._renderer.mode
        self._mask_in_info = spaces.mask_is_in_info(mask)
        recording = self.render_mode == "ansi"
        self._turns = Turns(config, 1, restart=False, recording=recording, **options)
        self.game_spec = self._turns.batch.spec
        self.observation_space = spaces.observation_space(config.mission, self._mask_in_info)
        self.action_space = spaces.action_space(config.mission)
        self._playing = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=plain_seed(seed))
        self._turns.reset(self, options)
        self._playing = True
        return self._offer(0)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise UsageError("no game is in progress: call reset() before step()")
        result = self._turns.step(np.reshape(action, -1))
        terminated, truncated = bool(result.terminated[0]), bool(result.truncated[0])
        self._playing = not (terminated or truncated)
        observation, info = self._offer(int(result.outcome[0]))
        return observation, float(result.reward[0]), terminated, truncated, info

    def action_masks(self) -> Bools:
        """For MaskablePPO."""
        mask: Bools = self._turns.offer()[1][0].astype(np.bool_)
        return mask

    def render(self) -> Any:
        if self._turns.batch.games.changes == 0:
            raise UsageError("call reset() before render()")
        return self._renderer.render(self._turns.batch.games, 0, self._turns.side)

    def close(self) -> None:
        self._renderer.close()

    def _offer(self, outcome: int) -> tuple[Any, dict[str, Any]]:
        features, masks, agents = self._turns.offer()
        info: dict[str, Any] = {
            "agent": int(agents[0]),
            "illegal_actions": int(self._turns.illegal_actions[0]),
            "outcome": outcome,
            "is_success": outcome > 0,
        }
        if self._mask_in_info:
            info["action_mask"] = masks[0]
        if self.render_mode == "human":
            self.render()
        return spaces.pack(features[0], masks[0], self._mask_in_info), info
