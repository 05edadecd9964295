"""What agents are paid, and what is reported of finished games."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kit.jit import rule
from ..kit.records import Floats, Records
from .state import Ending, Game, Scenario, Status

# Shaping, in XP.
PER_TOKEN_PURGED = 0.1
PER_BOARDER = -0.1
MOST_BOARDERS = 6
FOR_ESCAPING = 1.0  # its own, which tells a ship more than the fate of the whole fleet does


@rule
def score(game: Game, scenario: Scenario, shaped: bool, totals: Floats) -> None:
    """Each player gets its XP. Each hijacker loses what the players get on average."""
    mean = 0.0
    for index in range(scenario.players):
        ship = game.ships[index]
        total = float(ship.xp)
        if shaped:
            total += PER_TOKEN_PURGED * (scenario.disabled_tokens - ship.disabled)
            total += PER_BOARDER * min(ship.boarders, MOST_BOARDERS)
            total += FOR_ESCAPING * (ship.status == Status.ESCAPED)
        totals[index] = total
        mean += total / scenario.players
    for index in range(scenario.players, len(totals)):
        totals[index] = 0.0 - mean


def report(games: Records, scenario: Scenario) -> dict[str, NDArray[Any]]:
    players = games["ships"][:, : scenario.players]
    hijackers = games["ships"][:, scenario.players : scenario.ships]
    escaped = players["status"] == Status.ESCAPED
    return {
        "ending": np.array([ending.name.lower() for ending in Ending])[games["ending"]],
        "xp": players["xp"].mean(axis=1),
        "rounds": games["round_number"].copy(),
        "ships_escaped": escaped.sum(axis=1),
        "ships_escaped_boarded": (escaped & (players["boarders"] > 0)).sum(axis=1),
        "ships_destroyed": (players["status"] == Status.DESTROYED).sum(axis=1),
        "hijackers_destroyed": (hijackers["status"] == Status.DESTROYED).sum(axis=1),
        "hijackers_fled": (hijackers["status"] == Status.FLED).sum(axis=1),
    }
