"""A compiled policy playing games on its own: it observes, decides and plays a game at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..kit.dice import derive, fraction
from ..kit.observers import Observer
from ..kit.records import Floats, Ints
from .autoplay import Scratch, check_choices, goes_on, run_loop
from .engine import as_records
from .games import Games
from .history import History, rows_of
from .kernels import Kernel


def play_policy(
    games: Games,
    side: int,
    turns: Ints,
    observer: Observer,
    decide: Kernel,
    new_policy: Callable[[], Any],
) -> None:
    """`decide(policy, features, mask, draw)` is compiled, and gives a legal action.

    `new_policy` makes its first argument, which may hold room to work in, for each thread.
    """
    engine = games.engine
    callees = engine.seat, engine.fill_masks, engine.observe(observer), decide

    def own_arguments() -> tuple[Any, ...]:
        features = np.empty((1, 1, observer.size), np.float32)
        observing = np.empty((1, 1), np.int64)
        return new_policy(), features, as_records(features, observer), observing

    run_loop(games, _policy_loop, callees, own_arguments, side, turns)


def _policy_loop() -> Kernel:
    def autoplay(
        seat: Any,
        fill_masks: Any,
        observe: Any,
        decide: Any,
        play: Any,
        policy: Any,
        features: Floats,
        records: Any,
        observing: Ints,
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
                for place in range(agents.shape[1]):
                    if active[0, place]:
                        observing[0, 0] = agents[0, place]
                        observe(scenario, alone, scratch.row, observing, features, records)
                        draw = fraction(derive(game.agent_key, game.steps), agents[0, place])
                        actions[0, place] = decide(policy, features[0, 0], masks[0, place], draw)
                check_choices(decision)
                play(scenario, log, 0, alone, past, scratch.task, agents, actions)
                turns_left[row] -= game.mover != mover

    return autoplay
