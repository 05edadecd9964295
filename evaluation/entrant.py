"""An agent in a tournament: timed, and kept from ending it."""

import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..agents.loading import identity, make_agent
from ..envs.engine.legality import ActionValidator
from ..envs.engine.spec import Spec
from ..envs.engine.view import Agent, AgentChoice, View, observation_of


@dataclass(eq=False)
class Entrant:
    label: str
    choice: AgentChoice
    sides: tuple[str, ...]
    identity: dict[str, Any] = field(default_factory=lambda: identity(object()))
    seconds: float = 0.0
    decisions: int = 0
    illegal_actions: int = 0


class ForfeitError(Exception):
    def __init__(self, side: str, cause: BaseException) -> None:
        super().__init__(f"{type(cause).__name__}: {cause}")
        self.side = side


class Seated:
    """Whatever goes wrong in the agent becomes a `ForfeitError`."""

    def __init__(self, entrant: Entrant, choice: AgentChoice, device: str, spec: Spec) -> None:
        self._entrant, self._side = entrant, str(spec.side)
        self._validator, self._warm = ActionValidator(spec.config, "replace"), False
        try:
            self.agent: Agent = make_agent(choice, spec, device)
        except (Exception, SystemExit) as error:
            raise ForfeitError(self._side, error) from error
        entrant.identity = identity(self.agent)
        self.stateless = getattr(self.agent, "stateless", False)
        self.observation = observation_of(self.agent)

    def act(self, view: View) -> ArrayLike:
        masks, agents, decisions = view.action_mask.copy(), view.agent.copy(), view.active.sum()
        try:
            start = time.perf_counter()
            chosen = self.agent.act(view)
            seconds = time.perf_counter() - start
            actions, illegal = self._validator.check_all(chosen, masks, agents)
        except (Exception, SystemExit) as error:
            raise ForfeitError(self._side, error) from error
        entrant = self._entrant
        entrant.illegal_actions += int(np.sum(illegal))
        if self._warm:  # the first call may compile or load
            entrant.seconds += seconds
            entrant.decisions += int(decisions)
        self._warm = True
        return actions
