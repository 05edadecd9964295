"""Mistakes in a `Mission` that show without playing it."""

import re
from collections import Counter

import numpy as np

from .errors import UsageError, plain_name
from .game import BaseGame
from .jit import is_rule
from .mission import BOTH, SPECTATOR, Mission
from .observers import NO_FEATURES, Observer, feature_count
from .records import dtype_of
from .settings import Section

MAX_ACTIONS = 2**16
MAX_AGENTS = 2**14


def validate(mission: Mission) -> None:
    if not isinstance(mission, Mission):
        raise UsageError(f"register takes a Mission, not {mission!r}")
    try:
        _check_names(mission)
        _check_parts(mission)
        for name, observer in mission.observers.items():
            _check_observer(mission, name, observer)
    except UsageError as error:
        raise UsageError(f"mission {mission.name!r}: {error}") from None


def _check_names(mission: Mission) -> None:
    for name in (mission.name, *mission.sides, *mission.observers):
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise UsageError(f"{name!r} should be lower-case letters, digits and underscores")
    if re.search(r"_v\d+$", plain_name(mission.name)):
        raise UsageError("give its version as `version`, not in its name")
    if len(set(mission.sides) - {BOTH, SPECTATOR}) != 2:
        raise UsageError(f"it needs two sides, and neither may be called {BOTH} or {SPECTATOR}")
    if mission.action_names[:1] != ("pass",) or not 1 < len(mission.actions) <= MAX_ACTIONS:
        raise UsageError(f'it needs from 2 to {MAX_ACTIONS:,} actions, and the first is "pass"')
    if not mission.observers or NO_FEATURES in mission.observers:
        raise UsageError(f"it needs an observer, and none may be called {NO_FEATURES!r}")


def _check_parts(mission: Mission) -> None:
    if not issubclass(mission.game, BaseGame):
        raise UsageError("its game must extend BaseGame or TurnGame")
    if not issubclass(mission.settings, Section):
        raise UsageError("its settings must extend Section")
    if (mission.state_features is None) != (mission.rules.fill_state is None):
        raise UsageError("give both `state_features` and the rule `fill_state`, or neither")
    for place, function in mission.rules._asdict().items():
        if function is not None and not is_rule(function):
            raise UsageError(f"mark the function for `{place}` with @rule")


def _check_observer(mission: Mission, name: str, observer: Observer) -> None:
    if not is_rule(observer.fill):
        raise UsageError(f"mark the function that fills the observer {name!r} with @rule")
    if not _holds_only_features(dtype_of(observer.record)) or not feature_count(observer.record):
        raise UsageError(
            f"each number in the observer {name!r} must be declared as "
            'Annotated[float, Feature("its meaning")]'
        )
    for action, (group, slot) in observer.targets.items():
        shape = observer.groups[group].shape if group in observer.groups else ()
        slots = shape[0] if len(shape) == 2 else len(shape) == 1
        if action not in mission.actions or not 0 <= slot < slots:
            raise UsageError(f"the observer {name!r} has no target {group, slot} for {action!r}")
    for group, part in observer.groups.items():
        if twice := [field for field, count in Counter(part.fields).items() if count > 1]:
            raise UsageError(f"the observer {name!r} has {twice[0]!r} twice in {group!r}")


def _holds_only_features(dtype: np.dtype[np.void]) -> bool:
    base = dtype.base
    if base.names is None:
        return bool(base == np.float32)
    return all(_holds_only_features(base[name]) for name in base.names)
