"""Handing out agents so that no object plays twice.

An object that played both sides, or the same games again, could remember what it may not know.
"""

from ..agents.copying import copy_agent
from ..agents.functions import owner_of
from ..agents.loading import label_of, make_agent
from ..envs.engine.spec import Spec
from ..envs.engine.view import Agent, AgentChoice
from ..envs.kit.errors import UsageError
from .guard import AgentError, blaming


class Cast:
    """All agents are taken before any plays, so each copy is of the object as it was given."""

    def __init__(self, device: str) -> None:
        self._device = device
        self._taken: dict[int, object] = {}  # it holds them, so that no id is used again

    def take(self, choice: AgentChoice, spec: Spec) -> Agent:
        """An object plays itself the first time that it is taken, and is copied after that."""
        agent = self.build(choice, spec)
        if self.has_taken(agent):
            return copy_agent(agent)
        self._taken[id(owner_of(agent))] = agent
        return agent

    def has_taken(self, agent: Agent) -> bool:
        return id(owner_of(agent)) in self._taken

    def build(self, choice: AgentChoice, spec: Spec) -> Agent:
        """A name or a function may stand for an object, so the agent need not be a new one."""
        try:
            with blaming(f"the agent {label_of(choice)}", str(spec.side)):
                return make_agent(choice, spec, self._device)
        except AgentError as error:
            if isinstance(error.__cause__, UsageError):  # a mistake in its name or options
                raise error.__cause__ from None
            raise


class Role:
    """An agent's place on one side in many matches, too many to build all agents beforehand."""

    def __init__(self, cast: Cast, choice: AgentChoice, spec: Spec, several: bool) -> None:
        self._cast = cast
        self._choice = choice
        self._spec = spec
        self._used = False
        self._template: Agent | None = None
        self.first: Agent | None = None  # unless building it fails, which each match then meets
        try:
            self.first = cast.take(choice, spec)
            if several:
                self._template = self._unplayed_copy(self.first)
        except AgentError:
            pass

    def _unplayed_copy(self, first: Agent) -> Agent | None:
        """None if each build gives a new agent."""
        if getattr(first, "stateless", False):
            return first
        again = self._cast.build(self._choice, self._spec)
        return copy_agent(again) if self._cast.has_taken(again) else None

    def next_agent(self) -> Agent:
        if self.first is not None and not self._used:
            self._used = True
            return self.first
        if self._template is not None:
            return copy_agent(self._template)
        return self._cast.build(self._choice, self._spec)
