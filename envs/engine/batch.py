"""Many games stepped together, with restarts and an optional opponent."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..kit.errors import UsageError, whole_number
from ..kit.game import ANY_SIDE, Task
from ..kit.records import Bools, Ints
from .autoplay import Autoplayer
from .games import MAX_GAME_ID, Games
from .legality import ActionValidator
from .options import BatchOptions, check_max_cycles, is_shaped
from .pickling import WritableWhenUnpickled
from .seeding import GameKey
from .spec import Spec
from .stepping import (
    OBSERVE,
    PLAY,
    SCORE,
    START,
    Observations,
    Step,
    StepOptions,
    new_state,
    new_step,
)
from .view import Agent, View, make_view, observation_of


class FinalDecision(NamedTuple):
    """What the games that have just ended would have shown next. Elsewhere the agent is -1."""

    agents: Ints
    seen: Observations


class Batch(WritableWhenUnpickled):
    """Row r of n plays the games r, r + n, r + 2n and so on of its seed."""

    def __init__(
        self, games: Games, seed: int | None, options: BatchOptions, opponent: Agent | None = None
    ) -> None:
        config = games.config
        mission = config.mission
        self.games = games
        self.opponent = opponent
        self.spec = Spec(config, options.side, options.observation)
        self.key = GameKey(seed, options.stream)
        self._side = ANY_SIDE if options.side is None else mission.sides.index(options.side)
        self.num_games = games.count
        self.num_seats = config.seating.seats[self._side]
        self.opponent_illegal_actions = np.zeros(games.count, np.int64)  # in each row's game
        self._final: FinalDecision | None = None  # with the option `final_observation`
        self._options = options
        self._shaped = is_shaped(options.reward)
        self._max_cycles = check_max_cycles(options.max_cycles)
        self._validator = ActionValidator(config, options.illegal)
        self._sides = np.array(config.seating.sides)
        self._state = new_state(games.count, len(self._sides), self.num_seats, len(mission.actions))
        self._unmet = np.ones(games.count, np.bool_)  # games that the opponent has not yet seen
        self._buffers: Observations | None = None
        self._agents: Ints | None = None  # in the seats of the last view
        if options.state:
            mission.require("state_features")
        if opponent is not None:
            other = mission.sides[1 - self._side]
            self._opponent_spec = Spec(config, other, observation_of(opponent))

    @property
    def games_started(self) -> int:
        """Every game that has been played has an id below this."""
        return int(self._state.next_id.max()) - self.num_games + 1

    def observe_for(self, agent: Agent) -> None:
        """Give later views the observer that the agent asks for."""
        self.spec = self.spec.with_observation(observation_of(agent))
        self._buffers = None

    def reset(self, seed: int | None = None, first_game: int | None = None) -> View:
        """Start new games in all rows: the next ones, or from game 0 of a new seed."""
        if seed is None and first_game is None:
            return self.start_games(self._state.next_id)
        first = whole_number("first_game", first_game or 0, 0, MAX_GAME_ID)
        if seed is not None:
            self.key = GameKey(seed, self._options.stream)
        return self.start_games(first + np.arange(self.num_games))

    def start_games(self, game_ids: Ints, rows: Bools | None = None) -> View:
        """One in each row, or only in the `rows` that are true."""
        step, seen = self._begin_idle()
        step.first[:] = True if rows is None else rows
        np.copyto(self._state.next_id, game_ids, where=step.first)
        self._restart(step, seen)
        self._run(OBSERVE, step, seen)
        return self._view(step, seen)

    def step(self, actions: ArrayLike, rows: Bools | None = None) -> View:
        """Play one decision in each game, or only in the `rows` that are true."""
        if self._agents is None:
            raise UsageError("call reset() before step()")
        state = self._state
        chosen, illegal = self._validator.check_all(actions, state.masks, self._agents)
        moving = np.logical_and(state.live, True if rows is None else rows)
        step, seen = self._begin(moving, chosen)
        if self.opponent is None and not self._options.final_observation:
            self._run(PLAY | SCORE | START | OBSERVE, step, seen)
        else:
            self.games.play(step.tasks, state.deciders, chosen)
            self._let_opponent_play()
            self._run(SCORE, step, seen)
            if self._options.final_observation:
                self._final = self._decision_of_ended_games(step.terminated | step.truncated)
            self._restart(step, seen)
            self._run(OBSERVE, step, seen)
        view = self._view(step, seen)
        view.illegal_actions = illegal & moving[:, None]
        view.final_observation = self._final.seen.observation if self._final else None
        return view

    def _begin(self, moving: Bools, chosen: Ints) -> tuple[Step, Observations]:
        """Room for the step's results."""
        self.games.events = []
        seen = self._buffers or self.games.empty_observations(chosen.shape, self.spec.observer)
        if not self._options.copy:
            self._buffers = seen
        return new_step(self._state, moving, chosen), seen

    def _begin_idle(self) -> tuple[Step, Observations]:
        return self._begin(np.zeros(self.num_games, np.bool_), np.zeros_like(self._state.deciders))

    def _run(self, stages: int, step: Step, seen: Observations) -> None:
        games = self.games
        options = StepOptions(
            key=self.key.value,
            side=self._side,
            shaped=self._shaped,
            max_cycles=self._max_cycles or 0,
            restart=bool(self._options.restart),
            num_games=self.num_games,
        )
        games.make_room(self.num_seats)
        loop, block, rows = games.stepping_call(self.spec.observer, self._state, step, seen)
        games.run(loop, (games.log, options, stages, block), *rows)
        games.note_change()

    def final_decision(self) -> FinalDecision:
        """Games that restart need the option `final_observation`, or they are gone by now."""
        return self._final or self._decision_of_ended_games(~self._state.live)

    def _decision_of_ended_games(self, ended: Bools) -> FinalDecision:
        agents = np.where(ended[:, None], self.games.seat(self._side), -1)
        return FinalDecision(agents, self.games.observe(agents, self.spec.observer))

    def _restart(self, step: Step, seen: Observations) -> None:
        if step.first.any():
            self._run(START, step, seen)
            self.opponent_illegal_actions[step.first] = 0
            self._unmet[step.first] = True
            self._let_opponent_play()

    def _let_opponent_play(self) -> None:
        if self.opponent is None:
            return
        records = self.games.records
        side = 1 - self._side
        opponent = self.opponent
        if isinstance(opponent, Autoplayer) and opponent.can_play_on() and not self.games.recording:
            opponent.play_on(self.games, side, turns=self._state.live.astype(np.int64))
            return
        while (waiting := self._state.live & ~records["over"] & (records["mover"] == side)).any():
            self._ask_opponent(opponent, waiting)

    def _ask_opponent(self, opponent: Agent, waiting: Bools) -> None:
        games = self.games
        spec = self._opponent_spec
        rows = np.flatnonzero(waiting) if getattr(opponent, "stateless", False) else games.rows
        agents = games.seat(1 - self._side)
        seated = agents[rows]
        seen = games.observe(np.where(waiting[rows, None], seated, -1), spec.observer, rows)
        masks = seen.action_mask.copy()  # the opponent may write to its view
        agents[rows] = np.where(seen.active, seated, -1)
        view = make_view(games, spec, rows, seated.copy(), seen, (waiting & self._unmet)[rows])
        self._unmet &= ~waiting
        actions = np.zeros_like(agents)
        actions[rows], illegal = self._validator.check_all(opponent.act(view), masks, seated)
        self.opponent_illegal_actions[rows] += illegal.sum(axis=1) * waiting[rows]
        games.play(waiting * Task.STEP, agents, actions)

    def _view(self, step: Step, seen: Observations) -> View:
        self._agents = step.agents.copy()
        return View(
            observation=seen.observation,
            action_mask=seen.action_mask,
            agent=step.agents,
            side=self._sides[step.agents],
            active=seen.active,
            game_id=step.game_id,
            first=step.first,
            seed=step.seed,
            reward=step.reward,
            terminated=step.terminated,
            truncated=step.truncated,
            outcome=step.outcome,
            illegal_actions=np.zeros(step.agents.shape, np.bool_),
            state=self.games.state() if self._options.state else None,
            spec=self.spec,
            _games=self.games,
            _changes=self.games.changes,
            _side=self._side,
            _rows=self.games.rows,
            _shaped=self._shaped,
        )

    def resume_at(self, games: Games, seed: int) -> View:
        """Go on from resampled copies of this batch's games, with nothing left of the true ones."""
        games.keep_events(self.games.recording)
        self.games = games
        self.key = GameKey(seed, self._options.stream)
        self._final = None
        self._state.paid[:] = games.total_reward(self._shaped)
        self._unmet[:] = True  # an opponent must forget the secrets that it had
        step, seen = self._begin_idle()
        self._run(OBSERVE, step, seen)
        return self._view(step, seen)
