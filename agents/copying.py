"""Copies of agents, so that no memory is shared between sides or between matches."""

import copy

from ..envs.engine.view import AgentChoice


def copy_agent(agent: AgentChoice) -> AgentChoice:
    return copy.deepcopy(agent)
