"""The start of a game."""

from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Cache, Game, Phase, Scenario
from .decks import gather
from .layout import home_of, lay_out
from .models import program_of
from .schemas import chart


@rule
def set_up(game: Game, scenario: Scenario, log: Log) -> None:
    lay_out(game, scenario)
    game.starter = roll(game.setup, 2) - 1 if scenario.starter == NOBODY else scenario.starter
    game.playing, game.phase = 1 - game.starter, Phase.BETWEEN
    game.cache, game.carrier = Cache.IN_NODE if scenario.data_cache else Cache.ABSENT, NOBODY
    for model in range(len(game.models)):
        if scenario.program_of[model] != NOBODY:
            game.waiting |= 1 << model
            game.models[model].stability = program_of(scenario, model).stability
    first = scenario.recalibrations * scenario.agent_count[game.starter]
    second = scenario.recalibrations * scenario.agent_count[1 - game.starter]
    game.decks[game.starter].to_come = max(first, second)
    game.decks[1 - game.starter].to_come = max(first - 1, second)
    for side in range(2):
        game.homes[side] = home_of(game.server, side)
        game.server.schemas[game.homes[side]].holder = side
        gather(game, scenario, side)
    chart(game)
    emit(log, Kind.START, game.starter)
