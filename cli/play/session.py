"""A person's series of games, and the agents that they may ask for a hint."""

import secrets
from collections.abc import Sequence

from ...agents.loading import built_in_agents, label_of, make_agent, sides_of
from ...envs.engine.config import Config
from ...envs.engine.spec import Spec
from ...envs.engine.view import AgentChoice
from ...envs.kit.errors import UsageError, one_of, whole_number
from .human_game import HumanGame

_ADVISERS = ("scripted", "search", "expert")


class Session:
    """Each new game is the next of the seed, which stays secret because it gives the dice."""

    def __init__(
        self,
        config: Config,
        side: str | None = None,
        opponent: AgentChoice | None = None,
        hints: Sequence[AgentChoice] = (),
        seed: int | None = None,
        device: str = "cpu",
    ) -> None:
        mission = config.mission
        mission.require("draw")
        self.config = config
        self._opponent = opponent
        self._device = device
        self._seed = secrets.randbits(48) if seed is None else whole_number("seed", seed, 0)
        against = mission.sides if opponent is None else sides_of(opponent, mission)
        self.sides = [own for own in mission.sides if mission.other_side(own) in against]
        built_in = [name for name in _ADVISERS if name in built_in_agents(mission)]
        advisers = [*hints, *built_in, *([] if opponent is None else [opponent])]
        self._advisers = {label_of(agent): agent for agent in advisers}
        for agent in hints:  # a mistake shows now, and not in the middle of a game
            make_agent(agent, Spec(config.seated, sides_of(agent, mission)[0]), device)
        self.revision = 0
        self._games = 0
        self.game = self._start(self.sides[0] if side is None else side)

    def _start(self, side: str) -> HumanGame:
        mission = self.config.mission
        side = one_of("side", side, mission.sides)
        opponent = mission.default_opponent(side) if self._opponent is None else self._opponent
        game = HumanGame(self.config, side, opponent, self._seed, self._games, self._device)
        self._games += 1
        return game

    def new_game(self, side: int) -> None:
        if not 0 <= side < len(self.sides):
            raise UsageError("There is no such side.")
        self.game = self._start(self.sides[side])

    @property
    def advisers(self) -> list[str]:
        mission = self.config.mission
        side = self.game.side
        return [name for name, agent in self._advisers.items() if side in sides_of(agent, mission)]

    def hint(self, adviser: int) -> int:
        if not 0 <= adviser < len(self.advisers):
            raise UsageError("There is no such adviser.")
        return self.game.hint(self._advisers[self.advisers[adviser]], self._device)
