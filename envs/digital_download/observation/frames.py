"""The square and facing from which an agent looks."""

from typing import NamedTuple

from ...kit.bits import lowest_bit
from ...kit.jit import rule
from ..rules.models import models_left, side_of
from ..rules.positions import is_placed, square_of
from ..rules.pylons import facing_of_entry
from ..rules.squares import EAST, SOUTH, offset, turned
from ..state import SIZE, Game, Phase, Scenario, Schema, Side

PER_STEP = 1 / 8


class Frame(NamedTuple):
    x: int
    y: int
    facing: int
    side: int


@rule
def viewing_model(game: Game, scenario: Scenario, agent: int) -> int:
    """The model that an agent looks from: the one that acts, or its first that is left."""
    if agent == game.acting and game.phase == Phase.PUSH:
        return game.now.shover
    if agent == game.acting and (game.phase == Phase.ACTIVATE or game.phase == Phase.PLACE):
        return game.now.model
    models = scenario.programs[agent].models
    return lowest_bit(models & models_left(game) or models)


@rule
def frame_of(game: Game, model: int) -> Frame:
    side = side_of(model)
    x, y = square_of(game, model)
    if is_placed(game, model):
        return Frame(x, y, game.models[model].facing, side)
    return Frame(x, y, facing_of_entry(game, game.homes[side]), side)


@rule
def bearing(frame: Frame, x: int, y: int) -> tuple[float, float]:
    """How far forward a square is, and how far to the right."""
    right, back = turned(x - frame.x, y - frame.y, -frame.facing)
    return -back * PER_STEP, right * PER_STEP


@rule
def square_for_side(side: int, x: int, y: int) -> tuple[int, int]:
    """Blue sees the server after a half turn, so that one policy can play both sides."""
    return (x, y) if side == Side.RED else (SIZE - 1 - x, SIZE - 1 - y)


@rule
def facing_for_side(side: int, facing: int) -> tuple[int, int]:
    """A step that way, in the squares of `square_for_side`."""
    return offset(facing if side == Side.RED else facing + SOUTH)


@rule
def allegiance(own_side: int, side: int) -> int:
    """1 for the own side, -1 for the enemy and 0 for nobody."""
    return int(side == own_side) - int(side == 1 - own_side)


@rule
def is_wide(frame: Frame, schema: Schema) -> bool:
    """Its long side runs from left to right."""
    return schema.down > schema.across if frame.facing & EAST else schema.across > schema.down
