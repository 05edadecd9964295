"""How a game stands."""

from ...kit.guide import Measure
from ..rules.ending import victory_points
from ..state import Game, Scenario, Side
from . import style


def standing(game: Game, scenario: Scenario) -> list[Measure]:
    return [
        Measure(side.name.title(), victory_points(game, scenario, side), style.SIDES[side])
        for side in Side
    ]
