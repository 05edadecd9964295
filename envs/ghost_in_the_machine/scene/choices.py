"""A ship's choices, on the board and in words."""

from collections.abc import Iterator

import numpy as np

from ...kit import theme
from ...kit.game import PASS
from ...kit.guide import Choice, Decision, Offer, Pins, badge, crosshair, percent
from ...kit.scene import Colour, Line, Point, Polygon, Shape
from ..actions import (
    BATTLE_STATIONS,
    EVADE,
    FIRST_ATTACK,
    FIRST_LOCK,
    FIRST_MANEUVER,
    REPEL_STATIONS,
    SCAN,
    enemy_in,
    sets_dial,
)
from ..forecast import HELM_CHANCE
from ..narration import maneuver_name, tag_of
from ..rules import templates
from ..rules.combat import measure_shot
from ..rules.geometry import HALF, compose, off_board, pose_of
from ..rules.infection import helm_is_out
from ..rules.movement import hits_asteroid, power_change
from ..state import Game, Phase, Scenario, Status
from . import style
from .places import CORNERS, outline, pixel

_TRIALS = 4000
_DIFFICULTIES = {
    -1: (style.EVADE.colour, "Green: takes away an Auxiliary Power token"),
    0: (theme.TEXT, "White: neither gives nor takes away Auxiliary Power"),
    1: (style.BOARDERS.colour, "Red: gives an Auxiliary Power token"),
}
_TOKENS = {
    SCAN: ("Scan", "Each token takes a defence die from your target."),
    EVADE: ("Evade", "Cancels one hit in this round."),
    BATTLE_STATIONS: ("Battle Stations", "Improves one roll in this round."),
    REPEL_STATIONS: ("Repel boarders", "Battle Stations, kept out of combat."),
}


def _target(game: Game, scenario: Scenario, index: int, action: int) -> int:
    first = FIRST_ATTACK if action >= FIRST_ATTACK else FIRST_LOCK
    return enemy_in(game, scenario, index, action - first)


def name_action(game: Game, scenario: Scenario, index: int, action: int) -> str:
    if action >= FIRST_LOCK:
        verb = "Attack" if action >= FIRST_ATTACK else "Target Lock on"
        words = f"{verb} {tag_of(scenario, _target(game, scenario, index, action))}"
    elif action == PASS:
        words = "Hold fire" if game.phase == Phase.COMBAT else "No action"
    elif action in _TOKENS:
        words = _TOKENS[action][0]
    else:
        words = maneuver_name(action - FIRST_MANEUVER).capitalize()
    return f"{tag_of(scenario, index)}: {words}"


def offer(decision: Decision) -> Offer:
    game, scenario, index = decision[:3]
    halo = outline(pose_of(game.ships[index]), [(1.2 * x, 1.2 * y) for x, y in CORNERS])
    backdrop: list[Shape] = [Polygon(halo, None, theme.TEXT, 2)]
    if sets_dial(game):
        pins, prompt = Pins(), "set the dial"
        choices = {a: _maneuver(decision, a - FIRST_MANEUVER, pins) for a in decision.legal}
        for other, action in decision.planned.items():
            for flown, _ in _outcomes(game, scenario, other, action - FIRST_MANEUVER):
                backdrop += _flight(game, other, flown, style.colour_of(scenario, other).faded(110))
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


def _outcomes(
    game: Game, scenario: Scenario, index: int, maneuver: int
) -> Iterator[tuple[int, float]]:
    """Each maneuver that may really be flown, and its chance."""
    if not helm_is_out(game.ships[index], scenario):
        yield maneuver, 1.0
        return
    for flown in np.flatnonzero(templates.BEARING[maneuver] == templates.BEARING).tolist():
        yield flown, float(HELM_CHANCE[flown])


def _flight(game: Game, index: int, maneuver: int, colour: Colour) -> list[Shape]:
    start = pose_of(game.ships[index])
    end, lengths = compose(start, templates.end_pose(maneuver)), np.linspace(0, 1, 16)
    path = (templates.centre_line(maneuver, s) for s in lengths * templates.LENGTH[maneuver])
    return [
        Line(outline(start, path), colour.faded(colour.alpha // 2), 3),
        Polygon(outline(end, CORNERS), colour.faded(colour.alpha // 6), colour, 1.5),
        Polygon(outline(end, [(HALF, 0), (HALF - 9, 8), (HALF - 9, -8)]), colour),
    ]


def _fate(game: Game, scenario: Scenario, index: int) -> str:
    """Of a ship that leaves the board."""
    if index >= scenario.players:
        return "Leaves the game"
    if not game.ships[index].was_clear:
        return "Leaves the board, and fails the mission"
    return "Escapes" if game.ships[index].may_retreat else "Leaves too early, and is destroyed"


def _maneuver(decision: Decision, maneuver: int, pins: Pins) -> Choice:
    game, scenario, index = decision[:3]
    ship, card, start = game.ships[index], scenario.cards[index], pose_of(game.ships[index])
    rolled, preview, labels = helm_is_out(ship, scenario), list[Shape](), list[Shape]()
    leaves = asteroid = red = 0.0
    for flown, chance in _outcomes(game, scenario, index, maneuver):
        end, power = compose(start, templates.end_pose(flown)), power_change(card, flown)
        gone = off_board(end)
        hit = hits_asteroid(game, scenario, start, end, flown, templates.full_progress(flown))
        leaves, red = leaves + chance * gone, red + chance * (power > 0)
        asteroid += chance * (hit and not gone)
        preview += _flight(game, index, flown, _DIFFICULTIES[power][0])
        if rolled:
            labels += badge(pixel(end.x, end.y), percent(chance), _DIFFICULTIES[power][0])
    colour, words = _DIFFICULTIES[power_change(card, maneuver)]
    if rolled:
        colour, words = theme.TEXT, f"The helm die picks the speed. Red: {percent(red)}"
    notes = [words]
    if asteroid:
        notes.append(f"Asteroid: {percent(asteroid)}")
    if leaves:
        notes.append(f"{_fate(game, scenario, index)}: {percent(leaves)}")
    bearing, _, speed = maneuver_name(maneuver).rpartition(" ")
    end, turns_round = compose(start, templates.end_pose(maneuver)), bearing == "come about"
    speed += "" if rolled else ("", "r", "g")[power_change(card, maneuver)]  # not by colour alone
    mark = pins.add(pixel(end.x, end.y), "U" if turns_round else speed, colour)
    return Choice(
        bearing.capitalize(), speed, ". ".join(notes) + ".", mark, preview + labels, colour
    )


def _act(decision: Decision, action: int) -> Choice:
    game, scenario, index = decision[:3]
    if action == PASS:
        return Choice("Or", "Hold fire" if game.phase == Phase.COMBAT else "No action")
    if action in _TOKENS:
        name, detail = _TOKENS[action]
        if index < scenario.players and action == SCAN and scenario.purging:
            detail += " It also purges a Disabled Token."
        if index < scenario.players and action >= BATTLE_STATIONS and scenario.repelling:
            detail += " Unspent, it repels a boarder."
        return Choice("Action", name, detail)
    target = _target(game, scenario, index, action)
    tag, there = tag_of(scenario, target), _place(game, target)
    aim = [Line([_place(game, index), there], theme.TEXT, 2)]
    if action < FIRST_ATTACK:
        detail = "Lets you reroll your misses in one attack on that ship."
        return Choice("Target Lock", tag, detail, crosshair(there, 28, "lock", theme.TEXT), aim)
    before, after = game.ships[target], decision.try_out(action, _TRIALS)["ships"][:, target]
    damage = before.hull + before.shields - after["hull"] - after["shields"]
    harms, destroys = (damage > 0).mean(), (after["status"] == Status.DESTROYED).mean()
    detail = (
        f"Range {measure_shot(game, scenario, index, target)[0]}. About {percent(harms)} to do "
        f"damage, {damage.mean():.1f} on average, and {percent(destroys)} to destroy it."
    )
    mark = crosshair(there, 28, f"{percent(harms)} to damage", style.BOARDERS.colour)
    return Choice("Attack", tag, detail, mark, aim)
