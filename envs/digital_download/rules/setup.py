"""The start of a game."""

from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import SCHEMAS, Cache, Game, Phase, Scenario
from .decks import reset_deck
from .layout import home_of, lay_out
from .models import program_of
from .schemas import index_squares


@rule
def _count_cards(game: Game, scenario: Scenario) -> None:
    """The side with the shorter deck plays on until the other has played its last."""
    first = scenario.recalibrations * scenario.agent_count[game.starter]
    second = scenario.recalibrations * scenario.agent_count[1 - game.starter]
    game.decks[game.starter].to_come = max(first, second)
    game.decks[1 - game.starter].to_come = max(first - 1, second)


@rule
def set_up(game: Game, scenario: Scenario, log: Log) -> None:
    lay_out(game, scenario)
    game.starter = roll(game.setup, 2) - 1 if scenario.starter == NOBODY else scenario.starter
    game.playing = 1 - game.starter
    game.phase = Phase.BETWEEN
    game.cache = Cache.IN_NODE if scenario.data_cache else Cache.ABSENT
    game.carrier = NOBODY
    for model in range(len(game.models)):
        if scenario.program_of[model] != NOBODY:
            game.waiting |= 1 << model
            game.models[model].stability = program_of(scenario, model).stability
    _count_cards(game, scenario)
    for side in range(2):
        game.homes[side] = home_of(game.server, side)
        game.server.schemas[game.homes[side]].holder = side
        reset_deck(game, scenario, side)
    index_squares(game)
    _report_setup(game, log)


@rule
def _report_setup(game: Game, log: Log) -> None:
    server = game.server
    for number in range(SCHEMAS):
        schema = server.schemas[number]
        width, height = 2 * schema.across + 1, 2 * schema.down + 1
        emit(log, Kind.SCHEMA, number, schema.holder, schema.x, schema.y, width, height)
    for number in range(server.resistor_count):
        resistor = server.resistors[number]
        emit(log, Kind.RESISTOR, NOBODY, NOBODY, resistor.x, resistor.y)
    for side in range(2):
        emit(log, Kind.RAM, side, NOBODY, game.ram[side])
    emit(log, Kind.START, game.starter)
