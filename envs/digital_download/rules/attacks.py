"""Attacks."""

from ...kit.bits import has
from ...kit.dice import roll
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Game, Scenario
from .models import offset_between, program_of, push, take_damage
from .squares import in_front, in_sight, is_free, steps, straight_away

DIE = 12
HIT_FROM = 6
CRASH = 12


@rule
def may_attack(game: Game, scenario: Scenario, target: int) -> bool:
    model = game.now.model
    figure = game.models[model]
    dx, dy = offset_between(game, model, target)
    return (
        steps(dx, dy) <= program_of(scenario, model).reach
        and in_front(figure.facing, dx, dy)
        and in_sight(game, model, figure.x, figure.y, dx, dy)
    )


@rule
def from_the_rear(game: Game, target: int, x: int, y: int) -> bool:
    figure = game.models[target]
    return not in_front(figure.facing, x - figure.x, y - figure.y)


@rule
def _count_luck(game: Game, scenario: Scenario, dice: int, target: int, damage: int) -> None:
    left = game.models[target].stability
    average = left * scenario.odds[dice][program_of(scenario, target).armour].harm[left]
    game.luck += (min(damage, left) - average) * (1 - 2 * game.playing)


@rule
def _crash(game: Game, target: int, crashes: int, log: Log) -> None:
    figure = game.models[target]
    dx, dy = straight_away(*offset_between(game, game.now.model, target))
    for _ in range(crashes):
        blocked = not is_free(game, figure.x + dx, figure.y + dy)
        emit(log, Kind.CRASH, target, NOBODY, int(blocked))
        if not blocked:
            push(game, target, dx, dy, log)


@rule
def attack(game: Game, scenario: Scenario, target: int, log: Log) -> None:
    model = game.now.model
    rear = int(from_the_rear(game, target, game.models[model].x, game.models[model].y))
    dice = program_of(scenario, model).dice + rear
    faces = hits = crashes = 0
    for _ in range(dice):
        face = roll(game.dice, DIE)
        faces = 16 * faces + face
        hits += int(face >= HIT_FROM)
        crashes += int(face == CRASH)
    damage = max(hits - program_of(scenario, target).armour, 0)
    game.now.attacked = True
    game.now.stepped = False
    emit(log, Kind.ATTACK, model, target, faces, hits, damage, rear)
    _count_luck(game, scenario, dice, target, damage)
    take_damage(game, target, damage, log)
    if has(game.in_play, target):
        _crash(game, target, crashes, log)
