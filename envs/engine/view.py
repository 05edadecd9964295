"""What an agent is given."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..kit.errors import UsageError
from ..kit.records import Bools, Floats, Ints, Mask, Records
from .config import Config
from .games import Games, Sight


@dataclass(frozen=True)
class Spec:
    """The game that an agent is built for."""

    mission: str
    scenario: str
    side: str | None  # None if it plays every seat
    settings: dict[str, Any]
    agent_names: tuple[str, ...]
    feature_names: tuple[str, ...] = field(repr=False)
    action_names: tuple[str, ...] = field(repr=False)
    config: Config = field(repr=False)


def make_spec(config: Config, side: str | None) -> Spec:
    mission = config.mission
    return Spec(
        mission=mission.name,
        scenario=config.scenario,
        side=side,
        settings=config.values,
        agent_names=config.seating.names,
        feature_names=tuple(mission.features),
        action_names=mission.action_names,
        config=config,
    )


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

    _games: Games = field(repr=False)
    _changes: int = field(repr=False)
    _side: int = field(repr=False)
    _rows: Ints = field(repr=False)
    final_observation: Floats | None = None  # games, seats, features; zero unless it ended
    state: Floats | None = None  # games, state features

    def known_games(self) -> Records:
        """Copies of the game records, with hidden facts and the dice to come drawn anew."""
        if self._changes != self._games.changes:
            raise UsageError("known_games() must be called before the batch's next step")
        return self._games.as_known(self._side, self._rows)


def make_view(
    games: Games, side: int, rows: Ints, agents: Ints, sight: Sight, first: Bools
) -> View:
    sides = np.array(games.config.seating.sides)
    return View(
        observation=sight.observation,
        action_mask=sight.action_mask,
        agent=agents,
        side=sides[agents],
        active=sight.active,
        game_id=games.records["game_id"][rows],
        first=first,
        seed=games.decision_seeds(rows),
        reward=np.zeros((len(rows), len(sides)), np.float32),
        terminated=np.zeros(len(rows), np.bool_),
        truncated=np.zeros(len(rows), np.bool_),
        outcome=np.zeros((len(rows), 2), np.int8),
        illegal_actions=np.zeros(agents.shape, np.bool_),
        _games=games,
        _changes=games.changes,
        _side=side,
        _rows=rows,
    )


def narrowed(view: View, rows: Ints) -> View:
    """Only some of a view's games."""
    arrays = {name: value for name, value in vars(view).items() if isinstance(value, np.ndarray)}
    changes: dict[str, Any] = {name: array[rows] for name, array in arrays.items()}
    return replace(view, **changes)


@runtime_checkable
class Agent(Protocol):
    """Two optional attributes make an opponent cheaper to run.

    With `stateless = True` its views hold only the games that wait for it, so rows are not steady.
    With `reads_features = False` their observations are empty.
    """

    def act(self, view: View) -> ArrayLike:
        """Whole numbers, shaped (games, seats)."""


# A name with options, a run folder, an agent, or what builds one from a spec.
AgentChoice = str | PathLike[str] | Agent | Callable[[Spec], Agent]
