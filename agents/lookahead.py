"""What an action is worth: a policy plays on for a while in a copy, and its value ends that."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from ..envs.engine.simulation import Simulation
from ..envs.engine.view import Agent, View, observation_of
from ..envs.kit.mission import Mission
from ..envs.kit.observers import NO_FEATURES
from ..envs.kit.records import Bools, Floats, Ints
from ..envs.kit.turn_based import TurnGame
from .halving import Values
from .teams import with_team_spirit

_COPIES_AT_ONCE = 1024


@runtime_checkable
class ActorCritic(Protocol):
    def act(self, view: View) -> ArrayLike: ...

    def policy_and_value(self, view: View) -> tuple[Floats, Floats]: ...


class Trials(NamedTuple):
    """Each array has a row for each simulation. Equal rows, seeds and copies meet equal luck."""

    rows: Ints  # of the view
    seeds: Ints
    copies: Ints
    actions: Ints  # for each of the view's seats

    def take(self, picked: slice | Ints | Bools) -> "Trials":
        return Trials(*(array[picked] for array in self))


def takes_turns(mission: Mission) -> bool:
    """There a horizon counts turns. Elsewhere it counts the side's own steps."""
    return issubclass(mission.game, TurnGame)


class Lookahead:
    """`reward` and `team_spirit` are those that the policy's value was trained on.

    `opponent` stands in for the other side. If it is the policy, its value is used there too.
    """

    def __init__(
        self,
        policy: ActorCritic,
        opponent: Agent,
        horizon: int,
        reward: str = "shaped",
        team_spirit: float = 0.0,
    ) -> None:
        self._policy = policy
        self._opponent = opponent
        self._horizon = horizon
        self._reward = reward
        self._team_spirit = team_spirit

    def values(self, view: View, trials: Trials) -> Values:
        """The side's total reward that each trial leads to."""
        values = np.empty(len(trials.rows))
        sides = view.side[np.arange(len(view.side)), view.active.argmax(axis=1)][trials.rows]
        for side in np.unique(sides).tolist():
            own = np.flatnonzero(sides == side)
            for start in range(0, len(own), _COPIES_AT_ONCE):
                part = own[start : start + _COPIES_AT_ONCE]
                values[part] = self._worth(self._play(view, trials.take(part), side), side)
        return values

    def _play(self, view: View, trials: Trials, side: int) -> Simulation:
        config = view.spec.config
        by_turns = takes_turns(config.mission)
        rules_oppose = not config.seating.seats[1 - side]
        simulation = view.simulate(
            seed=trials.seeds,
            rows=trials.rows,
            first_copy=trials.copies,
            observation=NO_FEATURES,
            opponent=None if by_turns or rules_oppose else self._opponent,
        )
        simulation.step(reseated(trials.actions, view.agent[trials.rows], simulation.view.agent))
        if by_turns:
            self._play_turns(simulation, side)
        else:
            self._play_steps(simulation)
        return simulation

    def _play_turns(self, simulation: Simulation, side: int) -> None:
        """The first is what is left of the side's own."""
        ends_on_own_side = self._opponent is not self._policy
        for turn in range(self._horizon + self._horizon % 2 * ends_on_own_side):
            player = self._opponent if turn % 2 else self._policy
            waiting = simulation.view.side[:, 0] == (side + turn) % 2
            simulation.align_dice(turn)
            simulation.play_out(player, turns=waiting.astype(np.int64))

    def _play_steps(self, simulation: Simulation) -> None:
        for step in range(self._horizon):
            if simulation.view.terminated.all():
                return
            simulation.align_dice(step)
            seen = simulation.view.with_observation(observation_of(self._policy))
            simulation.step(self._policy.act(seen))

    def _worth(self, simulation: Simulation, side: int) -> Values:
        view = simulation.view
        totals = simulation.total_reward(self._reward)
        own = np.array(view.spec.config.seating.sides) == side
        worth: Values = totals[:, own].mean(axis=1, dtype=np.float64)
        going = view.active.any(axis=1)
        if going.any():
            expected = with_team_spirit(totals, view, self._team_spirit)
            expected[view.active] += self._policy.policy_and_value(view)[1]
            expected *= np.where(view.side == side, 1, -1) * view.active
            worth[going] = expected[going].sum(axis=1) / view.active[going].sum(axis=1)
        return worth


def reseated(actions: Ints, agents: Ints, seats: Ints) -> Ints:
    """One side's actions, in a simulation's seats. Those of the other side pass."""
    if agents.shape == seats.shape:
        return actions
    matches = seats[:, :, None] == agents[:, None, :]
    moved: Ints = (matches * actions[:, None, :]).sum(axis=2)
    return moved
