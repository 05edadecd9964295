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
from ..rules.models import between, enemies_in_play, program_of
from ..rules.squares import in_noise, in_sight, steps
from ..state import SCHEMAS, SIZE, Game, Phase, ProgramType, Scenario
from .features import Moves, Own

_PER_CS = 1 / 32  # an attack is worth a little less for each CS that it takes to get there
# What `best` counts, beside the worth of an attack.
_CAPTURE, _THREAT, _NOISE, _COST = 0.25, 0.15, 0.4, 0.01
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
    cs, walking = forecast.means_of(game, scenario, model)[0], game.phase == Phase.ACTIVATE
    for row in range(FIRST_FACING - FIRST_STEP):
        if game.options[FIRST_STEP + row]:
            x, y, cost = forecast.destination(game, scenario, FIRST_STEP + row)
            node, cache, way_out, pylon, enemy = forecast.distances(game, model, x, y)
            out.cost[row], out.ram[row] = clip(cost / 2), clip(float(overclocks_for(game, cost)))
            out.node[row], out.cache[row] = clip(node - here.node), clip(cache - here.cache)
            out.way_out[row], out.pylon[row] = (
                clip(way_out - here.way_out),
                clip(pylon - here.pylon),
            )
            out.enemy[row], out.at_node[row] = clip(enemy - here.enemy), (node == 0) - here.at_node
            out.noise[row] = in_noise(game, x, y) - here.noise
            out.prize[row] = forecast.prize(game, scenario, model, cache, way_out, cs - cost)
            if not walking:
                there = forecast.outlook(game, scenario, model, x, y, cs, True)
                out.capture[row], out.hunt[row] = clip(there.capture / 2), clip(there.hunt)
    if walking and cs:
        routes, worths = new_routes(), _new_worths()
        find_routes(game, scenario, routes)
        _survey_threats(game, scenario, routes, worths)
        if not game.now.attacked:
            _survey_attacks(game, scenario, routes, worths, out)
        _survey_squares(game, scenario, routes, worths, own, out)


@rule
def _credit(column: Array[float], firsts: int, worth: float) -> None:
    """Each action that starts a route gets its worth, unless it starts a better one."""
    while firsts:
        row, firsts = lowest_bit(firsts), firsts & (firsts - 1)
        if worth > column[row]:
            column[row] = clip(worth)


@rule
def _better(best: float, way: int, worth: float, firsts: int) -> tuple[float, int]:
    """Equal squares share the credit, so that no point of the compass is favoured."""
    return max(best, worth), way & -int(best >= worth) | firsts & -int(worth >= best)


@rule
def _survey_threats(game: Game, scenario: Scenario, routes: Routes, worths: Worths) -> None:
    model, count = game.now.model, routes.count
    enemies, stake = enemies_in_play(game, model), forecast.stake(game, scenario, model)
    for number in range(count):
        worths.strike[number] = worths.threat[number] = 0.0
    while enemies:
        enemy, enemies = lowest_bit(enemies), enemies & (enemies - 1)
        x, y, rival = game.models[enemy].x, game.models[enemy].y, program_of(scenario, enemy)
        danger, reach = (
            stake * forecast.blow(game, scenario, rival.dice, model),
            rival.cs + rival.reach,
        )
        for number in range(count):
            distance = steps(x - routes.x[number], y - routes.y[number])
            worths.threat[number] += danger * forecast.exposure(reach, distance)


@rule
def _survey_attacks(
    game: Game, scenario: Scenario, routes: Routes, worths: Worths, out: Moves
) -> None:
    model = game.now.model
    program, enemies = program_of(scenario, model), enemies_in_play(game, model)
    while enemies:
        enemy, enemies = lowest_bit(enemies), enemies & (enemies - 1)
        figure, kind, best, way = game.models[enemy], program_of(scenario, enemy).kind, 0.0, 0
        if steps(*between(game, model, enemy)) > program.reach + budget(game):
            continue
        stake = forecast.stake(game, scenario, enemy)
        for number in range(routes.count):
            x, y = routes.x[number], routes.y[number]
            dx, dy = figure.x - x, figure.y - y
            if steps(dx, dy) <= program.reach and in_sight(game, model, x, y, dx, dy):
                dice, (cost, firsts) = (
                    program.dice + int(from_the_rear(game, enemy, x, y)),
                    route_to(routes, x, y),
                )
                blow = forecast.blow(game, scenario, dice, enemy)
                worths.strike[number] = max(worths.strike[number], stake * blow)
                best, way = _better(best, way, blow * (1 - _PER_CS * cost), firsts)
        by_kind = out.hunt_function if kind == ProgramType.FUNCTION else out.hunt_subroutine
        _credit(out.hunt_avatar if kind == ProgramType.AVATAR else by_kind, way, 2 * best)
        _credit(out.hunt, way, stake * best)


@rule
def _harm(game: Game, routes: Routes, worths: Worths, number: int) -> float:
    x, y = routes.x[number], routes.y[number]
    return (
        _THREAT * worths.threat[number]
        + _NOISE * in_noise(game, x, y)
        + _COST * route_to(routes, x, y)[0]
    )


@rule
def _survey_squares(
    game: Game, scenario: Scenario, routes: Routes, worths: Worths, own: Own, out: Moves
) -> None:
    """The way to the safest square, to each capture, and to the best square of all."""
    strike, harm = worths.strike[0], _harm(game, routes, worths, 0)
    best = safest = 0  # first actions
    gain = shelter = _LEAST
    for number in range(1, routes.count):
        _, firsts = route_to(routes, routes.x[number], routes.y[number])
        safer = harm - _harm(game, routes, worths, number)
        shelter, safest = _better(shelter, safest, safer, firsts)
        gain, best = _better(gain, best, safer + max(worths.strike[number] - strike, 0.0), firsts)
    _credit(out.shelter, safest, _ON_THE_WAY + 4 * shelter)
    for pylon in range(SCHEMAS):
        schema, spare = (
            game.server.schemas[pylon],
            budget(game) - pylons.cost_to_capture(game, pylon),
        )
        near = steps(schema.x - routes.x[0], schema.y - routes.y[0]) <= spare + 1
        for number in range(
            1, routes.count if near and pylons.may_capture(game, game.playing, pylon) else 0
        ):
            cost, firsts = route_to(routes, routes.x[number], routes.y[number])
            if (
                steps(schema.x - routes.x[number], schema.y - routes.y[number]) == 1
                and cost <= spare
            ):
                swing = forecast.swing(game, scenario, pylon)
                _credit(out.capture, firsts, swing * affordable(spare - cost) / 2)
                better = harm - _harm(game, routes, worths, number) + _CAPTURE * swing
                better += max(worths.strike[number] - strike, 0.0)
                gain, best = _better(gain, best, better, firsts)
    _credit(out.best, best, _ON_THE_WAY + 4 * gain)
    own.best = clip(gain + _ON_THE_WAY) if best else 0.0
