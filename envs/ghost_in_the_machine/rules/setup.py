"""Laying out the map and deploying the players."""

from ...kit.dice import uniform
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import BOARD, DEPLOYMENT_SLOTS, NO_MANEUVER, RANGE_BAND, Game, Scenario, Status
from .geometry import HALF, Pose, place, squared
from .infection import infect
from .ships import ship_under

_TRIES_PER_FIELD = 500
# The deployment area, for a base's centre.
_WEST = BOARD / 4 + HALF
_EAST = 3 * BOARD / 4 - HALF
_FRONT = RANGE_BAND - HALF
_WAITING = Pose(BOARD / 2, 0.0, 0.0, 1.0)  # where a ship sees the board from until it deploys


@rule
def set_up(game: Game, scenario: Scenario, log: Log) -> None:
    scatter_asteroids(game, scenario)
    for number in range(scenario.asteroids):
        rock = game.asteroids[number]
        emit(log, Kind.ASTEROID_PLACED, NOBODY, NOBODY, int(rock.x), int(rock.y), int(rock.radius))
    for index in range(scenario.ships):
        ship = game.ships[index]
        ship.hull = scenario.cards[index].hull
        ship.shields = scenario.cards[index].shields
        ship.lock = ship.target = ship.fired_at = ship.boarded = NOBODY
        ship.maneuver = ship.trail.maneuver = NO_MANEUVER
    for index in range(scenario.players):
        if scenario.players_deploy:
            place(game.ships[index], _WAITING)
        else:
            _deploy_at_random(game, scenario, index, log)
        infect(game, scenario, index, log)


@rule
def scatter_asteroids(game: Game, scenario: Scenario) -> None:
    placed = tries = 0
    while placed < scenario.asteroids:
        asteroid = game.asteroids[placed]
        # Drawn once for each asteroid, or small ones would be favoured for fitting more often.
        if asteroid.radius == 0:
            asteroid.radius = uniform(game.setup, scenario.min_radius, scenario.max_radius)
        margin = RANGE_BAND + asteroid.radius
        asteroid.x = uniform(game.setup, margin, BOARD - margin)
        asteroid.y = uniform(game.setup, margin, BOARD - margin)
        tries += 1
        if _stands_apart(game, placed):
            placed += 1
        elif tries > _TRIES_PER_FIELD:  # a dense field can jam
            placed = tries = 0


@rule
def _stands_apart(game: Game, index: int) -> bool:
    asteroid = game.asteroids[index]
    for earlier in range(index):
        other = game.asteroids[earlier]
        apart = RANGE_BAND + asteroid.radius + other.radius
        if squared(asteroid.x - other.x, asteroid.y - other.y) < apart * apart:
            return False
    return True


@rule
def _deploy_at_random(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    """Five bases cannot fill the deployment area, so there is always room."""
    while game.ships[index].status == Status.WAITING:
        x = uniform(game.setup, _WEST, _EAST)
        y = uniform(game.setup, HALF, _FRONT)
        pose = Pose(x, y, 0.0, 1.0)
        if ship_under(game, scenario, index, pose) == NOBODY:
            _deploy(game, index, pose, log)


@rule
def slot_pose(slot: int) -> Pose:
    return Pose(_WEST + (_EAST - _WEST) * slot / (DEPLOYMENT_SLOTS - 1), _FRONT, 0.0, 1.0)


@rule
def deploy_in_slot(game: Game, index: int, slot: int, log: Log) -> None:
    _deploy(game, index, slot_pose(slot), log)


@rule
def _deploy(game: Game, index: int, pose: Pose, log: Log) -> None:
    place(game.ships[index], pose)
    game.ships[index].status = Status.IN_PLAY
    emit(log, Kind.DEPLOYED, index, NOBODY, int(pose.x), int(pose.y))
