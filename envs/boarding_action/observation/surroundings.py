"""The `forecast` observer. Places are measured from a unit's centre."""

from ...kit.bits import has
from ...kit.features import clip
from ...kit.jit import rule
from ..actions import is_legal
from ..forecast import fighting_models, forecast_of
from ..rules.arrival import breach_point
from ..rules.routes import STEP, route_length
from ..rules.units import enemies_of, side_of, units_of
from ..state import Game, Scenario, Side
from .facts import PER_INCH, fill_bearing, fill_clock, fill_condition, place_of
from .features import ForecastTable, Observation, Own

_PER_MOVE = 1 / 12
_PER_POINT = 1 / 25
_SHORT_RANGE = 6  # as a band


@rule
def _fill_own(game: Game, scenario: Scenario, index: int, lead: float, out: Own) -> None:
    unit = game.units[index]
    squad = scenario.squads[index]
    fill_condition(game, scenario, index, out)
    out.attacker = squad.side == Side.ATTACKER
    out.deciding = index == game.acting and not game.over
    out.lead = lead if squad.side == Side.ATTACKER else -lead
    out.ahead = int(out.lead > 0) - int(out.lead < 0)
    out.moved = unit.moved != 0
    out.just_landed = unit.just_landed
    out.steadfast = squad.steadfast
    out.toughness = squad.models[0].toughness / 4
    out.armour = (7 - squad.models[0].save) / 6
    for number in range(squad.count):
        if has(unit.on_deck | unit.outside, number):
            out.reach = max(out.reach, squad.models[number].gun.reach * PER_INCH)
    models = fighting_models(unit)
    odds = squad.against_objective
    out.breaks_by_fire = clip(odds.fire[models][0][_SHORT_RANGE // 2])
    out.breaks_by_hand = clip(odds.melee[models])


@rule
def _fill_enemies(game: Game, scenario: Scenario, index: int, seen: Observation) -> None:
    squad = scenario.squads[index]
    own = fighting_models(game.units[index])
    _, x, y = place_of(game, index)
    start, stop = enemies_of(scenario, index)
    if squad.side == Side.ATTACKER and not game.revealed:
        for slot in range(game.marker_count):
            out = seen.enemy[slot]
            marker = game.markers[slot]
            out.hidden = 1.0
            fill_bearing(game, x, y, marker.x, marker.y, out)
        return
    for other in range(start, stop):
        out = seen.enemy[other - start]
        enemy_models = fighting_models(game.units[other])
        fill_condition(game, scenario, other, out)
        present, to_x, to_y = place_of(game, other)
        if present:
            fill_bearing(game, x, y, to_x, to_y, out)
        ours = squad.against[other - start]
        theirs = scenario.squads[other].against[squad.slot]
        if enemy_models:
            out.our_fire = clip(ours.fire[own][0][_SHORT_RANGE] / 3)
            out.our_charge = clip(ours.melee[own] / 3)
            out.their_fire = clip(theirs.fire[enemy_models][0][_SHORT_RANGE] / 3)
            out.their_charge = clip(theirs.melee[enemy_models] / 3)


@rule
def _fill_forecast(game: Game, scenario: Scenario, out: ForecastTable) -> None:
    for action in range(len(out.shot)):
        if is_legal(game, action):
            forecast = forecast_of(game, scenario, action)
            out.shot[action] = clip(forecast.shot * _PER_POINT)
            out.charge[action] = clip(forecast.charge * _PER_POINT)
            out.wreck[action] = forecast.wreck
            out.points[action] = clip(forecast.points * _PER_POINT / 2)
            out.fire[action] = clip(forecast.fire * _PER_POINT)
            out.threat[action] = clip(forecast.threat * _PER_POINT)
            out.counter[action] = clip(forecast.counter * _PER_POINT)
            out.cover[action] = forecast.cover
            out.room[action] = forecast.room
            out.objective[action] = clip(forecast.objective * _PER_MOVE)
            out.enemy[action] = forecast.enemy * _PER_MOVE
            out.friend[action] = forecast.friend * _PER_MOVE
            out.edge[action] = forecast.edge * _PER_MOVE
            out.breach[action] = clip(forecast.breach * _PER_MOVE)


@rule
def observe(game: Game, scenario: Scenario, index: int, seen: Observation) -> None:
    _, x, y = place_of(game, index)
    fill_clock(game, scenario, seen.game)
    _fill_own(game, scenario, index, seen.game.lead, seen.own)
    seen.own.x, seen.own.y = x * PER_INCH, y * PER_INCH
    if game.breach:
        to_x, to_y = breach_point(game, scenario)
        fill_bearing(game, x, y, to_x, to_y, seen.breach_area)
    for number in range(game.objectives_named):
        goal = seen.objective[number]
        objective = game.objectives[number]
        goal.destroyed = objective.destroyed
        if not objective.destroyed:
            goal.damage = objective.damage / 2
            fill_bearing(game, x, y, objective.x, objective.y, goal)
            goal.route = clip(route_length(game.routes[number], x, y) / STEP * PER_INCH)
    _fill_enemies(game, scenario, index, seen)
    start, stop = units_of(scenario, side_of(scenario, index))
    for other in range(start, stop):
        if other != index:
            out = seen.friend[other - start - int(other > index)]
            fill_condition(game, scenario, other, out)
            present, to_x, to_y = place_of(game, other)
            if present:
                out.acts_later = other > index
                fill_bearing(game, x, y, to_x, to_y, out)
    if index == game.acting and not game.over:
        _fill_forecast(game, scenario, seen.forecast)
