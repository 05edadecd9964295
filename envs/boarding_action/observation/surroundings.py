"""Filling in the features, measured from a unit's centre."""

from ...kit.bits import count_bits, has
from ...kit.features import clip
from ...kit.jit import rule
from ..actions import is_legal
from ..forecast import fighting, prospect
from ..rules.arrival import breach_point
from ..rules.ending import points_yielded, victory_points
from ..rules.objectives import nearest_objective
from ..rules.routes import STEP, route_length
from ..rules.squares import in_sight
from ..rules.units import centre_of, enemies_of, is_standing, side_of, units_of
from ..stands import cover_of, distance
from ..state import MAX_HEIGHT, MAX_OBJECTIVES, NO_SITE, Game, Phase, Scenario, Side
from .features import Clock, Condition, Force, Forecast, Observation, Own, State

_PER_INCH = 1 / 24  # so that the largest deck stays within FEATURE_LIMIT
_PER_MOVE = 1 / 12
_PER_POINT = 1 / 25
_SHORT_RANGE = 6  # as a band


@rule
def _where(game: Game, index: int) -> tuple[bool, int, int]:
    """As its own side knows it."""
    unit = game.units[index]
    if unit.on_deck:
        return True, centre_of(unit).x, centre_of(unit).y
    if game.revealed or unit.site == NO_SITE:
        return False, game.deck.width // 2, game.deck.height // 2
    for number in range(game.marker_count):
        if game.markers[number].site == unit.site:
            return True, game.markers[number].x, game.markers[number].y
    return True, game.sites[unit.site].x, game.sites[unit.site].y


@rule
def _fill_clock(game: Game, scenario: Scenario, out: Clock) -> None:
    phase = game.phase
    turn = game.turn
    out.objectives = phase == Phase.OBJECTIVES
    out.deployment = phase == Phase.DEPLOYMENT
    out.arrival = phase == Phase.ARRIVAL
    out.movement = phase == Phase.MOVEMENT
    out.shooting = phase == Phase.SHOOTING
    out.assault = phase == Phase.ASSAULT
    out.attackers_turn = game.mover == Side.ATTACKER
    out.turn = turn / 6
    out.turns_to_come = scenario.turns_to_come[turn] / 6
    out.may_end = (scenario.go_on[turn] - 1) / 6
    lead = victory_points(game, scenario, Side.ATTACKER.value)
    out.lead = clip((lead - victory_points(game, scenario, Side.DEFENDER.value)) / 200)
    out.objective_count = game.objective_count / MAX_OBJECTIVES
    for number in range(game.objectives_named):
        out.objectives_standing += int(is_standing(game, number)) / MAX_OBJECTIVES
    out.width, out.height = game.deck.width * _PER_INCH, game.deck.height * _PER_INCH


@rule
def _bearing(game: Game, x: int, y: int, to_x: int, to_y: int) -> tuple[float, float, float, float]:
    dx, dy = to_x - x, to_y - y
    seen = 1.0 if in_sight(game.deck, x, y, to_x, to_y) else 0.0
    return dx * _PER_INCH, dy * _PER_INCH, distance(dx, dy) * _PER_INCH, seen


@rule
def _fill_condition(game: Game, scenario: Scenario, index: int, out: Condition) -> None:
    unit = game.units[index]
    squad = scenario.squads[index]
    out.models = count_bits(unit.on_deck) / 10
    out.outside = count_bits(unit.outside) / 10
    out.left = unit.models_left / squad.count
    out.at_stake = clip((squad.cost - points_yielded(squad, unit.models_left, False)) / 100)
    out.in_cover = cover_of(unit)
    out.in_melee = unit.contacts != 0
    out.falling_back = unit.falling_back
    if unit.on_deck:
        goal, way = nearest_objective(game, centre_of(unit).x, centre_of(unit).y)
        out.to_objective = clip(way / STEP * _PER_INCH) if goal >= 0 else 0.0


@rule
def _fill_own(game: Game, scenario: Scenario, index: int, lead: float, out: Own) -> None:
    unit = game.units[index]
    squad = scenario.squads[index]
    _fill_condition(game, scenario, index, out)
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
            out.reach = max(out.reach, squad.models[number].gun.reach * _PER_INCH)
    models = fighting(unit)
    odds = squad.against_objective
    out.breaks_by_fire = clip(odds.fire[models][0][_SHORT_RANGE // 2])
    out.breaks_by_hand = clip(odds.melee[models])


@rule
def _fill_enemies(game: Game, scenario: Scenario, index: int, seen: Observation) -> None:
    squad = scenario.squads[index]
    own = fighting(game.units[index])
    _, x, y = _where(game, index)
    start, stop = enemies_of(scenario, index)
    if squad.side == Side.ATTACKER and not game.revealed:
        for slot in range(game.marker_count):
            out = seen.enemy[slot]
            marker = game.markers[slot]
            out.present = out.hidden = 1.0
            out.east, out.south, out.distance, out.in_sight = _bearing(
                game, x, y, marker.x, marker.y
            )
        return
    for other in range(start, stop):
        out = seen.enemy[other - start]
        many = fighting(game.units[other])
        _fill_condition(game, scenario, other, out)
        present, to_x, to_y = _where(game, other)
        if present:
            out.present = 1.0
            out.east, out.south, out.distance, out.in_sight = _bearing(game, x, y, to_x, to_y)
        ours = squad.against[other - start]
        theirs = scenario.squads[other].against[squad.slot]
        if many:
            out.our_fire = clip(ours.fire[own][0][_SHORT_RANGE] / 3)
            out.our_charge = clip(ours.melee[own] / 3)
            out.their_fire = clip(theirs.fire[many][0][_SHORT_RANGE] / 3)
            out.their_charge = clip(theirs.melee[many] / 3)


@rule
def _fill_forecast(game: Game, scenario: Scenario, out: Forecast) -> None:
    for action in range(len(out.shot)):
        if is_legal(game, action):
            hope = prospect(game, scenario, action)
            out.shot[action] = clip(hope.shot * _PER_POINT)
            out.charge[action] = clip(hope.charge * _PER_POINT)
            out.wreck[action] = hope.wreck
            out.points[action] = clip(hope.points * _PER_POINT / 2)
            out.fire[action] = clip(hope.fire * _PER_POINT)
            out.threat[action] = clip(hope.threat * _PER_POINT)
            out.counter[action] = clip(hope.counter * _PER_POINT)
            out.cover[action] = hope.cover
            out.room[action] = hope.room
            out.objective[action] = clip(hope.objective * _PER_MOVE)
            out.enemy[action] = hope.enemy * _PER_MOVE
            out.friend[action] = hope.friend * _PER_MOVE
            out.edge[action] = hope.edge * _PER_MOVE
            out.breach[action] = clip(hope.breach * _PER_MOVE)


@rule
def observe(game: Game, scenario: Scenario, index: int, seen: Observation) -> None:
    _, x, y = _where(game, index)
    _fill_clock(game, scenario, seen.game)
    _fill_own(game, scenario, index, seen.game.lead, seen.own)
    seen.own.x, seen.own.y = x * _PER_INCH, y * _PER_INCH
    if game.breach:
        area = seen.breach_area
        (to_x, to_y) = breach_point(game, scenario)
        area.present = 1.0
        area.east, area.south, area.distance, area.in_sight = _bearing(game, x, y, to_x, to_y)
    for number in range(game.objectives_named):
        goal = seen.objective[number]
        objective = game.objectives[number]
        goal.destroyed = objective.destroyed
        if not objective.destroyed:
            goal.present = 1.0
            goal.damage = objective.damage / 2
            goal.east, goal.south, goal.distance, goal.in_sight = _bearing(
                game, x, y, objective.x, objective.y
            )
            goal.route = clip(route_length(game.routes[number], x, y) / STEP * _PER_INCH)
    _fill_enemies(game, scenario, index, seen)
    start, stop = units_of(scenario, side_of(scenario, index))
    for other in range(start, stop):
        if other != index:
            out = seen.friend[other - start - int(other > index)]
            _fill_condition(game, scenario, other, out)
            present, to_x, to_y = _where(game, other)
            if present:
                out.present = 1.0
                out.acts_later = other > index
                out.east, out.south, out.distance, out.in_sight = _bearing(game, x, y, to_x, to_y)
    if index == game.acting and not game.over:
        _fill_forecast(game, scenario, seen.forecast)


@rule
def _fill_force(game: Game, scenario: Scenario, index: int, out: Force) -> None:
    unit = game.units[index]
    _fill_condition(game, scenario, index, out)
    present, x, y = _where(game, index)
    if present:
        out.present = 1.0
        out.x, out.y = x * _PER_INCH, y * _PER_INCH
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
            figure.x, figure.y = model.x * _PER_INCH, model.y * _PER_INCH


@rule
def fill_state(game: Game, scenario: Scenario, out: State) -> None:
    _fill_clock(game, scenario, out.game)
    if game.breach:
        area = out.breach_area
        (x, y) = breach_point(game, scenario)
        area.present = 1.0
        area.x, area.y = x * _PER_INCH, y * _PER_INCH
    for number in range(game.objectives_named):
        target = out.objective[number]
        objective = game.objectives[number]
        target.present = not objective.destroyed
        target.damage = objective.damage / 2
        target.x, target.y = objective.x * _PER_INCH, objective.y * _PER_INCH
    for index in range(scenario.units):
        squad = scenario.squads[index]
        forces = out.boarder if squad.side == Side.ATTACKER else out.defender
        _fill_force(game, scenario, index, forces[squad.slot])
    for x in range(game.deck.width):
        floor = game.deck.floor[x]
        crates = game.deck.crates[x]
        for y in range(game.deck.height):
            out.terrain[x * MAX_HEIGHT + y] = ((floor >> y) & 1) - ((crates >> y) & 1) / 2
