"""How a game stands."""

from ...kit.guide import Measure
from ..names import SIDE_NAMES
from ..rules.ending import victory_points
from ..state import Game, Scenario, Side
from . import style


def standing(game: Game, scenario: Scenario) -> list[Measure]:
    return [Measure(SIDE_NAMES[s], victory_points(game, scenario, s), style.SIDES[s]) for s in Side]
