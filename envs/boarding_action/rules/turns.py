"""The order of play: who acts next, and all that happens in between."""

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Game, Phase, Scenario, Side
from .arrival import roll_breach
from .ending import another_turn, end_game, is_settled
from .melee import fight_melees, strike_objective
from .morale import breaks_under_fire, regroups, roll_and_fall_back
from .objectives import open_objective_sites
from .setup import open_deployment_sites, place_markers, reveal, set_up
from .units import centre_of, units_of


@rule
def _begin(game: Game, scenario: Scenario, phase: int, side: int) -> None:
    game.phase = phase
    game.mover = side
    game.acting = scenario.first_agent[side]


@rule
def next_in_set_up(game: Game, scenario: Scenario, log: Log) -> None:
    if game.phase == Phase.NEW:
        set_up(game, scenario)
        rolled = int(not scenario.objectives)
        emit(log, Kind.OBJECTIVE_COUNT, NOBODY, NOBODY, game.objective_count, rolled)
    if game.phase <= Phase.OBJECTIVES:
        if game.objectives_named < game.objective_count:
            _begin(game, scenario, Phase.OBJECTIVES.value, 1 - game.objectives_named % 2)
            open_objective_sites(game, scenario)
            if game.open_sites:
                return
            emit(log, Kind.NO_ROOM, NOBODY, NOBODY, game.objectives_named)
        game.objective_count = game.objectives_named
        _begin(game, scenario, Phase.DEPLOYMENT.value, Side.DEFENDER.value)
        open_deployment_sites(game, scenario)
    elif game.acting + 1 < units_of(scenario, game.mover)[1]:
        game.acting += 1
    elif game.phase == Phase.DEPLOYMENT:
        place_markers(game, scenario, log)
        if not scenario.hidden_setup:
            reveal(game, scenario, log)
        roll_breach(game, scenario, log)
        game.turn = 1
        _begin(game, scenario, Phase.ARRIVAL.value, Side.ATTACKER.value)
        emit(log, Kind.TURN, game.acting, NOBODY, game.turn)
    else:
        if not game.revealed:
            reveal(game, scenario, log)
        game.open_sites = 0
        _begin(game, scenario, Phase.MOVEMENT.value, Side.ATTACKER.value)


@rule
def next_in_turn(game: Game, scenario: Scenario, log: Log) -> None:
    start, stop = units_of(scenario, game.mover)
    if game.acting + 1 < stop:
        game.acting += 1
    elif game.phase == Phase.MOVEMENT:
        for index in range(scenario.units):
            game.units[index].models_before = game.units[index].models_left
        _begin(game, scenario, Phase.SHOOTING.value, game.mover)
    elif game.phase == Phase.SHOOTING:
        for index in range(scenario.units):
            if breaks_under_fire(game, scenario, index, log):
                roll_and_fall_back(game, scenario, index, log)
        _begin(game, scenario, Phase.ASSAULT.value, game.mover)
    else:
        for index in range(start, stop):
            strike_objective(game, scenario, index, log)
        fight_melees(game, scenario, log)
        _end_turn(game, scenario, log)
    unit = game.units[game.acting]
    if game.over or game.phase != Phase.MOVEMENT or not unit.falling_back or unit.contacts:
        return
    if unit.on_deck and not regroups(game, scenario, game.acting, log):
        roll_and_fall_back(game, scenario, game.acting, log)


@rule
def _end_turn(game: Game, scenario: Scenario, log: Log) -> None:
    last = game.mover == Side.DEFENDER
    settled = is_settled(game, scenario)
    if settled:
        emit(log, Kind.SETTLED, NOBODY)
    if settled or (last and not another_turn(game, scenario, log)):
        end_game(game, scenario, log)
        return
    game.turn += int(last)
    _begin(game, scenario, Phase.MOVEMENT.value, 1 - game.mover)
    emit(log, Kind.TURN, game.acting, NOBODY, game.turn)
    for index in range(scenario.units):
        unit = game.units[index]
        unit.just_landed = unit.fired_heavily = unit.charged = False
        unit.moved = 0
        if scenario.squads[index].side == game.mover:
            unit.shot_at = unit.charged_at = 0
            unit.from_x, unit.from_y = centre_of(unit).x, centre_of(unit).y
