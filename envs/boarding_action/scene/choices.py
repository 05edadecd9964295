"""A unit's choices, on the deck and in words."""

import math
from collections import Counter
from itertools import takewhile
from statistics import fmean

import numpy as np

from ...kit import theme
from ...kit.bits import has
from ...kit.callouts import Callout
from ...kit.events import Event
from ...kit.game import PASS
from ...kit.grid import Grid
from ...kit.guide import Choice, Decision, Offer, percent
from ...kit.names import text_of
from ...kit.scene import Circle, Colour, Line, Point, Polygon, Shape, figure
from ..actions import (
    BREACH,
    FIRST_CHARGE,
    FIRST_HEADING,
    FIRST_SHOT,
    FIRST_SITE,
    TAKE_COVER,
    target_of,
)
from ..events import Kind
from ..forecast import melee_kills, wreck_by_charge
from ..rules.arrival import LANDING_RADIUS
from ..rules.deck import breach_area
from ..rules.squares import edge_gap
from ..rules.units import centre_of, enemy_at
from ..state import FIRST_ENEMY, Game, Phase, Scenario, WeaponType
from ..text.orders import PASSES, charge_warnings
from ..words import tag_of, target_name, unit_name
from . import style
from .pieces import squares_of

_ARROWS = "↑↗→↘↓↙←↖"
_MOVE_TRIALS = 16
_TRIALS = 400
_SHOTS = (Kind.FLAME, Kind.ATTACK, Kind.OBJECTIVE_ATTACK)
_EFFECTS = (
    Kind.GETS_HOT,
    Kind.WOUNDED,
    Kind.CASUALTIES,
    Kind.PENETRATION,
    Kind.DAMAGE,
    Kind.OBJECTIVE_DESTROYED,
)
_LONGEST_SCATTER = 12
_PROMPTS = {
    Phase.OBJECTIVES: "Pick a site for an objective",
    Phase.DEPLOYMENT: "{}: pick a site",
    Phase.ARRIVAL: "{}: pick where to come aboard",
    Phase.MOVEMENT: "{}: pick a move",
    Phase.SHOOTING: "{}: pick a target",
    Phase.ASSAULT: "{}: charge?",
}
_ADVICE = {
    Phase.DEPLOYMENT: "Click a number.",
    Phase.ARRIVAL: "Click the breach, or a number to Deep Strike there.",
    Phase.MOVEMENT: "Click an arrow to go that way, or a label to approach that target.",
    Phase.SHOOTING: "Click a target, or its label.",
    Phase.ASSAULT: "A label gives the models slain, for those lost.",
}


def offer(decision: Decision) -> Offer:
    game, scenario, index = decision[:3]
    grid = Grid(game.deck.width, game.deck.height)
    unit = game.units[index]
    choices = {}
    for action in sorted(decision.legal, key=lambda action: (action == PASS, action == TAKE_COVER)):
        if action >= FIRST_SITE:
            choices[action] = _site(game, scenario, grid, action - FIRST_SITE)
        elif action >= FIRST_SHOT:
            choices[action] = _attack(decision, grid, action)
        elif action == BREACH:
            choices[action] = _breach(game, scenario, grid)
        elif action == PASS:
            choices[action] = Choice("Or", PASSES[Phase(game.phase)])
        else:
            choices[action] = _move(decision, grid, action)
    rings = [
        Circle(grid.centre(*square), 0.62 * grid.pitch, None, theme.TEXT, 1.5)
        for square in squares_of(unit, scenario.squads[index].count)
    ]
    prompt = _PROMPTS[Phase(game.phase)].format(unit_name(scenario, index))
    return Offer(prompt, _advice(game, scenario, index), choices, rings)


def _advice(game: Game, scenario: Scenario, index: int) -> str:
    if game.phase == Phase.OBJECTIVES:
        return "Click a number. The attacker will try to destroy what stands there."
    unit = game.units[index]
    squad = scenario.squads[index]
    present = unit.on_deck | unit.outside
    guns = Counter(
        f'{text_of(scenario.weapon_names[gun.number]).replace("_", " ")} ({gun.reach}")'
        for gun in (squad.models[n].gun for n in range(squad.count) if has(present, n))
        if gun.kind != WeaponType.NONE
    )
    listed = ", ".join(f"{count} {gun}" for gun, count in guns.items()) or "none"
    return f"{_ADVICE[Phase(game.phase)]} Guns: {listed}."


def _site(game: Game, scenario: Scenario, grid: Grid, site: int) -> Choice:
    place = grid.centre(game.sites[site].x, game.sites[site].y)
    colour = style.SIDES[game.mover]
    choice = Choice("Site", str(site), label=Callout(place, str(site), colour, "pin"))
    if game.phase == Phase.OBJECTIVES:
        detail = "The attacker scores by destroying it, and the defender by keeping it whole."
        if edge_gap(game.deck, game.sites[site].x, game.sites[site].y) < scenario.defender_margin:
            detail += " It is nearer to the edge than the defenders may set up."
        return choice._replace(detail=detail, preview=style.objective(place, 40, "", False))
    area = Circle(place, LANDING_RADIUS * grid.pitch, colour.faded(50), colour)
    if game.phase == Phase.DEPLOYMENT:
        detail = "The unit forms up around it, in crates if it can."
        return choice._replace(detail=detail, preview=[area])
    detail = (
        f"{percent((7 - scenario.on_target_from) / 6)} to land on the site, and otherwise it "
        f"scatters inside the ring. {percent(1 - scenario.stays_on_deck[site])} to miss the deck "
        "and be lost. In this turn it may only shoot."
    )
    ring = Circle(place, _LONGEST_SCATTER * grid.pitch, colour.faded(14), colour.faded(140))
    return choice._replace(detail=detail, preview=[ring, area])


def _breach(game: Game, scenario: Scenario, grid: Grid) -> Choice:
    width = scenario.breach_width
    depth = scenario.breach_depth
    colour = style.SIDES[game.mover]
    west, hull, inward = breach_area(game.deck, width, game.breach)
    area = grid.area(west, min(hull, hull + inward * (depth - 1)), width, depth)
    detail = "It may move, shoot and charge in this turn. Models that do not fit walk on later."
    mark = [Polygon(area, colour.faded(50), colour, 2.5)]
    label = Callout(grid.centre(west + (width - 1) / 2, hull + inward), "enter", colour)
    return Choice("Enter", "By the breach", detail, mark, label=label)


def _move(decision: Decision, grid: Grid, action: int) -> Choice:
    """It shows the longest of a few trials, which differ only in crates."""
    game, scenario, index = decision[:3]
    squad = scenario.squads[index]
    start = centre_of(game.units[index])
    here = grid.centre(start.x, start.y)
    colour = style.SIDES[squad.side]
    trials = decision.try_out(action, _MOVE_TRIALS).view(np.recarray)
    ends = [squares_of(trial.units[index], squad.count) for trial in trials]
    places = [[grid.centre(*square) for square in end] or [here] for end in ends]
    middles = [tuple(np.mean(end, axis=0).tolist()) for end in places]
    best = max(range(len(ends)), key=lambda trial: math.dist(middles[trial], here))
    preview: list[Shape] = [Line([here, middles[best]], theme.TEXT.faded(150), 2)]
    for place in places[best]:
        preview.append(figure(place, grid.pitch, squad.side, colour.faded(110), theme.TEXT))
    covered = trials[best].units[index].models_in_cover
    detail = f"{covered or 'No'} model{'s' * int(covered != 1)} would be in cover."
    if any(end != ends[0] for end in ends):
        detail = f"Crates: dice give the distance, so it may fall short. If not: {detail.lower()}"
    if action < TAKE_COVER:
        arrow = _ARROWS[action - FIRST_HEADING]
        pin = Callout(middles[best], arrow, style="pin")
        return Choice("Move", arrow, detail, preview=preview, label=pin)
    if action == TAKE_COVER:
        pin = Callout(middles[best], "C", style="pin")
        return Choice("Or", "Take cover", detail, preview=preview, label=pin)
    # On the target, since the ends of several moves are often one place.
    name = target_name(scenario, index, target_of(action))
    mark = _target_mark(decision, grid, action, theme.TEXT.faded(0))
    text = f"to {_target_tag(decision, action)}"
    label = Callout(_aim(decision, grid, action), text, size=grid.pitch)
    return Choice("Approach", name.capitalize(), detail, mark, preview, label=label)


def _target_tag(decision: Decision, action: int) -> str:
    _, scenario, index = decision[:3]
    target = target_of(action)
    if target < FIRST_ENEMY:
        return f"objective {target}"
    return tag_of(scenario.squads[enemy_at(scenario, index, target)])


def _target_mark(decision: Decision, grid: Grid, action: int, colour: Colour) -> list[Shape]:
    """It keeps to the target's own squares, so it covers no other target."""
    game, scenario, index = decision[:3]
    target = target_of(action)
    squares: list[Point]
    if target < FIRST_ENEMY:
        squares = [(game.objectives[target].x, game.objectives[target].y)]
    else:
        other = enemy_at(scenario, index, target)
        squares = squares_of(game.units[other], scenario.squads[other].count)
    return [Polygon(grid.area(*square), colour.faded(0), colour, 2) for square in squares]


def _aim(decision: Decision, grid: Grid, action: int) -> Point:
    game, scenario, index = decision[:3]
    target = target_of(action)
    if target < FIRST_ENEMY:
        return grid.centre(game.objectives[target].x, game.objectives[target].y)
    centre = centre_of(game.units[enemy_at(scenario, index, target)])
    return grid.centre(centre.x, centre.y)


def _fire_odds(decision: Decision, action: int) -> tuple[str, str]:
    """In a few words, and in full. The trials may run on, so only the volley's events count."""
    game, scenario, index = decision[:3]
    target = target_of(action)

    def in_volley(event: Event) -> bool:
        return event.kind in _EFFECTS or (event.kind in _SHOTS and event.actor == index)

    volleys = [list(takewhile(in_volley, story)) for story in decision.hear_out(action, _TRIALS)]
    if target < FIRST_ENEMY:
        chance = percent(fmean(any(e.kind == Kind.OBJECTIVE_DESTROYED for e in v) for v in volleys))
        return f"{chance} to destroy", f"About {chance} to destroy it."
    other = enemy_at(scenario, index, target)
    slain = [sum(e.a for e in v if e[:2] == (Kind.CASUALTIES, other)) for v in volleys]
    mean = fmean(slain)
    left = game.units[other].models_left
    any_slain = fmean(map(bool, slain))
    detail = f"It loses {mean:.1f} of its {left} models on average, and at least one in about"
    return f"slays {mean:.1f}", f"{detail} {percent(any_slain)}."


def _charge_odds(decision: Decision, action: int) -> tuple[str, str]:
    game, scenario, index = decision[:3]
    target = target_of(action)
    stories = decision.hear_out(action, _TRIALS)
    arrives = fmean(next(e.b for e in story if e.kind == Kind.CHARGE) for story in stories)
    crates = f"Crates: about {percent(arrives)} to get there. " * (arrives < 1)
    warnings = "".join(
        f" {warning.capitalize()}." for warning in charge_warnings(game, scenario, index, target)
    )
    if target < FIRST_ENEMY:
        chance = percent(arrives * wreck_by_charge(game, scenario, target))
        return (
            f"{chance} to destroy",
            f"{crates}Roughly {chance} to destroy it in this phase.{warnings}",
        )
    kills, losses = melee_kills(game, scenario, index, enemy_at(scenario, index, target))
    detail = f"If all get to fight, you slay roughly {kills:.1f} models, and lose {losses:.1f}."
    return f"{kills:.1f} for {losses:.1f}", crates + detail + warnings


def _attack(decision: Decision, grid: Grid, action: int) -> Choice:
    game, scenario, index = decision[:3]
    centre = centre_of(game.units[index])
    there = _aim(decision, grid, action)
    short, detail = (_charge_odds if action >= FIRST_CHARGE else _fire_odds)(decision, action)
    text = f"{_target_tag(decision, action)}: {short}"
    return Choice(
        "Charge" if action >= FIRST_CHARGE else "Fire at",
        target_name(scenario, index, target_of(action)).capitalize(),
        detail,
        _target_mark(decision, grid, action, style.MELEE),
        [Line([grid.centre(centre.x, centre.y), there], style.MELEE, 2)],
        label=Callout(there, text, style.MELEE, size=grid.pitch),
    )
