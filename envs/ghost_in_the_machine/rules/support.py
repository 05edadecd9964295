"""The cards that work in Planning, after an attack and in the End Phase."""

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Action, Game, Scenario, Ship
from ..upgrades import EMH_TIME, EXTEND_SHIELDS_TIME, Upgrade
from .movement import set_power
from .outfits import ask_about, carries, enable, is_beside, place_time_tokens
from .ships import in_play


@rule
def use_emh(game: Game, index: int, crew: int, log: Log) -> None:
    place_time_tokens(game, index, Upgrade.EMH.value, EMH_TIME, log)
    enable(game, index, crew, log)


@rule
def may_inspire(game: Game, index: int, friend: int) -> bool:
    return game.ships[friend].auxiliary_power > 0 and is_beside(game, index, friend)


@rule
def inspire(game: Game, index: int, friend: int, log: Log) -> None:
    emit(log, Kind.CARD_HELPS, index, friend, Upgrade.INSPIRING.value)
    set_power(game, friend, game.ships[friend].auxiliary_power - 1, log)


@rule
def tokens_to_give(ship: Ship, token: int) -> int:
    if token == Action.EVADE:
        return ship.evade
    return ship.scan if token == Action.SCAN else ship.battle_stations + ship.repel_stations


@rule
def give_token(game: Game, index: int, friend: int, token: int, log: Log) -> None:
    """A Battle Stations token that was kept for boarders goes first, and stays kept."""
    giver = game.ships[index]
    taker = game.ships[friend]
    if token == Action.EVADE:
        giver.evade -= 1
        taker.evade += 1
    elif token == Action.SCAN:
        giver.scan -= 1
        taker.scan += 1
    elif giver.repel_stations > 0:
        token = Action.REPEL_STATIONS.value
        giver.repel_stations -= 1
        taker.repel_stations += 1
    else:
        giver.battle_stations -= 1
        taker.battle_stations += 1
    emit(log, Kind.TOKEN_GIVEN, index, friend, token)


@rule
def _lacks_shields(game: Game, scenario: Scenario, index: int) -> bool:
    return game.ships[index].shields < scenario.cards[index].shields


@rule
def _repair_shield(game: Game, index: int, log: Log) -> None:
    game.ships[index].shields += 1
    emit(log, Kind.SHIELD_REPAIRED, index, NOBODY, game.ships[index].shields)


@rule
def offer_repair(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    """Hijackers spare a ship with no shields, so such a ship may prefer to stay that way."""
    ship = game.ships[index]
    officer = Upgrade.OPERATIONS_OFFICER.value
    if not (carries(scenario, index, officer) and in_play(ship)):
        return
    if ship.evade == 0 or not _lacks_shields(game, scenario, index):
        return
    if ship.shields == 0 and scenario.spare_unshielded:
        ask_about(game, scenario, index, officer)
    else:
        use_operations_officer(game, index, log)


@rule
def use_operations_officer(game: Game, index: int, log: Log) -> None:
    game.ships[index].evade -= 1
    emit(log, Kind.SPEND_ON_REPAIR, index, NOBODY, Action.EVADE.value)
    _repair_shield(game, index, log)


@rule
def may_extend_shields(game: Game, scenario: Scenario, index: int, friend: int) -> bool:
    return (
        game.ships[index].shields > 0
        and _lacks_shields(game, scenario, friend)
        and is_beside(game, index, friend)
    )


@rule
def extend_shields(game: Game, index: int, friend: int, log: Log) -> None:
    place_time_tokens(game, index, Upgrade.EXTEND_SHIELDS.value, EXTEND_SHIELDS_TIME, log)
    set_power(game, index, game.ships[index].auxiliary_power + 1, log)
    _repair_shield(game, friend, log)
