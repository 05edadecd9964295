"""One side's decisions, one at a time: all that the two Gymnasium forms have in common."""

import copy
from typing import Any, NamedTuple, TypeVar

import numpy as np
from gymnasium.utils import seeding
from numpy.typing import ArrayLike, NDArray

from ..engine.config import Config
from ..engine.legality import ActionValidator
from ..engine.opponents import build_batch, from_agents
from ..engine.options import BatchOptions
from ..engine.pickling import WritableWhenUnpickled
from ..engine.simulation import fresh_seed, resampled
from ..engine.view import View
from ..kit.errors import UsageError, whole_number
from ..kit.records import Bools, Floats, Ints, Mask

Env = TypeVar("Env")


class StepResult(NamedTuple):
    """For each game."""

    reward: Floats  # the mean over the side's agents
    terminated: Bools
    truncated: Bools
    outcome: NDArray[np.int8]
    illegal_actions: Ints  # in the game that took the step


class Asked(NamedTuple):
    """For each game, the seat whose turn it is."""

    features: Floats
    masks: Mask
    agents: Ints


def plain_seed(seed: int | None) -> int | None:
    """Gymnasium takes only a Python int."""
    return None if seed is None else whole_number("seed", seed, 0)


class OneSide(WritableWhenUnpickled):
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

    def reset(self, env: Any, seed: int | None, options: dict[str, Any] | None) -> None:
        """An `np_random` that the user has put in the environment serves as a seed."""
        if seed is None and env.np_random is not self._generator:
            if env.np_random_seed < 0:
                seed = int(env.np_random.integers(2**63))
            else:
                self.batch.key.draw(env.np_random_seed)
        self._generator = env.np_random
        self._view = self.batch.reset(seed, (options or {}).get("game_id"))
        self._waiting = self._view.active.copy()
        self._chosen = np.zeros(self._waiting.shape, np.int64)
        self.illegal_actions[:] = 0
        self._last_seats = np.zeros(len(self._rows), np.int64)

    def resample(self, seed: int) -> None:
        """Draw anew the dice, and all that the side does not know."""
        games = resampled(self.batch.games, self.side, seed)
        self._view = self.batch.resume_at(games, seed)

    def asked(self) -> Asked:
        view = self.view
        seats = self._first_of(self._waiting)
        return Asked(view.observation[seats], view.action_mask[seats], view.agent[seats])

    def asked_at_the_end(self) -> Asked:
        """For games that have just ended. One that was truncated shows what it would have next."""
        final = self.batch.final_decision()
        seats = self._first_of(final.seen.active)
        features, masks, _ = final.seen
        return Asked(features[seats], masks[seats], final.agents[seats])

    def _first_of(self, seats: Bools) -> tuple[Ints, Ints]:
        """A game that is over is seen from the seat that decided last."""
        return self._rows, np.where(seats.any(axis=1), seats.argmax(axis=1), self._last_seats)

    def step(self, actions: ArrayLike) -> StepResult:
        view = self.view
        asked = self._first_of(self._waiting)
        masks = view.action_mask[asked]
        chosen, illegal = self._validator.check_all(actions, masks, view.agent[asked])
        self._chosen[asked] = chosen
        self._waiting[asked] = False
        self._last_seats = asked[1]
        ready: Bools = np.count_nonzero(self._waiting, axis=1) == 0
        # Games that are not ready stand still, but the batch checks their actions too.
        filled = np.where(ready[:, None], self._chosen, view.action_mask.argmax(axis=2))
        self._view = view = self.batch.step(filled, ready)
        self._waiting[ready] = view.active[ready]
        self._chosen[ready] = 0
        counts = self.illegal_actions + illegal
        self.illegal_actions = np.where(view.first, 0, counts)
        return StepResult(
            reward=view.reward[:, self._own].mean(axis=1),
            terminated=view.terminated,
            truncated=view.truncated,
            outcome=view.outcome[:, self.side],
            illegal_actions=counts,
        )


def simulated(env: Env, seed: int | None) -> Env:
    """A copy of a Gymnasium environment. Its own generator would tell the true seed."""
    side: OneSide = vars(env)["_side"]
    side.view  # noqa: B018  # it must have a game
    seed = fresh_seed(seed)
    opponent = side.batch.opponent
    rival = opponent and from_agents("copying:copy_agent")(opponent)
    # The spec holds the opponent as it was given, which may be an SB3 model that cannot be copied.
    spec = getattr(env, "spec", None)
    other = copy.deepcopy(env, {id(opponent): rival, id(spec): spec})
    vars(other)["_np_random"], vars(other)["_np_random_seed"] = seeding.np_random(seed)
    vars(other)["_side"].resample(seed)
    return other
