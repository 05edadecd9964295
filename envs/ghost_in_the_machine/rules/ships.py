"""Questions about the ships that many rules ask."""

import math

from ...kit.events import NOBODY
from ...kit.jit import rule
from ..state import Game, Scenario, Ship, Status
from .geometry import CORNER, HALF, Pose, gap, overlap, pose_of, squared

# Past this difference between their centres' distances, headings cannot reorder two ships.
_CLOSE_CALL = 2 * (CORNER - HALF)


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
def moves_later(scenario: Scenario, index: int, other: int) -> bool:
    skill = scenario.cards[index].skill
    other_skill = scenario.cards[other].skill
    return (skill > other_skill) | ((skill == other_skill) & (index > other))


@rule
def enemies_of(scenario: Scenario, index: int) -> tuple[int, int]:
    """The start and stop of the other side's ships."""
    if is_player(scenario, index):
        return scenario.players, scenario.ships
    return 0, scenario.players


@rule
def team_of(scenario: Scenario, index: int) -> tuple[int, int]:
    """The start and stop of its own side's ships."""
    if is_player(scenario, index):
        return 0, scenario.players
    return scenario.players, scenario.ships


@rule
def nearest_enemy(game: Game, scenario: Scenario, index: int, only_unshielded: bool) -> int:
    """A ship or NOBODY, measured from base to base."""
    pose = pose_of(game.ships[index])
    nearest = NOBODY
    shortest = math.inf
    start, stop = enemies_of(scenario, index)
    for other in range(start, stop):
        enemy = game.ships[other]
        if not in_play(enemy) or (only_unshielded and enemy.shields > 0):
            continue
        centres = math.sqrt(squared(enemy.x - pose.x, enemy.y - pose.y))
        nearer = centres < shortest
        if abs(centres - shortest) <= _CLOSE_CALL:
            nearer = gap(pose, pose_of(enemy)) < gap(pose, pose_of(game.ships[nearest]))
        if nearer:
            nearest = other
            shortest = centres
    return nearest


@rule
def ship_under(game: Game, scenario: Scenario, index: int, pose: Pose) -> int:
    """The ship that ship `index` would overlap at a pose, or NOBODY."""
    for other in range(scenario.ships):
        ship = game.ships[other]
        close = squared(ship.x - pose.x, ship.y - pose.y) < 4 * CORNER * CORNER
        if close & (other != index) and in_play(ship) and overlap(pose, pose_of(ship)):
            return other
    return NOBODY
