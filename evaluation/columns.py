"""Games or decisions as arrays of equal length, by name."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..envs.kit.records import Bools

Columns = dict[str, NDArray[Any]]


def joined(parts: Sequence[Columns]) -> Columns:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def selected(columns: Columns, rows: NDArray[Any] | slice) -> Columns:
    return {key: column[rows] for key, column in columns.items()}


def by_side(columns: Columns) -> dict[str, Columns]:
    return _by_value(columns, "side")


def by_piece(columns: Columns) -> dict[str, Columns]:
    """By the piece that the agent took. Empty if it had no partner."""
    return _by_value(columns, "piece") if "piece" in columns else {}


def _by_value(columns: Columns, key: str) -> dict[str, Columns]:
    values = columns[key]
    return {value: selected(columns, values == value) for value in dict.fromkeys(values.tolist())}


def by_starter(columns: Columns) -> dict[str, Columns]:
    """The games that the agent started, and the others. Empty if the mission fixes who starts."""
    if "starter" not in columns:
        return {}
    started = columns["starter"] == columns["side"]
    parts = {"agent": started, "opponent": ~started}
    return {who: selected(columns, wanted) for who, wanted in parts.items() if wanted.any()}


def starter_won(columns: Columns) -> Bools:
    """In each game that was not drawn. Empty if the mission fixes who starts."""
    if "starter" not in columns:
        return np.zeros(0, np.bool_)
    decided: Bools = columns["outcome"] != 0
    won: Bools = (columns["outcome"] > 0) == (columns["starter"] == columns["side"])
    return won[decided]
