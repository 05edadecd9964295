"""The missions that have been registered, each version under its own id."""

import inspect
import os
import re
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

import gymnasium
import pettingzoo

from .adapters import factory
from .kit.errors import UsageError, plain_name, unknown
from .kit.jit import is_rule
from .kit.mission import Mission
from .kit.script import Baselines, Script
from .kit.validation import validate

ENTRY_POINTS = "hullbreach.missions"

MISSIONS: list[Mission] = []  # every version of each
_registered_by: dict[str, str] = {}
_waiting: list[EntryPoint] = []
_failures: list[str] = []
_LOADING = threading.RLock()


def register(
    mission: Mission,
    script: Script | Callable[..., Any] | None = None,
    presets: Mapping[str, Mapping[str, Any]] | str | os.PathLike[str] | None = None,
    pretrained: str | os.PathLike[str] | None = None,
    search: Mapping[str, Any] | None = None,
    expert: Mapping[str, Any] | None = None,
    retired_presets: str | os.PathLike[str] | None = None,
    ladders: str | os.PathLike[str] | None = None,
    protocols: str | os.PathLike[str] | None = None,
) -> Mission:
    """Make a mission known to every command, PettingZoo and Gymnasium, and return it.

    docs/adding_a_mission.md describes the arguments.
    """
    validate(mission)
    baselines = Baselines(
        script=Script(script) if callable(script) and is_rule(script) else script,
        presets=Path(presets) if isinstance(presets, str | os.PathLike) else presets,
        pretrained=None if pretrained is None else Path(pretrained),
        search=search,
        expert=expert,
        retired_presets=None if retired_presets is None else Path(retired_presets),
        ladders=None if ladders is None else Path(ladders),
        protocols=None if protocols is None else Path(protocols),
    )
    mission = replace(mission, baselines=baselines)
    _forget(mission)
    MISSIONS.append(mission)
    caller = inspect.currentframe()
    assert caller
    assert caller.f_back
    _registered_by[mission.id] = caller.f_back.f_globals.get("__name__", "__main__")
    _register_environments(mission)
    return mission


def _forget(mission: Mission) -> None:
    """A module may register its own mission again, as a notebook does after an edit."""
    for earlier in [other for other in MISSIONS if other.id == mission.id]:
        if earlier.game.__module__ != mission.game.__module__:
            raise UsageError(
                f"{mission.id} is registered already, by {_registered_by[mission.id]}. "
                "Give yours another name or version"
            )
        MISSIONS.remove(earlier)


def _register_environments(mission: Mission) -> None:
    name = f"hullbreach/{mission.id}"
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*Overriding")  # `_forget` has allowed it
        pettingzoo.register("aec", name, partial(factory.make_aec, mission))
        pettingzoo.register("parallel", name, partial(factory.make_parallel, mission))
        # By name, since Gymnasium writes specs to JSON.
        gymnasium.register(
            name,
            entry_point=f"{__package__}.making:single_env",
            vector_entry_point=f"{__package__}.making:vector_env",
            kwargs={"mission": mission.id},
        )


def registering_module(mission: Mission) -> str:
    """What another process must import to have this mission."""
    return _registered_by[mission.id]


def discover_missions() -> None:
    """Load the missions of installed packages, but for those that are importing us just now."""
    for entry in entry_points(group=ENTRY_POINTS):
        if entry.module.partition(".")[0] in sys.modules:
            _waiting.append(entry)
        else:
            _load(entry)


def _load(entry: EntryPoint) -> None:
    """An entry point is a module or a function that calls `register`, or a mission."""
    try:
        found = entry.load()
        if isinstance(found, Mission):
            if not any(known.id == found.id and known.game is found.game for known in MISSIONS):
                register(found)
        elif callable(found):
            found()
    except Exception as error:  # somebody's broken package must not stop the other missions
        _failures.append(f"{entry.value} failed to load: {type(error).__name__}: {error}")
        warnings.warn(f"the mission in {_failures[-1]}", stacklevel=1)


def all_missions() -> list[Mission]:
    with _LOADING:
        while _waiting:
            _load(_waiting.pop(0))
    return MISSIONS


def newest_missions() -> list[Mission]:
    names = dict.fromkeys(mission.name for mission in all_missions())
    return [find_mission(name) for name in names]


def find_mission(name: str, stored: Iterable[str | None] = ()) -> Mission:
    """A bare name means the newest version, or the first of the ids in `stored` that has it."""
    wanted = plain_name(str(name))
    by_id = {plain_name(mission.id): mission for mission in all_missions()}
    if wanted in by_id:
        return by_id[wanted]
    if versions := [mission for mission in MISSIONS if mission.name == wanted]:
        named = (by_id.get(plain_name(other or "")) for other in stored)
        newest = max(versions, key=lambda mission: mission.version)
        return next((mission for mission in named if mission in versions), newest)
    parts = re.fullmatch(r"(.*)_v(\d+)", wanted)
    if parts and any(mission.name == parts[1] for mission in MISSIONS):
        raise UsageError(
            f"this release has no rules version {parts[2]} of {parts[1]}. "
            "It needs a newer hullbreach"
        )
    error = unknown("mission", name, dict.fromkeys(mission.name for mission in MISSIONS))
    advice = _failures or ["A mission of your own must be installed, or registered."]
    raise UsageError(" ".join([str(error), *advice]))
