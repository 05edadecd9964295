"""The features that every observer has."""

from ...kit.bits import count_bits
from ...kit.features import clip
from ...kit.jit import rule
from ..rules.ending import points_yielded, victory_points
from ..rules.objectives import nearest_objective
from ..rules.routes import STEP
from ..rules.squares import distance, in_sight
from ..rules.units import centre_of, cover_of, is_standing
from ..state import MAX_OBJECTIVES, NO_SITE, Game, Phase, Scenario, Side
from .features import Bearing, Clock, Condition

PER_INCH = 1 / 24  # so that the largest deck stays within FEATURE_LIMIT


@rule
def place_of(game: Game, index: int) -> tuple[bool, int, int]:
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
def fill_clock(game: Game, scenario: Scenario, out: Clock) -> None:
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
    out.width, out.height = game.deck.width * PER_INCH, game.deck.height * PER_INCH


@rule
def fill_bearing(game: Game, x: int, y: int, to_x: int, to_y: int, out: Bearing) -> None:
    dx, dy = to_x - x, to_y - y
    out.present = 1.0
    out.east = dx * PER_INCH
    out.south = dy * PER_INCH
    out.distance = distance(dx, dy) * PER_INCH
    out.in_sight = in_sight(game.deck, x, y, to_x, to_y)


@rule
def fill_condition(game: Game, scenario: Scenario, index: int, out: Condition) -> None:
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
        out.to_objective = clip(way / STEP * PER_INCH) if goal >= 0 else 0.0
