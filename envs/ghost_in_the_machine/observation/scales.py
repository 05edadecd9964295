"""How the observers scale and order what they show."""

from ...kit.features import FEATURE_LIMIT
from ...kit.jit import rule
from ..rules.geometry import squared
from ..state import HORIZON, Game, Scenario

PER_MM = 1 / HORIZON


@rule
def squeezed(count: int) -> float:
    """One token is 0.5. No pile reaches the limit, and no two piles look the same."""
    return FEATURE_LIMIT * count / (count + 7) if count > 0 else 0.0


@rule
def asteroid_rank(game: Game, scenario: Scenario, index: int, number: int) -> int:
    """How many asteroids are nearer to a ship than this one."""
    ship = game.ships[index]
    asteroid = game.asteroids[number]
    distance = squared(asteroid.x - ship.x, asteroid.y - ship.y)
    rank = 0
    for rival in range(scenario.asteroids):
        other = game.asteroids[rival]
        rival_distance = squared(other.x - ship.x, other.y - ship.y)
        rank += (rival_distance < distance) | ((rival_distance == distance) & (rival < number))
    return rank
