"""Questions about the ships that many rules ask."""

import math

from ...core.events import NOBODY
from ...core.jit import rule
from ..state import Game, Scenario, Ship, Status
from .geometry import Pose, gap, overlap, pose_of


@rule
def in_play(ship: Ship) -> bool:
    return ship.status == Status.IN_PLAY


@rule
def is_clear(ship: Ship) -> bool:
    """Whether its card is free of Disabled and Critical Hit Tokens."""
    return ship.disabled == 0 and ship.boarders == 0


@rule
def is_player(scenario: Scenario, index: int) -> bool:
    return index < scenario.players


@rule
def has_turn(game: Game, scenario: Scenario, index: int) -> bool:
    """Whether the ship is in play, and of the skill that now moves, acts or attacks."""
    skill = scenario.skills[game.skill_step]
    return in_play(game.ships[index]) and scenario.cards[index].skill == skill


@rule
def enemies_of(scenario: Scenario, index: int) -> tuple[int, int]:
    """The start and stop of the other side's ships."""
    if is_player(scenario, index):
        return scenario.players, scenario.ships
    return 0, scenario.players


@rule
def nearest_enemy(
    game: Game, scenario: Scenario, index: int, only_unshielded: bool
) -> tuple[int, float]:
    """A ship or NOBODY, and the gap to it."""
    pose = pose_of(game.ships[index])
    nearest, shortest = NOBODY, math.inf
    start, stop = enemies_of(scenario, index)
    for other in range(start, stop):
        enemy = game.ships[other]
        if in_play(enemy) and not (only_unshielded and enemy.shields > 0):
            distance = gap(pose, pose_of(enemy))
            if distance < shortest:
                nearest, shortest = other, distance
    return nearest, shortest


@rule
def ship_under(game: Game, scenario: Scenario, index: int, pose: Pose) -> int:
    """The ship that ship `index` would overlap at a pose, or NOBODY."""
    for other in range(scenario.ships):
        ship = game.ships[other]
        if other != index and in_play(ship) and overlap(pose, pose_of(ship)):
            return other
    return NOBODY
