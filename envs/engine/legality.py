"""Checking actions before they reach the engine."""

import operator
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..kit.errors import UsageError, one_of
from ..kit.records import Bools, Ints, Mask
from .config import Config


class ActionValidator:
    """An action outside the space raises. A masked one raises, or becomes the first legal one."""

    def __init__(self, config: Config, illegal: str) -> None:
        self.raises = one_of("illegal", illegal, ("replace", "raise")) == "raise"
        self.action_names = config.mission.action_names
        self.agent_names = config.seating.names

    def check(self, action: Any, mask: Mask | memoryview, agent: int) -> tuple[int, bool]:
        """The action to play, and whether it is a replacement."""
        try:
            number = operator.index(action)
        except TypeError:
            raise self._outside(action, agent) from None
        if not 0 <= number < len(mask):
            raise self._outside(number, agent)
        if mask[number]:
            return number, False
        if self.raises:
            legal = ", ".join(compress(self.action_names, mask))
            raise UsageError(
                f"{self.agent_names[agent]} may not take action {number} "
                f"({self.action_names[number]}) now. Legal: {legal}"
            )
        return list(mask).index(1), True

    def check_all(self, actions: ArrayLike, masks: Mask, agents: Ints) -> tuple[Ints, Bools]:
        """`check` for an array of seats."""
        try:
            given = np.asarray(actions)
        except ValueError:  # ragged
            given = np.asarray(actions, object)
        if given.shape != agents.shape or given.dtype.kind not in "iu":
            raise UsageError(
                f"actions must be whole numbers of shape {agents.shape}, "
                f"not {given.dtype} of shape {given.shape}"
            )
        flat, rows = given.reshape(-1), masks.reshape(-1, masks.shape[-1])
        outside = (flat < 0) | (flat >= rows.shape[1])
        if outside.any():
            raise self._outside(flat[outside][0].item(), agents.reshape(-1)[outside][0])
        chosen = flat.astype(np.int64)
        illegal = rows[np.arange(len(rows)), chosen] == 0
        if illegal.any():
            first = illegal.argmax()
            self.check(chosen[first], rows[first], agents.flat[first])
            chosen[illegal] = rows[illegal].argmax(axis=1)
        return chosen.reshape(agents.shape), illegal.reshape(agents.shape)

    def _outside(self, action: object, agent: int) -> UsageError:
        return UsageError(
            f"the action of {self.agent_names[agent]} must be a whole number "
            f"from 0 to {len(self.action_names) - 1}, not {action!r}"
        )
