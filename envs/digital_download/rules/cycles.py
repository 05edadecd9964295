"""Spending CS. A cost that is more than the CS left is made up by overclocking."""

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Game


@rule
def budget(game: Game) -> int:
    """The CS that the active model could still spend."""
    return game.now.cs + min(game.now.overclocks, game.ram[game.playing])


@rule
def overclocks_for(game: Game, cost: int) -> int:
    return max(cost - game.now.cs, 0)


@rule
def spend(game: Game, cost: int, log: Log) -> None:
    now = game.now
    extra = overclocks_for(game, cost)
    if extra:
        now.overclocks -= extra
        game.ram[game.playing] -= extra
        emit(log, Kind.OVERCLOCK, now.model, NOBODY, extra)
    now.cs += extra - cost
    now.free_facing = True
    now.stepped = False
