"""What agents are paid, and what is reported of finished games."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.bits import has, lowest_bit
from ..core.jit import rule
from ..core.records import Floats, Records, record_at
from ..core.turn_based import pay
from .forecast import cache_square, gap, way_out
from .rules.ending import lead_of, victory_points
from .rules.models import models_of, program_of, side_of
from .state import MAX_MODELS, Cache, Game, Scenario, Side

# Shaping.
PER_POINT = 1 / 16
# In points. The first two are taken back at the end, so they only hint at what is to come.
PER_STABILITY = 0.25
PER_STEP = 0.3
PER_LUCK = 0.7  # takes back damage above the average, which is noise to a learner
_NEAR = 5  # steps: any farther from the cache counts the same


@rule
def _promise(game: Game, scenario: Scenario, side: int) -> float:
    """Less for each point of damage, and more the nearer the side is to the cache or a way out."""
    models, nearest, lost = models_of(side) & ~game.waiting, float(_NEAR), 0
    cache_x, cache_y = cache_square(game)
    while models:
        model, models = lowest_bit(models), models & (models - 1)
        if scenario.program_of[model] >= 0:
            figure, program = game.models[model], program_of(scenario, model)
            lost += program.stability - figure.stability
            if has(game.in_play, model) and program.may_carry:
                nearest = min(nearest, gap(cache_x - figure.x, cache_y - figure.y))
    progress = _NEAR - nearest if game.cache < Cache.ESCAPED else 0.0
    if game.cache == Cache.CARRIED:
        ours = side_of(game.carrier) == side
        progress = -min(way_out(game, side, cache_x, cache_y), _NEAR) if ours else 0.0
    return PER_STEP * progress - PER_STABILITY * lost


@rule
def score(game: Game, scenario: Scenario, shaped: bool, totals: Floats) -> None:
    lead = 0.0
    if shaped:
        lead += lead_of(game, scenario, Side.RED.value) - PER_LUCK * game.luck
        if not game.over:
            lead += _promise(game, scenario, Side.RED.value) - _promise(
                game, scenario, Side.BLUE.value
            )
    pay(game, scenario, PER_POINT * lead, totals)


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
