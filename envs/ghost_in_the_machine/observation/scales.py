"""How the observers scale and order what they show."""

from ...kit.features import FEATURE_LIMIT
from ...kit.jit import rule
from ..actions import rank_by_distance
from ..rules.geometry import squared
from ..rules.ships import in_play, is_player
from ..state import HORIZON, Game, Phase, Scenario

PER_MM = 1 / HORIZON


@rule
def squeezed(count: int) -> float:
    """One token is 0.5. No pile reaches the limit, and no two piles look the same."""
    return FEATURE_LIMIT * count / (count + 7) if count > 0 else 0.0


@rule
def has_viewpoint(game: Game, scenario: Scenario, index: int) -> bool:
    """A player that has yet to deploy looks north from the middle of its edge."""
    deploying = game.phase == Phase.DEPLOYMENT and is_player(scenario, index)
    return deploying or in_play(game.ships[index])


@rule
def listed_at(game: Game, index: int, other: int, start: int, stop: int) -> int:
    """The slot of a ship among those of its side: those in play by distance, and then the rest."""
    if in_play(game.ships[other]):
        return rank_by_distance(game, index, other, start, stop)
    earlier = 0
    for third in range(start, stop):
        earlier += (third != index) & (in_play(game.ships[third]) | (third < other))
    return earlier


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
