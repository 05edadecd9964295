"""Observers, which turn what an agent may know into numbers, and the names of those numbers."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, get_args, get_type_hints

from .jit import rule
from .records import Feature, Plane, dtype_of

_FEATURE_BYTES = 4


class Target(NamedTuple):
    """The piece that an action points at."""

    group: str
    slot: int


class Group(NamedTuple):
    """One field of an observer's record, as a part of the observation.

    Its `shape` is (fields,) for one thing, (slots, fields) for pieces, (actions, fields) for a
    table with a row for each of `actions`, and (fields, height, width) for planes.
    """

    start: int
    shape: tuple[int, ...]
    fields: tuple[str, ...]
    actions: tuple[str, ...] = ()

    @property
    def stop(self) -> int:
        return self.start + math.prod(self.shape)

    def part_of(self, observation: Any) -> Any:
        """A view of an array or tensor whose last axis holds the features."""
        part = observation[..., self.start : self.stop]
        if self.actions:  # stored field by field
            return part.reshape(*part.shape[:-1], *self.shape[::-1]).swapaxes(-1, -2)
        return part.reshape(*part.shape[:-1], *self.shape)


@dataclass(frozen=True, eq=False)
class Observer:
    record: type  # a record class that holds only features
    fill: Callable[[Any, Any, int, Any], None]  # a rule: game, scenario, agent, a zeroed record
    targets: Mapping[str, tuple[str, int]] = field(default_factory=dict)  # by an action's name

    @property
    def size(self) -> int:
        return feature_count(self.record)

    @cached_property
    def features(self) -> dict[str, str]:
        """Each feature's name and meaning, in order."""
        return dict(features_of(self.record))

    @cached_property
    def groups(self) -> dict[str, Group]:
        groups = {}
        start = 0
        for name, hint in _hints(self.record).items():
            groups[name] = _group(name, hint, start)
            start = groups[name].stop
        return groups

    @property
    def board(self) -> Group | None:
        """The group `board`, if it holds planes."""
        group = self.groups.get("board")
        return group if group is not None and len(group.shape) == 3 else None

    def __reduce__(self) -> tuple[Any, ...]:
        return Observer, (self.record, self.fill, self.targets)


class _Nothing:
    pass


@rule
def _fill_nothing(game: Any, scenario: Any, agent: int, out: Any) -> None:
    pass


# Every mission has this observer, for agents and planners that need only the masks.
NO_FEATURES = "none"
EMPTY_OBSERVER = Observer(_Nothing, _fill_nothing)


def feature_count(record: type) -> int:
    return dtype_of(record).itemsize // _FEATURE_BYTES


def features_of(record: type, prefix: str = "", in_slot: bool = False) -> Iterator[tuple[str, str]]:
    """The name and meaning of each number in a record of features, in memory order."""
    for name, hint in _hints(record).items():
        inner, *axes, note = get_args(hint) or (hint, None)
        if note is None:
            yield from features_of(inner, f"{prefix}{name}.", in_slot)
        elif not isinstance(note, Feature):
            for slot in range(note):
                yield from features_of(get_args(inner)[0], f"{prefix}{name}_{slot}.", True)
        elif inner is Plane:
            for y, x in product(*map(range, axes)):
                yield f"{prefix}{name}.y_{y}.x_{x}", note.meaning
        elif axes:
            for owner in axes[0]:
                yield f"{prefix * in_slot}{owner}.{name}", note.meaning
        else:
            yield prefix + name, note.meaning


def _hints(record: type) -> dict[str, Any]:
    return get_type_hints(record, include_extras=True)


def _group(name: str, hint: Any, start: int) -> Group:
    inner, *_, note = get_args(hint) or (hint, None)
    if note is not None and not isinstance(note, Feature):
        fields = _field_names(get_args(inner)[0])
        return Group(start, (note, len(fields)), fields)
    members = {name: hint} if note else _hints(inner)
    layouts = {_layout(member) for member in members.values()}
    if len(layouts) > 1 or not (layout := layouts.pop()):
        fields = (name,) if note else _field_names(inner)
        return Group(start, (len(fields),), fields)
    if layout[0] is Plane:
        return Group(start, (len(members), *layout[1:]), tuple(members))
    return Group(start, (len(layout[1]), len(members)), tuple(members), layout[1])


def _field_names(record: type) -> tuple[str, ...]:
    return tuple(name for name, _ in features_of(record))


def _layout(hint: Any) -> tuple[Any, ...]:
    """The type and axes of a plane or a table. Nothing for any other field."""
    inner, *axes, note = get_args(hint) or (hint, None)
    if not (isinstance(note, Feature) and axes):
        return ()
    return (Plane, *axes) if inner is Plane else (None, tuple(axes[0]))
