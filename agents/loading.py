"""From whatever names an agent to the agent."""

import inspect
import os
import pkgutil
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, cast

from ..envs.engine.autoplay import ScriptedAgent
from ..envs.engine.spec import Spec
from ..envs.engine.view import Agent, AgentChoice
from ..envs.kit.errors import UsageError, plain_name, unknown
from ..envs.kit.mission import BOTH, Mission
from ..envs.kit.script import Script
from ..envs.registry import find_mission
from ..envs.scenarios.files import mission_named_in
from ..storage.runs import Run, open_run, read_manifest
from .copying import is_sb3_model
from .functions import call_or_wrap
from .names import (
    EXPERT,
    IMPORT_PATH,
    RUNG,
    import_from_working_folder,
    is_self,
    names_expert,
    names_sb3_file,
    parse_agent,
    policy_in,
)
from .pretrained import pretrained_run
from .sampling import RandomAgent
from .sb3_choices import Sb3Model, load_sb3_agent
from .scripted import automaton, scripted_builder
from .search import Search


def built_in_agents(mission: Mission) -> list[str]:
    return [
        "random",
        *([mission.automaton.agent] if mission.automaton else []),
        *(["scripted"] if mission.baselines.script else []),
        "search",
        *(["pretrained", EXPERT] if mission.baselines.pretrained else []),
        *([RUNG] if mission.baselines.ladders else []),
    ]


def make_agent(agent: AgentChoice, spec: Spec, device: str = "cpu", **options: Any) -> Agent:
    """Build one from a name, a run, a class, a function of a view or an SB3 model.

    `options` are like those that follow commas in a name, but may be any object.
    """
    if not isinstance(spec, Spec):
        raise UsageError(f"spec must be a batch.spec or an env.game_spec, not {spec!r}")
    if isinstance(agent, str | os.PathLike):
        name, typed, _ = parse_agent(agent)
        if twice := typed.keys() & options.keys():
            raise UsageError(f"{min(twice)!r} is given twice for the agent {name!r}")
        return _build(name, _find_builder(agent, name, spec, device), spec, typed | options)
    if isinstance(agent, Agent) and not inspect.isclass(agent):
        if options:
            raise UsageError(f"the agent {label_of(agent)} is already built, and takes no options")
        return agent
    if callable(agent) or is_sb3_model(agent):
        return _build(label_of(agent), agent, spec, options)
    raise UsageError(f"{agent!r} is not an agent: it has no act(view) method")


def label_of(agent: AgentChoice) -> str:
    if isinstance(agent, str | os.PathLike):
        return parse_agent(agent).label
    return str(getattr(agent, "label", None) or getattr(agent, "__name__", type(agent).__name__))


def _run_folder(agent: AgentChoice, mission: Mission) -> tuple[Path, str | None] | None:
    """The folder that an agent's name points to, if it does, and any step that it names."""
    if not isinstance(agent, str | os.PathLike):
        return None
    if names_expert(agent):
        policy = policy_in(agent)
        return None if policy is None else _run_folder(Path(policy), mission)
    name = parse_agent(agent).name
    if isinstance(agent, str) and plain_name(name) in built_in_agents(mission):
        return None
    if names_sb3_file(agent):
        return None
    _refuse_bare_model(name)
    name = os.path.expanduser(name)  # noqa: PTH111
    folder, at, step = name.rpartition("@")
    if os.path.exists(name):  # noqa: PTH110
        return Path(name), None
    if at and os.path.isdir(folder):  # noqa: PTH112
        return Path(folder), step
    return None


def _refuse_bare_model(name: str) -> None:
    path = os.path.expanduser(name)  # noqa: PTH111
    if os.path.isdir(path) or IMPORT_PATH.fullmatch(name):  # noqa: PTH112
        return
    if path.lower().endswith(".zip") or os.path.isfile(f"{path}.zip"):  # noqa: PTH113
        raise UsageError(
            f"{name} is no run folder. An SB3 model runs code when it is loaded, so it must be "
            f"asked for: if you trust it, name the agent sb3,path={name}"
        )


def run_of(agent: AgentChoice, mission: Mission) -> Run | None:
    """The run that an agent's name points to, if it is one or is `expert` with one."""
    if (found := _run_folder(agent, mission)) is None:
        return None
    folder, step = found
    run = open_run(folder, mission)
    return run if step is None else run.at(step)


def mission_for(name: str, agents: Iterable[AgentChoice | None], *scenarios: object) -> Mission:
    """A bare name means the version of the runs or scenarios that are given, or else the newest."""
    newest = find_mission(name)
    runs = [_run_folder(agent, newest) for agent in agents if agent and not is_self(agent)]
    stored = [read_manifest(run[0]).mission_id for run in runs if run]
    return find_mission(name, [*stored, *map(mission_named_in, scenarios)])


def sides_of(agent: AgentChoice, mission: Mission) -> tuple[str, ...]:
    """A run plays only the sides that it trained for."""
    run = run_of(agent, mission)
    return mission.sides if run is None or run.manifest.side == BOTH else (run.manifest.side,)


def _find_builder(agent: AgentChoice, name: str, spec: Spec, device: str) -> Callable[..., Any]:
    if names_sb3_file(agent):
        return partial(load_sb3_agent, device)
    if names_expert(agent):
        from .guides import build_expert

        return partial(build_expert, device)
    built_in = built_in_agents(spec.config.mission)
    run = run_of(agent, spec.config.mission)
    if run is None and plain_name(name) == "pretrained":
        run = pretrained_run(spec.config.mission, spec.side)
    if run:
        from .neural import load_agent

        return partial(load_agent, run, device)
    if plain_name(name) == "scripted":
        return scripted_builder(spec.config.mission)
    if plain_name(name) == RUNG:
        from .rungs import build_rung

        return partial(build_rung, device)
    if plain_name(name) == "search":
        # Without a script, its simulations are played at random.
        return partial(Search, make_agent("scripted" if "scripted" in built_in else "random", spec))
    if plain_name(name) in built_in:
        return RandomAgent if plain_name(name) == "random" else automaton
    if IMPORT_PATH.fullmatch(name):
        return cast(Callable[..., Agent], import_named("agent", name))
    if plain_name(name) == "sb3":
        raise UsageError("the agent sb3 needs the model's file, as in sb3,path=model.zip")
    if len(Path(name).parts) > 1:
        raise UsageError(f"unknown agent {name!r}: there is no such run folder")
    error = unknown("agent", name, built_in)
    raise UsageError(f"{error} An agent can also be a run folder or module:name.")


def import_named(kind: str, name: str) -> Any:
    import_from_working_folder()
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, SyntaxError, ValueError) as error:
        raise UsageError(f"cannot load the {kind} {name!r}: {error}") from error


def _declared_observation(builder: object) -> str | None:
    """The spec that an agent is built for names the features of the observer that it asks for."""
    name = getattr(builder, "observation", None)
    return name if isinstance(name, str) else None


def _sb3_agent(model: Any, spec: Spec, greedy: bool = True, masked: bool | None = None) -> Agent:
    return Sb3Model(model, greedy=greedy, masked=masked)(spec)


def _build(name: str, builder: Any, spec: Spec, options: dict[str, Any]) -> Agent:
    if isinstance(builder, Agent) and not inspect.isclass(builder) and not options:
        return builder
    if is_sb3_model(builder):
        builder = partial(_sb3_agent, builder)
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
    spec = spec.with_observation(_declared_observation(builder))
    built = call_or_wrap(builder, spec, options)
    if is_sb3_model(built):
        built = _sb3_agent(built, spec)
    agent = ScriptedAgent(built) if isinstance(built, Script) else built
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
