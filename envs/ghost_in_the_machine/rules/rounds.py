"""The order of a round.

A phase is a list of turns, which are taken once its ships have made their choices. A card that
needs a decision stops the list, and `game.turn` says where to go on.
"""

from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import Action, Game, Phase, Reply, Scenario
from ..upgrades import Upgrade
from .actions import perform_action
from .arrivals import bring_on_formations
from .boarding import repel_boarders
from .combat import attack, finish_attack, is_about_reroll, spend_lock, use_tactical_officer
from .ending import end_mission, judge_cards
from .hijack import attack_target, correct_course
from .infection import purge_infection
from .movement import fly, move
from .outfits import ask_about, disable, is_asking, remove_time_tokens
from .setup import deploy_in_slot
from .ships import in_play, is_player
from .support import (
    extend_shields,
    give_token,
    inspire,
    offer_repair,
    use_emh,
    use_operations_officer,
)


@rule
def begin_round(game: Game, scenario: Scenario, log: Log) -> None:
    game.round_number += 1
    game.phase = Phase.PREPARATION if scenario.upgraded else Phase.PLANNING
    game.skill_step = 0
    game.turn = 0
    emit(log, Kind.ROUND, NOBODY, NOBODY, game.round_number)
    bring_on_formations(game, scenario, log)
    judge_cards(game, scenario, log)


@rule
def resolve_phase(game: Game, scenario: Scenario, log: Log) -> None:
    """Play on to the next phase, or to the next question."""
    if scenario.players_deploy and game.phase == Phase.DEPLOYMENT:
        deploy_in_slot(game, game.turn, game.question.answer, log)
        game.turn += 1
        if game.turn == scenario.players:
            begin_round(game, scenario, log)
        return
    if scenario.upgraded and is_asking(game):
        carry_out_answer(game, scenario, log)
    turns = _turns_in_phase(game, scenario)
    while not (game.over or is_asking(game)):
        if game.turn == turns:
            _next_phase(game, scenario, log)
            return
        game.turn += 1
        _take_turn(game, scenario, game.turn - 1, log)


@rule
def _is_card_phase(game: Game) -> bool:
    return game.phase == Phase.PREPARATION or game.phase == Phase.REPAIRS


@rule
def _turns_in_phase(game: Game, scenario: Scenario) -> int:
    if game.phase == Phase.PLANNING:
        return 0
    if _is_card_phase(game):
        return 2 * scenario.players  # each player's first card, and then each player's second
    return scenario.skill_groups[game.skill_step].count


@rule
def _next_phase(game: Game, scenario: Scenario, log: Log) -> None:
    game.turn = 0
    if game.phase == Phase.PREPARATION:
        game.phase = Phase.PLANNING
    elif game.phase == Phase.PLANNING:
        game.phase = Phase.MOVEMENT
    elif game.phase == Phase.MOVEMENT:
        game.phase = Phase.ACTION
    elif game.phase == Phase.ACTION and game.skill_step + 1 < scenario.skill_count:
        game.phase = Phase.MOVEMENT
        game.skill_step += 1
    elif game.phase == Phase.ACTION:
        game.phase = Phase.COMBAT
    elif game.skill_step > 0:
        game.skill_step -= 1
    elif game.phase == Phase.COMBAT and scenario.upgraded:
        game.phase = Phase.REPAIRS
    else:
        end_phase(game, scenario, log)


@rule
def _take_turn(game: Game, scenario: Scenario, turn: int, log: Log) -> None:
    if scenario.upgraded and _is_card_phase(game):
        _take_card_turn(game, scenario, turn, log)
        return
    index = scenario.skill_groups[game.skill_step].ships[turn]
    ship = game.ships[index]
    if not in_play(ship):
        return
    if game.phase == Phase.MOVEMENT:
        if scenario.pursuit and not is_player(scenario, index):
            correct_course(game, scenario, index, log)
        move(game, scenario, index, log)
    elif game.phase == Phase.ACTION:
        perform_action(game, scenario, index, log)
    else:
        _open_fire(game, scenario, index, log)
    ship.action = Action.NONE
    ship.target = NOBODY
    if scenario.upgraded and is_player(scenario, index):
        game.outfits[index].chosen = Upgrade.NONE


@rule
def _open_fire(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    target = game.ships[index].target
    if not is_player(scenario, index):
        # Orders are read as each hijacker fires: an earlier one may have taken the last shield.
        target = attack_target(game, scenario, index)
    if target == NOBODY:
        return
    if in_play(game.ships[target]):
        attack(game, scenario, index, target, log)
    else:
        emit(log, Kind.WASTED, index, target)


@rule
def _take_card_turn(game: Game, scenario: Scenario, turn: int, log: Log) -> None:
    index = turn % scenario.players
    first_card = turn < scenario.players
    if game.phase == Phase.PREPARATION:
        upgrade = Upgrade.EMH.value if first_card else Upgrade.INSPIRING.value
        ask_about(game, scenario, index, upgrade)
    elif first_card:
        offer_repair(game, scenario, index, log)
    else:
        ask_about(game, scenario, index, Upgrade.EXTEND_SHIELDS.value)


@rule
def carry_out_answer(game: Game, scenario: Scenario, log: Log) -> None:
    question = game.question
    upgrade = question.upgrade
    index = question.ship
    question.upgrade = Upgrade.NONE
    if upgrade == Upgrade.HELMSMAN:
        if question.answer != question.revealed:
            disable(game, index, upgrade, log)
        fly(game, scenario, index, question.answer, log)
    elif is_about_reroll(upgrade):
        if question.answer == Reply.SPEND_LOCK:
            spend_lock(game, log)
        elif question.answer == Reply.YES:
            use_tactical_officer(game, log)
        finish_attack(game, scenario, log)
    elif upgrade == Upgrade.OPERATIONS_OFFICER and question.answer:
        use_operations_officer(game, index, log)
    elif upgrade == Upgrade.EMH and question.answer:
        use_emh(game, index, question.answer, log)
    elif question.friend == NOBODY:
        return
    elif upgrade == Upgrade.INSPIRING:
        inspire(game, index, question.friend, log)
    elif upgrade == Upgrade.EXTEND_SHIELDS:
        extend_shields(game, index, question.friend, log)
    else:
        give_token(game, index, question.friend, question.answer, log)


@rule
def end_phase(game: Game, scenario: Scenario, log: Log) -> None:
    for index in range(scenario.ships):
        ship = game.ships[index]
        if in_play(ship) and is_player(scenario, index):
            purge_infection(game, scenario, index, log)
            repel_boarders(game, scenario, index, log)
            if scenario.upgraded:
                remove_time_tokens(game, index, log)
        ship.evade = ship.scan = ship.battle_stations = ship.repel_stations = 0
        ship.lost_action = False
    emit(log, Kind.CLEAN_UP, NOBODY)
    if game.round_number == scenario.rounds:
        end_mission(game, scenario, log)
    else:
        begin_round(game, scenario, log)
