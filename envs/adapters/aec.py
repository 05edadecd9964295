"""PettingZoo's AEC form. Only agents with a real choice get a turn.

Agents that decide together are asked one by one, and none sees what the others have chosen.
"""

from itertools import compress
from typing import Any

import numpy as np
from pettingzoo import AECEnv

from ..kit.errors import unknown
from ..kit.game import PASS
from ..kit.records import Mask
from .multi_agent import MultiAgentEnv
from .spaces import pack


class MissionAECEnv(MultiAgentEnv, AECEnv):  # type: ignore[misc]
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._start(seed, options)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._open_decision()
        self._select()

    def step(self, action: Any) -> None:
        self._require_agents()
        if self._terminated or self._truncated:
            self._was_dead_step(action)
            return
        agent = self._queue[0]
        action, illegal = self._validator.check(action, self._mask_of(agent), agent)
        self._illegal[agent] += illegal
        self._chosen[self._queue.pop(0)] = action
        self._cumulative_rewards[self.agent_selection] = 0.0
        if self._queue:
            self.rewards = dict.fromkeys(self.agents, 0.0)
        else:
            self.rewards = self._play(self._chosen)
            self._accumulate_rewards()
            self._open_decision()
        self._select()

    def last(self, observe: bool = True) -> Any:
        self._require_game("last")
        return super().last(observe)

    def observe(self, agent: str) -> Any:
        self._require_game("observe")
        if agent not in self.action_spaces:
            raise unknown("agent", agent, self.possible_agents)
        index = self.possible_agents.index(agent)
        if index in self._seats:
            features, _ = self.game.seats.rows[self._seats.index(index)]
        else:
            self.game.one.agents[0] = index
            self.game.one.fill()
            features, _ = self.game.one.rows[0]
        return pack(features.copy(), self._mask_of(index), self._mask_in_info)

    def _open_decision(self) -> None:
        seats = self.game.seats
        seats.fill()
        self._seats: list[int] = seats.agents.tolist()
        # A game that has ended has no active seat, and still needs an agent selected.
        self._queue: list[int] = list(compress(self._seats, seats.active)) or self._seats[:1]
        self._chosen: dict[int, int] = {}

    def _select(self) -> None:
        names = self.possible_agents
        self.agent_selection = names[self._queue[0]]
        self.terminations = dict.fromkeys(names, self._terminated)
        self.truncations = dict.fromkeys(names, self._truncated)
        self.infos = {
            name: self._info(i, self._mask_of(i) if self._mask_in_info else None)
            for i, name in enumerate(names)
        }

    def _mask_of(self, agent: int) -> Mask:
        if agent in self._queue:
            return self.game.seats.rows[self._seats.index(agent)][1].copy()
        waiting = np.zeros(len(self.game_spec.action_names), np.int8)
        waiting[PASS] = 1
        return waiting
