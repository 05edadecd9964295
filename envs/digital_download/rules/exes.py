"""The .EXEs: Shove, Blink and Repair."""

from ...kit.bits import has
from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Exe, Game, Phase, Scenario
from .attacks import DIE
from .cycles import budget, spend
from .models import offset_between, program_of, put
from .squares import DIRECTIONS, in_sight, is_free, offset, steps


@rule
def may_use(game: Game, scenario: Scenario, exe: int) -> bool:
    known = has(program_of(scenario, game.now.model).exes, exe)
    return known and not game.now.used_exe and scenario.exe_costs[exe] <= budget(game)


@rule
def use(game: Game, scenario: Scenario, exe: int, log: Log) -> None:
    spend(game, scenario.exe_costs[exe], log)
    game.now.used_exe = True


@rule
def may_push(game: Game, shover: int, target: int, direction: int) -> bool:
    figure = game.models[target]
    dx, dy = offset(direction)
    gap_x, gap_y = offset_between(game, shover, target)
    farther = steps(gap_x + dx, gap_y + dy) > steps(gap_x, gap_y)
    return farther and is_free(game, figure.x + dx, figure.y + dy)


@rule
def may_shove(game: Game, scenario: Scenario, shover: int, target: int) -> bool:
    figure = game.models[shover]
    dx, dy = offset_between(game, shover, target)
    if steps(dx, dy) <= scenario.shove_range and in_sight(game, shover, figure.x, figure.y, dx, dy):
        for direction in range(DIRECTIONS):
            if may_push(game, shover, target, direction):
                return True
    return False


@rule
def shove(game: Game, scenario: Scenario, shover: int, target: int, cs: int, log: Log) -> bool:
    """`cs` is what was paid for it. If it succeeds, the next decision is where to push."""
    face = roll(game.dice, DIE)
    succeeds = face >= scenario.shove_from
    emit(log, Kind.SHOVE, shover, target, face, int(succeeds), cs)
    if succeeds:
        game.phase = Phase.PUSH
        game.now.shover = shover
        game.now.shoved = target
    return succeeds


@rule
def blink_square(game: Game, scenario: Scenario, turn: int) -> tuple[int, int]:
    figure = game.models[game.now.model]
    dx, dy = offset(figure.facing + turn)
    return figure.x + dx * scenario.blink_distance, figure.y + dy * scenario.blink_distance


@rule
def blink(game: Game, scenario: Scenario, turn: int, log: Log) -> None:
    x, y = blink_square(game, scenario, turn)
    use(game, scenario, Exe.BLINK.value, log)
    put(game, game.now.model, x, y)
    emit(log, Kind.BLINK, game.now.model, NOBODY, x, y)


@rule
def repairable(game: Game, scenario: Scenario, friend: int) -> int:
    """The stability that the active model could restore."""
    if steps(*offset_between(game, game.now.model, friend)) != 1:
        return 0
    lost = program_of(scenario, friend).stability - game.models[friend].stability
    return min(lost, scenario.repair_stability)


@rule
def repair(game: Game, scenario: Scenario, friend: int, log: Log) -> None:
    restored = repairable(game, scenario, friend)
    use(game, scenario, Exe.REPAIR.value, log)
    game.models[friend].stability += restored
    emit(log, Kind.REPAIR, game.now.model, friend, restored, game.models[friend].stability)
