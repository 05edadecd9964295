"""Filling in the whole state, for centralised critics."""

from ...kit.bits import has
from ...kit.jit import rule
from ..rules.arrival import breach_point
from ..state import MAX_HEIGHT, Game, Scenario, Side
from .facts import PER_INCH, fill_clock, fill_condition, place_of
from .features import Force, State


@rule
def _fill_force(game: Game, scenario: Scenario, index: int, out: Force) -> None:
    unit = game.units[index]
    fill_condition(game, scenario, index, out)
    present, x, y = place_of(game, index)
    if present:
        out.present = 1.0
        out.x, out.y = x * PER_INCH, y * PER_INCH
    out.deciding = index == game.acting and not game.over
    out.just_landed = unit.just_landed
    out.fired_heavily = unit.fired_heavily
    out.charged = unit.charged
    for number in range(scenario.squads[index].count):
        model = unit.models[number]
        figure = out.model[number]
        figure.wounds = model.wounds / 2 if has(unit.on_deck | unit.outside, number) else 0.0
        if has(unit.on_deck, number):
            figure.present = 1.0
            figure.moved = has(unit.moved, number)
            figure.x, figure.y = model.x * PER_INCH, model.y * PER_INCH


@rule
def fill_state(game: Game, scenario: Scenario, out: State) -> None:
    fill_clock(game, scenario, out.game)
    if game.breach:
        area = out.breach_area
        x, y = breach_point(game, scenario)
        area.present = 1.0
        area.x, area.y = x * PER_INCH, y * PER_INCH
    for number in range(game.objectives_named):
        target = out.objective[number]
        objective = game.objectives[number]
        target.present = not objective.destroyed
        target.damage = objective.damage / 2
        target.x, target.y = objective.x * PER_INCH, objective.y * PER_INCH
    for index in range(scenario.units):
        squad = scenario.squads[index]
        forces = out.boarder if squad.side == Side.ATTACKER else out.defender
        _fill_force(game, scenario, index, forces[squad.slot])
    for x in range(game.deck.width):
        floor = game.deck.floor[x]
        crates = game.deck.crates[x]
        for y in range(game.deck.height):
            out.terrain[x * MAX_HEIGHT + y] = ((floor >> y) & 1) - ((crates >> y) & 1) / 2
