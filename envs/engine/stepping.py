"""A step of a batch: the one place that computes rewards, and ends, truncates and restarts games.

It takes a few games at a time through all the stages, so that they stay in the CPU cache.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kit.dice import derive
from ..kit.game import NO_WINNER, PASS, Task
from ..kit.jit import rule
from ..kit.records import Bools, Floats, Ints, Mask
from .history import History, rows_of
from .kernels import Kernel

# The stages. With an opponent, or anything else to do in between, they run apart.
PLAY = 1
SCORE = 2
START = 4
OBSERVE = 8
_STEP = Task.STEP
_START = Task.START


class StepOptions(NamedTuple):
    """What holds for all rows."""

    key: int
    side: int
    shaped: bool
    max_cycles: int  # 0 for no limit
    restart: bool
    num_games: int


class BatchState(NamedTuple):
    """What a batch keeps for each row. The caller may write to its view, so the masks are here."""

    live: Bools
    next_id: Ints
    cycles: Ints
    paid: Floats  # agents: the total reward so far
    deciders: Ints  # seats: the agent, or -1 if it has nothing to decide
    masks: Mask  # seats, actions


class Step(NamedTuple):
    """What one step is given, and then what it gives, as in a `View`."""

    tasks: Ints
    chosen: Ints
    reward: Floats
    terminated: Bools
    truncated: Bools
    outcome: NDArray[np.int8]
    first: Bools
    agents: Ints
    game_id: Ints
    seed: Ints


class Observations(NamedTuple):
    """What some agents see. Each array starts with the axes games and seats."""

    observation: Floats
    action_mask: Mask
    active: Bools


def new_state(games: int, agents: int, seats: int, actions: int) -> BatchState:
    return BatchState(
        live=np.zeros(games, np.bool_),
        next_id=np.arange(games),
        cycles=np.zeros(games, np.int64),
        paid=np.zeros((games, agents), np.float32),
        deciders=np.full((games, seats), -1),
        masks=np.zeros((games, seats, actions), np.int8),
    )


def new_step(state: BatchState, moving: Bools, chosen: Ints) -> Step:
    games = len(moving)
    return Step(
        tasks=moving * _STEP,
        chosen=chosen,
        reward=np.zeros(state.paid.shape, np.float32),
        terminated=np.zeros(games, np.bool_),
        truncated=np.zeros(games, np.bool_),
        outcome=np.zeros((games, 2), np.int8),
        first=np.zeros(games, np.bool_),
        agents=np.empty_like(chosen),
        game_id=np.empty(games, np.int64),
        seed=np.empty(games, np.int64),
    )


@rule
def _pay_and_end(game: Any, options: StepOptions, state: BatchState, step: Step, row: int) -> None:
    """`step.reward` comes in as the totals so far."""
    if step.tasks[row] != _STEP:
        for agent in range(step.reward.shape[1]):
            step.reward[row, agent] = 0.0
        return
    for agent in range(step.reward.shape[1]):
        total = step.reward[row, agent]
        step.reward[row, agent] = total - state.paid[row, agent]
        state.paid[row, agent] = total
    state.cycles[row] += 1
    step.terminated[row] = game.over
    step.truncated[row] = not game.over and 0 < options.max_cycles <= state.cycles[row]
    if game.over and game.winner != NO_WINNER:
        step.outcome[row, game.winner] = 1
        step.outcome[row, 1 - game.winner] = -1
    if game.over or step.truncated[row]:
        state.live[row] = False
        step.first[row] = options.restart


@rule
def _clear(
    game: Any, raw: Any, options: StepOptions, state: BatchState, step: Step, row: int
) -> None:
    """Make the row ready for its next game, if that is to start."""
    step.tasks[row] = _START * step.first[row]
    if not step.first[row]:
        return
    for byte in range(len(raw)):
        raw[byte] = 0
    for agent in range(state.paid.shape[1]):
        state.paid[row, agent] = 0.0
    game.game_id = state.next_id[row]
    state.next_id[row] += options.num_games
    state.cycles[row] = 0
    state.live[row] = True


@rule
def _keep_masks(game: Any, seen: Observations, state: BatchState, step: Step, row: int) -> None:
    step.game_id[row] = game.game_id
    step.seed[row] = derive(game.agent_key, game.steps)
    for seat in range(seen.active.shape[1]):
        mask = seen.action_mask[row, seat]
        kept = state.masks[row, seat]
        if not state.live[row]:
            seen.active[row, seat] = False
            for action in range(len(mask)):
                mask[action] = action == PASS
        state.deciders[row, seat] = step.agents[row, seat] if seen.active[row, seat] else -1
        for action in range(len(mask)):
            kept[action] = mask[action]


def stepping_loop() -> Kernel:
    def run_stages(
        play: Any,
        seat: Any,
        fill_masks: Any,
        observe: Any,
        score: Any,
        scenario: Any,
        log: Any,
        options: StepOptions,
        stages: int,
        block_rows: Ints,
        games: Any,
        raw: Any,
        history: History,
        state: BatchState,
        step: Step,
        seen: Observations,
        records: Any,
    ) -> None:
        """`block_rows` is 0, 1, 2 and so on: as many as are taken at a time."""
        for start in range(0, len(games), len(block_rows)):
            stop = min(start + len(block_rows), len(games))
            own = slice(start, stop)
            block = games[own]
            past = rows_of(history, start, stop)
            orders = step.tasks[own], state.deciders[own], step.chosen[own]
            if stages & PLAY:
                play(scenario, log, options.key, block, past, *orders)
            if stages & SCORE:
                score(scenario, options.shaped, block, step.reward[own])
                for row in range(start, stop):
                    _pay_and_end(games[row], options, state, step, row)
            if stages & START:
                for row in range(start, stop):
                    _clear(games[row], raw[row], options, state, step, row)
                play(scenario, log, options.key, block, past, *orders)
            if stages & OBSERVE:
                rows = block_rows[: len(block)]
                agents = step.agents[own]
                seat(scenario, options.side, block, agents)
                observe(scenario, block, rows, agents, seen.observation[own], records[own])
                fill_masks(scenario, block, rows, agents, seen.action_mask[own], seen.active[own])
                for row in range(start, stop):
                    _keep_masks(games[row], seen, state, step, row)

    return run_stages
