"""Sides, models, and what happens to a model."""

from ...kit.bits import lowest_bit
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import CACHE, FREE, MAX_MODELS, SIZE, Cache, Game, Program, Scenario
from .squares import steps

_ONE_SIDE = (1 << MAX_MODELS) - 1


@rule
def side_of(model: int) -> int:
    return int(model >= MAX_MODELS)


@rule
def models_of(side: int) -> int:
    return _ONE_SIDE << (side * MAX_MODELS)


@rule
def models_left(game: Game) -> int:
    """In play, or yet to enter."""
    return game.in_play | game.waiting


@rule
def enemies_in_play(game: Game, model: int) -> int:
    return game.in_play & models_of(1 - side_of(model))


@rule
def program_of(scenario: Scenario, model: int) -> Program:
    return scenario.programs[scenario.program_of[model]]


@rule
def offset_between(game: Game, model: int, other: int) -> tuple[int, int]:
    first, second = game.models[model], game.models[other]
    return second.x - first.x, second.y - first.y


@rule
def is_engaged(game: Game, model: int, x: int, y: int) -> bool:
    """On that square it would be next to an enemy."""
    engaged = False
    enemies = enemies_in_play(game, model)
    while enemies:
        enemy = game.models[lowest_bit(enemies)]
        enemies &= enemies - 1
        engaged |= steps(enemy.x - x, enemy.y - y) == 1
    return engaged


@rule
def put(game: Game, model: int, x: int, y: int) -> None:
    """Move a model that is in play."""
    figure = game.models[model]
    game.pieces[figure.x * SIZE + figure.y] = FREE
    figure.x, figure.y = x, y
    game.pieces[x * SIZE + y] = model + 1


@rule
def push(game: Game, model: int, dx: int, dy: int, log: Log) -> None:
    figure = game.models[model]
    put(game, model, figure.x + dx, figure.y + dy)
    emit(log, Kind.PUSHED, model, NOBODY, figure.x, figure.y)


@rule
def take_off(game: Game, model: int) -> None:
    game.pieces[game.models[model].x * SIZE + game.models[model].y] = FREE
    game.in_play &= ~(1 << model)


@rule
def take_damage(game: Game, model: int, damage: int, log: Log) -> None:
    figure = game.models[model]
    lost = min(damage, figure.stability)
    figure.stability -= lost
    if lost:
        emit(log, Kind.DAMAGE, model, NOBODY, lost, figure.stability)
    if figure.stability:
        return
    take_off(game, model)
    game.deleted |= 1 << model
    emit(log, Kind.DELETED, model)
    if game.carrier == model:
        game.cache = Cache.DROPPED
        game.carrier = NOBODY
        game.dropped_at.x, game.dropped_at.y = figure.x, figure.y
        game.pieces[figure.x * SIZE + figure.y] = CACHE
        game.drops += 1
        emit(log, Kind.DROPPED, model, NOBODY, figure.x, figure.y)
