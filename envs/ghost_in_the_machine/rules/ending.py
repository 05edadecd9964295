"""Leaving play, the end of the mission, and XP."""

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Ending, Game, Scenario, Side, Status
from .ships import in_play, is_clear, is_player


@rule
def _fleet_allows_retreat(game: Game, scenario: Scenario) -> bool:
    unclear = 0
    for index in range(scenario.players):
        unclear += in_play(game.ships[index]) and not is_clear(game.ships[index])
    return unclear == 0 or not scenario.fleet_retreat


@rule
def judge_cards(game: Game, scenario: Scenario, log: Log) -> None:
    """Settle who may retreat."""
    allowed = _fleet_allows_retreat(game, scenario)
    for index in range(scenario.players):
        ship = game.ships[index]
        ship.was_clear = is_clear(ship)
        may_retreat = ship.was_clear and allowed
        if in_play(ship) and may_retreat != ship.may_retreat:
            emit(log, Kind.RETREAT, index, NOBODY, int(may_retreat))
        ship.may_retreat = may_retreat


@rule
def fate_on_leaving(game: Game, scenario: Scenario, index: int) -> Status:
    """What would become of a player that flew off the board now."""
    clear = game.ships[index].was_clear
    may_retreat = game.ships[index].may_retreat
    if scenario.judged_on_leaving:
        clear = is_clear(game.ships[index])
        may_retreat = clear and _fleet_allows_retreat(game, scenario)
    if may_retreat:
        return Status.ESCAPED
    return Status.DESTROYED if clear else Status.LOST


@rule
def leave_board(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    ship = game.ships[index]
    if scenario.judged_on_leaving:
        judge_cards(game, scenario, log)
    emit(log, Kind.ESCAPED if ship.may_retreat else Kind.FLED, index)
    if not is_player(scenario, index):
        remove(game, scenario, index, Status.FLED, log)
    elif ship.may_retreat:
        remove(game, scenario, index, Status.ESCAPED, log)
    elif ship.was_clear:
        emit(log, Kind.DESERTED, index)
        remove(game, scenario, index, Status.DESTROYED, log)
    else:
        _lose(game, index, log)
        ending = Ending.LEFT_INFECTED if ship.disabled > 0 else Ending.LEFT_BOARDED
        _finish(game, scenario, ending, log)


@rule
def _lose(game: Game, index: int, log: Log) -> None:
    ship = game.ships[index]
    ship.status = Status.LOST
    emit(log, Kind.LOST, index, NOBODY, ship.disabled, ship.boarders)


@rule
def remove(game: Game, scenario: Scenario, index: int, status: Status, log: Log) -> None:
    game.ships[index].status = status
    players_left = False
    for other in range(scenario.ships):
        ship = game.ships[other]
        if ship.lock == index:
            ship.lock = NOBODY
            if in_play(ship):
                emit(log, Kind.LOCK_LOST, other, index)
        players_left = players_left or (is_player(scenario, other) and in_play(ship))
    if not players_left:
        end_mission(game, scenario, log)


@rule
def end_mission(game: Game, scenario: Scenario, log: Log) -> None:
    infected = boarded = survivors = False
    for index in range(scenario.players):
        ship = game.ships[index]
        if in_play(ship) and not is_clear(ship):
            _lose(game, index, log)
            infected = infected or ship.disabled > 0
            boarded = boarded or ship.boarders > 0
        survivors = survivors or in_play(ship) or ship.status == Status.ESCAPED
    if infected:
        ending = Ending.STILL_INFECTED
    elif boarded:
        ending = Ending.STILL_BOARDED
    else:
        ending = Ending.SUCCESS if survivors else Ending.NO_SURVIVORS
    _finish(game, scenario, ending, log)


@rule
def _finish(game: Game, scenario: Scenario, ending: Ending, log: Log) -> None:
    game.over = True
    game.ending = ending
    game.winner = Side.PLAYERS if ending == Ending.SUCCESS else Side.HIJACKERS
    if ending == Ending.SUCCESS:
        _award_xp(game, scenario, log)
    emit(log, Kind.END, NOBODY, NOBODY, ending.value)


@rule
def _award_xp(game: Game, scenario: Scenario, log: Log) -> None:
    earned = scenario.success_xp + scenario.bonus_xp
    for index in range(scenario.players, scenario.ships):
        if game.ships[index].status != Status.DESTROYED:
            earned = scenario.success_xp
    for index in range(scenario.players):
        ship = game.ships[index]
        penalty = scenario.destroyed_xp if ship.status == Status.DESTROYED else 0
        ship.xp = max(earned - penalty, 0)
        emit(log, Kind.XP, index, NOBODY, ship.xp)
