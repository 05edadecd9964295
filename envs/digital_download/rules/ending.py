"""Victory points and the end of the game."""

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ...kit.turn_based import end_on_points
from ..events import Kind
from ..state import LARGE, Cache, Game, Scenario, Side
from .models import models_left, models_of, side_of
from .pylons import pylons_held


@rule
def point_lines(game: Game, scenario: Scenario, side: int) -> tuple[int, int, int, int, int]:
    """As things stand: for the cache, a Function in play, the enemy's deleted, the Node, pylons.

    A Function that waits to enter counts as in play until the game is over.
    """
    points = scenario.points
    cache = 0
    if game.carrier != NOBODY and side_of(game.carrier) == side:
        cache = points.escape if game.cache == Cache.ESCAPED else points.control
    own = scenario.functions & models_of(side)
    theirs = scenario.functions & models_of(1 - side)
    present = game.in_play if game.over else models_left(game)
    return (
        cache,
        points.function_in_play * int(own & present != 0),
        points.functions_deleted * int(theirs != 0 and theirs & ~game.deleted == 0),
        points.node * int(game.server.schemas[LARGE].holder == side),
        points.pylon * pylons_held(game, side),
    )


@rule
def victory_points(game: Game, scenario: Scenario, side: int) -> int:
    cache, in_play, deleted, node, pylons = point_lines(game, scenario, side)
    return cache + in_play + deleted + node + pylons


@rule
def lead_of(game: Game, scenario: Scenario, side: int) -> int:
    return victory_points(game, scenario, side) - victory_points(game, scenario, 1 - side)


@rule
def end_game(game: Game, scenario: Scenario, log: Log) -> None:
    game.over = True  # first, since the points depend on it
    red = victory_points(game, scenario, Side.RED.value)
    blue = victory_points(game, scenario, Side.BLUE.value)
    end_on_points(game, float(red), float(blue))
    for side in range(2):
        for line, points in enumerate(point_lines(game, scenario, side)):
            if points:
                escaped = line == 0 and game.cache == Cache.ESCAPED
                emit(log, Kind.SCORE, side, NOBODY, line, points, int(escaped))
    emit(log, Kind.END, NOBODY, NOBODY, red, blue)
