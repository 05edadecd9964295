"""One side's decisions, one at a time: all that the two Gymnasium forms have in common."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..engine.config import Config
from ..engine.legality import ActionValidator
from ..engine.opponents import build_batch
from ..engine.options import BatchOptions
from ..engine.view import View
from ..kit.errors import UsageError, whole_number
from ..kit.records import Bools, Floats, Ints, Mask


class Result(NamedTuple):
    """Of one step, for each game."""

    reward: Floats  # the mean over the side's agents
    terminated: Bools
    truncated: Bools
    outcome: NDArray[np.int8]
    illegal_actions: Ints  # in the game that took the step


def plain_seed(seed: int | None) -> int | None:
    """Gymnasium takes only a Python int."""
    return None if seed is None else whole_number("seed", seed, 0)


class Turns:
    """Seats that decide together are asked in order, and their game moves on after the last."""

    def __init__(self, config: Config, num_games: int, **options: Any) -> None:
        options["side"] = options.get("side") or config.mission.sides[0]
        self.batch = build_batch(config, num_games, None, BatchOptions(**options))
        config = self.batch.spec.config
        self.side = config.mission.sides.index(str(self.batch.spec.side))
        self._own = np.array(config.seating.sides) == self.side
        self._validator = ActionValidator(config, options.get("illegal", BatchOptions.illegal))
        self._rows = np.arange(num_games)
        self.illegal_actions = np.zeros(num_games, np.int64)
        self._view: View | None = None
        self._generator: object = None

    @property
    def view(self) -> View:
        if self._view is None:
            raise UsageError("call reset() first")
        return self._view

    def reset(self, env: Any, options: dict[str, Any] | None) -> None:
        """A new `np_random` in the environment, from a seed or not, starts a new list of games."""
        seed = None
        if env.np_random is not self._generator:
            self._generator, seed = env.np_random, env.np_random_seed
            seed = int(env.np_random.integers(2**63)) if seed < 0 else seed
        self._view = self.batch.reset(seed, (options or {}).get("game_id"))
        self._waiting = self._view.active.copy()
        self._chosen = np.zeros(self._waiting.shape, np.int64)
        self.illegal_actions[:] = 0
        self.last_seats = np.zeros(len(self._rows), np.int64)

    def offer(self) -> tuple[Floats, Mask, Ints]:
        """The features, mask and agent of the seat that is asked in each game."""
        view, asked = self.view, self._asked()
        return view.observation[asked], view.action_mask[asked], view.agent[asked]

    def _asked(self) -> tuple[Ints, Ints]:
        """A game that has ended is seen from the seat that decided last."""
        waiting = self._waiting
        return self._rows, np.where(waiting.any(axis=1), waiting.argmax(axis=1), self.last_seats)

    def step(self, actions: ArrayLike) -> Result:
        view, asked = self.view, self._asked()
        chosen, illegal = self._validator.check_all(
            actions, view.action_mask[asked], view.agent[asked]
        )
        self._chosen[asked], self._waiting[asked] = chosen, False
        self.last_seats = asked[1]
        ready: Bools = np.count_nonzero(self._waiting, axis=1) == 0
        # Games that are not ready stand still, but the batch checks their actions too.
        filled = np.where(ready[:, None], self._chosen, view.action_mask.argmax(axis=2))
        self._view = view = self.batch.step(filled, ready)
        self._waiting[ready], self._chosen[ready] = view.active[ready], 0
        counts = self.illegal_actions + illegal
        self.illegal_actions = np.where(view.first, 0, counts)
        reward = view.reward[:, self._own].mean(axis=1)
        return Result(reward, view.terminated, view.truncated, view.outcome[:, self.side], counts)
