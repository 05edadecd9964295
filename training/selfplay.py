"""Self-play: a pool of the scripts and of past versions, which favours those that win."""

from dataclasses import dataclass

import numpy as np

from ..agents.loading import identity, make_agent
from ..envs.engine.autoplay import Autoplayer
from ..envs.engine.games import Games
from ..envs.engine.spec import Spec
from ..envs.engine.view import Agent, View, narrowed
from ..envs.kit.records import Ints
from .hyperparameters import Hyperparameters

# Past versions are numbered by their steps, and these by numbers that no step has.
SCRIPTED = -1
AUTOMATON = -2
_UNMET = -3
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


class Pool(Autoplayer):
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
        mission = spec.config.mission
        has_script = mission.baselines.script is not None
        self._least_share = hp.scripted_share if has_script else 0.0
        self.members = {SCRIPTED: Member(make_agent("scripted" if has_script else "random", spec))}
        if mission.automaton and mission.automaton.side == spec.side:
            self.members[AUTOMATON] = Member(make_agent(mission.automaton.agent, spec))
        self.version = identity(self.members[SCRIPTED].agent)["version"]
        self._scripts = list(self.members)
        self._featured = SCRIPTED
        # By game id. A row's next game starts before its last is reported, so each row has two.
        self._playing = np.full(2 * rows, _UNMET)
        self._game_ids = np.full(2 * rows, -1)

    def add(self, steps: int, past_version: Agent) -> None:
        self.members[steps] = Member(past_version)

    def chances(self) -> dict[int, float]:
        """Of meeting each script and each of the latest past versions."""
        past = sorted(self.members.keys() - self._scripts)[-self._hp.pool_size :]
        weights = {steps: self.members[steps].weight for steps in past}
        total = sum(weights.values())
        scripted = sum(self.members[script].weight for script in self._scripts)
        share = max(scripted / (scripted + total), self._least_share)
        scripts = dict.fromkeys(self._scripts, share / len(self._scripts))
        return scripts | {steps: (1 - share) * w / total for steps, w in weights.items()}

    @property
    def scripted_share(self) -> float:
        return self.chances()[SCRIPTED] * len(self._scripts)

    def draw(self) -> None:
        """Pick one past version for the next games, since many networks at once are slow."""
        chances = self.chances()
        needed = {*chances, *self._playing.tolist()}
        self.members = {steps: member for steps, member in self.members.items() if steps in needed}
        if self.scripted_share < 1:
            past = [steps for steps in chances if steps not in self._scripts]
            weights = np.array([chances[steps] for steps in past])
            self._featured = int(self._rng.choice(past, p=weights / weights.sum()))

    def _members_for(self, game_ids: Ints) -> Ints:
        """A game that it has not met gets one now."""
        places = game_ids % len(self._playing)
        new = (self._game_ids[places] != game_ids) | (self._playing[places] == _UNMET)
        if count := int(new.sum()):
            scripted = self._rng.random(count) < self.scripted_share
            scripts = self._rng.choice(self._scripts, count)
            self._playing[places[new]] = np.where(scripted, scripts, self._featured)
            self._game_ids[places] = game_ids
        playing: Ints = self._playing[places]
        return playing

    def act(self, view: View) -> Ints:
        actions = np.zeros(view.active.shape, np.int64)
        playing = self._members_for(view.game_id)
        for steps in np.unique(playing).tolist():
            rows = np.flatnonzero(playing == steps)
            actions[rows] = self.members[steps].agent.act(narrowed(view, rows))
        return actions

    def can_play_on(self) -> bool:
        return all(isinstance(member.agent, Autoplayer) for member in self.members.values())

    def play_on(self, games: Games, side: int, turns: Ints) -> None:
        records = games.records
        rows = np.flatnonzero((turns > 0) & ~records["over"] & (records["mover"] == side))
        playing = np.full(games.count, _UNMET)
        playing[rows] = self._members_for(records["game_id"][rows])
        for steps in np.unique(playing[rows]).tolist():
            member = self.members[steps].agent
            assert isinstance(member, Autoplayer)
            member.play_on(games, side, turns * (playing == steps))

    def note_results(self, game_ids: Ints, outcomes: Ints) -> None:
        """The outcomes are the learner's."""
        places = game_ids % len(self._playing)
        for steps, member in self.members.items():
            member.note(outcomes[self._playing[places] == steps])
        self._playing[places] = _UNMET
