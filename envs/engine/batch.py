"""Many games stepped together, with restarts and an optional opponent."""

import pkgutil

import numpy as np
from numpy.typing import ArrayLike

from ..kit.errors import UsageError, one_of, plain_name, whole_number
from ..kit.game import ANY_SIDE, Task
from ..kit.records import Bools, Ints
from .autoplay import Autoplayer
from .config import Config
from .games import MAX_GAME_ID, Games, Sight
from .legality import ActionValidator
from .options import BatchOptions
from .stepping import OFFER, PLAY, SETTLE, START, BatchState, Step, StepOptions
from .view import Agent, AgentChoice, View, make_spec, make_view

# Bound late, so that an opponent can be named here although `agents` is built on this package.
_AGENT_MAKER = "hullbreach.agents:make_agent"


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
        and not config.seating.seats[mission.sides.index(side)]
    )


def seat_sides(config: Config, side: str, options: BatchOptions) -> tuple[Config, Agent | None]:
    """The settings for a match, and its opponent unless the rules play that side."""
    mission = config.mission
    other = mission.other_side(side)
    opponent = mission.default_opponent(side) if options.opponent is None else options.opponent
    if rules_play(config, other, opponent):
        return config, None
    config = config.seated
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
        self.num_games, self.num_seats = self.games.count, config.seating.seats[self._side]
        self.opponent_illegal_actions = np.zeros(num_games, np.int64)  # in each row's game
        self._options = options
        self._shaped = is_shaped(options.reward)
        self._max_cycles = check_max_cycles(options.max_cycles)
        self._validator = ActionValidator(config, options.illegal)
        self._sides = np.array(config.seating.sides)
        seats = num_games, self.num_seats
        self._ledger = BatchState(
            live=np.zeros(num_games, np.bool_),
            next_id=np.arange(num_games),
            cycles=np.zeros(num_games, np.int64),
            paid=np.zeros((num_games, len(self._sides)), np.float32),
            deciders=np.zeros(seats, np.int64),
            masks=np.zeros((*seats, len(config.mission.actions)), np.int8),
        )
        self._unmet = np.zeros(num_games, np.bool_)  # games that the opponent has not yet seen
        self._buffers: Sight | None = None
        self._agents: Ints | None = None  # in the seats of the last view

    @property
    def games_started(self) -> int:
        """Every game that has been played has an id below this."""
        return int(self._ledger.next_id.max()) - self.num_games + 1

    def reset(self, seed: int | None = None, first_game: int | None = None) -> View:
        """Start new games in all rows: the next ones, or from game 0 of a new seed."""
        if seed is not None:
            self.games.seed(seed, self._options.stream)
        if seed is not None or first_game is not None:
            first = whole_number("first_game", first_game or 0, 0, MAX_GAME_ID)
            self._ledger.next_id[:] = first + np.arange(self.num_games)
        nowhere, nothing = np.zeros(self.num_games, np.bool_), np.zeros_like(self._ledger.deciders)
        step, sight = self._begin(nowhere, nothing)
        step.first[:] = True
        self._restart_and_offer(step, sight)
        return self._view(step, sight, nothing > 0)

    def step(self, actions: ArrayLike, rows: Bools | None = None) -> View:
        """Play one decision in each game, or only in the `rows` that are true."""
        if self._agents is None:
            raise UsageError("call reset() before step()")
        ledger, games, final = self._ledger, self.games, None
        chosen, illegal = self._validator.check_all(actions, ledger.masks, self._agents)
        moving = np.logical_and(ledger.live, True if rows is None else rows)
        step, sight = self._begin(moving, chosen)
        if self.opponent is None and games.tape is None and not self._options.final_observation:
            self._run(PLAY | SETTLE | START | OFFER, step, sight)
        else:
            games.play(step.tasks, ledger.deciders, chosen)
            self._let_opponent_play()
            self._run(SETTLE, step, sight)
            if self._options.final_observation:
                ended = (step.terminated | step.truncated)[:, None]
                final = games.look(np.where(ended, games.seat(self._side), -1)).observation
            self._restart_and_offer(step, sight)
        view = self._view(step, sight, illegal & moving[:, None])
        view.final_observation = final
        return view

    def _begin(self, moving: Bools, chosen: Ints) -> tuple[Step, Sight]:
        """Room for the step's results."""
        self.games.events = []
        terminated, truncated, first = np.zeros((3, self.num_games), np.bool_)
        step = Step(
            moving * Task.STEP,
            chosen,
            np.zeros(self._ledger.paid.shape, np.float32),
            terminated,
            truncated,
            np.zeros((self.num_games, 2), np.int8),
            first,
            np.empty_like(chosen),
            *np.empty((2, self.num_games), np.int64),
        )
        sight = self._buffers or self.games.empty_sight(chosen)
        if not self._options.copy:
            self._buffers = sight
        return step, sight

    def _run(self, stages: int, step: Step, sight: Sight) -> None:
        games, limit, restart = self.games, self._max_cycles or 0, bool(self._options.restart)
        terms = StepOptions(games.key, self._side, self._shaped, limit, restart, self.num_games)
        games.run_stages(terms, stages, self._ledger, step, sight)

    def _restart_and_offer(self, step: Step, sight: Sight) -> None:
        if step.first.any():
            self._run(START, step, sight)
            self.opponent_illegal_actions[step.first], self._unmet[step.first] = 0, True
            self._let_opponent_play()
        self._run(OFFER, step, sight)

    def _let_opponent_play(self) -> None:
        if self.opponent is None:
            return
        games, records, side = self.games, self.games.records, 1 - self._side
        if isinstance(self.opponent, Autoplayer) and not games.recording and games.tape is None:
            games.changes += 1
            self.opponent.play_on(games, side, records, self._ledger.live.astype(np.int64))
            return
        stateless = getattr(self.opponent, "stateless", False)
        features = getattr(self.opponent, "reads_features", True)
        while (waiting := self._ledger.live & ~records["over"] & (records["mover"] == side)).any():
            rows = np.flatnonzero(waiting) if stateless else games.rows
            agents = games.seat(side)
            seated = agents[rows]
            looking = np.where(waiting[rows, None], seated, -1)
            sight = games.look(looking, games.empty_sight(looking, features), rows)
            masks, actions = sight.action_mask.copy(), np.zeros_like(agents)
            agents[rows] = np.where(sight.active, seated, -1)
            view = make_view(games, side, rows, seated.copy(), sight, (waiting & self._unmet)[rows])
            self._unmet &= ~waiting
            actions[rows], illegal = self._validator.check_all(
                self.opponent.act(view), masks, seated
            )
            self.opponent_illegal_actions[rows] += illegal.sum(axis=1) * waiting[rows]
            games.play(waiting * Task.STEP, agents, actions)

    def _view(self, step: Step, sight: Sight, illegal: Bools) -> View:
        self._agents = step.agents.copy()
        return View(
            *sight[:2],
            agent=step.agents,
            side=self._sides[step.agents],
            active=sight.active,
            game_id=step.game_id,
            first=step.first,
            seed=step.seed,
            reward=step.reward,
            terminated=step.terminated,
            truncated=step.truncated,
            outcome=step.outcome,
            illegal_actions=illegal,
            state=self.games.state() if self._options.state else None,
            _games=self.games,
            _changes=self.games.changes,
            _side=self._side,
            _rows=self.games.rows,
        )
