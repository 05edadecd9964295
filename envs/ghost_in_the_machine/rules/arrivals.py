"""Hijacker formations coming onto the board."""

from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import BASE, BOARD, ROLLED_BEARING, Formation, Game, Scenario, Status
from .geometry import HALF, Pose, compose, off_board, place
from .ships import ship_under

ABREAST = BASE + 20.0  # from centre to centre
_SLIDE = 10.0
_SLIDES = 2 * int(BOARD / _SLIDE)
_BEARINGS = (
    Pose(HALF, BOARD / 3, 1.0, 0.0),
    Pose(HALF, 2 * BOARD / 3, 1.0, 0.0),
    Pose(BOARD / 3, BOARD - HALF, 0.0, -1.0),
    Pose(2 * BOARD / 3, BOARD - HALF, 0.0, -1.0),
    Pose(BOARD - HALF, 2 * BOARD / 3, -1.0, 0.0),
    Pose(BOARD - HALF, BOARD / 3, -1.0, 0.0),
)


@rule
def bring_on_formations(game: Game, scenario: Scenario, log: Log) -> None:
    """Those with a printed bearing come first, so that a rolled one cannot take their place."""
    for rolled in range(2):
        for number in range(scenario.formation_count):
            formation = scenario.formations[number]
            waiting = game.ships[formation.first_ship].status == Status.WAITING
            due = waiting and formation.arrival_round <= game.round_number
            if due and (formation.bearing == ROLLED_BEARING) == rolled:
                _arrive(game, scenario, formation, log)


@rule
def _arrive(game: Game, scenario: Scenario, formation: Formation, log: Log) -> None:
    """If the whole edge is taken, the formation tries again next round."""
    bearing = formation.bearing
    if bearing == ROLLED_BEARING:
        bearing = roll(game.setup, 6)
        emit(log, Kind.BEARING_ROLL, formation.first_ship, NOBODY, bearing)
    for attempt in range(_SLIDES):
        slide = _SLIDE * ((attempt + 1) // 2) * (1 if attempt % 2 else -1)
        if _has_room(game, scenario, formation, bearing, slide):
            for rank in range(formation.ships):
                index = formation.first_ship + rank
                pose = _station(formation, rank, bearing, slide)
                place(game.ships[index], pose)
                game.ships[index].status = Status.IN_PLAY
                emit(log, Kind.ARRIVAL, index, NOBODY, bearing, int(pose.x), int(pose.y))
            return
    emit(log, Kind.DELAYED, formation.first_ship, NOBODY, bearing)


@rule
def _station(formation: Formation, rank: int, bearing: int, slide: float) -> Pose:
    left = slide + ABREAST * (rank - (formation.ships - 1) / 2)
    return compose(_BEARINGS[bearing - 1], Pose(0.0, left, 1.0, 0.0))


@rule
def _has_room(
    game: Game, scenario: Scenario, formation: Formation, bearing: int, slide: float
) -> bool:
    for rank in range(formation.ships):
        pose = _station(formation, rank, bearing, slide)
        if off_board(pose) or ship_under(game, scenario, NOBODY, pose) != NOBODY:
            return False
    return True
