"""Many games stepped together, with restarts and an optional opponent."""

import pkgutil
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .autoplay import Autoplayer
from .config import Config
from .engine import Task
from .errors import UsageError, one_of, plain_name, whole_number
from .game import ANY_SIDE
from .games import MAX_GAME_ID, Games, Sight
from .legality import Referee
from .records import Bools, Ints, Mask
from .view import Agent, AgentChoice, View, make_spec, make_view

# Bound late, so that an opponent can be named here although `agents` is built on this package.
_AGENT_MAKER = "hullbreach.agents:make_agent"


@dataclass(frozen=True)
class BatchOptions:
    """See docs/environments.md."""

    side: str | None = None
    opponent: AgentChoice | None = None
    reward: str = "outcome"
    illegal: str = "replace"
    max_cycles: int | None = None
    stream: str = "training"
    threads: int = 1
    device: str = "cpu"  # of a trained opponent
    copy: bool = True
    final_observation: bool = False
    state: bool = False
    restart: bool = True
    recording: bool = False


def is_shaped(reward: str) -> bool:
    return one_of("reward", reward, ("outcome", "shaped")) == "shaped"


def check_max_cycles(max_cycles: int | None) -> int | None:
    return None if max_cycles is None else whole_number("max_cycles", max_cycles, 1)


def rules_play(config: Config, side: str, agent: AgentChoice) -> bool:
    """Whether the agent is the one that the rules play themselves on this side."""
    mission, automaton = config.mission, config.mission.automaton
    return (
        automaton is not None
        and isinstance(agent, str)
        and (side, plain_name(agent)) == (automaton.side, automaton.agent)
        and not config.cast.seats[mission.sides.index(side)]
    )


def seat_sides(config: Config, side: str, options: BatchOptions) -> tuple[Config, Agent | None]:
    """The settings for a match, and its opponent unless the rules play that side."""
    mission, automaton = config.mission, config.mission.automaton
    other = mission.other_side(side)
    opponent = mission.default_opponent(side) if options.opponent is None else options.opponent
    if rules_play(config, other, opponent):
        return config, None
    if automaton is not None:
        config = config.changed(automaton.hand_over)
    return config, pkgutil.resolve_name(_AGENT_MAKER)(
        opponent, make_spec(config, other), options.device
    )


class Batch:
    """Row r of n plays the games r, r + n, r + 2n and so on of its seed."""

    def __init__(self, config: Config, num_games: int, seed: int | None, options: BatchOptions):
        sides = config.mission.sides
        side = None if options.side is None else one_of("side", options.side, sides)
        self.opponent: Agent | None = None
        if side is not None:
            config, self.opponent = seat_sides(config, side, options)
        elif options.opponent is not None:
            raise UsageError(f"an opponent needs side= as well: {' or '.join(sides)}")
        self.spec = make_spec(config, side)
        self.games = Games(config, num_games, options.threads, options.recording)
        self.games.seed(seed, options.stream)
        self._side = ANY_SIDE if side is None else sides.index(side)
        self.num_games, self.num_seats = self.games.count, config.cast.seats[self._side]
        self.opponent_illegal_actions = np.zeros(num_games, np.int64)  # in each row's game
        self._options = options
        self._shaped = is_shaped(options.reward)
        self._max_cycles = check_max_cycles(options.max_cycles)
        self._referee = Referee(config, options.illegal)
        self._sides = np.array(config.cast.sides)
        self._next_ids = np.arange(num_games)
        self._cycles = np.zeros(num_games, np.int64)
        self._paid = np.zeros((num_games, len(self._sides)), np.float32)
        self._live = np.zeros(num_games, np.bool_)
        self._unmet = np.zeros(num_games, np.bool_)  # games that the opponent has not yet seen
        self._buffers: Sight | None = None
        self._offer: tuple[Ints, Mask, Bools] | None = None  # agents, masks, active

    @property
    def games_started(self) -> int:
        """Every game that has been played has an id below this."""
        return int(self._next_ids.max()) - self.num_games + 1

    def reset(self, seed: int | None = None, first_game: int | None = None) -> View:
        """Start new games in all rows: the next ones, or from game 0 of a new seed."""
        if seed is not None:
            self.games.seed(seed, self._options.stream)
        if seed is not None or first_game is not None:
            first = whole_number("first_game", first_game or 0, 0, MAX_GAME_ID)
            self._next_ids = first + np.arange(self.num_games)
        everywhere = np.ones(self.num_games, np.bool_)
        self.games.events = []
        self._start(everywhere)
        return self._offer_view(everywhere)

    def step(self, actions: ArrayLike, rows: Bools | None = None) -> View:
        """Play one decision in each game, or only in the `rows` that are true."""
        if self._offer is None:
            raise UsageError("call reset() before step()")
        agents, masks, active = self._offer
        chosen, illegal = self._referee.vet_all(actions, masks, agents)
        moving = self._live.copy() if rows is None else self._live & rows
        self.games.events = []
        self.games.play(moving * Task.STEP, np.where(active, agents, -1), chosen)
        self._let_opponent_play()
        self._cycles += moving

        totals = self.games.score(self._shaped)
        totals[~moving] = self._paid[~moving]
        reward, self._paid = totals - self._paid, totals
        terminated = moving & self.games.records["over"]
        truncated = moving & ~terminated & (self._cycles >= (self._max_cycles or np.inf))
        outcome = self.games.outcome(terminated)
        ended = terminated | truncated
        final = None
        if self._options.final_observation:
            watchers = np.where(ended[:, None], self.games.seat(self._side), -1)
            final = self.games.look(watchers).observation
        self._live &= ~ended
        restarting = ended & self._options.restart
        if restarting.any():
            self._start(restarting)

        view = self._offer_view(restarting)
        view.reward, view.terminated, view.truncated = reward, terminated, truncated
        view.outcome, view.illegal_actions = outcome, illegal & moving[:, None]
        view.final_observation = final
        return view

    def _start(self, rows: Bools) -> None:
        self.games.start(rows, self._next_ids)
        self._next_ids[rows] += self.num_games
        self._cycles[rows] = self._paid[rows] = self.opponent_illegal_actions[rows] = 0
        self._live[rows] = self._unmet[rows] = True
        self._let_opponent_play()

    def _let_opponent_play(self) -> None:
        if self.opponent is None:
            return
        games, records, side = self.games, self.games.records, 1 - self._side
        if isinstance(self.opponent, Autoplayer) and not games.recording and games.tape is None:
            games.changes += 1
            self.opponent.play_on(games, side, records, self._live.astype(np.int64))
            return
        stateless = getattr(self.opponent, "stateless", False)
        features = getattr(self.opponent, "reads_features", True)
        while (waiting := self._live & ~records["over"] & (records["mover"] == side)).any():
            rows = np.flatnonzero(waiting) if stateless else games.rows
            agents = games.seat(side)
            seated = agents[rows]
            looking = np.where(waiting[rows, None], seated, -1)
            sight = games.look(looking, games.empty_sight(looking, features), rows)
            masks, actions = sight.action_mask.copy(), np.zeros_like(agents)
            agents[rows] = np.where(sight.active, seated, -1)
            view = make_view(games, side, rows, seated.copy(), sight, (waiting & self._unmet)[rows])
            self._unmet &= ~waiting
            actions[rows], illegal = self._referee.vet_all(self.opponent.act(view), masks, seated)
            self.opponent_illegal_actions[rows] += illegal.sum(axis=1) * waiting[rows]
            games.play(waiting * Task.STEP, agents, actions)

    def _offer_view(self, first: Bools) -> View:
        agents = self.games.seat(self._side)
        sight = self.games.look(agents, self._buffers)
        if not self._options.copy:
            self._buffers = sight
        if not self._live.all():
            sight.active[~self._live] = False
            sight.action_mask[~self._live] = np.arange(sight.action_mask.shape[-1]) == 0
        # The caller may write to its view, and the engine must get only what was really offered.
        self._offer = agents.copy(), sight.action_mask.copy(), sight.active.copy()
        view = make_view(self.games, self._side, self.games.rows, agents, sight, first)
        if self._options.state:
            view.state = self.games.state()
        return view
