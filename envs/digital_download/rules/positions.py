"""Where the cache and the models are, also while they stand on no square of their own."""

from ...kit.bits import has
from ...kit.jit import rule
from ..state import LARGE, Cache, Game, Phase
from .models import side_of


@rule
def cache_square(game: Game) -> tuple[int, int]:
    """The Node stands in for a cache that has left the server."""
    if game.cache == Cache.CARRIED:
        return game.models[game.carrier].x, game.models[game.carrier].y
    if game.cache == Cache.DROPPED:
        return game.dropped_at.x, game.dropped_at.y
    return game.server.schemas[LARGE].x, game.server.schemas[LARGE].y


@rule
def is_placed(game: Game, model: int) -> bool:
    return has(game.in_play, model) or (game.phase == Phase.PLACE and model == game.now.model)


@rule
def square_of(game: Game, model: int) -> tuple[int, int]:
    """A model that waits to enter is measured from its side's home pylon."""
    if is_placed(game, model):
        return game.models[model].x, game.models[model].y
    home = game.server.schemas[game.homes[side_of(model)]]
    return home.x, home.y
