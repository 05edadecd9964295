"""One side played by two: an agent takes one of its pieces, and a partner takes the rest."""

from dataclasses import replace

import numpy as np

from ..envs.engine.config import Config
from ..envs.engine.legality import ActionValidator
from ..envs.engine.view import Agent, View, narrowed, observation_of
from ..envs.kit.errors import UsageError
from ..envs.kit.game import PASS
from ..envs.kit.observers import NO_FEATURES
from ..envs.kit.records import Bools, Floats, Ints


def check_room_for_partner(config: Config, side: str) -> None:
    """`config` must have the side seated."""
    names = [config.seating.names[piece] for piece in _pieces(config, side)]
    if len(names) < 2:
        raise UsageError(
            f"a partner needs a side of two or more pieces, and in the scenario {config.scenario} "
            f"the side {side} has only {', '.join(names) or 'the rules'}"
        )


def _pieces(config: Config, side: str) -> Ints:
    return np.flatnonzero(np.array(config.seating.sides) == config.mission.sides.index(side))


def own_pieces(config: Config, side: str, game_ids: Ints) -> Ints:
    """The agent's piece in each game, as an index into `agent_names`. It takes them in turn."""
    pieces = _pieces(config, side)
    return pieces[game_ids % len(pieces)]


def own_seats(view: View) -> Bools:
    """The seats that hold the agent's piece, on either side. They need not be active."""
    config = view.spec.config
    own = np.zeros(view.agent.shape, np.bool_)
    for number in set(config.seating.sides):
        side = config.mission.sides[number]
        own |= view.agent == own_pieces(config, side, view.game_id)[:, None]
    return own


def only_seats(view: View, seats: Bools) -> View:
    """The same decision, in which the other seats are inactive and can only pass."""
    masks = view.action_mask * seats[..., None]
    masks[~seats, PASS] = 1
    return replace(view, action_mask=masks, active=view.active & seats, _partnered=True)


class Member:
    """An agent that plays some of a side's seats. Show it every view of its batch, in order.

    The agent is asked only if it has something to decide, and gets arrays of its own. One with
    memory keeps steady rows, and finds `first` on its own first decision of each game.
    """

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.stateless = bool(getattr(agent, "stateless", False))
        self._unmet: Bools = np.zeros(0, np.bool_)  # games in which it has not yet decided
        self._unseen_reward: Floats = np.zeros((0, 0), np.float32)

    def act(self, view: View, seats: Bools) -> Ints:
        """Its actions, legal or not, in those of the `seats` that are active. Elsewhere, pass."""
        asked = seats & view.active
        waiting: Bools = np.any(asked, axis=1)
        if not self.stateless:
            view = self._caught_up(view, waiting)
        actions = np.full(asked.shape, PASS, np.int64)
        if waiting.any():
            rows = np.flatnonzero(waiting) if self.stateless else np.arange(len(waiting))
            actions[rows] = self._ask(self._seen(view, rows, asked))
        return np.where(asked, actions, PASS)

    def _caught_up(self, view: View, waiting: Bools) -> View:
        """With the starts of games and the rewards from the views that the agent was not shown."""
        if self._unseen_reward.shape != view.reward.shape:
            self._unmet = np.ones_like(waiting)
            self._unseen_reward = np.zeros_like(view.reward)
        unmet = self._unmet | view.first
        reward = self._unseen_reward + view.reward
        self._unmet = unmet & ~waiting
        self._unseen_reward = np.zeros_like(reward) if waiting.any() else reward
        return replace(view, first=unmet & waiting, reward=reward)

    def _seen(self, view: View, rows: Ints, asked: Bools) -> View:
        observation = view.spec.config.mission.observer_name(observation_of(self.agent))
        view = replace(view, state=None, final_observation=None)
        if observation != view.spec.observation:  # so its features need not be copied
            view = replace(view, observation=view.observation[..., :0])
        return only_seats(narrowed(view, rows), asked[rows]).with_observation(observation)

    def _ask(self, view: View) -> Ints:
        masks = view.action_mask.copy()  # the agent may write to its view
        agents = view.agent.copy()
        validator = ActionValidator(view.spec.config, "replace")
        actions = self.agent.act(view)
        validator.check_all(actions, masks, agents)
        return np.asarray(actions, np.int64)


class Team:
    """Plays a whole side. `agent` takes the piece of `own_seats`, and `partner` the others."""

    def __init__(self, agent: Agent, partner: Agent) -> None:
        self._agent = Member(agent)
        self._partner = Member(partner)
        self.stateless = self._agent.stateless and self._partner.stateless
        # The partner decides more often, so the batch observes for it unless it reads nothing.
        reader = agent if observation_of(partner) == NO_FEATURES else partner
        self.observation = observation_of(reader)

    def act(self, view: View) -> Ints:
        own = own_seats(view)
        return np.where(own, self._agent.act(view, own), self._partner.act(view, ~own))


def with_team_spirit(rewards: Floats, view: View, team_spirit: float) -> Floats:
    """From each agent's reward to each seat's, of which a share is the mean of its side's."""
    own = np.take_along_axis(rewards, view.agent, axis=1)
    if not team_spirit:
        return own
    sides = np.array(view.spec.config.seating.sides)
    means = np.stack([rewards[:, sides == side].mean(axis=1) for side in np.unique(sides)], axis=1)
    shared = np.take_along_axis(means, view.side, axis=1)
    mixed: Floats = own + np.float32(team_spirit) * (shared - own)
    return mixed
