"""An agent playing games on its own, with no Python between its decisions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..kit.dice import derive
from ..kit.game import ANY_SIDE, PASS, Task
from ..kit.jit import rule
from ..kit.records import Bools, Ints, Mask, Records, new_records
from ..kit.script import Script
from .games import MAX_GAME_ID, Games
from .history import History, rows_of, spare_room
from .kernels import Kernel
from .view import View, whole_side

UNTIL_THE_END = 2**62


class Autoplayer:
    """A batch hands it its games, which then go as they would with `act`."""

    def can_play_on(self) -> bool:
        """If not, it is asked to `act` like any other agent."""
        return True

    def play_on(self, games: Games, side: int, turns: Ints) -> None:
        """Play each game until the move has changed sides `turns` times.

        For one side, it knows what that side knows, and stops when the other is to move.
        ANY_SIDE plays both, and a script then sees everything.
        """
        raise NotImplementedError


class ScriptedAgent(Autoplayer):
    stateless = True
    reads_features = False

    def __init__(self, script: Script) -> None:
        self.script = script
        self.version = script.version

    def act(self, view: View) -> Ints:
        """It also picks for a partner's seats, or both would roll the same dice for their picks."""
        known = view.known_games()
        games = view._games
        agents = np.array(view.agent, np.int64, order="C")
        active = np.array(whole_side(view).active, np.bool_, order="C")
        actions = np.zeros_like(agents)
        act = games.engine.act(self.script)
        games.run(act, (self.script.style,), known, agents, active, actions)
        return np.where(view.active, actions, PASS)

    def play_on(self, games: Games, side: int, turns: Ints) -> None:
        engine = games.engine
        callees = engine.seat, engine.fill_masks, engine.resample, engine.act(self.script)
        copies = side != ANY_SIDE and not self.script.honest

        def own_arguments() -> tuple[Any, ...]:
            return self.script.style, copies, new_records(games.config.mission.game, 1)

        run_loop(games, _script_loop, callees, own_arguments, side, turns)


def run_loop(
    games: Games,
    make_loop: Callable[[], Kernel],
    callees: tuple[Kernel, ...],
    own_arguments: Callable[[], tuple[Any, ...]],
    side: int,
    turns: Ints,
) -> None:
    """Call a loop like `_script_loop` until it is done. Each thread gets its own arguments."""
    engine = games.engine
    callees = *callees, engine.play
    seats = games.config.seating.seats[ANY_SIDE]
    left = turns.astype(np.int64)

    def play_part(scenario: Records, *rows: Any) -> None:
        arguments = *own_arguments(), scenario, games.log, _scratch(games), side, *rows
        engine.loop(make_loop, callees, arguments)(*arguments)

    while True:
        games.run(play_part, (), games.records, games.make_room(seats), left)
        games.note_change(unknown_length=True)
        if spare_room(games.history) >= seats:  # so no game stopped for want of room
            return


class _Decision(NamedTuple):
    """Room for one decision of one side, in one game."""

    agents: Ints
    actions: Ints
    masks: Mask
    active: Bools


class Scratch(NamedTuple):
    """Kernels take arrays, and compiled code cannot allocate them."""

    decisions: tuple[_Decision, _Decision]  # by side
    most_seats: int
    row: Ints
    task: Ints
    side: Ints
    seed: Ints


def _scratch(games: Games) -> Scratch:
    mission = games.config.mission
    seats = games.config.seating.seats

    def decision(side: int) -> _Decision:
        agents, actions = np.zeros((2, 1, seats[side]), np.int64)
        masks = np.zeros((1, seats[side], len(mission.actions)), np.int8)
        return _Decision(agents, actions, masks, np.zeros(agents.shape, np.bool_))

    row, task, side, seed = np.array([[0], [Task.STEP], [0], [0]])
    return Scratch((decision(0), decision(1)), seats[ANY_SIDE], row, task, side, seed)


@rule
def goes_on(game: Any, side: int, turns_left: int, past: History, scratch: Scratch) -> bool:
    has_room = past.lengths[0] + scratch.most_seats <= past.entries.shape[1]
    return turns_left > 0 and has_room and not game.over and side in (ANY_SIDE, game.mover)


@rule
def check_choices(decision: _Decision) -> None:
    """Also marks the seats with nothing to decide, as `play` wants them."""
    for seat in range(decision.agents.shape[1]):
        action = decision.actions[0, seat]
        if not decision.active[0, seat]:
            decision.agents[0, seat] = -1
        elif not (0 <= action < decision.masks.shape[2] and decision.masks[0, seat, action]):
            raise ValueError("a script chose an illegal action")


def _script_loop() -> Kernel:
    def autoplay(
        seat: Any,
        fill_masks: Any,
        resample: Any,
        act: Any,
        play: Any,
        style: Any,
        copies: bool,
        known: Any,
        scenario: Any,
        log: Any,
        scratch: Scratch,
        side: int,
        games: Any,
        history: History,
        turns_left: Ints,
    ) -> None:
        for row in range(len(games)):
            game = games[row]
            alone = games[row : row + 1]
            past = rows_of(history, row, row + 1)
            while goes_on(game, side, turns_left[row], past, scratch):
                mover = game.mover
                decision = scratch.decisions[mover]
                agents, actions, masks, active = decision
                seat(scenario, mover, alone, agents)
                fill_masks(scenario, alone, scratch.row, agents, masks, active)
                if copies:  # as in `Games.as_known`
                    known[0] = game
                    scratch.side[0] = side
                    scratch.seed[0] = derive(derive(game.agent_key, game.steps), MAX_GAME_ID)
                    resample(scenario, known, scratch.side, scratch.seed)
                act(scenario, style, known if copies else alone, agents, active, actions)
                check_choices(decision)
                play(scenario, log, 0, alone, past, scratch.task, agents, actions)
                turns_left[row] -= game.mover != mover

    return autoplay
