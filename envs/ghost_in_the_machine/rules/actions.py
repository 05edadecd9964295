"""The one action that a ship takes after it moves."""

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import MAX_RANGE, Action, Card, Game, Scenario, Ship
from .boarding import board, boarding_target
from .geometry import pose_of, within_range


@rule
def may_act(ship: Ship, card: Card) -> bool:
    return not ship.lost_action and (ship.auxiliary_power == 0 or card.engineer)


@rule
def may_lock(ship: Ship, enemy: Ship) -> bool:
    return within_range(pose_of(ship), pose_of(enemy), MAX_RANGE)


@rule
def perform_action(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    ship = game.ships[index]
    victim = boarding_target(game, scenario, index)
    if victim != NOBODY:
        board(game, scenario, index, victim, log)
        return
    if ship.action == Action.NONE and not may_act(ship, scenario.cards[index]):
        if not ship.lost_action:
            emit(log, Kind.STALLED, index)
        return
    tokens = scenario.cards[index].scan_tokens if ship.action == Action.SCAN else 1
    if ship.action == Action.EVADE:
        ship.evade += 1
    elif ship.action == Action.SCAN:
        ship.scan += tokens
    elif ship.action == Action.BATTLE_STATIONS:
        ship.battle_stations += 1
    elif ship.action == Action.REPEL_STATIONS:
        ship.repel_stations += 1
    elif ship.action == Action.TARGET_LOCK:
        ship.lock = ship.target
    emit(log, Kind.ACTION, index, ship.target, ship.action, tokens)
