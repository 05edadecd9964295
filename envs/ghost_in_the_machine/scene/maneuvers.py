"""Maneuvers on the play page: where each one may end."""

import numpy as np

from ...kit import theme
from ...kit.callouts import Callout
from ...kit.guide import Choice, Decision, percent
from ...kit.scene import Colour, Line, Polygon, Shape
from ..actions import FIRST_MANEUVER
from ..narration import maneuver_name
from ..rules import templates
from ..rules.geometry import HALF, compose, pose_of
from ..rules.movement import power_change
from ..state import BASE, Game
from ..text.choices import helmsman_note
from ..text.outcomes import outcomes
from ..text.position import fate_in_words
from . import style
from .places import CORNERS, SCALE, outline, pixel

_DIFFICULTIES = {
    -1: (style.EVADE.colour, "Green: takes away an Auxiliary Power token"),
    0: (theme.TEXT, "White: neither gives nor takes away Auxiliary Power"),
    1: (style.BOARDERS.colour, "Red: gives an Auxiliary Power token"),
}


def planned_flights(decision: Decision) -> list[Shape]:
    """Of the ships that have already set their dials in this step."""
    game, scenario = decision[:2]
    shapes: list[Shape] = []
    for other, action in decision.planned.items():
        colour = style.colour_of(scenario, other).faded(110)
        for result in outcomes(game, scenario, other, action - FIRST_MANEUVER):
            shapes += _flight(game, other, result.flown, colour)
    return shapes


def _flight(game: Game, index: int, maneuver: int, colour: Colour) -> list[Shape]:
    start = pose_of(game.ships[index])
    end = compose(start, templates.end_pose(maneuver))
    lengths = np.linspace(0, 1, 16)
    path = (templates.centre_line(maneuver, s) for s in lengths * templates.LENGTH[maneuver])
    return [
        Line(outline(start, path), colour.faded(colour.alpha // 2), 3),
        Polygon(outline(end, CORNERS), colour.faded(colour.alpha // 6), colour, 1.5),
        Polygon(outline(end, [(HALF, 0), (HALF - 9, 8), (HALF - 9, -8)]), colour),
    ]


def maneuver_choice(decision: Decision, action: int) -> Choice:
    game, scenario, index = decision[:3]
    maneuver = action - FIRST_MANEUVER
    results = outcomes(game, scenario, index, maneuver)
    power = power_change(scenario.cards[index], maneuver)
    bearing, _, speed = maneuver_name(maneuver).rpartition(" ")
    preview: list[Shape] = []
    chances: list[Callout] = []
    for result in results:
        preview += _flight(game, index, result.flown, _DIFFICULTIES[result.power][0])
    if len(results) == 1:
        colour, words = _DIFFICULTIES[power]
        speed += ("", "r", "g")[power]  # not by colour alone
    else:
        colour = theme.TEXT
        red = sum(result.chance for result in results if result.power > 0)
        words = f"The helm die picks the speed. Red: {percent(red)}"
        for result in results:
            place = pixel(result.end.x, result.end.y)
            ink = _DIFFICULTIES[result.power][0]
            chances.append(Callout(place, percent(result.chance), ink, "note", BASE * SCALE))
    notes = [words]
    if asteroid := sum(result.chance for result in results if result.asteroid):
        notes.append(f"Asteroid: {percent(asteroid)}")
    if leaves := sum(result.chance for result in results if result.leaves):
        fate = fate_in_words(game, scenario, index)
        notes.append(f"Leaves the board, and would {fate}: {percent(leaves)}")
    end = compose(pose_of(game.ships[index]), templates.end_pose(maneuver))
    text = "U" if bearing == "come about" else speed
    pin = Callout(pixel(end.x, end.y), text, colour, "pin", facing=(end.cos, -end.sin))
    detail = f"{'. '.join(notes)}. {helmsman_note(game, maneuver)}".rstrip()
    return Choice(bearing.capitalize(), speed, detail, (), preview, colour, pin, chances)
