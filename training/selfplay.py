"""Self-play: a pool of `scripted` and the learner's past versions, which favours those that win."""

from dataclasses import dataclass

import numpy as np

from ..agents.loading import identity, make_agent
from ..envs.engine.spec import Spec
from ..envs.engine.view import Agent, View, narrowed
from ..envs.kit.records import Ints
from .hyperparameters import Hyperparameters

# Past versions are numbered by their steps, and these by numbers that no step has.
SCRIPTED = -1
_UNMET = -2
_MEMORY = 1000  # roughly the games that a member's record covers
_LEAST_WEIGHT = 0.01  # so that the learner notices if it has forgotten how to beat one


@dataclass
class Member:
    agent: Agent
    games: float = 2.0
    score: float = 1.0  # the learner's, with half for a draw

    def note(self, outcomes: Ints) -> None:
        kept = (1 - 1 / _MEMORY) ** len(outcomes)
        self.games = kept * self.games + len(outcomes)
        self.score = kept * self.score + float((outcomes + 1).sum()) / 2

    @property
    def weight(self) -> float:
        return max((1 - self.score / self.games) ** 2, _LEAST_WEIGHT)


class Pool:
    """The opponent on one side. A member plays a game from its start to its end.

    In a mission without a script, `random` takes its place, and has no least share.
    """

    stateless = True
    reads_features = False  # a past version observes its own games, and the script needs nothing

    def __init__(
        self, spec: Spec, rows: int, hp: Hyperparameters, rng: np.random.Generator
    ) -> None:
        self._hp = hp
        self._rng = rng
        has_script = spec.config.mission.baselines.script is not None
        self._least_share = hp.scripted_share if has_script else 0.0
        self.members = {SCRIPTED: Member(make_agent("scripted" if has_script else "random", spec))}
        self.version = identity(self.members[SCRIPTED].agent)["version"]
        self._featured = SCRIPTED
        # By game id. A row's next game starts before its last is reported, so each row has two.
        self._playing = np.full(2 * rows, _UNMET)

    def add(self, steps: int, past_version: Agent) -> None:
        self.members[steps] = Member(past_version)

    def chances(self) -> dict[int, float]:
        """Of meeting `scripted` and each of the latest past versions."""
        past = sorted(self.members)[1:][-self._hp.pool_size :]
        weights = {steps: self.members[steps].weight for steps in past}
        total = sum(weights.values())
        scripted = self.members[SCRIPTED].weight
        share = max(scripted / (scripted + total), self._least_share)
        return {SCRIPTED: share} | {steps: (1 - share) * w / total for steps, w in weights.items()}

    def draw(self) -> None:
        """Pick one past version for the next games, since many networks at once are slow."""
        chances = self.chances()
        needed = {*chances, *self._playing.tolist()}
        self.members = {steps: member for steps, member in self.members.items() if steps in needed}
        if chances.pop(SCRIPTED) < 1:
            weights = np.array(list(chances.values()))
            self._featured = int(self._rng.choice(list(chances), p=weights / weights.sum()))

    def act(self, view: View) -> Ints:
        places = view.game_id % len(self._playing)
        if view.first.any():
            scripted = self._rng.random(view.first.sum()) < self.chances()[SCRIPTED]
            self._playing[places[view.first]] = np.where(scripted, SCRIPTED, self._featured)
        actions = np.zeros(view.active.shape, np.int64)
        playing = self._playing[places]
        for steps in np.unique(playing).tolist():
            rows = np.flatnonzero(playing == steps)
            actions[rows] = self.members[steps].agent.act(narrowed(view, rows))
        return actions

    def note_results(self, game_ids: Ints, outcomes: Ints) -> None:
        """The outcomes are the learner's."""
        places = game_ids % len(self._playing)
        for steps, member in self.members.items():
            member.note(outcomes[self._playing[places] == steps])
        self._playing[places] = _UNMET
