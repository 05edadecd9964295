"""The compiled entry points: a mission's rules, looped over an array of games.

Compiled code checks no bounds. `Games` is the only caller, and its callers validate.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..kit.dice import derive
from ..kit.game import PASS, Task, seed_game
from ..kit.mission import Mission, Rules
from ..kit.records import Bools, Floats, Ints, Mask, Records, dtype_of
from .compiling import announce_compiling, entry_point, require_jit, source_digest
from .pointers import Caller
from .stepping import plain_stepping

Kernel = Callable[..., None]


class Engine(NamedTuple):
    """Each kernel takes the shared arguments first, then arrays with one row for each game."""

    play: Kernel
    seat: Kernel
    look: Kernel
    fill_state: Kernel
    score: Kernel
    resample_hidden: Kernel
    run_stages: Kernel


_STEP, _START = Task.STEP, Task.START


def plain_engine(rules: Rules) -> Engine:
    """The kernels as plain Python."""
    start, choose, advance, agent_in, legal, observe, write_state, total, draw_anew = rules

    def play(
        scenario: Any, log: Any, key: int, games: Any, tasks: Ints, agents: Ints, actions: Ints
    ) -> None:
        for row in range(len(games)):
            game = games[row]
            if tasks[row] == _START:
                seed_game(game, derive(key, game.game_id))
                start(game, scenario[0], log[0])
            elif tasks[row] == _STEP and not game.over:
                for seat in range(agents.shape[1]):
                    if agents[row, seat] >= 0:
                        choose(game, scenario[0], agents[row, seat], actions[row, seat])
                game.steps += 1
                advance(game, scenario[0], log[0])

    def seat(scenario: Any, side: int, games: Any, agents: Ints) -> None:
        for row in range(len(games)):
            for place in range(agents.shape[1]):
                agents[row, place] = agent_in(games[row], scenario[0], side, place)

    def look(
        scenario: Any,
        games: Any,
        rows: Ints,
        agents: Ints,
        features: Floats,
        records: Any,
        masks: Mask,
        active: Bools,
    ) -> None:
        """`rows` picks the games. With arrays of no features it gives only the masks."""
        for row in range(len(rows)):
            game = games[rows[row]]
            for seat in range(agents.shape[1]):
                agent, mask, numbers = agents[row, seat], masks[row, seat], features[row, seat]
                for index in range(len(numbers)):
                    numbers[index] = 0.0
                for index in range(len(mask)):
                    mask[index] = 0
                if agent >= 0 and len(numbers) > 0:
                    observe(game, scenario[0], agent, records[row, seat, 0])
                active[row, seat] = (
                    agent >= 0 and not game.over and legal(game, scenario[0], agent, mask)
                )
                if not active[row, seat]:
                    mask[PASS] = 1

    def fill_state(scenario: Any, games: Any, states: Any) -> None:
        for row in range(len(games)):
            write_state(games[row], scenario[0], states[row, 0])

    def score(scenario: Any, shaped: bool, games: Any, totals: Floats) -> None:
        for row in range(len(games)):
            total(games[row], scenario[0], shaped, totals[row])

    def resample_hidden(scenario: Any, games: Any, sides: Ints, seeds: Ints) -> None:
        for row in range(len(games)):
            seed_game(games[row], seeds[row])
            draw_anew(games[row], scenario[0], sides[row])

    run_stages = partial(plain_stepping(), play, seat, look, score)
    return Engine(play, seat, look, fill_state, score, resample_hidden, run_stages)


_engines: dict[str, Engine] = {}


def compiled_engine(mission: Mission, scenario: Records, log: Records) -> Engine:
    """Compile all kernels together on first use, or load them from Numba's cache."""
    if mission.id in _engines:
        return _engines[mission.id]
    require_jit()
    name = mission.id, source_digest(mission.compiled_sources)
    kernels = [entry_point(kernel, *name) for kernel in plain_engine(mission.rules)[:-1]]
    play, seat, look, _, score, _ = kernels
    stepping = Caller(entry_point(plain_stepping(), *name), play, seat, look, score)
    engine = Engine._make([*kernels, stepping])

    def none(dtype: Any, dimensions: int) -> Any:
        return np.zeros((0,) * dimensions, dtype)

    games, column, table = none(dtype_of(mission.game), 1), none(np.int64, 1), none(np.int64, 2)
    features, records = none(np.float32, 3), none(dtype_of(mission.observation), 3)
    masks = none(np.int8, 3)
    with announce_compiling(f"the rules of {mission.title}"):
        engine.play(scenario, log, 0, games, column, table, table)
        engine.seat(scenario, 0, games, table)
        engine.look(scenario, games, column, table, features, records, masks, none(np.bool_, 2))
        engine.fill_state(scenario, games, none(dtype_of(mission.state_features), 2))
        engine.score(scenario, False, games, none(np.float32, 2))
        engine.resample_hidden(scenario, games, column, column)
    _engines[mission.id] = engine
    return engine


def compile_script(pick: Callable[..., int], owner: str, digest: str) -> Kernel:
    """Compile a `@rule` that picks an action, given the game, scenario, agent and any style."""

    def act(
        scenario: Any, style: tuple[Any, ...], games: Any, agents: Ints, active: Bools, out: Ints
    ) -> None:
        for row in range(len(games)):
            for seat in range(agents.shape[1]):
                if active[row, seat]:
                    out[row, seat] = pick(games[row], scenario[0], agents[row, seat], *style)

    return entry_point(act, owner, digest)
