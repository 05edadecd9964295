"""Gymnasium's single environment: one policy makes each of a side's decisions in turn."""

from typing import Any, Self

import gymnasium
import numpy as np

from ..engine.config import Config
from ..kit.errors import UsageError
from ..kit.records import Bools
from . import spaces
from .one_side import Asked, OneSide, plain_seed, simulated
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
        self._renderer = Renderer(render_mode, config.mission)
        self.render_mode = self._renderer.mode
        self._mask_in_info = spaces.mask_is_in_info(mask)
        recording = self.render_mode == "ansi"
        self._side = OneSide(config, 1, restart=False, recording=recording, **options)
        self.game_spec = self._side.batch.spec
        self.observation_space = spaces.observation_space(self.game_spec, self._mask_in_info)
        self.action_space = spaces.action_space(config.mission)
        self._playing = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=plain_seed(seed))
        self._side.reset(self, seed, options)
        self._playing = True
        return self._offer(self._side.asked(), outcome=0)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise UsageError("no game is in progress: call reset() before step()")
        result = self._side.step(np.reshape(action, -1))
        terminated = bool(result.terminated[0])
        truncated = bool(result.truncated[0])
        self._playing = not (terminated or truncated)
        asked = self._side.asked() if self._playing else self._side.asked_at_the_end()
        observation, info = self._offer(asked, int(result.outcome[0]))
        return observation, float(result.reward[0]), terminated, truncated, info

    def action_masks(self) -> Bools:
        """For MaskablePPO."""
        mask: Bools = self._side.asked().masks[0].astype(np.bool_)
        return mask

    def simulate(self, seed: int | None = None) -> Self:
        """A copy whose dice, and all that its side does not know, are drawn anew."""
        return simulated(self, seed)

    def render(self) -> Any:
        if self._side.batch.games.changes == 0:
            raise UsageError("call reset() before render()")
        return self._renderer.render(self._side.batch.games, 0, self._side.side)

    def close(self) -> None:
        self._renderer.close()

    def _offer(self, asked: Asked, outcome: int) -> tuple[Any, dict[str, Any]]:
        features, masks, agents = asked
        info: dict[str, Any] = {
            "agent": int(agents[0]),
            "illegal_actions": int(self._side.illegal_actions[0]),
            "outcome": outcome,
            "is_success": outcome > 0,
        }
        if self._mask_in_info:
            info["action_mask"] = masks[0]
        if self.render_mode == "human":
            self.render()
        return spaces.pack(features[0], masks[0], self._mask_in_info), info
