"""Boarding parties, and repelling them."""

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Game, Scenario
from .geometry import pose_of, within_range
from .ships import is_player, nearest_enemy


@rule
def boarding_target(game: Game, scenario: Scenario, index: int) -> int:
    """The ship that a hijacker must board in place of its action, or NOBODY."""
    ship = game.ships[index]
    if is_player(scenario, index) or ship.lost_action:
        return NOBODY
    if ship.auxiliary_power > 0 and not scenario.board_despite_power:
        return NOBODY
    target = nearest_enemy(game, scenario, index, True)
    if target == NOBODY or scenario.boarding_range == 0:
        return NOBODY
    near = within_range(pose_of(ship), pose_of(game.ships[target]), scenario.boarding_range)
    return target if near else NOBODY


@rule
def board(game: Game, scenario: Scenario, index: int, target: int, log: Log) -> None:
    game.ships[index].boarded = target
    game.ships[target].boarders += scenario.boarding_tokens
    emit(log, Kind.BOARDING, index, target, game.ships[target].boarders)


@rule
def repel_boarders(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    ship = game.ships[index]
    removed = min(ship.battle_stations + ship.repel_stations, ship.boarders)
    if removed > 0 and scenario.repelling:
        ship.boarders -= removed
        emit(log, Kind.REPEL, index, NOBODY, removed, ship.boarders)
