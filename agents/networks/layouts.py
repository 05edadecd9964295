"""Which features a network reads, and as what: the situation, an action's row, or a plane."""

import math
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from ...envs.engine.spec import Spec
from ...envs.kit.errors import UsageError
from ...envs.kit.observers import Group
from ...storage.runs import Architecture

Rows = list[dict[int, str]]  # for each action, its features and the names of their columns


class Layout(NamedTuple):
    """Features are given by their numbers."""

    situation: Sequence[int]
    rows: Rows
    planes: Sequence[int] = ()  # of the board
    blank: Sequence[int] = ()  # places in the situation that are left at zero


def board_of(spec: Spec) -> Group:
    """The planes of the group `board`, or none. Any other planes are read as plain features."""
    return spec.observer.board or Group(start=0, shape=(0, 1, 1), fields=())


def piece_groups(spec: Spec) -> dict[str, Group]:
    groups = spec.groups.items()
    return {name: group for name, group in groups if len(group.shape) == 2 and not group.actions}


def required_pieces(spec: Spec, architecture: Architecture) -> dict[str, Group]:
    groups = piece_groups(spec)
    if not groups:
        raise UsageError(
            f"the network {architecture.name} needs pieces, and {spec.mission}'s observation "
            f"{spec.observation} has no group with slots. Use network=mlp"
        )
    return groups


def target_slots(spec: Spec) -> list[int]:
    """For each action, its piece among the slots of all groups, from 1. It is 0 for none."""
    firsts = {}
    slots = 1
    for name, group in piece_groups(spec).items():
        firsts[name] = slots
        slots += group.shape[0]
    return [
        firsts[target.group] + target.slot if target and target.group in firsts else 0
        for target in spec.action_targets
    ]


def flat_layout(spec: Spec, architecture: Architecture) -> Layout:
    """A row holds the features named `ACTION.x`, or else those of the piece that it points at."""
    flat, first_squares, chosen = _choose(spec, architecture)
    planes = [plane for plane, square in enumerate(first_squares) if square in chosen]
    if any(group.actions for group in spec.groups.values()):
        rows = _forecast_rows(spec, flat)
        situation = sorted(chosen.intersection(flat).difference(*rows))
    else:
        rows = _target_rows(spec)
        situation = sorted(chosen.intersection(flat))
    return Layout(situation, _only(rows, chosen), planes)


def layout_by_piece(spec: Spec, architecture: Architecture) -> Layout:
    """The situation ends with the groups of pieces, whole. A row holds the forecasts."""
    flat, _, chosen = _choose(spec, architecture)
    groups = piece_groups(spec).values()
    pieces = [feature for group in groups for feature in range(group.start, group.stop)]
    has_forecasts = any(group.actions for group in spec.groups.values())
    rows = _forecast_rows(spec, flat if has_forecasts else [])
    situation = sorted(chosen.intersection(flat).difference(pieces, *rows)) + pieces
    blank = [place for place, feature in enumerate(situation) if feature not in chosen]
    return Layout(situation, _only(rows, chosen), blank=blank)


def whole_layout(spec: Spec, architecture: Architecture) -> Layout:
    """The situation is the observation itself."""
    flat, first_squares, chosen = _choose(spec, architecture)
    blank = [feature for feature in flat if feature not in chosen]
    for square in first_squares:
        if square not in chosen:
            blank += range(square, square + first_squares.step)
    return Layout(range(spec.observer.size), _forecast_rows(spec, []), blank=blank)


def _choose(spec: Spec, architecture: Architecture) -> tuple[list[int], range, set[int]]:
    """The features off the board, each plane's first square, and those of both that are read.

    A plane is read or left out whole, by the name of its first square.
    """
    board = board_of(spec)
    flat = [*range(board.start), *range(board.stop, spec.observer.size)]
    first_squares = range(board.start, board.stop, math.prod(board.shape[1:]))
    names = {feature: spec.feature_names[feature] for feature in (*flat, *first_squares)}
    for pattern in (*architecture.only, *architecture.ignore):
        if pattern != "*" and not any(fnmatchcase(name, pattern) for name in names.values()):
            raise UsageError(
                f"the pattern {pattern!r} matches no feature of {spec.mission}'s "
                f"observation {spec.observation}"
            )
    chosen = {
        feature
        for feature, name in names.items()
        if _matches(name, architecture.only) and not _matches(name, architecture.ignore)
    }
    return flat, first_squares, chosen


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _only(rows: Rows, chosen: set[int]) -> Rows:
    return [{feature: row[feature] for feature in row if feature in chosen} for row in rows]


def _forecast_rows(spec: Spec, features: Sequence[int]) -> Rows:
    rows: dict[str, dict[int, str]] = {action: {} for action in spec.action_names}
    for feature in features:
        owner, _, column = spec.feature_names[feature].partition(".")
        if owner in rows:
            rows[owner][feature] = column
    return list(rows.values())


def _target_rows(spec: Spec) -> Rows:
    groups = spec.groups
    rows: Rows = []
    for target in spec.action_targets:
        rows.append({})
        if target is not None:
            group = groups[target.group]
            start = group.start + target.slot * len(group.fields)
            for feature, field in enumerate(group.fields, start):
                rows[-1][feature] = f"{target.group}.{field}"
    return rows
