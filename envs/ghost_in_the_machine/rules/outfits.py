"""Whether a ship's upgrade cards are ready, and stopping the round to ask about one."""

from ...kit.bits import has
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Game, Reply, Scenario
from ..upgrades import UPGRADES, Upgrade
from .geometry import pose_of, within_range
from .ships import in_play, is_player


@rule
def carries(scenario: Scenario, index: int, upgrade: int) -> bool:
    return scenario.upgraded and has(scenario.cards[index].upgrades, upgrade)


@rule
def is_ready(game: Game, scenario: Scenario, index: int, upgrade: int) -> bool:
    if not carries(scenario, index, upgrade):
        return False
    outfit = game.outfits[index]
    return not has(outfit.face_down, upgrade) and outfit.time_tokens[upgrade] == 0


@rule
def chosen_upgrade(game: Game, scenario: Scenario, index: int) -> int:
    if scenario.upgraded and is_player(scenario, index):
        return game.outfits[index].chosen
    return Upgrade.NONE.value


@rule
def disable(game: Game, index: int, upgrade: int, log: Log) -> None:
    game.outfits[index].face_down |= 1 << upgrade
    emit(log, Kind.CARD_DISABLED, index, NOBODY, upgrade)


@rule
def enable(game: Game, index: int, upgrade: int, log: Log) -> None:
    game.outfits[index].face_down &= ~(1 << upgrade)
    emit(log, Kind.CARD_ENABLED, index, NOBODY, upgrade)


@rule
def place_time_tokens(game: Game, index: int, upgrade: int, tokens: int, log: Log) -> None:
    game.outfits[index].time_tokens[upgrade] = tokens
    emit(log, Kind.CARD_TIMED, index, NOBODY, upgrade, tokens)


@rule
def remove_time_tokens(game: Game, index: int, log: Log) -> None:
    """One from each card."""
    outfit = game.outfits[index]
    for upgrade in range(1, UPGRADES + 1):
        if outfit.time_tokens[upgrade] > 0:
            outfit.time_tokens[upgrade] -= 1
            emit(log, Kind.TIME_PASSES, index, NOBODY, upgrade, int(outfit.time_tokens[upgrade]))


@rule
def is_beside(game: Game, index: int, other: int) -> bool:
    """Whether another ship is in play and at Range 1."""
    ship = game.ships[other]
    return (
        other != index
        and in_play(ship)
        and within_range(pose_of(game.ships[index]), pose_of(ship), 1)
    )


@rule
def ask_about(game: Game, scenario: Scenario, index: int, upgrade: int) -> bool:
    """If the card is ready, stop the round until its ship has said what to do with it."""
    if not (is_ready(game, scenario, index, upgrade) and in_play(game.ships[index])):
        return False
    game.question.upgrade = upgrade
    game.question.ship = index
    game.question.answer = Reply.NO
    game.question.friend = NOBODY
    return True


@rule
def is_asking(game: Game) -> bool:
    return game.question.upgrade != Upgrade.NONE
