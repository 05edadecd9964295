"""One game with named agents: all that the two PettingZoo forms have in common."""

from typing import Any

from gymnasium import Space

from ..engine.batch import check_max_cycles, is_shaped
from ..engine.config import Config
from ..engine.games import MAX_GAME_ID
from ..engine.legality import ActionValidator
from ..engine.solo import SoloGame
from ..engine.view import make_spec
from ..kit.errors import UsageError, whole_number
from ..kit.records import Floats, Mask
from . import spaces
from .rendering import RENDER_FPS, RENDER_MODES, Frame, Renderer


class Table:
    def __init__(
        self,
        config: Config,
        *,
        render_mode: str | None = None,
        viewpoint: str | None = None,
        mask: str = "observation",
        illegal: str = "replace",
        reward: str = "outcome",
        max_cycles: int | None = None,
        stream: str = "training",
    ) -> None:
        mission = config.mission
        self.metadata: dict[str, Any] = {
            "name": mission.id.replace("-", "_"),
            "render_modes": list(RENDER_MODES),
            "render_fps": RENDER_FPS,
            "is_parallelizable": False,  # agents without a choice are skipped in the AEC form
        }
        self._renderer = Renderer(render_mode)
        self.render_mode = self._renderer.mode
        self._viewpoint = mission.viewpoint_side(viewpoint)
        self.max_cycles = check_max_cycles(max_cycles)
        self.game_spec = make_spec(config, None)
        self.possible_agents = list(config.seating.names)
        self.agents: list[str] = []
        self._mask_in_info = spaces.mask_is_in_info(mask)
        self.observation_spaces = {
            name: spaces.observation_space(mission, self._mask_in_info)
            for name in self.possible_agents
        }
        self.action_spaces = {name: spaces.action_space(mission) for name in self.possible_agents}
        self.state_space = spaces.feature_space(mission.state_features)
        self.games = SoloGame(config, is_shaped(reward), self.render_mode == "ansi")
        self.games.seed(None, stream)
        self._stream = stream
        self._validator = ActionValidator(config, illegal)
        self._next_game = 0
        self._cycles = 0
        self._paid: list[float] = []
        self._illegal: list[int] = []
        self._outcomes: list[int] = []
        self._terminated = self._truncated = False

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def state(self) -> Floats:
        self._require_game("state")
        state: Floats = self.games.state()[0]
        return state

    def render(self) -> Frame:
        self._require_game("render")
        return self._renderer.render(self.games, 0, self._viewpoint)

    def close(self) -> None:
        self._renderer.close()

    def _require_game(self, method: str) -> None:
        if not self._paid:
            raise UsageError(f"call reset() before {method}()")

    def _require_agents(self) -> None:
        if not self.agents:
            raise UsageError("no game is in progress: call reset() before step()")

    def _start(self, seed: int | None, options: dict[str, Any] | None) -> None:
        game_id = self._next_game if seed is None else 0
        if options and "game_id" in options:
            game_id = whole_number("game_id", options["game_id"], 0, MAX_GAME_ID)
        if seed is not None:
            self.games.seed(seed, self._stream)
        self.games.begin(game_id)
        self._next_game, self._cycles = game_id + 1, 0
        self.agents = list(self.possible_agents)
        self._paid = [0.0] * len(self.agents)
        self._illegal, self._outcomes = [0] * len(self.agents), [0] * len(self.agents)
        self._terminated = self._truncated = False
        if self.render_mode == "human":
            self.render()

    def _play(self, chosen: dict[int, int]) -> dict[str, float]:
        """Play the deciding agents' legal actions, and give every agent's reward."""
        totals = self.games.step(chosen)
        rewards = dict.fromkeys(self.possible_agents, 0.0)
        if totals is not None:
            for agent, name in enumerate(self.possible_agents):
                rewards[name] = totals[agent] - self._paid[agent]
            self._paid, self._terminated = totals, bool(self.games.desk.over[0])
        self._cycles += 1
        if self._terminated:
            self._outcomes = list(map(self.games.outcome_of, self.games.config.seating.sides))
        elif self.max_cycles is not None:
            self._truncated = self._cycles >= self.max_cycles
        if self.render_mode == "human":
            self.render()
        return rewards

    def _info(self, agent: int, mask: Mask | None) -> dict[str, Any]:
        info: dict[str, Any] = {
            "illegal_actions": self._illegal[agent],
            "outcome": self._outcomes[agent],
        }
        if self._mask_in_info:
            info["action_mask"] = mask
        return info
