"""The order of a round. Each phase is resolved once its ships have made their choices."""

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Action, Game, Phase, Scenario
from .actions import perform_action
from .arrivals import bring_on_formations
from .boarding import repel_boarders
from .combat import attack
from .ending import end_mission, judge_cards
from .hijack import attack_target
from .infection import purge_infection
from .movement import move
from .ships import in_play, is_player


@rule
def begin_round(game: Game, scenario: Scenario, log: Log) -> None:
    game.round_number += 1
    game.phase, game.skill_step = Phase.PLANNING, 0
    emit(log, Kind.ROUND, NOBODY, NOBODY, game.round_number)
    bring_on_formations(game, scenario, log)
    judge_cards(game, scenario, log)


@rule
def resolve_phase(game: Game, scenario: Scenario, log: Log) -> None:
    if game.phase != Phase.PLANNING:
        _take_turns(game, scenario, log)
    if game.over:
        return
    if game.phase == Phase.PLANNING:
        game.phase = Phase.MOVEMENT
    elif game.phase == Phase.MOVEMENT:
        game.phase = Phase.ACTION
    elif game.phase == Phase.ACTION and game.skill_step + 1 < scenario.skill_count:
        game.phase, game.skill_step = Phase.MOVEMENT, game.skill_step + 1
    elif game.phase == Phase.ACTION:
        game.phase = Phase.COMBAT
    elif game.skill_step > 0:
        game.skill_step -= 1
    else:
        end_phase(game, scenario, log)


@rule
def _take_turns(game: Game, scenario: Scenario, log: Log) -> None:
    group = scenario.skill_groups[game.skill_step]
    for place in range(group.count):
        index = group.ships[place]
        ship = game.ships[index]
        if game.over or not in_play(ship):
            continue
        if game.phase == Phase.MOVEMENT:
            move(game, scenario, index, log)
        elif game.phase == Phase.ACTION:
            perform_action(game, scenario, index, log)
        else:
            # Orders are read as each hijacker fires: an earlier one may have taken the last shield.
            chosen = is_player(scenario, index)
            target = ship.target if chosen else attack_target(game, scenario, index)
            if target != NOBODY and in_play(game.ships[target]):
                attack(game, scenario, index, target, log)
            elif target != NOBODY:
                emit(log, Kind.WASTED, index, target)
        ship.action, ship.target = Action.NONE, NOBODY


@rule
def end_phase(game: Game, scenario: Scenario, log: Log) -> None:
    for index in range(scenario.ships):
        ship = game.ships[index]
        if in_play(ship):
            purge_infection(game, scenario, index, log)
            repel_boarders(game, scenario, index, log)
        ship.evade = ship.scan = ship.battle_stations = ship.repel_stations = 0
        ship.lost_action = False
    emit(log, Kind.CLEAN_UP, NOBODY)
    if game.round_number == scenario.rounds:
        end_mission(game, scenario, log)
    else:
        begin_round(game, scenario, log)
