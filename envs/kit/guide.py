"""What a mission tells a person who plays or watches it. The pages show this, and hold no rules."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from .events import Event
from .records import Records
from .scene import Circle, Colour, Label, Point, Polygon, Shape, rectangle
from .theme import BLUE, HEIGHT, ORANGE, SPACE, TEXT

_PIN = 11
_AROUND = [(math.cos(n * math.tau / 12), math.sin(n * math.tau / 12)) for n in range(12)]


class Decision(NamedTuple):
    """The game is a copy that holds only what the agent's side knows."""

    game: Any
    scenario: Any
    agent: int
    legal: Sequence[int]
    planned: Mapping[int, int]  # the actions of the agents that have chosen in this step
    try_out: Callable[[int, int], Records]  # an action on so many copies, each with its own dice
    hear_out: Callable[[int, int], list[list[Event]]]  # the same, but slower, for the events


class Choice(NamedTuple):
    group: str  # names a row of buttons
    button: str  # empty if it is only on the board
    detail: str = ""
    mark: Sequence[Shape] = ()  # to click on the board
    preview: Sequence[Shape] = ()  # shown while it is pointed at
    colour: Colour | None = None


class Offer(NamedTuple):
    prompt: str
    advice: str  # what a newcomer needs to know to answer it
    choices: Mapping[int, Choice]  # for every legal action, in the order to list them
    backdrop: Sequence[Shape] = ()


class Measure(NamedTuple):
    name: str
    value: float
    colour: Colour


class Guide(NamedTuple):
    colours: tuple[Colour, Colour]  # of the sides
    name_action: Callable[[Any, Any, int, int], str]  # game, scenario, agent and a legal action
    offer: Callable[[Decision], Offer]
    standing: Callable[[Any, Any], list[Measure]]  # game and scenario; nothing in it is secret


def plain_guide(
    actions: Mapping[str, str], explain: Callable[[Any, Any, int, int], str] | None
) -> Guide:
    """For a mission that has none: a button for each legal action."""
    names = list(actions)

    def choice(decision: Decision, action: int) -> Choice:
        detail = actions[names[action]]
        if explain:
            detail = explain(decision.game, decision.scenario, decision.agent, action)
        return Choice("Actions", names[action], detail)

    def offer(decision: Decision) -> Offer:
        return Offer("Choose an action", "", {a: choice(decision, a) for a in decision.legal})

    return Guide(
        colours=(BLUE, ORANGE),
        name_action=lambda game, scenario, agent, action: names[action],
        offer=offer,
        standing=lambda game, scenario: [],
    )


class Pins:
    """Small marks, each moved as little as keeps it in the picture and off the others."""

    def __init__(self) -> None:
        self._taken: list[Point] = []

    def add(self, place: Point, text: str, colour: Colour) -> list[Shape]:
        low, high = _PIN + 2, HEIGHT - _PIN - 2
        x, y = (min(max(part, low), high) for part in place)
        places = ((x + r * dx, y + r * dy) for r in range(0, HEIGHT, 6) for dx, dy in _AROUND)
        free = next(
            spot
            for spot in places
            if low <= min(spot) <= max(spot) <= high
            and all(math.dist(spot, other) > 2 * _PIN + 1 for other in self._taken)
        )
        self._taken.append(free)
        return [Circle(free, _PIN, SPACE, colour, 2), Label(free, text, colour, 12, "middle")]


def badge(place: Point, text: str, colour: Colour = TEXT) -> list[Shape]:
    width = 12 + 7.4 * len(text)
    x = min(max(place[0], width / 2), HEIGHT - width / 2)
    y = min(max(place[1], 11), HEIGHT - 11)
    box = Polygon(rectangle(x - width / 2, y - 10, width, 20), SPACE, colour, 1.5)
    return [box, Label((x, y), text, colour, 13, "middle")]


def crosshair(place: Point, radius: float, text: str, colour: Colour) -> list[Shape]:
    ring = Circle(place, radius, colour.faded(36), colour, 2.5)
    return [ring, *badge((place[0], place[1] - radius - 2), text, colour)]


def percent(chance: float) -> str:
    """Only what is certain shows as 0% or 100%."""
    return (
        "<1%" if 0 < chance < 0.005 else ">99%" if 0.995 <= chance < 1 - 1e-9 else f"{chance:.0%}"
    )
