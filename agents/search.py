"""One planner for every mission: it tries the legal actions on copies of the game.

A simulation takes a copy in which all that the side does not know, and the dice, are drawn anew.
It plays one action there, and then `scripted` plays on for both sides. All actions get the same
copies, and the worse half is dropped after each round (sequential halving).
"""

import tomllib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..envs.engine.games import Games
from ..envs.engine.view import Spec, View
from ..envs.kit.dice import derive, fraction
from ..envs.kit.errors import whole_number
from ..envs.kit.game import ANY_SIDE, NO_WINNER, Task
from ..envs.kit.records import Bools, Ints, Records, copy_records
from .scripted import scripted_agent

VERSION = "1"
MAX_BUDGET = 100_000
_RECORDS_AT_ONCE = 1024
_SIMULATIONS_AT_ONCE = 2**20
_LEAST_GAIN = 1e-6

Values = NDArray[np.float64]


class Decisions(NamedTuple):
    """A row for each game in which one seat is to be decided."""

    games: Records
    seeds: Ints
    side: Ints
    agents: Ints  # games, seats: -1 where there is nothing to decide
    actions: Ints  # games, seats: the plan so far, which starts as the script's
    seat: int


class Search:
    """`budget` counts the simulations for one decision, and `horizon` the turns in each."""

    stateless, reads_features = True, False

    def __init__(self, spec: Spec, budget: int | None = None, horizon: int | None = None) -> None:
        presets = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
        usual = presets["default"] | presets.get(spec.mission, {})
        usual |= usual.get(spec.side, {})
        self.budget = whole_number(
            "budget", usual["budget"] if budget is None else budget, 1, MAX_BUDGET
        )
        self.horizon = whole_number(
            "horizon", usual["horizon"] if horizon is None else horizon, 1, 1000
        )
        self.caution = usual["caution"]
        self.version = f"{VERSION}, budget {self.budget}, horizon {self.horizon}"
        self._script = scripted_agent(spec.config.mission)(spec)
        self._table = Games(spec.config, 1)
        self._sides = np.array(spec.config.seating.sides)

    def act(self, view: View) -> Ints:
        """Seats that decide together are planned in turn, each knowing the earlier choices."""
        known, agents = view.known_games(), np.where(view.active, view.agent, -1)
        actions = self._script.choose(known, view.agent, view.active)
        for seat in range(actions.shape[1]):
            waiting, most = (
                np.flatnonzero(view.active[:, seat]),
                _SIMULATIONS_AT_ONCE // self.budget,
            )
            for start in range(0, len(waiting), most):
                rows = waiting[start : start + most]
                asked = Decisions(
                    copy_records(known, rows),
                    derive(view.seed[rows], np.full(len(rows), seat)),
                    view.side[rows, seat],
                    agents[rows],
                    actions[rows],
                    seat,
                )
                actions[rows, seat] = self._decide(asked, view.action_mask[rows, seat] > 0)
        return actions

    def _decide(self, asked: Decisions, legal: Bools) -> Ints:
        """The script's action, unless its last rival gains more than its own standard error."""
        rows, usual = np.arange(len(legal)), asked.actions[:, asked.seat]
        legal[rows, usual] = False
        # A budget too small for all the rivals tries some of them.
        lots = fraction(asked.seeds[:, None] ^ 1, np.arange(legal.shape[1])[None])
        alive = _best(lots, legal, np.full(len(rows), max(self.budget // 4, 1)))
        left, tried = np.full(len(rows), self.budget), np.zeros(len(rows), np.int64)
        total, squares = np.zeros((2, *legal.shape))
        while (copies := _copies_for(alive.sum(axis=1), left)).any():
            game = np.repeat(rows, copies)
            copy = tried[game] + np.arange(len(game)) - np.repeat(copies.cumsum() - copies, copies)
            pair, action = np.nonzero(alive[game])
            gain = self._simulate(asked, game[pair], copy[pair], action)
            gain -= self._simulate(asked, game, copy, usual[game])[pair]
            np.add.at(total, (game[pair], action), gain)
            np.add.at(squares, (game[pair], action), gain**2)
            tried += copies
            left -= copies * (alive.sum(axis=1) + 1)
            alive = _best(total, alive, (alive.sum(axis=1) + 1) // 2)
        rival, count = np.where(alive, total, -np.inf).argmax(axis=1), np.maximum(tried, 2)
        mean = total[rows, rival] / count
        error = np.sqrt(np.maximum(squares[rows, rival] / count - mean**2, 0) / (count - 1))
        return np.where((tried > 1) & (mean - self.caution * error > _LEAST_GAIN), rival, usual)

    def _simulate(self, asked: Decisions, game: Ints, copy: Ints, action: Ints) -> Values:
        parts = (slice(n, n + _RECORDS_AT_ONCE) for n in range(0, len(game), _RECORDS_AT_ONCE))
        return np.concatenate([self._play(asked, game[p], copy[p], action[p]) for p in parts])

    def _play(self, asked: Decisions, game: Ints, copy: Ints, action: Ints) -> Values:
        table, engine, side = self._table, self._table.engine, asked.side[game]
        records, actions = copy_records(asked.games, game), asked.actions[game]
        actions[:, asked.seat] = action
        table.run(engine.resample_hidden, (), records, side, derive(asked.seeds[game], copy))
        steps = np.full(len(game), Task.STEP)
        table.run(engine.play, (table.log, 0), records, steps, asked.agents[game], actions)
        self._script.play_on(table, ANY_SIDE, records, self.horizon - (records["mover"] != side))
        return self._worth(records, side)

    def _worth(self, records: Records, side: Ints) -> Values:
        """The side's mean shaped reward so far, and 1 more for a win or less for a loss."""
        totals = np.empty((len(records), len(self._sides)), np.float32)
        self._table.run(self._table.engine.score, (True,), records, totals)
        own, winner = self._sides == side[:, None], records["winner"]
        outcome = (records["over"] & (winner != NO_WINNER)) * np.where(winner == side, 1, -1)
        worth: Values = (totals * own).sum(axis=1) / own.sum(axis=1) + outcome
        return worth


def _best(scores: Values, among: Bools, counts: Ints) -> Bools:
    order = np.argsort(np.where(among, -scores, np.inf), axis=1, kind="stable")
    best: Bools = among & (np.argsort(order, axis=1) < counts[:, None])
    return best


def _copies_for(rivals: Ints, budget: Ints) -> Ints:
    """For the next round, which shares the budget equally with those after it."""
    rounds = np.ceil(np.log2(np.maximum(rivals, 1))).astype(np.int64) + 1
    affordable = budget // (rivals + 1) * (rivals > 0)
    copies: Ints = np.minimum(np.maximum(affordable // rounds, 1), affordable)
    return copies
