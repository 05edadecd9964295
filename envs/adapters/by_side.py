"""A batch with arrays for each side, whose finished games wait until the caller restarts them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..engine.config import Config
from ..engine.games import Games
from ..engine.legality import ActionValidator
from ..engine.opponents import build_batch
from ..engine.options import BatchOptions
from ..engine.pickling import WritableWhenUnpickled
from ..engine.seeding import GameKey
from ..engine.view import View
from ..kit.errors import UsageError
from ..kit.observers import NO_FEATURES
from ..kit.records import Bools, Floats, Ints, copy_records


class Seats(NamedTuple):
    """Of one side. Each array starts with the axes games and seats."""

    observation: Floats
    action_mask: Bools
    active: Bools
    agent: Ints
    outcome: Floats  # 1 won, -1 lost, else 0
    illegal_actions: Bools  # in the step just played


class Position(NamedTuple):
    """Where the games stand. Its arrays are the caller's: the batch never changes them."""

    sides: dict[str, Seats]
    state: Floats | None
    game_id: Ints
    terminated: Bools
    truncated: Bools


class BatchBySide(WritableWhenUnpickled):
    """A side that is not to move still sees the game, and can only pass.

    A truncated game shows the observations and masks that would have come next.
    """

    def __init__(
        self, config: Config, num_games: int, seed: int | None, options: BatchOptions
    ) -> None:
        # The batch only plays. Each side is observed here.
        playing = replace(options, observation=NO_FEATURES, state=False, restart=False)
        self.batch = build_batch(config, num_games, seed, playing)
        self.spec = self.batch.spec.with_observation(
            config.mission.observer_name(options.observation)
        )
        self.num_games = self.batch.num_games
        self.has_state = bool(options.state)
        if self.has_state:
            config.mission.require("state_features")
        seats = self.spec.config.seating.seats
        self.seats = {
            side: seats[number]
            for number, side in enumerate(config.mission.sides)
            if seats[number] and self.spec.side in (None, side)
        }
        self._validator = ActionValidator(self.spec.config, options.illegal)
        self._next_ids = np.arange(self.num_games)
        self._terminated = np.zeros(self.num_games, np.bool_)
        self._truncated = np.zeros(self.num_games, np.bool_)
        self._view: View | None = None
        self._position: Position | None = None
        self._masks: dict[str, Bools] = {}  # copies, as the caller may write to its position
        self._agents: dict[str, Ints] = {}

    def reseed(self, seed: int | None, stream: str | None = None) -> None:
        """The games that start from now on are those of this seed, from its first."""
        self.batch.key = GameKey(seed, stream or self.batch.key.stream)
        self._next_ids = np.arange(self.num_games)

    def reset(self, rows: Bools | None = None) -> Position:
        """Start the next game in all rows, or in those that are true. The first time, in all."""
        before = self._position
        if rows is None or before is None:
            rows = np.ones(self.num_games, np.bool_)
        self._view = self.batch.start_games(self._next_ids, rows)
        self._next_ids += self.num_games * rows
        self._terminated[rows] = False
        self._truncated[rows] = False
        if before is None or rows.all():
            return self._keep(self._observe(self.batch.games, slice(None)))
        if not rows.any():
            return before
        started = np.flatnonzero(rows)
        fresh = Games(self.spec.config, copy_records(self.batch.games.records, started))
        return self._keep(_with_rows(before, started, self._observe(fresh, started)))

    def step(
        self, actions: Mapping[str, ArrayLike], rows: Bools | None = None
    ) -> tuple[Position, dict[str, Floats]]:
        """Play a decision in each unfinished game, or only in those of them in `rows`.

        Also gives each side's rewards: those of the agents that sat in its seats.
        """
        view = self._started("step")
        moving = ~(self._terminated | self._truncated) & (True if rows is None else rows)
        games = self.batch.games.rows[:, None]
        by_agent = np.zeros(view.reward.shape, np.int64)
        illegal = {}
        for side, agents in self._agents.items():
            allowed = self._masks[side] | ~moving[:, None, None]  # the others' actions are ignored
            chosen, illegal[side] = self._validator.check_all(
                actions[side], allowed.view(np.int8), agents
            )
            by_agent[games, agents] = chosen
        chosen = by_agent[games, view.agent]
        chosen[~moving] = view.action_mask[~moving].argmax(axis=-1)

        self._view = view = self.batch.step(chosen, moving)
        self._terminated |= view.terminated
        self._truncated |= view.truncated
        rewards = {side: view.reward[games, agents] for side, agents in self._agents.items()}
        position = self._observe(self.batch.games, slice(None))
        for side, seats in position.sides.items():
            seats.illegal_actions[:] = illegal[side]
        return self._keep(position), rewards

    def random_actions(self, generator: np.random.Generator) -> dict[str, Ints]:
        """Every legal action is equally likely."""
        self._started("rand_action")
        actions = {}
        for side, masks in self._masks.items():
            counts = masks.cumsum(axis=-1, dtype=np.int32)
            skipped = generator.integers(counts[..., -1:])
            actions[side] = (counts > skipped).argmax(axis=-1)
        return actions

    def games_in_play(self, method: str) -> Games:
        self._started(method)
        return self.batch.games

    def _started(self, method: str) -> View:
        if self._view is None:
            raise UsageError(f"call reset() before {method}()")
        return self._view

    def _observe(self, games: Games, rows: Ints | slice) -> Position:
        """`games` holds these rows of the batch."""
        terminated = self._terminated[rows].copy()
        outcomes = games.outcome(terminated).astype(np.float32)
        sides = {}
        for side, count in self.seats.items():
            number = self.spec.config.mission.sides.index(side)
            agents = games.seat(number)
            seen = games.observe(agents, self.spec.observer)
            sides[side] = Seats(
                observation=seen.observation,
                action_mask=seen.action_mask.view(np.bool_),
                active=seen.active,
                agent=agents,
                outcome=outcomes[:, number, None].repeat(count, axis=1),
                illegal_actions=np.zeros(agents.shape, np.bool_),
            )
        return Position(
            sides=sides,
            state=games.state() if self.has_state else None,
            game_id=games.records["game_id"].copy(),
            terminated=terminated,
            truncated=self._truncated[rows].copy(),
        )

    def _keep(self, position: Position) -> Position:
        self._position = position
        self._masks = {side: seats.action_mask.copy() for side, seats in position.sides.items()}
        self._agents = {side: seats.agent.copy() for side, seats in position.sides.items()}
        return position


def _with_rows(whole: Position, rows: Ints, part: Position) -> Position:
    """A copy in which some rows are replaced."""

    def merged(old: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
        array = old.copy()
        array[rows] = new
        return array

    return Position(
        sides={
            side: Seats._make(map(merged, seats, part.sides[side]))
            for side, seats in whole.sides.items()
        },
        state=None
        if whole.state is None or part.state is None
        else merged(whole.state, part.state),
        game_id=merged(whole.game_id, part.game_id),
        terminated=merged(whole.terminated, part.terminated),
        truncated=merged(whole.truncated, part.truncated),
    )
