"""Watching an agent, so that whatever goes wrong in it is put down to it by name."""

import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from numpy.typing import ArrayLike

from ..envs.engine.config import Config
from ..envs.engine.legality import ActionValidator
from ..envs.engine.view import Agent, View, observation_of
from ..envs.kit.errors import UsageError


class AgentError(UsageError):
    """An agent raised, exited, or returned anything but actions."""

    who: str
    side: str
    cause: str


@contextmanager
def blaming(who: str, side: str) -> Iterator[None]:
    """`who` is such as "the agent mine"."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error.__cause__, KeyboardInterrupt):  # as Ctrl-C leaves compiled code
            raise error.__cause__ from None
        cause = " ".join(str(error).split())
        if isinstance(error, AgentError):
            cause = error.cause
        elif not isinstance(error, UsageError):
            cause = f"{type(error).__name__}: {cause}"
        blame = AgentError(f"{who} failed as {side}: {cause}{_place_of(error)}")
        blame.who = who
        blame.side = side
        blame.cause = cause
        raise blame from error


def _place_of(error: BaseException) -> str:
    """A command prints no traceback, so the message says where to look."""
    if isinstance(error, UsageError):
        return ""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f" ({Path(frame.filename).name}, line {frame.lineno})"


class Guard:
    """Plays as its agent does, and times it. Whatever goes wrong becomes an `AgentError`."""

    def __init__(self, agent: Agent, who: str, side: str, config: Config) -> None:
        self.agent = agent
        self.stateless = getattr(agent, "stateless", False)
        self.observation = observation_of(agent)
        self._blamed = who, side
        self._validator = ActionValidator(config, "replace")
        self._warm = False
        self._seconds = 0.0
        self._decisions = 0

    def act(self, view: View) -> ArrayLike:
        masks = view.action_mask.copy()  # the agent may write to its view
        agents = view.agent.copy()
        decisions = int(view.active.sum())
        with blaming(*self._blamed):
            start = time.perf_counter()
            actions = self.agent.act(view)
            seconds = time.perf_counter() - start
            self._validator.check_all(actions, masks, agents)
        if self._warm:  # the first call may compile or load
            self._seconds += seconds
            self._decisions += decisions
        self._warm = True
        return actions

    def take_timing(self) -> tuple[float, int]:
        """The seconds and the decisions since the last call."""
        timing = self._seconds, self._decisions
        self._seconds = 0.0
        self._decisions = 0
        return timing


def unguarded(agent: Agent | None) -> Agent | None:
    return agent.agent if isinstance(agent, Guard) else agent
