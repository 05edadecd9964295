"""An agent as typed: a name, then options after commas, as in `runs/a@5000,greedy=false`."""

import os
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard

from ..envs.kit.errors import UsageError, plain_name
from ..envs.scenarios.overrides import parse_assignments

IMPORT_PATH = re.compile(r"[A-Za-z_][\w.]*:[A-Za-z_][\w.]*")
EXPERT = "expert"
RUNG = "rung"
MAX_OPTIONS = 64
# Options start at the first comma that is followed by KEY=, so a path may hold other commas.
_BEFORE_OPTION = re.compile(r",(?=\s*[A-Za-z_][\w-]*\s*=)")


def is_self(agent: object) -> bool:
    """As an opponent, the name `self` stands for the agent that it plays against."""
    return isinstance(agent, str) and plain_name(agent) == "self"


class AgentName(NamedTuple):
    name: str
    options: dict[str, Any]
    label: str


def names_code(agent: str) -> bool:
    """Only a user may name code. A stored file may not."""
    return bool(imports_of(agent)) or names_sb3_file(agent)


def imports_of(agent: str) -> list[str]:
    """Each `module:name` that building the agent imports: its own, or its network's."""
    name, options, _ = parse_agent(agent)
    networks = [str(value) for key, value in options.items() if plain_name(key) == "network"]
    return [path for path in (name, *networks) if IMPORT_PATH.fullmatch(path)]


def names_sb3_file(agent: object) -> bool:
    """Such as `sb3,path=model.zip`. Loading that file runs the code that is pickled in it."""
    if not isinstance(agent, str):
        return False
    name, options, _ = parse_agent(agent)
    return plain_name(name) == "sb3" and "path" in map(plain_name, options)


def names_expert(agent: object) -> TypeGuard[str]:
    return isinstance(agent, str) and plain_name(parse_agent(agent).name) == EXPERT


def policy_in(agent: str) -> str | None:
    """The run in a name such as `expert,policy=runs/a`. None stands for `pretrained`."""
    options = {plain_name(key): str(value) for key, value in parse_agent(agent).options.items()}
    policy = options.get("policy", "pretrained")
    return None if plain_name(policy) == "pretrained" else policy


def import_from_working_folder() -> None:
    """A console script, unlike `python -m`, does not look there."""
    if str(Path.cwd()) not in sys.path and not sys.flags.safe_path:
        sys.path.append(str(Path.cwd()))


def _name_and_options(text: str, home: Path) -> list[str]:
    """A run's own name may look like options, as in `runs/rate=1,seed=2@500`."""
    cuts = [comma.start() for comma in _BEFORE_OPTION.finditer(text)]
    if len(cuts) > MAX_OPTIONS:
        raise UsageError(f"an agent has up to {MAX_OPTIONS} options, not {len(cuts):,}")
    for cut in reversed([*cuts, len(text)]):
        for name in (text[:cut], text[:cut].strip()):
            folders = filter(None, (name, re.sub(r"@\d+$", "", name)))
            if any(os.path.isdir(home / folder) for folder in folders):  # noqa: PTH112
                return [name, *_BEFORE_OPTION.split(text[cut:])[1:]]
    return [part.strip() for part in _BEFORE_OPTION.split(text)]


def parse_agent(text: str | os.PathLike[str], home: Path = Path()) -> AgentName:
    """Paths start from `home`."""
    if not isinstance(text, str):
        return AgentName(os.fspath(text), {}, os.fspath(text))
    name, *assignments = _name_and_options(text, home)
    if not name:
        raise UsageError(f"the agent {text!r} has no name")
    labels = []
    rest = []
    for assignment in assignments:
        key, _, value = assignment.partition("=")
        if plain_name(key) == "label":
            labels.append(value.strip())
        else:
            rest.append(f"{key.strip().replace('-', '_')}={value}")
    if len(labels) > 1:
        raise UsageError(f"'label' is given twice in the agent {text!r}")
    return AgentName(name, parse_assignments(rest), labels[0] if labels else text.strip())
