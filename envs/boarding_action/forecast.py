"""What a player could reckon of each action with a tape measure and the army lists.

A unit is taken to stand at its centre, so these are estimates. Only the shots of the Shooting
phase are counted model by model.
"""

import math
from typing import NamedTuple

from ..kit.bits import count_bits
from ..kit.game import PASS
from ..kit.jit import rule
from .actions import FIRST_CHARGE, FIRST_SHOT
from .destinations import Destination, destination_of
from .rules.arrival import MOVE, breach_point
from .rules.charges import CHARGE
from .rules.ending import points_yielded
from .rules.objectives import nearest_objective, wreck_chance
from .rules.routes import STEP, route_length
from .rules.shooting import shots_at, within_half_range
from .rules.squares import distance, edge_gap, in_sight, squared
from .rules.units import centre_of, cover_of, enemies_of, enemy_at, is_standing, units_of
from .rules.wounds import to_hit_at_range
from .state import (
    BANDS,
    FIRST_ENEMY,
    MAX_OBJECTIVES,
    NO_SITE,
    Game,
    Odds,
    Phase,
    Scenario,
    Side,
    Squad,
    Unit,
)

HORIZON = 48.0  # inches: the distance to something that is not there
FLAME_HITS = 3.5
_FRONTAGE = 1.5  # inches by which a unit's nearest model is nearer than its centre
_PER_DAMAGE = 0.35  # roughly what each Damaged result adds to the odds of a hit


class Forecast(NamedTuple):
    """Losses and gains are in points, and distances in inches. `ForecastTable` explains each."""

    shot: float
    charge: float
    wreck: float
    points: float
    fire: float
    threat: float
    counter: float
    cover: float
    objective: float
    enemy: float
    friend: float
    edge: float
    breach: float
    room: float


@rule
def fighting_models(unit: Unit) -> int:
    return count_bits(unit.on_deck) if unit.on_deck else unit.models_left


@rule
def _worth(squad: Squad, models: int, kills: float) -> float:
    return min(kills, models) * squad.cost / squad.count


@rule
def _fire(odds: Odds, models: int, moved: bool, inches: float, cover: float) -> float:
    band = min(max(math.ceil((inches - _FRONTAGE) / 2), 1), BANDS)
    if band == BANDS:
        return 0.0
    return odds.fire[models][int(moved)][band] * (1 + cover * (odds.through_cover - 1))


@rule
def _within(inches: float, reach: float) -> float:
    """From 1 to 0 over the last 2"."""
    return min(max((reach + 1 - inches) / 2, 0.0), 1.0)


@rule
def _chance(game: Game, objective: int, hits: float) -> float:
    """That it falls, from the hits expected to destroy a fresh one."""
    hits *= 1 + _PER_DAMAGE * game.objectives[objective].damage
    return hits / (1 + hits * hits / (1 + hits)) if hits else 0.0


@rule
def wreck_from(game: Game, squad: Squad, models: int, place: Destination, advance: int) -> float:
    """The best chance against one objective, after going `advance` inches further."""
    best = 0.0
    odds = squad.against_objective
    for number in range(MAX_OBJECTIVES if squad.side == Side.ATTACKER else 0):
        if is_standing(game, number):
            x, y = game.objectives[number].x, game.objectives[number].y
            way = route_length(game.routes[number], place.x, place.y) / STEP - advance
            hits = odds.melee[models] * _within(way, CHARGE + 1) if place.may_charge else 0.0
            inches = distance(x - place.x, y - place.y) + _FRONTAGE - advance
            fire = _fire(odds, models, place.moved, inches, 0.0)
            if fire and in_sight(game.deck, place.x, place.y, x, y):
                hits += fire
            best = max(best, _chance(game, number, hits))
    return best


@rule
def _blows_struck(
    scenario: Scenario, squad: Squad, models: int, cover: float, losses: float
) -> float:
    """The share of a charge that is left once an enemy in cover has struck first."""
    if not (scenario.cover_strikes_first and cover):
        return 1.0
    return 1 - cover * (1 - squad.frag_share) * min(losses / models, 1.0)


@rule
def _melee_odds(game: Game, scenario: Scenario, index: int, other: int) -> tuple[float, float]:
    """The models that a unit can expect to slay and to lose in a charge, if all get to fight."""
    squad = scenario.squads[index]
    enemy_squad = scenario.squads[other]
    own_models = fighting_models(game.units[index])
    enemy_models = fighting_models(game.units[other])
    kills = squad.against[enemy_squad.slot].melee[own_models]
    losses = enemy_squad.against[squad.slot].melee[enemy_models]
    kills *= _blows_struck(scenario, squad, own_models, cover_of(game.units[other]), losses)
    return kills, losses


@rule
def melee_kills(game: Game, scenario: Scenario, index: int, other: int) -> tuple[float, float]:
    """The same, but no more than either unit has."""
    kills, losses = _melee_odds(game, scenario, index, other)
    most_kills = fighting_models(game.units[other])
    return min(kills, most_kills), min(losses, fighting_models(game.units[index]))


@rule
def wreck_by_charge(game: Game, scenario: Scenario, objective: int) -> float:
    """The chance that the acting unit destroys it, if the charge arrives."""
    models = fighting_models(game.units[game.acting])
    return _chance(game, objective, scenario.squads[game.acting].against_objective.melee[models])


@rule
def _exchange_with(
    game: Game, scenario: Scenario, other: int, place: Destination, inches: float, seen: bool
) -> tuple[float, float, float, float]:
    """With one enemy: what the unit's fire and charge gain, and what the enemy's would cost it."""
    squad = scenario.squads[game.acting]
    enemy = game.units[other]
    enemy_squad = scenario.squads[other]
    ours = squad.against[enemy_squad.slot]
    theirs = enemy_squad.against[squad.slot]
    own_models = fighting_models(game.units[game.acting])
    enemy_models = fighting_models(enemy)
    shot = charge = fire = counter = 0.0
    if seen and not enemy.contacts:
        shot = _worth(
            enemy_squad, enemy_models, _fire(ours, own_models, place.moved, inches, cover_of(enemy))
        )
    slain = ours.melee[own_models]
    lost = theirs.melee[enemy_models]
    gain = _worth(enemy_squad, enemy_models, slain)
    loss = _worth(squad, own_models, lost)
    if seen and place.may_charge:
        struck = _blows_struck(scenario, squad, own_models, cover_of(enemy), lost)
        net = (gain if struck == 1 else _worth(enemy_squad, enemy_models, slain * struck)) - loss
        charge = net * _within(inches, CHARGE + 2 * _FRONTAGE)
    if not (enemy.contacts or enemy.falling_back):
        kills = _fire(theirs, enemy_models, True, inches - MOVE, place.cover)
        if seen:
            kills = max(kills, _fire(theirs, enemy_models, False, inches, place.cover))
        fire = _worth(squad, own_models, kills)
        struck = _blows_struck(scenario, enemy_squad, enemy_models, place.cover, slain)
        net = (loss if struck == 1 else _worth(squad, own_models, lost * struck)) - gain
        counter = max(net, 0.0) * _within(inches, MOVE + CHARGE + (2 * _FRONTAGE if seen else 0))
    return shot, charge, fire, counter


@rule
def _friend_gap(game: Game, scenario: Scenario, x: int, y: int) -> float:
    least = int(HORIZON) ** 2
    start, stop = units_of(scenario, game.mover)
    for index in range(start, stop):
        unit = game.units[index]
        if index != game.acting and unit.on_deck:
            least = min(least, squared(centre_of(unit).x - x, centre_of(unit).y - y))
        elif game.phase == Phase.DEPLOYMENT and unit.site != NO_SITE:
            least = min(least, squared(game.sites[unit.site].x - x, game.sites[unit.site].y - y))
    return math.sqrt(least)


@rule
def _forecast_at(game: Game, scenario: Scenario, place: Destination) -> Forecast:
    """A marker counts as the mean of all the units that it may be."""
    shot = charge = fire = threat = counter = 0.0
    enemy_gap = HORIZON
    hidden = game.mover == Side.ATTACKER and not game.revealed
    start, stop = enemies_of(scenario, game.acting)
    for other in range(start, start + game.marker_count if hidden else stop):
        x, y = game.markers[other - start].x, game.markers[other - start].y
        if not hidden:
            if not game.units[other].on_deck:
                continue
            x, y = centre_of(game.units[other]).x, centre_of(game.units[other]).y
        inches = distance(x - place.x, y - place.y)
        seen = in_sight(game.deck, place.x, place.y, x, y)
        share = 1 / (stop - start) if hidden else 1.0
        gains = 0.0
        for suspect in range(start if hidden else other, stop if hidden else other + 1):
            volley, melee, losses, risk = _exchange_with(
                game, scenario, suspect, place, inches, seen
            )
            gains = gains + share * volley
            charge = max(charge, melee)
            fire += share * losses if seen else 0.0
            threat += 0.0 if seen else share * losses
            counter += share * risk
        shot = max(shot, gains)
        enemy_gap = min(enemy_gap, inches)
    x, y = place.x, place.y
    models = fighting_models(game.units[game.acting])
    wreck = wreck_from(game, scenario.squads[game.acting], models, place, 0)
    goal, way = nearest_objective(game, x, y)
    breach_x, breach_y = breach_point(game, scenario) if game.breach else (x, y)
    return Forecast(
        shot,
        charge,
        wreck,
        0.0,
        fire,
        threat,
        counter,
        place.cover,
        way / STEP if goal >= 0 else 0.0,
        enemy_gap,
        _friend_gap(game, scenario, x, y),
        float(edge_gap(game.deck, x, y)),
        distance(breach_x - x, breach_y - y),
        place.room,
    )


@rule
def _volley(game: Game, scenario: Scenario, target: int) -> float:
    """Kills, or hits that would destroy a fresh objective."""
    index = game.acting
    total = 0.0
    unit = game.units[index]
    squad = scenario.squads[index]
    for number in range(squad.count):
        shots = shots_at(game, scenario, index, number, target)
        profile = squad.models[number]
        if target >= FIRST_ENEMY:
            hits = min(shots, FLAME_HITS) if profile.gun.flame else shots
            total += hits * squad.against[target - FIRST_ENEMY].per_shot[number]
        elif shots:
            model = unit.models[number]
            objective = game.objectives[target]
            gap = squared(model.x - objective.x, model.y - objective.y)
            aim = 1.0 if profile.gun.flame else (7 - to_hit_at_range(profile.bs)) / 6
            total += shots * aim * wreck_chance(profile.gun, within_half_range(profile, gap))
    return total


@rule
def _points_from(unit: Unit, squad: Squad, kills: float) -> float:
    """A fair share of the victory points that the next threshold gives."""
    left = unit.models_left
    threshold = (squad.count - 1) // 2 if 2 * left >= squad.count else 0
    stake = points_yielded(squad, threshold, False) - points_yielded(squad, left, False)
    return stake * min(kills / (left - threshold), 1.0) * (0.25 if unit.falling_back else 1.0)


@rule
def _attack(
    game: Game, scenario: Scenario, action: int, place: Destination
) -> tuple[float, float, float, float]:
    """Net gain, chance of a wreck, victory points, and what the target could do to the unit."""
    shooting = action < FIRST_CHARGE
    target = action - (FIRST_SHOT if shooting else FIRST_CHARGE)
    squad = scenario.squads[game.acting]
    own_models = fighting_models(game.units[game.acting])
    if target < FIRST_ENEMY:
        if shooting:
            chance = _chance(game, target, _volley(game, scenario, target))
        else:
            chance = wreck_by_charge(game, scenario, target)
        return 0.0, chance, 2 * scenario.objective_points * chance, 0.0
    other = enemy_at(scenario, game.acting, target)
    enemy = game.units[other]
    enemy_squad = scenario.squads[other]
    odds = squad.against[enemy_squad.slot]
    enemy_models = fighting_models(enemy)
    centre = centre_of(enemy)
    if shooting:
        through = 1 + cover_of(enemy) * (odds.through_cover - 1)
        kills = _volley(game, scenario, target) * through
        losses = 0.0
    else:
        kills, lost = _melee_odds(game, scenario, game.acting, other)
        losses = _worth(squad, own_models, lost)
    inches = distance(centre.x - place.x, centre.y - place.y)
    _, _, fire, counter = _exchange_with(game, scenario, other, place, inches, True)
    saved = wreck_from(
        game, enemy_squad, enemy_models, Destination(centre.x, centre.y, True, True, 0.0, 0.0), MOVE
    )
    saved *= min(kills / enemy_models, 1.0) if shooting else 1.0
    gain = _worth(enemy_squad, enemy_models, kills) - losses
    return gain, saved, _points_from(enemy, enemy_squad, kills), fire + counter


@rule
def forecast_of(game: Game, scenario: Scenario, action: int) -> Forecast:
    """For a legal action of the acting unit."""
    place = destination_of(game, scenario, action)
    here = _forecast_at(game, scenario, place)
    if game.phase < Phase.SHOOTING:
        return here
    shot = wreck = points = threat = 0.0
    charge = here.charge if game.phase == Phase.SHOOTING else 0.0
    if action != PASS:
        gain, wreck, points, threat = _attack(game, scenario, action, place)
        shot, charge = (gain, charge) if game.phase == Phase.SHOOTING else (0.0, gain)
    if game.phase == Phase.SHOOTING and place.may_charge:
        squad = scenario.squads[game.acting]
        models = fighting_models(game.units[game.acting])
        no_charge = Destination(place.x, place.y, place.moved, False, 0.0, 0.0)
        by_hand = here.wreck - wreck_from(game, squad, models, no_charge, 0)
        charge = max(charge, 2 * scenario.objective_points * by_hand)
    arrives = game.charge_chances[action - FIRST_CHARGE] if action >= FIRST_CHARGE else 1.0
    exposed = 1 - arrives if action >= FIRST_CHARGE + FIRST_ENEMY else 1.0  # melee is a shelter
    return Forecast(
        shot,
        charge * arrives,
        wreck * arrives,
        points * arrives,
        here.fire * exposed,
        threat * arrives,
        here.counter * exposed,
        0.0 if action >= FIRST_CHARGE else here.cover,
        here.objective,
        here.enemy,
        here.friend,
        here.edge,
        here.breach,
        here.room,
    )
