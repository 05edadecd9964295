"""Flying a maneuver: Auxiliary Power, bumps, asteroids and the board's edge."""

from typing import NamedTuple

from ...kit.bits import lowest_bit
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import BASE, NO_MANEUVER, Card, Difficulty, Game, Scenario, Ship
from ..upgrades import IMPULSE_EFFICIENCY_TIME, Upgrade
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
from .outfits import ask_about, is_ready, place_time_tokens
from .ships import ship_under
from .templates import (
    BEARING,
    SPEED,
    end_pose,
    full_progress,
    maneuver_at,
    pose_along,
    template_touches_circle,
)

_BACK_STEP = 4.0
_REFINEMENTS = 5  # halvings of that step, which leave a bumped ship within 0.125 mm of contact
_EFFICIENCY = Upgrade.IMPULSE_EFFICIENCY.value


class Landing(NamedTuple):
    pose: Pose
    progress: float
    obstacle: int  # the ship that it bumps into, or NOBODY


@rule
def maneuvers_with(card: Card, power: int) -> int:
    """A bit for each maneuver that may be dialled with so much Auxiliary Power."""
    return card.maneuvers & ~(card.red_maneuvers if power > 0 else 0)


@rule
def open_maneuvers(ship: Ship, card: Card) -> int:
    return maneuvers_with(card, ship.auxiliary_power)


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
def _is_efficient(game: Game, scenario: Scenario, index: int, maneuver: int) -> bool:
    """Whether Impulse Efficiency would work after a maneuver."""
    return (
        is_ready(game, scenario, index, _EFFICIENCY)
        and scenario.cards[index].dial[maneuver] == Difficulty.WHITE
        and game.ships[index].auxiliary_power > 0
    )


@rule
def power_after(game: Game, scenario: Scenario, index: int, maneuver: int) -> int:
    change = power_change(scenario.cards[index], maneuver)
    if scenario.upgraded and _is_efficient(game, scenario, index, maneuver):
        change -= 1
    return max(game.ships[index].auxiliary_power + change, 0)


@rule
def set_power(game: Game, index: int, tokens: int, log: Log) -> None:
    if tokens != game.ships[index].auxiliary_power:
        game.ships[index].auxiliary_power = tokens
        emit(log, Kind.POWER, index, NOBODY, tokens)


@rule
def helmsman_maneuvers(revealed: int) -> int:
    """A bit for the revealed maneuver, and for each template that is 1 slower or faster."""
    slower = maneuver_at(BEARING[revealed], max(SPEED[revealed] - 1, 1))
    faster = maneuver_at(BEARING[revealed], SPEED[revealed] + 1)
    return 1 << slower | 1 << revealed | 1 << faster


@rule
def move(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    """Reveal the dial, and fly unless a Helmsman must be asked first."""
    maneuver = override_helm(game, scenario, index, log)
    game.ships[index].maneuver = NO_MANEUVER
    if scenario.upgraded and ask_about(game, scenario, index, Upgrade.HELMSMAN.value):
        game.question.revealed = maneuver
    else:
        fly(game, scenario, index, maneuver, log)


@rule
def landing_of(game: Game, scenario: Scenario, index: int, maneuver: int) -> Landing:
    start = pose_of(game.ships[index])
    end = compose(start, end_pose(maneuver))
    obstacle = ship_under(game, scenario, index, end)
    if obstacle == NOBODY:
        return Landing(end, full_progress(maneuver), obstacle)
    progress = _back_off(game, scenario, index, maneuver)
    return Landing(compose(start, pose_along(maneuver, progress)), progress, obstacle)


@rule
def fly(game: Game, scenario: Scenario, index: int, maneuver: int, log: Log) -> None:
    ship = game.ships[index]
    start = pose_of(ship)
    end, progress, obstacle = landing_of(game, scenario, index, maneuver)
    place(ship, end)
    _leave_trail(ship, start, maneuver, progress)
    colour = power_change(scenario.cards[index], maneuver)
    emit(log, Kind.MOVE, index, NOBODY, maneuver, colour, int(end.x), int(end.y))
    power = power_after(game, scenario, index, maneuver)
    if scenario.upgraded and _is_efficient(game, scenario, index, maneuver):
        place_time_tokens(game, index, _EFFICIENCY, IMPULSE_EFFICIENCY_TIME, log)
    set_power(game, index, power, log)
    ship.lost_action = obstacle != NOBODY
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
    trail.maneuver = maneuver
    trail.progress = progress
    ship.fired_at = ship.boarded = NOBODY


@rule
def _back_off(game: Game, scenario: Scenario, index: int, maneuver: int) -> float:
    """How far along its template a bumped ship can stand."""
    blocked = full_progress(maneuver)
    clear = blocked - _BACK_STEP
    while clear > 0 and not _fits(game, scenario, index, maneuver, clear):
        blocked = clear
        clear = max(clear - _BACK_STEP, 0.0)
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
        asteroid = game.asteroids[lowest_bit(near)]
        near = near & (near - 1)
        if base_touches_circle(end, asteroid.x, asteroid.y, asteroid.radius):
            return True
        x, y = to_local(start, asteroid.x, asteroid.y)
        if flown > 0 and template_touches_circle(maneuver, flown, x, y, asteroid.radius):
            return True
    return False
