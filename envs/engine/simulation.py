"""The simulator: copies of games to plan on, which hold nothing that the side does not know."""

import secrets
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..kit.dice import derive
from ..kit.errors import UsageError, whole_number
from ..kit.game import ANY_SIDE
from ..kit.records import Bools, Floats, Ints
from .autoplay import UNTIL_THE_END, Autoplayer
from .batch import Batch
from .games import MAX_BATCH_SIZE, Games
from .opponents import build_agent, from_agents, seat_sides
from .options import BatchOptions, is_shaped
from .stepping import OBSERVE, SCORE, Observations, Step
from .view import Agent, AgentChoice, View, observation_of

MAX_SEED = 2**63 - 1
_DICE_IN_A_STAGE = 2**32
_MOST_STAGES = 2**30


class Simulation(Batch):
    """A batch that starts at a decision. A finished game keeps its `terminated` and `outcome`."""

    def __init__(self, games: Games, options: BatchOptions, opponent: Agent | None) -> None:
        super().__init__(games, 0, options, opponent)
        self._state.live[:] = ~games.records["over"]
        self._outcome = games.outcome(games.records["over"])
        self._state.paid[:] = games.total_reward(self._shaped)

    @cached_property
    def view(self) -> View:
        """The decision that the copies are at."""
        step, seen = self._begin_idle()
        step.first[:] = self.games.history.lengths == 0
        self._run(OBSERVE, step, seen)
        return self._view(step, seen)

    def reset(self, seed: int | None = None, first_game: int | None = None) -> View:
        raise UsageError("a simulation cannot be reset. Call simulate() again, or copy() it first")

    def step(self, actions: ArrayLike, rows: Bools | None = None) -> View:
        self.view  # noqa: B018  # the actions are checked against its masks
        self.view = super().step(actions, rows)
        return self.view

    def copy(self, rows: ArrayLike | None = None) -> "Simulation":
        """Exact copies of some rows, with the same dice to come. A row may be named often."""
        picked = _rows(rows, self.num_games)
        opponent = self.opponent and from_agents("copying:copy_agent")(self.opponent)
        return Simulation(self.games.take(picked), self._options, opponent)

    def play_out(self, agent: AgentChoice = "scripted", turns: ArrayLike | None = None) -> View:
        """Let an agent take the caller's decisions, to the end of each game.

        With `turns`, a game stops once the move has changed sides so often. The view's `reward` is
        for all that was played.
        """
        player = build_agent(agent, self.spec)
        left = np.full(self.num_games, UNTIL_THE_END)
        if turns is not None:
            left = _for_each("turns", turns, self.num_games)
        if self.opponent is not None and turns is not None:
            raise UsageError("turns needs a simulation without an opponent")
        if isinstance(player, Autoplayer) and self.opponent is None:
            step, seen = self._begin(self._state.live.copy(), np.zeros_like(self._state.deciders))
            player.play_on(self.games, ANY_SIDE, left)
            self._run(SCORE | OBSERVE, step, seen)
            self.view = self._view(step, seen)
        else:
            self._step_out(player, left)
        return self.view

    def align_dice(self, stage: int) -> None:
        """Skip to a fixed place in each row's dice. Use each stage once.

        Rows of one copy then meet the same luck again, though they have rolled unequal numbers.
        """
        stage = whole_number("stage", stage, 0, _MOST_STAGES)
        self.games.records["dice"]["drawn"] = (stage + 1) * _DICE_IN_A_STAGE
        self.games.replayable = False

    def total_reward(self, reward: str = "shaped") -> Floats:
        """For each game and agent, all its rewards since the true game began."""
        return self.games.total_reward(is_shaped(reward))

    def _step_out(self, player: Agent, turns_left: Ints) -> None:
        movers = self.games.records["mover"]
        paid = self._state.paid.copy()
        while (moving := self._state.live & (turns_left > 0)).any():
            before = movers.copy()
            self.step(player.act(self.view.with_observation(observation_of(player))), moving)
            turns_left -= movers != before
        self.view.reward = self._state.paid - paid

    def _view(self, step: Step, seen: Observations) -> View:
        view = super()._view(step, seen)
        view.terminated = ~self._state.live
        self._outcome += step.outcome
        view.outcome = self._outcome.copy()
        return view


def simulate(
    view: View,
    copies: int,
    seed: ArrayLike | None,
    rows: ArrayLike | None,
    observation: str | None,
    reward: str | None,
    opponent: AgentChoice | None,
    first_copy: ArrayLike,
) -> Simulation:
    """See `View.simulate`."""
    picked = _rows(rows, len(view._rows))
    copies = whole_number("copies", copies, 1, MAX_BATCH_SIZE)
    whole_number("games x copies", len(picked) * copies, 1, MAX_BATCH_SIZE)
    seeds = view.seed[picked] if seed is None else _for_each("seed", seed, len(picked))
    numbers = _for_each("first_copy", first_copy, len(picked))[:, None] + np.arange(copies)
    keys = derive(np.repeat(seeds, copies), numbers.reshape(-1))
    origins = view._games.origins_for(view._side, np.repeat(view._rows[picked], copies), keys)

    config = view.spec.config
    side = rival = None
    if opponent is not None:
        if origins.sides.min() != origins.sides.max():
            raise UsageError("opponent= needs rows in which the same side is to decide")
        side = config.mission.sides[origins.sides[0]]
        config, rival = seat_sides(config, side, BatchOptions(opponent=opponent))
    options = BatchOptions(
        side=side,
        observation=view.spec.observation if observation is None else observation,
        reward=("shaped" if view._shaped else "outcome") if reward is None else reward,
        restart=False,
    )
    simulation = Simulation(Games.starting_at(config, origins, view._games.threads), options, rival)
    simulation._let_opponent_play()  # in a view's rows that were not waiting for this side
    return simulation


def fresh_seed(seed: int | None) -> int:
    return secrets.randbits(63) if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def resampled(games: Games, side: int, seed: int) -> Games:
    """The first copy of each game, as `simulate` draws it."""
    keys = derive(np.full(games.count, seed), np.zeros(games.count, np.int64))
    return Games.starting_at(games.config, games.origins_for(side, games.rows, keys))


def _rows(rows: ArrayLike | None, count: int) -> Ints:
    """Row numbers, or a flag for each row, as row numbers."""
    if rows is None:
        return np.arange(count)
    given = np.atleast_1d(rows)
    if given.dtype == np.bool_ and given.shape == (count,):
        given = np.flatnonzero(given)
    whole_number("the number of rows", given.size, 1, MAX_BATCH_SIZE)
    if given.ndim > 1 or given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= count:
        raise UsageError(f"rows must be whole numbers from 0 to {count - 1}, or {count} flags")
    return given.astype(np.int64)


def _for_each(name: str, value: ArrayLike, count: int) -> Ints:
    given = np.asarray(value)
    fits = given.dtype.kind in "iu" and given.shape in ((), (count,))
    if not (fits and given.min() >= 0 and given.max() <= MAX_SEED):
        raise UsageError(
            f"{name} must be a whole number of 0 or more, or one for each of the {count:,} rows"
        )
    return np.full(count, given, np.int64)
