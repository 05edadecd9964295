"""PettingZoo's Parallel form. An agent with nothing to decide can only pass."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from ..core.errors import UsageError, unknown
from ..core.game import PASS
from .spaces import pack
from .table import Table

ByAgent = dict[str, Any]


class MissionParallelEnv(Table, ParallelEnv):  # type: ignore[misc]
    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._start(seed, options)
        self._everyone = np.arange(len(self.agents))[None]
        return self._look()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        self._require_agents()
        names = self.possible_agents
        if not isinstance(actions, Mapping):
            raise UsageError(f"actions must be a dict from agent names, not {actions!r}")
        for name in actions:
            if name not in self.action_spaces:
                raise unknown("agent", name, names)
        deciding, chosen, replaced = [], [], []
        for agent, name in enumerate(names):
            if self._active[agent] and name not in actions:
                raise UsageError(f"{name} must decide, and has no action")
            action, illegal = self._referee.vet(actions.get(name, PASS), self._masks[agent], agent)
            if self._active[agent]:
                deciding.append(agent)
                chosen.append(action)
            if illegal:
                replaced.append(agent)
        for agent in replaced:  # only now, since an error above must leave all as it was
            self._illegal[agent] += 1
        rewards = dict(zip(names, self._play(deciding, chosen), strict=True))
        observations, infos = self._look()
        if self._terminated or self._truncated:
            self.agents = []
        terminations = dict.fromkeys(names, self._terminated)
        return observations, rewards, terminations, dict.fromkeys(names, self._truncated), infos

    def _look(self) -> tuple[ByAgent, ByAgent]:
        features, masks, active = self.games.look(self._everyone)
        self._masks, self._active = masks[0].copy(), active[0].tolist()
        observations, infos = {}, {}
        for agent, name in enumerate(self.possible_agents):
            mask = masks[0, agent]
            observations[name] = pack(features[0, agent], mask, self._mask_in_info)
            infos[name] = self._info(agent, mask)
        return observations, infos
