"""What agents are paid, and what is reported of finished games."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...kit.jit import rule
from ...kit.records import Floats, Records, record_at
from ...kit.turn_based import pay
from ..rules.ending import lead_of, victory_points
from ..state import MAX_MODELS, Cache, Game, Scenario, Side
from .prospects import decks_left, prospects_of

# Shaping.
PER_POINT = 1 / 16
PER_LUCK = 0.07  # takes back damage above the average, which is noise to a learner


@rule
def _expected_reward(game: Game, scenario: Scenario) -> float:
    """What red can expect to be paid in the end, for its lead and for the outcome."""
    red = prospects_of(game, scenario, Side.RED.value)
    blue = prospects_of(game, scenario, Side.BLUE.value)
    lead = red - blue
    spread = math.sqrt(3 + 10 * decks_left(game, scenario))  # of the final lead about that
    return PER_POINT * lead + math.erf(lead / spread / math.sqrt(2))


@rule
def score(game: Game, scenario: Scenario, shaped: bool, totals: Floats) -> None:
    total = 0.0
    if shaped:
        final = PER_POINT * lead_of(game, scenario, Side.RED.value)
        total = (final if game.over else _expected_reward(game, scenario)) - PER_LUCK * game.luck
    pay(game, scenario, total, totals)


def report(games: Records, scenario: Scenario) -> dict[str, NDArray[Any]]:
    finished = [record_at(games, row) for row in range(len(games))]
    points = np.array(
        [[victory_points(game, scenario, side) for side in Side] for game in finished]
    )
    endings = np.array([f"cache_{cache.name.lower()}" for cache in Cache])
    deleted = games["deleted"][:, None] >> np.arange(2 * MAX_MODELS) & 1
    return {
        "ending": endings[games["cache"]],
        "starter": np.array([side.name.lower() for side in Side])[games["starter"]],
        "red_points": points[:, Side.RED],
        "blue_points": points[:, Side.BLUE],
        "cache_escaped": (games["cache"] == Cache.ESCAPED).astype(np.int64),
        "any_interrupt": (games["interrupts"] > 0).astype(np.int64),
        "any_drop": (games["drops"] > 0).astype(np.int64),
        "any_schema_move": (games["schema_moves"] > 0).astype(np.int64),
        "red_models_deleted": deleted[:, :MAX_MODELS].sum(axis=1),
        "blue_models_deleted": deleted[:, MAX_MODELS:].sum(axis=1),
    }
