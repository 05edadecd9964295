"""The one action that a ship takes after it moves."""

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import MAX_RANGE, Action, Card, Game, Scenario, Ship
from ..upgrades import Upgrade
from .boarding import board, boarding_target
from .geometry import pose_of, within_range
from .movement import set_power
from .outfits import carries, disable, enable, is_beside, is_ready


@rule
def is_stalled(ship: Ship, card: Card) -> bool:
    """Whether Auxiliary Power bars its action, unless an Engineering Officer steps in."""
    return ship.auxiliary_power > 0 and not card.engineer


@rule
def may_act(game: Game, scenario: Scenario, index: int) -> bool:
    ship = game.ships[index]
    if ship.lost_action:
        return False
    if is_stalled(ship, scenario.cards[index]):
        officer = Upgrade.ENGINEERING_OFFICER.value
        return scenario.upgraded and is_ready(game, scenario, index, officer)
    return True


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
    if ship.action == Action.NONE:
        if not ship.lost_action:
            emit(log, Kind.NO_ACTION if may_act(game, scenario, index) else Kind.STALLED, index)
        return
    if scenario.upgraded and is_stalled(ship, scenario.cards[index]):
        _call_on_engineering_officer(game, scenario, index, log)
    if ship.action == Action.TARGET_LOCK:
        ship.lock = ship.target
        emit(log, Kind.ACTION, index, ship.target, ship.action, 1)
    elif scenario.upgraded and ship.action == Action.ENABLE:
        enable(game, index, game.outfits[index].chosen, log)
    elif scenario.upgraded and ship.action == Action.SUBSPACE_FIELD:
        _raise_subspace_field(game, scenario, index, log)
    else:
        _take_tokens(game, scenario, index, log)


@rule
def _call_on_engineering_officer(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    officer = Upgrade.ENGINEERING_OFFICER.value
    if carries(scenario, index, officer):
        disable(game, index, officer, log)


@rule
def _take_tokens(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    ship = game.ships[index]
    if ship.action == Action.SCAN:
        ship.scan += scenario.cards[index].scan_tokens
        emit(log, Kind.ACTION, index, NOBODY, ship.action, scenario.cards[index].scan_tokens)
        return
    commander = carries(scenario, index, Upgrade.COMMANDER.value)
    if commander:
        emit(log, Kind.CARD_USED, index, NOBODY, Upgrade.COMMANDER.value)
    if ship.action == Action.REPEL_STATIONS:
        ship.repel_stations += 1
        emit(log, Kind.ACTION, index, NOBODY, ship.action, 1)
    elif ship.action == Action.BATTLE_STATIONS or commander:
        ship.battle_stations += 1
        emit(log, Kind.ACTION, index, NOBODY, Action.BATTLE_STATIONS.value, 1)
    if ship.action == Action.EVADE or commander:
        ship.evade += 1
        emit(log, Kind.ACTION, index, NOBODY, Action.EVADE.value, 1)


@rule
def _raise_subspace_field(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    game.outfits[index].face_down |= 1 << Upgrade.SUBSPACE_FIELD.value
    emit(log, Kind.CARD_DISCARDED, index, NOBODY, Upgrade.SUBSPACE_FIELD.value)
    for other in range(scenario.ships):
        if other == index or is_beside(game, index, other):
            set_power(game, other, 0, log)
