"""A ship's choices, on the board and in words."""

import numpy as np

from ...kit import theme
from ...kit.game import PASS
from ...kit.guide import Choice, Decision, Offer, Pins, badge, crosshair, percent
from ...kit.scene import Colour, Line, Point, Polygon, Shape
from ..actions import (
    FIRST_ATTACK,
    FIRST_MANEUVER,
    SCAN,
    sets_dial,
)
from ..narration import maneuver_name, tag_of
from ..rules import templates
from ..rules.combat import measure_shot
from ..rules.geometry import HALF, compose, pose_of
from ..rules.infection import helm_is_out
from ..rules.movement import power_change
from ..state import Game, Phase, Scenario, Status
from ..text.choices import LOCK_EFFECT, TOKEN_NAMES, target_of, token_effect
from ..text.outcomes import outcomes
from ..text.position import fate_on_leaving
from . import style
from .places import CORNERS, outline, pixel

_TRIALS = 4000
_DIFFICULTIES = {
    -1: (style.EVADE.colour, "Green: takes away an Auxiliary Power token"),
    0: (theme.TEXT, "White: neither gives nor takes away Auxiliary Power"),
    1: (style.BOARDERS.colour, "Red: gives an Auxiliary Power token"),
}


def offer(decision: Decision) -> Offer:
    game, scenario, index = decision[:3]
    halo = outline(pose_of(game.ships[index]), [(1.2 * x, 1.2 * y) for x, y in CORNERS])
    backdrop: list[Shape] = [Polygon(halo, None, theme.TEXT, 2)]
    if sets_dial(game):
        pins, prompt = Pins(), "set the dial"
        choices = {a: _maneuver(decision, a - FIRST_MANEUVER, pins) for a in decision.legal}
        for other, action in decision.planned.items():
            for result in outcomes(game, scenario, other, action - FIRST_MANEUVER):
                backdrop += _flight(
                    game, other, result.flown, style.colour_of(scenario, other).faded(110)
                )
    else:
        order = sorted(decision.legal, key=lambda action: (action == PASS, action != SCAN))
        choices = {action: _act(decision, action) for action in order}
        prompt = "pick a target" if game.phase == Phase.COMBAT else "take an action"
    return Offer(f"{tag_of(scenario, index)}, {prompt}", _advice(*decision[:3]), choices, backdrop)


def _advice(game: Game, scenario: Scenario, index: int) -> str:
    ship = game.ships[index]
    if game.phase == Phase.COMBAT:
        return "Click a ringed enemy to attack it."
    if not sets_dial(game):
        tokens = f"Disabled Tokens: {ship.disabled}. Boarders: {ship.boarders}. "
        return f"{tokens * int(index < scenario.players)}Point at an action to see what it does."
    if helm_is_out(ship, scenario):
        return (
            "The helm is out, so a die picks the speed. Point at a number to see where it may end."
        )
    clear = " It may escape over any edge." * int(ship.may_retreat)
    return f"Each number is where a maneuver ends: g is green, r red, and U a come-about.{clear}"


def _place(game: Game, index: int) -> Point:
    return pixel(game.ships[index].x, game.ships[index].y)


def _flight(game: Game, index: int, maneuver: int, colour: Colour) -> list[Shape]:
    start = pose_of(game.ships[index])
    end, lengths = compose(start, templates.end_pose(maneuver)), np.linspace(0, 1, 16)
    path = (templates.centre_line(maneuver, s) for s in lengths * templates.LENGTH[maneuver])
    return [
        Line(outline(start, path), colour.faded(colour.alpha // 2), 3),
        Polygon(outline(end, CORNERS), colour.faded(colour.alpha // 6), colour, 1.5),
        Polygon(outline(end, [(HALF, 0), (HALF - 9, 8), (HALF - 9, -8)]), colour),
    ]


def _maneuver(decision: Decision, maneuver: int, pins: Pins) -> Choice:
    game, scenario, index = decision[:3]
    results = outcomes(game, scenario, index, maneuver)
    power = power_change(scenario.cards[index], maneuver)
    bearing, _, speed = maneuver_name(maneuver).rpartition(" ")
    preview: list[Shape] = []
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
            preview += badge(place, percent(result.chance), _DIFFICULTIES[result.power][0])
    notes = [words]
    if asteroid := sum(result.chance for result in results if result.asteroid):
        notes.append(f"Asteroid: {percent(asteroid)}")
    if leaves := sum(result.chance for result in results if result.leaves):
        fate = fate_on_leaving(game, scenario, index)
        notes.append(f"Leaves the board, and would {fate}: {percent(leaves)}")
    end = compose(pose_of(game.ships[index]), templates.end_pose(maneuver))
    mark = pins.add(pixel(end.x, end.y), "U" if bearing == "come about" else speed, colour)
    return Choice(bearing.capitalize(), speed, ". ".join(notes) + ".", mark, preview, colour)


def _act(decision: Decision, action: int) -> Choice:
    game, scenario, index = decision[:3]
    if action == PASS:
        return Choice("Or", "Hold fire" if game.phase == Phase.COMBAT else "No action")
    if action in TOKEN_NAMES:
        return Choice("Action", TOKEN_NAMES[action], token_effect(scenario, index, action))
    target = target_of(game, scenario, index, action)
    tag, there = tag_of(scenario, target), _place(game, target)
    aim = [Line([_place(game, index), there], theme.TEXT, 2)]
    if action < FIRST_ATTACK:
        return Choice(
            "Target Lock", tag, LOCK_EFFECT, crosshair(there, 28, "lock", theme.TEXT), aim
        )
    before, after = game.ships[target], decision.try_out(action, _TRIALS)["ships"][:, target]
    damage = before.hull + before.shields - after["hull"] - after["shields"]
    harms, destroys = (damage > 0).mean(), (after["status"] == Status.DESTROYED).mean()
    detail = (
        f"Range {measure_shot(game, scenario, index, target)[0]}. About {percent(harms)} to do "
        f"damage, {damage.mean():.1f} on average, and {percent(destroys)} to destroy it."
    )
    mark = crosshair(there, 28, f"{percent(harms)} to damage", style.BOARDERS.colour)
    return Choice("Attack", tag, detail, mark, aim)
