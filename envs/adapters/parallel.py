"""PettingZoo's Parallel form. An agent with nothing to decide can only pass."""

from typing import Any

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
        return self._look()

    def step(self, actions: dict[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        self._require_agents()
        names = self.possible_agents
        chosen, replaced = self._vet(actions)
        for agent in replaced:
            self._illegal[agent] += 1
        rewards = self._play(chosen)
        observations, infos = self._look()
        if self._terminated or self._truncated:
            self.agents = []
        terminations = dict.fromkeys(names, self._terminated)
        return observations, rewards, terminations, dict.fromkeys(names, self._truncated), infos

    def _vet(self, actions: dict[str, Any]) -> tuple[dict[int, int], list[int]]:
        """The deciding agents' actions, and who gave a masked one. It changes nothing."""
        if not hasattr(actions, "keys"):
            raise UsageError(f"actions must be a dict from agent names, not {actions!r}")
        for name in actions:
            if name not in self.action_spaces:
                raise unknown("agent", name, self.possible_agents)
        chosen, replaced = {}, []
        for agent, name in enumerate(self.possible_agents):
            if self._active[agent] and name not in actions:
                raise UsageError(f"{name} must decide, and has no action")
            action, illegal = self._referee.vet(actions.get(name, PASS), self._masks[agent], agent)
            if self._active[agent]:
                chosen[agent] = action
            if illegal:
                replaced.append(agent)
        return chosen, replaced

    def _look(self) -> tuple[ByAgent, ByAgent]:
        features, masks, active = self.games.glance(list(range(len(self.possible_agents))))
        self._active: list[bool] = active.tolist()
        self._masks: list[bytes] = []
        observations, infos = {}, {}
        for agent, name in enumerate(self.possible_agents):
            mask = masks[agent].copy()
            self._masks.append(mask.tobytes())
            observations[name] = pack(features[agent].copy(), mask, self._mask_in_info)
            infos[name] = self._info(agent, mask)
        return observations, infos
