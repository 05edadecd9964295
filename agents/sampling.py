"""Random choices that depend only on the game and the agent, never on the batch around them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..envs.engine.spec import Spec
from ..envs.engine.view import View
from ..envs.kit.dice import fraction
from ..envs.kit.records import Ints


def draws_of(view: View) -> NDArray[np.float64]:
    """A number from 0 up to 1 for each active seat."""
    draws: NDArray[np.float64] = fraction(view.seed[:, None], view.agent)[view.active]
    return draws


def sample_actions(view: View, weights: NDArray[Any]) -> Ints:
    """Pick in proportion to `weights`, which has a row for each active seat."""
    draws = draws_of(view)
    totals = weights.cumsum(axis=1, dtype=np.float64)
    actions = np.zeros(view.active.shape, np.int64)
    actions[view.active] = (totals > (draws * totals[:, -1])[:, None]).argmax(axis=1)
    return actions


class RandomAgent:
    """Every legal action is equally likely."""

    version = "1"
    stateless = True
    reads_features = False

    def __init__(self, spec: Spec) -> None:
        pass

    def act(self, view: View) -> Ints:
        return sample_actions(view, view.action_mask[view.active])
