"""The data cache: downloading, interrupting, picking up and escaping."""

from ...kit.bits import has, lowest_bit
from ...kit.events import Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import FREE, LARGE, SIZE, Cache, Exe, Game, Phase, Scenario
from .cycles import budget, spend
from .exes import may_shove, shove
from .models import enemies_in_play, program_of, side_of, take_off
from .squares import steps


@rule
def is_ready_to_download(game: Game, scenario: Scenario, model: int) -> bool:
    """It could, if its activation began now."""
    figure = game.models[model]
    node = game.server.schemas[LARGE]
    beside = steps(node.x - figure.x, node.y - figure.y) == 1
    return beside and game.cache == Cache.IN_NODE and program_of(scenario, model).may_carry


@rule
def declare_download(game: Game, scenario: Scenario, log: Log) -> None:
    game.now.downloading = True
    game.phase = Phase.INTERRUPT
    game.mover = 1 - game.playing
    game.acting = scenario.first_agent[game.mover]
    emit(log, Kind.DOWNLOAD, game.now.model)


@rule
def may_interrupt(game: Game, scenario: Scenario, shover: int, downloader: int) -> bool:
    return (
        scenario.interrupts
        and game.ram[side_of(shover)] >= scenario.interrupt_ram
        and has(program_of(scenario, shover).exes, Exe.SHOVE.value)
        and may_shove(game, scenario, shover, downloader)
    )


@rule
def count_interrupters(game: Game, scenario: Scenario, downloader: int) -> int:
    count = 0
    enemies = enemies_in_play(game, downloader)
    while enemies:
        count += int(may_interrupt(game, scenario, lowest_bit(enemies), downloader))
        enemies &= enemies - 1
    return count


@rule
def interrupt(game: Game, scenario: Scenario, shover: int, log: Log) -> bool:
    """Says whether the Shove succeeds."""
    game.ram[side_of(shover)] -= scenario.interrupt_ram
    game.interrupts += 1
    emit(log, Kind.INTERRUPT, shover, game.now.model, scenario.interrupt_ram)
    return shove(game, scenario, shover, game.now.model, 0, log)


@rule
def complete_download(game: Game, log: Log) -> None:
    game.cache = Cache.CARRIED
    game.carrier = game.now.model
    emit(log, Kind.DOWNLOADED, game.carrier)


@rule
def may_pick_up(game: Game, scenario: Scenario) -> bool:
    figure = game.models[game.now.model]
    place = game.dropped_at
    return (
        game.cache == Cache.DROPPED
        and game.now.stepped
        and steps(place.x - figure.x, place.y - figure.y) == 1
        and program_of(scenario, game.now.model).may_carry
        and scenario.pick_up_cost <= budget(game)
    )


@rule
def pick_up(game: Game, scenario: Scenario, log: Log) -> None:
    spend(game, scenario.pick_up_cost, log)
    game.pieces[game.dropped_at.x * SIZE + game.dropped_at.y] = FREE
    game.cache = Cache.CARRIED
    game.carrier = game.now.model
    emit(log, Kind.PICKED_UP, game.carrier)


@rule
def may_escape(game: Game, scenario: Scenario, beside: int) -> bool:
    """`beside` is the schema whose pylon or Node is next to the active model."""
    return (
        game.carrier == game.now.model
        and beside > LARGE
        and game.server.schemas[beside].holder == game.playing
        and scenario.escape_cost <= budget(game)
    )


@rule
def escape(game: Game, scenario: Scenario, log: Log) -> None:
    spend(game, scenario.escape_cost, log)
    take_off(game, game.carrier)
    game.cache = Cache.ESCAPED
    emit(log, Kind.ESCAPED, game.carrier)
