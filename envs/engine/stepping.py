"""A step of a batch, a few games at a time, so that each is fetched from memory once."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..kit.dice import derive
from ..kit.game import NO_WINNER, PASS, Task
from ..kit.jit import rule
from ..kit.records import Bools, Floats, Ints, Mask

# The stages. With an opponent, or anything else to do in between, they run apart.
PLAY, SETTLE, START, OFFER = 1, 2, 4, 8
_STEP, _START = Task.STEP, Task.START


class StepOptions(NamedTuple):
    """What holds for all rows."""

    key: int
    side: int
    shaped: bool
    max_cycles: int  # 0 for no limit
    restart: bool
    num_games: int


class BatchState(NamedTuple):
    """What a batch keeps for each row. The caller may write to its view, so the offer is here."""

    live: Bools
    next_id: Ints
    cycles: Ints
    paid: Floats  # agents
    deciders: Ints  # seats: the agent, or -1 if it has nothing to decide
    masks: Mask  # seats, actions


class Step(NamedTuple):
    """What one step is given, and then what it gives, as in a `View`."""

    tasks: Ints
    chosen: Ints
    reward: Floats
    terminated: Bools
    truncated: Bools
    outcome: Any
    first: Bools
    agents: Ints
    game_id: Ints
    seed: Ints


@rule
def _settle(game: Any, terms: StepOptions, ledger: BatchState, step: Step, row: int) -> None:
    """`step.reward` comes in as the totals so far."""
    if step.tasks[row] != _STEP:
        for agent in range(step.reward.shape[1]):
            step.reward[row, agent] = 0.0
        return
    for agent in range(step.reward.shape[1]):
        total = step.reward[row, agent]
        step.reward[row, agent], ledger.paid[row, agent] = total - ledger.paid[row, agent], total
    ledger.cycles[row] += 1
    step.terminated[row] = game.over
    step.truncated[row] = not game.over and 0 < terms.max_cycles <= ledger.cycles[row]
    if game.over and game.winner != NO_WINNER:
        step.outcome[row, game.winner], step.outcome[row, 1 - game.winner] = 1, -1
    if game.over or step.truncated[row]:
        ledger.live[row], step.first[row] = False, terms.restart


@rule
def _prepare(
    game: Any, raw: Any, terms: StepOptions, ledger: BatchState, step: Step, row: int
) -> None:
    """Clear the row for its next game, if that is to start."""
    step.tasks[row] = _START * step.first[row]
    if not step.first[row]:
        return
    for byte in range(len(raw)):
        raw[byte] = 0
    for agent in range(ledger.paid.shape[1]):
        ledger.paid[row, agent] = 0.0
    game.game_id = ledger.next_id[row]
    ledger.next_id[row] += terms.num_games
    ledger.cycles[row], ledger.live[row] = 0, True


@rule
def _offer(game: Any, masks: Mask, active: Bools, ledger: BatchState, step: Step, row: int) -> None:
    step.game_id[row], step.seed[row] = game.game_id, derive(game.agent_key, game.steps)
    for seat in range(active.shape[1]):
        mask, kept = masks[row, seat], ledger.masks[row, seat]
        if not ledger.live[row]:
            active[row, seat] = False
            for action in range(len(mask)):
                mask[action] = action == PASS
        ledger.deciders[row, seat] = step.agents[row, seat] if active[row, seat] else -1
        for action in range(len(mask)):
            kept[action] = mask[action]


def plain_stepping() -> Callable[..., None]:
    """A new function each time, since an entry point is named after its mission."""

    def run_stages(
        play: Any,
        seat: Any,
        look: Any,
        score: Any,
        scenario: Any,
        log: Any,
        terms: StepOptions,
        stages: int,
        counting: Ints,
        games: Any,
        raw: Any,
        ledger: BatchState,
        step: Step,
        sight: Any,
        records: Any,
    ) -> None:
        """`counting` is 0, 1, 2 and so on: as many as make a block."""
        features, masks, active = sight
        for start in range(0, len(games), len(counting)):
            stop = min(start + len(counting), len(games))
            own, rows = slice(start, stop), range(start, stop)
            block, orders = games[own], (step.tasks[own], ledger.deciders[own], step.chosen[own])
            if stages & PLAY:
                play(scenario, log, terms.key, block, *orders)
            if stages & SETTLE:
                score(scenario, terms.shaped, block, step.reward[own])
                for row in rows:
                    _settle(games[row], terms, ledger, step, row)
            if stages & START:
                for row in rows:
                    _prepare(games[row], raw[row], terms, ledger, step, row)
                play(scenario, log, terms.key, block, *orders)
            if stages & OFFER:
                seat(scenario, terms.side, block, step.agents[own])
                seen = features[own], records[own], masks[own], active[own]
                look(scenario, block, counting[: len(block)], step.agents[own], *seen)
                for row in rows:
                    _offer(games[row], masks, active, ledger, step, row)

    return run_stages
