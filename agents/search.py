"""One planner for every mission: it tries the legal actions on simulated copies of the game.

A simulation plays one action, and then `scripted` plays on for both sides. All actions get the same
copies, and the worse half is dropped after each round (sequential halving).
"""

from typing import NamedTuple

import numpy as np

from ..envs.engine.simulation import Simulation
from ..envs.engine.spec import Spec
from ..envs.engine.view import Agent, View, observation_of, whole_side
from ..envs.kit.dice import derive, fraction
from ..envs.kit.errors import whole_number
from ..envs.kit.game import PASS
from ..envs.kit.observers import NO_FEATURES
from ..envs.kit.records import Bools, Ints
from .halving import (
    MAX_BUDGET,
    SIMULATIONS_AT_ONCE,
    Values,
    best_few,
    copies_in_next_round,
    count_up,
)
from .lookahead import reseated

VERSION = "1"
# A turn ends when the move changes sides. `caution` is the standard errors by which an action must
# beat the script's. A mission may register others, for both sides or under a side's name.
DEFAULTS = {"budget": 128, "horizon": 2, "caution": 1.0}
_COPIES_AT_ONCE = 1024
_LEAST_GAIN = 1e-6


class Decisions(NamedTuple):
    """One seat's decision in some of a view's games."""

    view: View
    seat: int
    rows: Ints
    seeds: Ints
    plan: Ints  # rows, seats: the actions so far, which start as the script's


class Gains:
    """What each action has gained over the script's, in the copies that were tried."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.total = np.zeros(shape)
        self.squares = np.zeros(shape)
        self.copies = np.zeros(shape[0], np.int64)

    def add(self, decisions: Ints, actions: Ints, gains: Values) -> None:
        np.add.at(self.total, (decisions, actions), gains)
        np.add.at(self.squares, (decisions, actions), gains**2)

    def lower_bound(self, actions: Ints, standard_errors: float) -> Values:
        """Of the mean gain of one action in each decision."""
        picked = np.arange(len(actions)), actions
        count = np.maximum(self.copies, 2)
        mean = self.total[picked] / count
        variance = np.maximum(self.squares[picked] / count - mean**2, 0)
        bound: Values = mean - standard_errors * np.sqrt(variance / (count - 1))
        return np.where(self.copies > 1, bound, -np.inf)


class Search:
    """`budget` counts the simulations for one decision, and `horizon` the turns in each."""

    stateless = True
    reads_features = False

    def __init__(
        self, script: Agent, spec: Spec, budget: int | None = None, horizon: int | None = None
    ) -> None:
        registered = spec.config.mission.baselines.search or {}
        usual = {**DEFAULTS, **registered, **registered.get(str(spec.side), {})}
        budget = usual["budget"] if budget is None else budget
        horizon = usual["horizon"] if horizon is None else horizon
        self.budget = whole_number("budget", budget, 1, MAX_BUDGET)
        self.horizon = whole_number("horizon", horizon, 1, 1000)
        self.caution = usual["caution"]
        self.version = f"{VERSION}, budget {self.budget}, horizon {self.horizon}"
        self._script = script
        self._sides = np.array(spec.config.seating.sides)

    def act(self, view: View) -> Ints:
        """Seats that decide together are planned in turn, each knowing the earlier choices.

        It expects a partner, like an opponent, to play as the script does.
        """
        seen = whole_side(view).with_observation(observation_of(self._script))
        plan = np.array(self._script.act(seen), np.int64)
        most = SIMULATIONS_AT_ONCE // self.budget
        for seat in range(plan.shape[1]):
            waiting = np.flatnonzero(view.active[:, seat])
            for start in range(0, len(waiting), most):
                rows = waiting[start : start + most]
                seeds = derive(view.seed[rows], np.full(len(rows), seat))
                plan[rows, seat] = self._decide(Decisions(view, seat, rows, seeds, plan[rows]))
        return np.where(view.active, plan, PASS)

    def _decide(self, asked: Decisions) -> Ints:
        """The script's action, unless its last rival clearly gains on it."""
        usual = asked.plan[:, asked.seat]
        rivals = self._first_rivals(asked)
        gains = Gains(rivals.shape)
        budget = np.full(len(usual), self.budget)
        while (copies := copies_in_next_round(rivals.sum(axis=1), budget)).any():
            self._play_round(asked, rivals, copies, gains)
            budget -= copies * (rivals.sum(axis=1) + 1)
            better_half = (rivals.sum(axis=1) + 1) // 2
            rivals = best_few(gains.total, rivals, better_half)
        winner = np.where(rivals, gains.total, -np.inf).argmax(axis=1)
        return np.where(gains.lower_bound(winner, self.caution) > _LEAST_GAIN, winner, usual)

    def _first_rivals(self, asked: Decisions) -> Bools:
        """The other legal actions. A budget too small for them all tries some, drawn by lot."""
        others = asked.view.action_mask[asked.rows, asked.seat] > 0
        others[np.arange(len(others)), asked.plan[:, asked.seat]] = False
        lots = fraction(asked.seeds[:, None] ^ 1, np.arange(others.shape[1])[None])
        return best_few(lots, others, np.full(len(others), max(self.budget // 4, 1)))

    def _play_round(self, asked: Decisions, rivals: Bools, copies: Ints, gains: Gains) -> None:
        """Play each rival, and the script's action, on so many new copies of each decision."""
        decision = np.repeat(np.arange(len(copies)), copies)
        copy = gains.copies[decision] + count_up(copies)
        trial, rival = np.nonzero(rivals[decision])
        # In one call, since each has a cost of its own: the script's action first, then the rivals.
        played = np.concatenate([np.arange(len(decision)), trial])
        actions = np.concatenate([asked.plan[decision, asked.seat], rival])
        worth = self._evaluate(asked, decision[played], copy[played], actions)
        usual_worth, rival_worth = np.split(worth, [len(decision)])
        gains.add(decision[trial], rival, rival_worth - usual_worth[trial])
        gains.copies += copies

    def _evaluate(self, asked: Decisions, decision: Ints, copy: Ints, action: Ints) -> Values:
        parts = [slice(n, n + _COPIES_AT_ONCE) for n in range(0, len(copy), _COPIES_AT_ONCE)]
        return np.concatenate([self._play(asked, decision[p], copy[p], action[p]) for p in parts])

    def _play(self, asked: Decisions, decision: Ints, copy: Ints, action: Ints) -> Values:
        """One simulation for each action given."""
        rows = asked.rows[decision]
        side = asked.view.side[rows, asked.seat]
        simulation = asked.view.simulate(
            seed=asked.seeds[decision],
            rows=rows,
            first_copy=copy,
            observation=NO_FEATURES,
            reward="outcome",
        )
        actions = asked.plan[decision]
        actions[:, asked.seat] = action
        seen = simulation.step(reseated(actions, asked.view.agent[rows], simulation.view.agent))
        still_to_move = (seen.active & (seen.side == side[:, None])).any(axis=1)
        simulation.play_out(self._script, turns=self.horizon - ~still_to_move)
        return self._worth(simulation, side)

    def _worth(self, simulation: Simulation, side: Ints) -> Values:
        """The side's mean shaped reward so far, and 1 more for a win or less for a loss."""
        own = self._sides == side[:, None]
        reward = (simulation.total_reward("shaped") * own).sum(axis=1) / own.sum(axis=1)
        worth: Values = reward + simulation.view.outcome[np.arange(len(side)), side]
        return worth
