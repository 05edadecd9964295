"""What agents are paid, and what is reported of finished games."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kit.jit import rule
from ..kit.records import Floats, Records
from ..kit.turn_based import pay
from .rules.ending import objectives_destroyed, points_yielded
from .state import Entry, Game, Scenario, Side

# Shaping.
PER_POINT = 1 / 400
PER_DAMAGE = 0.15  # of an objective's worth


@rule
def _swing(game: Game, scenario: Scenario) -> float:
    """The attacker's gain in victory points since the start, smoothed until the game is over."""
    wrecked = float(objectives_destroyed(game))
    for number in range(0 if game.over else game.objectives_named):
        objective = game.objectives[number]
        wrecked += 0.0 if objective.destroyed else PER_DAMAGE * min(objective.damage, 3)
    swing = 2 * scenario.objective_points * wrecked
    for index in range(scenario.units if scenario.unit_points else 0):
        unit = game.units[index]
        squad = scenario.squads[index]
        points = points_yielded(squad, unit.models_left, unit.falling_back)
        if not game.over:
            points = (points + squad.cost * (1 - unit.models_left / squad.count)) / 2
        swing += points if squad.side == Side.DEFENDER else -points
    return swing


@rule
def score(game: Game, scenario: Scenario, shaped: bool, totals: Floats) -> None:
    pay(game, scenario, PER_POINT * _swing(game, scenario) if shaped else 0.0, totals)


def report(games: Records, scenario: Scenario) -> dict[str, NDArray[Any]]:
    squads = [scenario.squads[index] for index in range(scenario.units)]
    size, cost = np.array([(squad.count, squad.cost) for squad in squads]).T
    boarder = np.array([squad.side == Side.ATTACKER for squad in squads])
    units = games["units"][:, : scenario.units]
    left = units["models_left"]
    entry = units["entry"]
    gone = (left == 0) | units["falling_back"]
    yielded = np.where(gone, cost, (2 * left < size) * cost / 2) * scenario.unit_points
    destroyed = games["objectives"]["destroyed"].sum(axis=1)
    standing = games["objective_count"] - destroyed
    endings = [
        (left[:, boarder].sum(axis=1) == 0, "boarders_wiped_out"),
        (left[:, ~boarder].sum(axis=1) == 0, "defenders_wiped_out"),
        (destroyed == 0, "objectives_held"),
        (standing == 0, "objectives_destroyed"),
    ]
    return {
        "ending": np.select([e[0] for e in endings], [e[1] for e in endings], "objectives_split"),
        "attacker_points": yielded[:, ~boarder].sum(axis=1) + destroyed * scenario.objective_points,
        "defender_points": yielded[:, boarder].sum(axis=1) + standing * scenario.objective_points,
        "turns": games["turn"].copy(),
        "objectives": games["objective_count"].copy(),
        "objectives_destroyed": destroyed,
        "any_objective_destroyed": (destroyed > 0).astype(np.int64),
        "deep_strikes": (entry == Entry.DEEP_STRIKE).sum(axis=1),
        "boarders_lost": (size - left)[:, boarder].sum(axis=1),
        "defenders_lost": (size - left)[:, ~boarder].sum(axis=1),
    }
