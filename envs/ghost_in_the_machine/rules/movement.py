"""Flying a maneuver: Auxiliary Power, bumps, asteroids and the board's edge."""

from ...kit.bits import lowest_bit
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import BASE, NO_MANEUVER, Card, Difficulty, Game, Scenario, Ship
from .damage import deal_damage, roll_attack
from .ending import leave_board
from .geometry import (
    CORNER,
    Pose,
    base_touches_circle,
    compose,
    off_board,
    place,
    pose_of,
    squared,
    to_local,
)
from .infection import override_helm
from .ships import ship_under
from .templates import end_pose, full_progress, pose_along, template_touches_circle

_BACK_STEP = 4.0
_REFINEMENTS = 5  # halvings of that step, which leave a bumped ship within 0.125 mm of contact


@rule
def open_maneuvers(ship: Ship, card: Card) -> int:
    """A bit for each maneuver that the ship may dial."""
    return card.maneuvers & ~(card.red_maneuvers if ship.auxiliary_power > 0 else 0)


@rule
def may_choose(ship: Ship, card: Card, maneuver: int) -> bool:
    return (open_maneuvers(ship, card) >> maneuver) & 1 == 1


@rule
def power_change(card: Card, maneuver: int) -> int:
    """Auxiliary Power that a maneuver adds. One that is not on the dial is red."""
    difficulty = card.dial[maneuver]
    if difficulty == Difficulty.GREEN:
        return -1
    return 0 if difficulty == Difficulty.WHITE else 1


@rule
def set_power(game: Game, index: int, tokens: int, log: Log) -> None:
    if tokens != game.ships[index].auxiliary_power:
        game.ships[index].auxiliary_power = tokens
        emit(log, Kind.POWER, index, NOBODY, tokens)


@rule
def move(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    ship = game.ships[index]
    maneuver = override_helm(game, scenario, index, log)
    start = pose_of(ship)
    end, progress = compose(start, end_pose(maneuver)), full_progress(maneuver)
    obstacle = ship_under(game, scenario, index, end)
    if obstacle != NOBODY:
        progress = _back_off(game, scenario, index, maneuver)
        end = compose(start, pose_along(maneuver, progress))
    place(ship, end)
    _leave_trail(ship, start, maneuver, progress)
    power = power_change(scenario.cards[index], maneuver)
    ship.lost_action = obstacle != NOBODY
    emit(log, Kind.MOVE, index, NOBODY, maneuver, power, int(end.x), int(end.y))
    set_power(game, index, max(ship.auxiliary_power + power, 0), log)
    if obstacle != NOBODY:
        emit(log, Kind.BUMP, index, obstacle)
    if off_board(end):
        leave_board(game, scenario, index, log)
    elif hits_asteroid(game, scenario, start, end, maneuver, progress):
        ship.lost_action = True
        pool = roll_attack(game.dice, 1)
        emit(log, Kind.ASTEROID, index, NOBODY, pool.hits, pool.criticals)
        deal_damage(game, scenario, index, pool.hits, pool.criticals, log)


@rule
def _leave_trail(ship: Ship, start: Pose, maneuver: int, progress: float) -> None:
    trail = ship.trail
    trail.x, trail.y, trail.cos, trail.sin = start
    trail.maneuver, trail.progress = maneuver, progress
    ship.maneuver = NO_MANEUVER
    ship.fired_at = ship.boarded = NOBODY


@rule
def _back_off(game: Game, scenario: Scenario, index: int, maneuver: int) -> float:
    """How far along its template a bumped ship can stand."""
    blocked = full_progress(maneuver)
    clear = blocked - _BACK_STEP
    while clear > 0 and not _fits(game, scenario, index, maneuver, clear):
        blocked, clear = clear, max(clear - _BACK_STEP, 0.0)
    for _ in range(_REFINEMENTS):
        middle = (clear + blocked) / 2
        if _fits(game, scenario, index, maneuver, middle):
            clear = middle
        else:
            blocked = middle
    return clear


@rule
def _fits(game: Game, scenario: Scenario, index: int, maneuver: int, progress: float) -> bool:
    pose = compose(pose_of(game.ships[index]), pose_along(maneuver, progress))
    return ship_under(game, scenario, index, pose) == NOBODY


@rule
def hits_asteroid(
    game: Game, scenario: Scenario, start: Pose, end: Pose, maneuver: int, progress: float
) -> bool:
    """Whether the final base, or the template as far as that base, overlaps an asteroid."""
    flown = progress - BASE
    middle_x, middle_y = (start.x + end.x) / 2, (start.y + end.y) / 2
    near = 0
    for number in range(scenario.asteroids):
        asteroid = game.asteroids[number]
        reach = progress / 2 + CORNER + asteroid.radius
        near |= int(squared(asteroid.x - middle_x, asteroid.y - middle_y) <= reach**2) << number
    while near:
        asteroid, near = game.asteroids[lowest_bit(near)], near & (near - 1)
        if base_touches_circle(end, asteroid.x, asteroid.y, asteroid.radius):
            return True
        x, y = to_local(start, asteroid.x, asteroid.y)
        if flown > 0 and template_touches_circle(maneuver, flown, x, y, asteroid.radius):
            return True
    return False
