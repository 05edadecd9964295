"""What an agent is given, and what it must offer."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..kit.errors import UsageError, whole_number
from ..kit.observers import NO_FEATURES
from ..kit.records import Bools, Floats, Ints, Mask, Records
from .games import Games
from .spec import Spec
from .stepping import Observations
from .text import decision_text

if TYPE_CHECKING:
    from .simulation import Simulation


@dataclass
class View:
    """A batch of games at a decision. A seat is a place for an agent that may decide now."""

    observation: Floats  # games, seats, features
    action_mask: Mask  # games, seats, actions
    agent: Ints  # games, seats: an index into `spec.agent_names`
    side: Ints  # games, seats
    active: Bools  # games, seats: an inactive seat can only pass
    game_id: Ints  # games
    first: Bools  # games: a new game starts here
    seed: Ints  # games: for this decision's randomness

    # These speak of the step just played, so of the old game in a row that has restarted.
    reward: Floats  # games, agents
    terminated: Bools  # games
    truncated: Bools  # games
    outcome: NDArray[np.int8]  # games, sides: 1 won, -1 lost, else 0
    illegal_actions: Bools  # games, seats: a masked action was replaced

    spec: Spec = field(repr=False)
    _games: Games = field(repr=False)
    _changes: int = field(repr=False)
    _side: int = field(repr=False)  # or ANY_SIDE
    _rows: Ints = field(repr=False)  # of `_games`
    _shaped: bool = field(default=False, repr=False)
    _partnered: bool = field(default=False, repr=False)  # a partner's seats are shown as inactive
    final_observation: Floats | None = None  # games, seats, features; zero unless it ended
    state: Floats | None = None  # games, state features

    def known_games(self) -> Records:
        """Copies of the game records, with hidden facts and the dice to come drawn anew."""
        return self._current("known_games").as_known(self._side, self._rows)

    def simulate(
        self,
        copies: int = 1,
        seed: ArrayLike | None = None,
        *,
        rows: ArrayLike | None = None,
        observation: str | None = None,
        reward: str | None = None,
        opponent: "AgentChoice | None" = None,
        first_copy: ArrayLike = 0,
    ) -> "Simulation":
        """Copies of each game, in which the dice and all that this side does not know are new.

        Copy k depends only on the seed, k and what the side knows. `seed` and `first_copy` are
        each one number, or one for each of `rows`. The seed is `view.seed` by default.
        """
        from .simulation import simulate

        self._current("simulate")
        return simulate(self, copies, seed, rows, observation, reward, opponent, first_copy)

    def text(self, row: int = 0, seat: int = 0) -> str:
        """The position, what has happened since the seat's last decision, and its legal actions."""
        games = self._current("text")
        row = whole_number("row", row, 0, len(self._rows) - 1)
        seat = whole_number("seat", seat, 0, self.agent.shape[1] - 1)
        own = int(self._rows[row])
        return decision_text(games, own, int(games.seat(self._side)[own, seat]))

    def with_observation(self, observation: str | None) -> "View":
        """The same decision under another observer. None changes nothing."""
        if observation in (None, self.spec.observation):
            return self
        games = self._current("with_observation")
        spec = self.spec.with_observation(observation)
        agents = games.seat(self._side)[self._rows]
        features = games.observe(agents, spec.observer, self._rows).observation
        return replace(self, spec=spec, observation=features, final_observation=None)

    def _current(self, method: str) -> Games:
        if self._changes != self._games.changes:
            raise UsageError(f"{method}() must be called before the batch's next step")
        return self._games


def make_view(
    games: Games, spec: Spec, rows: Ints, agents: Ints, seen: Observations, first: Bools
) -> View:
    """Of one side's decision, with nothing about the step before it."""
    sides = np.array(games.config.seating.sides)
    return View(
        observation=seen.observation,
        action_mask=seen.action_mask,
        agent=agents,
        side=sides[agents],
        active=seen.active,
        game_id=games.records["game_id"][rows],
        first=first,
        seed=games.decision_seeds(rows),
        reward=np.zeros((len(rows), len(sides)), np.float32),
        terminated=np.zeros(len(rows), np.bool_),
        truncated=np.zeros(len(rows), np.bool_),
        outcome=np.zeros((len(rows), 2), np.int8),
        illegal_actions=np.zeros(agents.shape, np.bool_),
        spec=spec,
        _games=games,
        _changes=games.changes,
        _side=games.config.mission.sides.index(str(spec.side)),
        _rows=rows,
    )


def narrowed(view: View, rows: Ints) -> View:
    """Only some of a view's games."""
    arrays = {name: value for name, value in vars(view).items() if isinstance(value, np.ndarray)}
    changes: dict[str, Any] = {name: array[rows] for name, array in arrays.items()}
    return replace(view, **changes)


def whole_side(view: View) -> View:
    """With the seats of any partner active again, for one who must guess what they will do."""
    if not view._partnered:
        return view
    deciding = np.where(view.active.any(axis=1, keepdims=True), view.agent, -1)
    seen = view._current("whole_side").observe(deciding, rows=view._rows)
    return replace(view, action_mask=seen.action_mask, active=seen.active, _partnered=False)


@runtime_checkable
class Agent(Protocol):
    """Three attributes are optional.

    `observation` names the observer that it reads. With `reads_features = False` its observations
    are empty. With `stateless = True` its views as an opponent hold only the games that wait for
    it, so rows are not steady.
    """

    def act(self, view: View) -> ArrayLike:
        """Whole numbers, shaped (games, seats)."""


def observation_of(agent: object) -> str | None:
    """The observer that an agent asks for, if any."""
    name = getattr(agent, "observation", None)
    if isinstance(name, str):  # it might also be an array that the agent remembers
        return name
    return None if getattr(agent, "reads_features", True) else NO_FEATURES


# A name with options, a run folder, an agent, what builds one from a spec, or a function of a view.
AgentChoice = str | PathLike[str] | Agent | Callable[[Spec], Agent] | Callable[[View], ArrayLike]
