"""An agent as typed: a name, then options after commas, as in `runs/a@5000,greedy=false`."""

import os
import re
from typing import Any, NamedTuple

from ..envs.core.errors import UsageError, plain_name
from ..envs.core.settings import parse_assignments

# Options start at the first comma that is followed by KEY=, so a path may hold other commas.
_BEFORE_OPTION = re.compile(r",(?=\s*[A-Za-z_][\w-]*\s*=)")


def is_self(agent: object) -> bool:
    """As an opponent, the name `self` stands for the agent that it plays against."""
    return isinstance(agent, str) and plain_name(agent) == "self"


class AgentName(NamedTuple):
    name: str
    options: dict[str, Any]
    label: str


def parse_agent(text: str | os.PathLike[str]) -> AgentName:
    if not isinstance(text, str) or os.path.isdir(text):  # noqa: PTH112
        return AgentName(os.fspath(text), {}, os.fspath(text))
    name, *assignments = (part.strip() for part in _BEFORE_OPTION.split(text))
    if not name:
        raise UsageError(f"the agent {text!r} has no name")
    label, rest = text.strip(), []
    for assignment in assignments:
        key, _, value = assignment.partition("=")
        if plain_name(key) == "label":
            label = value.strip()
        else:
            rest.append(f"{key.strip().replace('-', '_')}={value}")
    return AgentName(name, parse_assignments(rest), label)
