"""The features of each step, Blink and entry: where it lands, and what it leads on to."""

from typing import Annotated

from ...kit.bits import lowest_bit
from ...kit.features import clip
from ...kit.jit import rule
from ...kit.records import Array
from ...kit.stack import on_stack
from .. import forecast
from ..actions import FIRST_FACING, FIRST_STEP
from ..forecast import Outlook, affordable
from ..routes import Routes, find_routes, new_routes, route_to
from ..rules import pylons
from ..rules.attacks import from_the_rear
from ..rules.cycles import budget, overclocks_for
from ..rules.models import enemies_in_play, offset_between, program_of
from ..rules.squares import in_noise, in_sight, steps
from ..state import SCHEMAS, SIZE, Game, Phase, ProgramType, Scenario
from .features import Moves, Own

_PER_CS = 1 / 32  # an attack is worth a little less for each CS that it takes to get there
# What `best` counts, beside the worth of an attack.
_CAPTURE = 0.25
_THREAT = 0.15
_NOISE = 0.4
_COST = 0.01
_LEAST = 1e-6
_ON_THE_WAY = 0.25  # so that the way to a square that is only just better still stands out


class Worths:
    """By route."""

    strike: Annotated[Array[float], SIZE * SIZE]
    threat: Annotated[Array[float], SIZE * SIZE]


_new_worths = on_stack(Worths)


@rule
def describe_moves(
    game: Game, scenario: Scenario, model: int, here: Outlook, own: Own, out: Moves
) -> None:
    cs, _ = forecast.cs_and_attack(game, scenario, model)
    walking = game.phase == Phase.ACTIVATE
    for row in range(FIRST_FACING - FIRST_STEP):
        if game.options[FIRST_STEP + row]:
            x, y, cost = forecast.destination(game, scenario, FIRST_STEP + row)
            node, cache, way_out, pylon, enemy = forecast.distances(game, model, x, y)
            out.cost[row] = clip(cost / 2)
            out.ram[row] = clip(float(overclocks_for(game, cost)))
            out.node[row] = clip(node - here.node)
            out.cache[row] = clip(cache - here.cache)
            out.way_out[row] = clip(way_out - here.way_out)
            out.pylon[row] = clip(pylon - here.pylon)
            out.enemy[row] = clip(enemy - here.enemy)
            out.at_node[row] = (node == 0) - here.at_node
            out.noise[row] = in_noise(game, x, y) - here.noise
            out.prize[row] = forecast.prize(game, scenario, model, cache, way_out, cs - cost)
            if not walking:
                there = forecast.outlook_at(game, scenario, model, x, y, cs, True)
                out.capture[row] = clip(there.capture / 2)
                out.hunt[row] = clip(there.hunt)
    if walking and cs:
        routes = new_routes()
        worths = _new_worths()
        find_routes(game, scenario, routes)
        _rate_threats(game, scenario, routes, worths)
        if not game.now.attacked:
            _rate_attacks(game, scenario, routes, worths, out)
        _rate_squares(game, scenario, routes, worths, own, out)


@rule
def _credit(column: Array[float], firsts: int, worth: float) -> None:
    """Each action that starts a route gets its worth, unless it starts a better one."""
    while firsts:
        row = lowest_bit(firsts)
        firsts &= firsts - 1
        if worth > column[row]:
            column[row] = clip(worth)


@rule
def _better(best: float, best_firsts: int, worth: float, firsts: int) -> tuple[float, int]:
    """Equal squares share the credit, so that no point of the compass is favoured."""
    kept = best_firsts & -int(best >= worth)  # the negative of True has every bit set
    added = firsts & -int(worth >= best)
    return max(best, worth), kept | added


@rule
def _rate_threats(game: Game, scenario: Scenario, routes: Routes, worths: Worths) -> None:
    model = game.now.model
    value = forecast.model_value(game, scenario, model)
    count = routes.count
    for number in range(count):
        worths.strike[number] = worths.threat[number] = 0.0
    enemies = enemies_in_play(game, model)
    while enemies:
        enemy = lowest_bit(enemies)
        enemies &= enemies - 1
        x, y = game.models[enemy].x, game.models[enemy].y
        rival = program_of(scenario, enemy)
        danger = value * forecast.attack_strength(game, scenario, rival.dice, model)
        reach = rival.cs + rival.reach
        for number in range(count):
            distance = steps(x - routes.x[number], y - routes.y[number])
            worths.threat[number] += danger * forecast.exposure(reach, distance)


@rule
def _rate_attacks(
    game: Game, scenario: Scenario, routes: Routes, worths: Worths, out: Moves
) -> None:
    model = game.now.model
    program = program_of(scenario, model)
    enemies = enemies_in_play(game, model)
    while enemies:
        enemy = lowest_bit(enemies)
        enemies &= enemies - 1
        if steps(*offset_between(game, model, enemy)) > program.reach + budget(game):
            continue
        figure = game.models[enemy]
        value = forecast.model_value(game, scenario, enemy)
        best = 0.0
        best_firsts = 0
        for number in range(routes.count):
            x, y = routes.x[number], routes.y[number]
            dx, dy = figure.x - x, figure.y - y
            if steps(dx, dy) <= program.reach and in_sight(game, model, x, y, dx, dy):
                dice = program.dice + int(from_the_rear(game, enemy, x, y))
                strength = forecast.attack_strength(game, scenario, dice, enemy)
                worths.strike[number] = max(worths.strike[number], value * strength)
                cost, firsts = route_to(routes, x, y)
                discounted = strength * (1 - _PER_CS * cost)
                best, best_firsts = _better(best, best_firsts, discounted, firsts)
        kind = program_of(scenario, enemy).kind
        if kind == ProgramType.AVATAR:
            _credit(out.hunt_avatar, best_firsts, 2 * best)
        elif kind == ProgramType.FUNCTION:
            _credit(out.hunt_function, best_firsts, 2 * best)
        else:
            _credit(out.hunt_subroutine, best_firsts, 2 * best)
        _credit(out.hunt, best_firsts, value * best)


@rule
def _harm(game: Game, routes: Routes, worths: Worths, number: int) -> float:
    x, y = routes.x[number], routes.y[number]
    cost, _ = route_to(routes, x, y)
    return _THREAT * worths.threat[number] + _NOISE * in_noise(game, x, y) + _COST * cost


@rule
def _rate_squares(
    game: Game, scenario: Scenario, routes: Routes, worths: Worths, own: Own, out: Moves
) -> None:
    """The way to the safest square, to each capture, and to the best square of all."""
    strike = worths.strike[0]
    harm = _harm(game, routes, worths, 0)
    best = safest = 0  # first actions
    gain = shelter = _LEAST
    for number in range(1, routes.count):
        _, firsts = route_to(routes, routes.x[number], routes.y[number])
        safer = harm - _harm(game, routes, worths, number)
        shelter, safest = _better(shelter, safest, safer, firsts)
        gain, best = _better(gain, best, safer + max(worths.strike[number] - strike, 0.0), firsts)
    _credit(out.shelter, safest, _ON_THE_WAY + 4 * shelter)
    for pylon in range(SCHEMAS):
        schema = game.server.schemas[pylon]
        spare = budget(game) - pylons.cost_to_capture(game, pylon)
        near = steps(schema.x - routes.x[0], schema.y - routes.y[0]) <= spare + 1
        if not (near and pylons.may_capture(game, game.playing, pylon)):
            continue
        value = forecast.capture_value(game, scenario, pylon)
        for number in range(1, routes.count):
            x, y = routes.x[number], routes.y[number]
            cost, firsts = route_to(routes, x, y)
            if steps(schema.x - x, schema.y - y) == 1 and cost <= spare:
                _credit(out.capture, firsts, value * affordable(spare - cost) / 2)
                better = harm - _harm(game, routes, worths, number) + _CAPTURE * value
                better += max(worths.strike[number] - strike, 0.0)
                gain, best = _better(gain, best, better, firsts)
    _credit(out.best, best, _ON_THE_WAY + 4 * gain)
    own.best = clip(gain + _ON_THE_WAY) if best else 0.0
