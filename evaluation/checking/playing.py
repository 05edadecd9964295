"""What the checks share."""

from typing import Any

import numpy as np

from ...agents.sampling import sample_actions
from ...envs.engine.batch import Batch
from ...envs.engine.config import Config
from ...envs.engine.opponents import build_batch
from ...envs.engine.options import BatchOptions
from ...envs.engine.view import View
from ...envs.kit.records import Ints

SEED = 7
MOST_STEPS = 20_000  # of one game


class ContractError(Exception):
    """The mission broke a promise that everything else counts on."""


def require(holds: Any, promise: str) -> None:
    if not np.all(holds):
        raise ContractError(promise)


def make(config: Config, games: int, **options: Any) -> Batch:
    return build_batch(config, games, SEED, BatchOptions(**options))


def random_actions(view: View) -> Ints:
    return sample_actions(view, view.action_mask[view.active])


def require_same_view(first: View, second: View, promise: str) -> None:
    for name in ("observation", "action_mask", "reward", "terminated", "game_id", "seed"):
        same = np.array_equal(getattr(first, name), getattr(second, name))
        require(same, f"{promise}, but `{name}` differs")


def differing_fields(first: Any, second: Any) -> list[str]:
    """Of two arrays of records. Values are compared, since a copy does not keep the padding."""
    return [name for name in first.dtype.names if (first[name] != second[name]).any()]


def differing_feature(view: View, other: View, tolerance: float = 0.0) -> str | None:
    close = np.isclose(view.observation, other.observation, rtol=0, atol=tolerance)
    return None if close.all() else view.spec.feature_names[np.argwhere(~close)[0, -1]]
