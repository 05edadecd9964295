"""What missions share in which agents decide one at a time, and two sides play for points."""

from typing import Annotated

from .errors import UsageError
from .game import ANY_SIDE, NO_WINNER, BaseGame
from .jit import rule
from .mission import Seating
from .records import Array, Floats, Records


class TurnGame(BaseGame):
    acting: int  # the agent whose decision it is
    action: int  # what it has chosen


class TurnScenario:
    """Agents are numbered from the first side's first. The engine fills these fields."""

    first_agent: Annotated[Array[int], 2]  # by side
    agent_count: Annotated[Array[int], 2]


def seating_of(prefixes: tuple[str, str], first: int, second: int) -> Seating:
    sides = (0,) * first + (1,) * second
    names = tuple(f"{prefixes[side]}_{n - side * first}" for n, side in enumerate(sides))
    return Seating(names, sides, seats={0: 1, 1: 1, ANY_SIDE: 1})


def number_agents(scenario: Records, seating: Seating) -> None:
    """The engine does this after a mission's `build`."""
    if "first_agent" not in (scenario.dtype.names or ()):
        raise UsageError("the scenario record of a TurnGame must extend TurnScenario")
    first = seating.sides.count(0)
    scenario["first_agent"] = 0, first
    scenario["agent_count"] = first, len(seating.sides) - first


@rule
def choose(game: TurnGame, scenario: TurnScenario, agent: int, action: int) -> None:
    game.action = action


@rule
def seat(game: TurnGame, scenario: TurnScenario, side: int, place: int) -> int:
    return game.acting if side == ANY_SIDE or side == game.mover else scenario.first_agent[side]


@rule
def end_on_points(game: TurnGame, first: float, second: float) -> None:
    game.over = True
    game.winner = NO_WINNER if first == second else int(second > first)


@rule
def pay(game: TurnGame, scenario: TurnScenario, shaping: float, totals: Floats) -> None:
    """The first side gets `shaping` and 1, 0 or -1 at the end. The second gets the opposite."""
    total = shaping
    if game.over and game.winner != NO_WINNER:
        total += 1.0 if game.winner == 0 else -1.0
    for agent in range(len(totals)):
        totals[agent] = total if agent < scenario.first_agent[1] else 0.0 - total


def verdict(sides: tuple[str, str], first: float, second: float) -> str:
    if first == second:
        return f"A draw at {first:g} points"
    return f"{sides[int(second > first)]} wins by {max(first, second):g} to {min(first, second):g}"
