"""From whatever names an agent to the agent."""

import inspect
import os
import pkgutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, cast

from ..envs.engine.view import Agent, AgentChoice, Spec
from ..envs.kit.errors import UsageError, plain_name, unknown
from ..envs.kit.mission import BOTH, Mission
from ..storage.runs import Run, open_run
from .names import IMPORT_PATH, parse_agent
from .pretrained import is_shipped, pretrained_run
from .sampling import RandomAgent
from .scripted import automaton, scripted_agent
from .search import Search


def built_in_agents(mission: Mission) -> list[str]:
    return [
        "random",
        *([mission.automaton.agent] if mission.automaton else []),
        "scripted",
        "search",
        *(["pretrained"] if is_shipped(mission) else []),
    ]


def make_agent(agent: AgentChoice, spec: Spec, device: str = "cpu") -> Agent:
    """Build an agent from a name with options, a run folder, or a class. An agent is returned."""
    if not isinstance(spec, Spec):
        raise UsageError(f"spec must be a batch.spec or an env.game_spec, not {spec!r}")
    if isinstance(agent, str | os.PathLike):
        name, options, _ = parse_agent(agent)
        return _build(name, _find_builder(agent, name, spec, device), spec, options)
    if isinstance(agent, Agent) and not inspect.isclass(agent):
        return agent
    if callable(agent):
        return _build(label_of(agent), agent, spec, {})
    raise UsageError(f"{agent!r} is not an agent: it has no act(view) method")


def label_of(agent: AgentChoice) -> str:
    if isinstance(agent, str | os.PathLike):
        return parse_agent(agent).label
    return str(getattr(agent, "label", None) or getattr(agent, "__name__", type(agent).__name__))


def run_of(agent: AgentChoice, mission: Mission) -> Run | None:
    """The run that an agent's name points to, if it is one."""
    if not isinstance(agent, str | os.PathLike):
        return None
    name = parse_agent(agent).name
    if isinstance(agent, str) and plain_name(name) in built_in_agents(mission):
        return None
    name = os.path.expanduser(name)  # noqa: PTH111
    folder, at, step = name.rpartition("@")
    if os.path.exists(name):  # noqa: PTH110
        return open_run(Path(name), mission)
    if at and os.path.isdir(folder):  # noqa: PTH112
        return open_run(Path(folder), mission).at(step)
    return None


def sides_of(agent: AgentChoice, mission: Mission) -> tuple[str, ...]:
    """A run plays only the sides that it trained for."""
    run = run_of(agent, mission)
    return mission.sides if run is None or run.manifest.side == BOTH else (run.manifest.side,)


def _find_builder(agent: AgentChoice, name: str, spec: Spec, device: str) -> Callable[..., Agent]:
    built_in = built_in_agents(spec.config.mission)
    run = run_of(agent, spec.config.mission)
    if run is None and plain_name(name) == "pretrained" and "pretrained" in built_in:
        run = pretrained_run(spec.config.mission, spec.side)
    if run:
        from .neural import load_agent

        return partial(load_agent, run, device)
    if plain_name(name) == "scripted":
        return scripted_agent(spec.config.mission)
    if plain_name(name) == "search":
        return Search
    if plain_name(name) in built_in:
        return RandomAgent if plain_name(name) == "random" else automaton
    if IMPORT_PATH.fullmatch(name):
        return cast(Callable[..., Agent], import_named("agent", name))
    if len(Path(name).parts) > 1:
        raise UsageError(f"unknown agent {name!r}: there is no such run folder")
    error = unknown("agent", name, built_in)
    raise UsageError(f"{error} An agent can also be a run folder or module:name.")


def import_named(kind: str, name: str) -> Any:
    # A console script, unlike `python -m`, does not look in the working folder.
    if str(Path.cwd()) not in sys.path and not sys.flags.safe_path:
        sys.path.append(str(Path.cwd()))
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, SyntaxError, ValueError) as error:
        raise UsageError(f"cannot load the {kind} {name!r}: {error}") from error


def _build(name: str, builder: Any, spec: Spec, options: dict[str, Any]) -> Agent:
    if isinstance(builder, Agent) and not inspect.isclass(builder) and not options:
        return builder
    if not callable(builder):
        raise UsageError(f"the agent {name!r} is not a class or function that builds an agent")
    signature = inspect.signature(builder)
    spelt = {key.lower(): key for key in signature.parameters}
    options = {
        key if key in signature.parameters else spelt.get(key.lower(), key): value
        for key, value in options.items()
    }
    try:
        signature.bind(spec, **options)
    except TypeError as error:
        known = [*list(signature.parameters)[1:], "label"]
        for key in options:
            if key not in known:
                raise UsageError(f"agent {name!r}: {unknown('option', key, known)}") from None
        raise UsageError(f"the agent {name!r} must take (spec, **options): {error}") from None
    agent = builder(spec, **options)
    if not isinstance(agent, Agent):
        raise UsageError(f"the agent {name!r} has no act(view) method")
    return agent


def identity(agent: object, mission: Mission | None = None) -> dict[str, Any]:
    """An agent of None stands for the side that the mission's rules play."""
    version, greedy = getattr(agent, "version", None), getattr(agent, "greedy", None)
    version = mission.rules_label if agent is None and mission else version
    return {
        "version": None if version is None else str(version),
        "play": None if greedy is None else "greedy" if greedy else "sampled",
    }
