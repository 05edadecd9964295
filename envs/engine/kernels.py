"""The kernels: a mission's rules, looped over an array of games.

Each function here makes a new one, as plain Python. A kernel takes the scenario and any other
shared arguments first, and then arrays with a row for each game. Compiled code checks no bounds, so
its callers validate.
"""

from collections.abc import Callable
from typing import Any

from ..kit.dice import derive
from ..kit.game import PASS, Task, seed_game
from ..kit.mission import Rules
from ..kit.records import Bools, Floats, Ints, Mask
from .history import History, note_choice

Kernel = Callable[..., None]

_STEP = Task.STEP
_START = Task.START


def play_kernel(rules: Rules) -> Kernel:
    start = rules.start
    choose = rules.choose
    advance = rules.advance

    def play(
        scenario: Any,
        log: Any,
        key: int,
        games: Any,
        history: History,
        tasks: Ints,
        agents: Ints,
        actions: Ints,
    ) -> None:
        """A seat with nothing to decide holds the agent -1."""
        for row in range(len(games)):
            game = games[row]
            if tasks[row] == _START:
                history.lengths[row] = 0
                history.keys[row] = key
                seed_game(game, derive(key, game.game_id))
                start(game, scenario[0], log[0])
            elif tasks[row] == _STEP and not game.over:
                opens_step = True
                for seat in range(agents.shape[1]):
                    if agents[row, seat] >= 0:
                        note_choice(history, row, agents[row, seat], actions[row, seat], opens_step)
                        choose(game, scenario[0], agents[row, seat], actions[row, seat])
                        opens_step = False
                game.steps += 1
                advance(game, scenario[0], log[0])

    return play


def seat_kernel(rules: Rules) -> Kernel:
    agent_in = rules.seat

    def seat(scenario: Any, side: int, games: Any, agents: Ints) -> None:
        for row in range(len(games)):
            for place in range(agents.shape[1]):
                agents[row, place] = agent_in(games[row], scenario[0], side, place)

    return seat


def mask_kernel(rules: Rules) -> Kernel:
    legal = rules.legal

    def fill_masks(
        scenario: Any, games: Any, rows: Ints, agents: Ints, masks: Mask, active: Bools
    ) -> None:
        """`rows` picks the games. The agent -1 can only pass."""
        for row in range(len(rows)):
            game = games[rows[row]]
            for seat in range(agents.shape[1]):
                agent = agents[row, seat]
                mask = masks[row, seat]
                for action in range(len(mask)):
                    mask[action] = 0
                decides = agent >= 0 and not game.over and legal(game, scenario[0], agent, mask)
                active[row, seat] = decides
                if not decides:
                    mask[PASS] = 1

    return fill_masks


def observe_kernel(fill: Callable[[Any, Any, int, Any], None]) -> Kernel:
    def observe(
        scenario: Any, games: Any, rows: Ints, agents: Ints, features: Floats, records: Any
    ) -> None:
        """`records` is the memory of `features`, as the observer's. The agent -1 sees nothing."""
        for row in range(len(rows)):
            for seat in range(agents.shape[1]):
                numbers = features[row, seat]
                for index in range(len(numbers)):
                    numbers[index] = 0.0
                if agents[row, seat] >= 0 and len(numbers) > 0:
                    fill(games[rows[row]], scenario[0], agents[row, seat], records[row, seat, 0])

    return observe


def state_kernel(fill: Callable[[Any, Any, Any], None]) -> Kernel:
    def fill_states(scenario: Any, games: Any, states: Any) -> None:
        for row in range(len(games)):
            fill(games[row], scenario[0], states[row])

    return fill_states


def score_kernel(rules: Rules) -> Kernel:
    total_reward = rules.score

    def score(scenario: Any, shaped: bool, games: Any, totals: Floats) -> None:
        for row in range(len(games)):
            total_reward(games[row], scenario[0], shaped, totals[row])

    return score


def resample_kernel(rules: Rules) -> Kernel:
    resample_hidden = rules.resample_hidden

    def resample(scenario: Any, games: Any, sides: Ints, seeds: Ints) -> None:
        for row in range(len(games)):
            seed_game(games[row], seeds[row])
            resample_hidden(games[row], scenario[0], sides[row])

    return resample


def script_kernel(pick: Callable[..., int]) -> Kernel:
    def act(
        scenario: Any, style: tuple[Any, ...], games: Any, agents: Ints, active: Bools, out: Ints
    ) -> None:
        for row in range(len(games)):
            for seat in range(agents.shape[1]):
                if active[row, seat]:
                    out[row, seat] = pick(games[row], scenario[0], agents[row, seat], *style)

    return act
