"""One game with named agents: all that the two PettingZoo forms have in common."""

import copy
from typing import Any, Self

import numpy as np
from gymnasium import Space

from ..engine.config import Config
from ..engine.games import MAX_GAME_ID, Games
from ..engine.history import Choices
from ..engine.legality import ActionValidator
from ..engine.options import check_max_cycles, is_shaped
from ..engine.seeding import GameKey
from ..engine.simulation import fresh_seed, resampled
from ..engine.solo import SoloGame
from ..engine.spec import Spec
from ..kit.errors import UsageError, whole_number
from ..kit.game import ANY_SIDE
from ..kit.records import Floats, Mask
from . import spaces
from .rendering import RENDER_FPS, RENDER_MODES, Frame, Renderer


class MultiAgentEnv:
    def __init__(
        self,
        config: Config,
        *,
        render_mode: str | None = None,
        viewpoint: str | None = None,
        observation: str | None = None,
        mask: str = "observation",
        illegal: str = "replace",
        reward: str = "outcome",
        max_cycles: int | None = None,
        stream: str = "training",
    ) -> None:
        mission = config.mission
        self.metadata: dict[str, Any] = {
            "name": mission.id.replace("-", "_"),
            "render_modes": list(RENDER_MODES) if mission.draw else [],
            "render_fps": RENDER_FPS,
            "is_parallelizable": False,  # agents without a choice are skipped in the AEC form
        }
        self._renderer = Renderer(render_mode, mission)
        self.render_mode = self._renderer.mode
        self._viewpoint = mission.viewpoint_side(viewpoint)
        self.game_spec = spec = Spec(config, None, observation)
        self.possible_agents = list(spec.agent_names)
        self.agents: list[str] = []
        self._mask_in_info = spaces.mask_is_in_info(mask)
        self.observation_spaces = {
            name: spaces.observation_space(spec, self._mask_in_info) for name in spec.agent_names
        }
        self.action_spaces = {name: spaces.action_space(mission) for name in spec.agent_names}
        if mission.state_features:
            self.state_space = spaces.feature_space(mission.state_features)
        self.game = SoloGame(spec, is_shaped(reward), recording=self.render_mode == "ansi")
        self.max_cycles = max_cycles
        self._key = GameKey(None, stream)
        self._generator: np.random.Generator | None = None
        self._validator = ActionValidator(config, illegal)
        self._next_game = 0
        self._illegal: list[int] = []
        self._outcomes: list[int] = []
        self._terminated = False
        self._truncated = False

    def __getstate__(self) -> dict[str, Any]:
        """Without a seed, a copy draws random numbers of its own."""
        return vars(self) | ({"_generator": None} if self._key.seed is None else {})

    @property
    def games(self) -> Games:
        return self.game.games

    @property
    def max_cycles(self) -> int | None:
        return self.game.options.max_cycles or None

    @max_cycles.setter
    def max_cycles(self, cycles: int | None) -> None:
        self.game.options = self.game.options._replace(max_cycles=check_max_cycles(cycles) or 0)

    @property
    def np_random(self) -> np.random.Generator:
        """For wrappers, such as those that skip frames. The games do not draw from it."""
        if self._generator is None:
            self._generator = np.random.default_rng(self._key.seed)
        return self._generator

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self._generator = generator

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

    def simulate(self, seed: int | None = None) -> Self:
        """A copy whose dice, and all that the side which must act does not know, are drawn anew."""
        self._require_game("simulate")
        seed = fresh_seed(seed)
        other = copy.deepcopy(self)
        other._seed(seed)
        other.game.resume_at(resampled(self.games, ANY_SIDE, seed))
        return other

    def _require_game(self, method: str) -> None:
        if not self._illegal:
            raise UsageError(f"call reset() before {method}()")

    def _require_agents(self) -> None:
        if not self.agents:
            raise UsageError("no game is in progress: call reset() before step()")

    def _seed(self, seed: int) -> None:
        self._key = GameKey(seed, self._key.stream)
        self._generator = None

    def _start(self, seed: int | None, options: dict[str, Any] | None) -> None:
        game_id = self._next_game if seed is None else 0
        if options and "game_id" in options:
            game_id = whole_number("game_id", options["game_id"], 0, MAX_GAME_ID)
        if seed is not None:
            self._seed(seed)
        self.game.begin(self._key.value, game_id)
        self._next_game = game_id + 1
        self.agents = list(self.possible_agents)
        self._illegal = [0] * len(self.agents)
        self._outcomes = [0] * len(self.agents)
        self._terminated = False
        self._truncated = False
        if self.render_mode == "human":
            self.render()

    def _play(self, choices: Choices) -> dict[str, float]:
        """Play the deciding agents' legal actions, and give every agent's reward."""
        rewards, self._terminated, self._truncated = self.game.step(choices)
        if self._terminated:
            by_side = self.game.outcome
            self._outcomes = [by_side[side] for side in self.game_spec.config.seating.sides]
        if self.render_mode == "human":
            self.render()
        return dict(zip(self.possible_agents, rewards, strict=True))

    def _info(self, agent: int, mask: Mask | None) -> dict[str, Any]:
        info: dict[str, Any] = {
            "illegal_actions": self._illegal[agent],
            "outcome": self._outcomes[agent],
        }
        if self._mask_in_info:
            info["action_mask"] = mask
        return info
