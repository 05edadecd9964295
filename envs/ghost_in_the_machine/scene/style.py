"""The picture's own colours, and its tokens."""

from typing import NamedTuple

from ...kit.scene import Circle, Colour, Label, Point, Shape
from ...kit.theme import BLUE, ORANGE, SPACE
from ..state import Scenario, Ship

SIDES = PLAYER, HIJACKER = BLUE, ORANGE
SHIELD = Colour(110, 200, 255)
HULL = Colour(205, 210, 222)


class Token(NamedTuple):
    letter: str
    name: str
    colour: Colour


DISABLED = Token("D", "Disabled", Colour(200, 140, 255))
BOARDERS = Token("!", "Boarders", Colour(255, 105, 97))
POWER = Token("A", "Aux. Power", Colour(240, 228, 66))
EVADE = Token("E", "Evade", Colour(90, 215, 160))
SCAN = Token("S", "Scan", Colour(150, 225, 240))
STATIONS = Token("B", "Battle Stations", Colour(240, 240, 240))
TOKENS = (DISABLED, BOARDERS, POWER, SCAN, STATIONS, EVADE)


def tokens_of(ship: Ship) -> dict[Token, int]:
    stations = ship.battle_stations + ship.repel_stations
    counts = (ship.disabled, ship.boarders, ship.auxiliary_power, ship.scan, stations, ship.evade)
    return {token: count for token, count in zip(TOKENS, counts, strict=True) if count}


def token_at(place: Point, token: Token, count: int = 1) -> list[Shape]:
    text = token.letter if count == 1 else f"{token.letter}{count}"
    label = Label((place[0], place[1] + 0.5), text, SPACE, 10, "middle")
    return [Circle(place, 9, token.colour, SPACE), label]


def colour_of(scenario: Scenario, index: int) -> Colour:
    return PLAYER if index < scenario.players else HIJACKER
