"""A script playing games on its own, with no Python between its decisions."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from ..kit.dice import derive
from ..kit.game import ANY_SIDE, Task
from ..kit.records import Ints, Records, dtype_of
from .compiling import entry_point, source_digest
from .games import MAX_GAME_ID, Games
from .kernels import Engine, Kernel
from .pointers import Caller

_STEP = Task.STEP


class Autoplayer(ABC):
    """An opponent that a batch hands its games to. They go as they would with `act`."""

    @abstractmethod
    def play_on(self, games: Games, side: int, records: Records, turns: Ints) -> None:
        """As `Autoplay.run`."""


class Seats(NamedTuple):
    """Room for one decision of one side."""

    agents: Any
    actions: Any
    features: Any
    records: Any
    masks: Any
    active: Any


def _plain_loop() -> Kernel:
    def autoplay(
        seat: Any,
        look: Any,
        resample_hidden: Any,
        act: Any,
        play: Any,
        scenario: Any,
        log: Any,
        style: Any,
        room: tuple[Seats, Seats],
        numbers: Ints,
        known: Any,
        side: int,
        games: Any,
        turns: Ints,
    ) -> None:
        first, task, sides, seeds = numbers[0:1], numbers[1:2], numbers[2:3], numbers[3:4]
        first[0], task[0] = 0, _STEP
        for row in range(len(games)):
            one, game, left = games[row : row + 1], games[row], turns[row]
            while left > 0 and not game.over and (side == ANY_SIDE or game.mover == side):
                mover, seen = game.mover, one
                agents, actions, features, records, masks, active = room[mover]
                seat(scenario, mover, one, agents)
                look(scenario, one, first, agents, features, records, masks, active)
                if side != ANY_SIDE:  # as in `Games.as_known`
                    seen, known[0], sides[0] = known, game, side
                    seeds[0] = derive(derive(game.agent_key, game.steps), MAX_GAME_ID)
                    resample_hidden(scenario, known, sides, seeds)
                act(scenario, style, seen, agents, active, actions)
                for place in range(agents.shape[1]):
                    if not active[0, place]:
                        agents[0, place] = -1
                    elif not masks[0, place, actions[0, place]]:
                        raise ValueError("a script chose an illegal action")
                play(scenario, log, 0, one, task, agents, actions)
                left -= game.mover != mover

    return autoplay


class Autoplay:
    """`act` is a compiled script, which has been called once."""

    def __init__(self, act: Kernel, engine: Engine) -> None:
        kernels = engine.seat, engine.look, engine.resample_hidden, act, engine.play
        self._loop = Caller(
            entry_point(_plain_loop(), act.__qualname__, source_digest([])), *kernels
        )

    def run(self, games: Games, style: Any, side: int, records: Records, turns: Ints) -> None:
        """Play each game until the move has changed sides `turns` times.

        For one side, it knows what that side knows, and stops when the other is to move.
        ANY_SIDE plays both, and sees everything.
        """
        game = dtype_of(games.config.mission.game)

        def play_part(scenario: Records, part: Records, limits: Ints) -> None:
            room = _seats(games, 0), _seats(games, 1)
            scratch = np.empty(4, np.int64), np.empty(1, game)
            self._loop(scenario, games.log, style, room, *scratch, side, part, limits)

        games.run(play_part, (), records, turns)


def _seats(games: Games, side: int) -> Seats:
    agents, actions = np.zeros((2, 1, games.config.seating.seats[side]), np.int64)
    features, masks, active = games.empty_sight(agents, features=False)
    records = np.empty((0, 0, 0), dtype_of(games.config.mission.observation))
    return Seats(agents, actions, features, records, masks, active)
