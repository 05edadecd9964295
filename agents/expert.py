"""`expert`: search that a policy guides, and that its value cuts short.

The policy's likeliest actions are tried on the same copies of the game, and the worse half is
dropped after each round. An action's score is the log of its prior, and a multiple of its mean
value that grows with the copies. So with few copies the policy decides, and with many the search.
"""

from typing import NamedTuple

import numpy as np

from ..envs.engine.spec import Spec
from ..envs.engine.view import Agent, View, narrowed, observation_of, whole_side
from ..envs.kit.dice import derive
from ..envs.kit.errors import positive_number, whole_number
from ..envs.kit.game import PASS
from ..envs.kit.records import Ints
from .halving import (
    MAX_BUDGET,
    SIMULATIONS_AT_ONCE,
    Values,
    best_few,
    copies_in_next_round,
    count_up,
)
from .lookahead import ActorCritic, Lookahead, Trials

VERSION = "1"
# A mission may register others. `actions` is the most that are tried, and `weight` is what a unit
# of value adds to a score after one copy.
DEFAULTS = {"budget": 128, "horizon": 2, "actions": 6, "weight": 10.0}
_LEAST_CHANCE = 1e-12
_FEWEST_COPIES = 4  # of the budget, for each action that is tried


class Guide(NamedTuple):
    """A policy, and what is known of it."""

    policy: ActorCritic
    opponent: Agent  # plays the other side in simulations
    reward: str = "shaped"  # that its value was trained on
    team_spirit: float = 0.0


class Expert:
    """`budget` counts the simulations for one decision."""

    stateless = True

    def __init__(
        self,
        guide: Guide,
        spec: Spec,
        budget: int | None = None,
        horizon: int | None = None,
        actions: int | None = None,
        weight: float | None = None,
    ) -> None:
        given = {"budget": budget, "horizon": horizon, "actions": actions, "weight": weight}
        changes = {name: value for name, value in given.items() if value is not None}
        settings = {**DEFAULTS, **(spec.config.mission.baselines.expert or {}), **changes}
        self.budget = whole_number("budget", settings["budget"], 1, MAX_BUDGET)
        self.horizon = whole_number("horizon", settings["horizon"], 0, 1000)
        self.actions = whole_number("actions", settings["actions"], 1, 1000)
        self.weight = positive_number("weight", settings["weight"])
        self.observation = observation_of(guide.policy)
        expects = "policy" if guide.opponent is guide.policy else "script"
        self.version = (
            f"{VERSION}, budget {self.budget}, horizon {self.horizon}, actions {self.actions}, "
            f"weight {self.weight:g}, expects {expects}, "
            f"policy {getattr(guide.policy, 'version', None) or 'unnamed'}"
        )
        self._policy = guide.policy
        self._lookahead = Lookahead(
            guide.policy, guide.opponent, self.horizon, guide.reward, guide.team_spirit
        )

    def act(self, view: View) -> Ints:
        """Seats that decide together are planned in turn, each knowing the earlier choices.

        It expects a partner to play as the policy does.
        """
        if not view.active.any():
            return np.zeros(view.active.shape, np.int64)
        seen = whole_side(view).with_observation(self.observation)
        priors = np.zeros(seen.action_mask.shape)
        priors[seen.active] = self._policy.policy_and_value(seen)[0]
        plan = priors.argmax(axis=2)
        log_priors = np.log(priors + _LEAST_CHANCE)
        most = SIMULATIONS_AT_ONCE // self.budget
        for seat in range(plan.shape[1]):
            waiting = np.flatnonzero(view.active[:, seat])
            for start in range(0, len(waiting), most):
                rows = waiting[start : start + most]
                asked = narrowed(view, rows)
                plan[rows, seat] = self._decide(asked, seat, plan[rows], log_priors[rows, seat])
        return np.where(view.active, plan, PASS)

    def _decide(self, view: View, seat: int, plan: Ints, log_priors: Values) -> Ints:
        count = len(plan)
        seeds = derive(view.seed, np.full(count, seat))
        most = min(self.actions, max(self.budget // _FEWEST_COPIES, 2))
        left = best_few(log_priors, view.action_mask[:, seat] > 0, np.full(count, most))
        budget = np.full(count, self.budget)
        totals = np.zeros(left.shape)
        played = np.zeros(count, np.int64)  # copies, by each action that is left
        scores = log_priors
        while (copies := copies_in_next_round(left.sum(axis=1) - 1, budget)).any():
            decision = np.repeat(np.arange(count), copies)
            copy = played[decision] + count_up(copies)
            trial, action = np.nonzero(left[decision])
            rows = decision[trial]
            actions = plan[rows]
            actions[:, seat] = action
            values = self._lookahead.values(view, Trials(rows, seeds[rows], copy[trial], actions))
            np.add.at(totals, (rows, action), values)
            played += copies
            budget -= copies * left.sum(axis=1)
            scores = log_priors + self.weight * totals / np.sqrt(np.maximum(played, 1))[:, None]
            left = best_few(scores, left, (left.sum(axis=1) + 1) // 2)
        chosen: Ints = np.where(left, scores, -np.inf).argmax(axis=1)
        return chosen
