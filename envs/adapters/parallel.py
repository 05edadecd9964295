"""PettingZoo's Parallel form. An agent with nothing to decide can only pass."""

from collections.abc import Mapping
from itertools import compress
from typing import Any

from pettingzoo import ParallelEnv

from ..kit.errors import UsageError, unknown
from ..kit.game import PASS
from .multi_agent import MultiAgentEnv
from .spaces import pack

ByAgent = dict[str, Any]


class MissionParallelEnv(MultiAgentEnv, ParallelEnv):  # type: ignore[misc]
    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._start(seed, options)
        return self._observe()

    def step(self, actions: dict[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        self._require_agents()
        rewards = self._play(self._check(actions))
        observations, infos = self._observe()
        if self._terminated or self._truncated:
            self.agents = []
        terminations = dict.fromkeys(rewards, self._terminated)
        return observations, rewards, terminations, dict.fromkeys(rewards, self._truncated), infos

    def _check(self, actions: dict[str, Any]) -> dict[int, int]:
        """The deciding agents' actions. If it raises, it has changed nothing."""
        if not isinstance(actions, dict) or actions.keys() != self.action_spaces.keys():
            actions = self._complete(actions)
        masks = self.game.everyone.masks
        active = self.game.everyone.active
        chosen = {}
        replaced = []
        for agent, name in enumerate(self.possible_agents):
            action, illegal = self._validator.check(actions[name], masks[agent], agent)
            if active[agent]:
                chosen[agent] = action
            if illegal:
                replaced.append(agent)
        for agent in replaced:
            self._illegal[agent] += 1
        return chosen

    def _complete(self, actions: object) -> dict[str, Any]:
        """An agent that can only pass may be left out."""
        if not isinstance(actions, Mapping):
            raise UsageError(f"actions must be a dict from agent names, not {actions!r}")
        for name in actions:
            if name not in self.action_spaces:
                raise unknown("agent", name, self.possible_agents)
        for name in compress(self.possible_agents, self.game.everyone.active):
            if name not in actions:
                raise UsageError(f"{name} must decide, and has no action")
        return dict.fromkeys(self.possible_agents, PASS) | dict(actions)

    def _observe(self) -> tuple[ByAgent, ByAgent]:
        everyone = self.game.everyone
        everyone.fill()
        observations = {}
        infos = {}
        for agent, name in enumerate(self.possible_agents):
            features, mask = everyone.rows[agent]
            mask = mask.copy()
            observations[name] = pack(features.copy(), mask, self._mask_in_info)
            infos[name] = self._info(agent, mask)
        return observations, infos
