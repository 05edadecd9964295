"""Running the rules from one real choice to the next."""

from ..kit.dice import roll
from ..kit.events import NOBODY, Log, emit
from ..kit.jit import rule
from ..kit.records import Mask
from .actions import (
    BASIC_ACTIONS,
    FIRST_ATTACK,
    FIRST_MANEUVER,
    choose,
    number_of,
    sets_dial,
    slot_of,
)
from .events import Kind
from .options import allows, first_option, is_real_choice, legal_actions, offered
from .rules import hijack
from .rules.actions import may_act
from .rules.boarding import boarding_target
from .rules.movement import may_choose
from .rules.outfits import is_asking
from .rules.rounds import begin_round, resolve_phase
from .rules.setup import set_up
from .rules.ships import in_play, is_player
from .state import MANEUVERS, NO_MANEUVER, Game, Phase, Scenario, Side


@rule
def start(game: Game, scenario: Scenario, log: Log) -> None:
    set_up(game, scenario, log)
    if scenario.players_deploy:
        game.phase = Phase.DEPLOYMENT
    else:
        begin_round(game, scenario, log)
    if not ask(game, scenario, log):
        advance(game, scenario, log)


@rule
def advance(game: Game, scenario: Scenario, log: Log) -> None:
    game.choosing = 0
    while True:
        resolve_phase(game, scenario, log)
        if game.over or ask(game, scenario, log):
            return


@rule
def ask(game: Game, scenario: Scenario, log: Log) -> bool:
    """Make the Hijack AI's choices and the forced ones. Say whether any are left for agents."""
    if is_asking(game):
        _offer(game, scenario, game.question.ship)
    elif game.phase == Phase.DEPLOYMENT:
        _offer(game, scenario, game.turn)
    elif game.phase == Phase.PLANNING:
        for index in range(scenario.players):
            _ask_ship(game, scenario, index, log)
    elif _group_chooses(game, scenario):
        group = scenario.skill_groups[game.skill_step]
        for place in range(group.count):
            _ask_ship(game, scenario, group.ships[place], log)
    return game.choosing > 0


@rule
def _group_chooses(game: Game, scenario: Scenario) -> bool:
    """The players' dials are set already, and a hijacker's target is a matter of orders."""
    if scenario.skill_groups[game.skill_step].side == Side.PLAYERS:
        return game.phase == Phase.ACTION or (game.phase == Phase.COMBAT and scenario.players_fire)
    return game.phase == Phase.ACTION or game.phase == Phase.MOVEMENT


@rule
def _ask_ship(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    ship = game.ships[index]
    if not in_play(ship):
        return
    if game.phase == Phase.ACTION and (
        not may_act(game, scenario, index) or boarding_target(game, scenario, index) != NOBODY
    ):
        return
    if game.phase == Phase.MOVEMENT and scenario.rolls_chart_die:
        game.chart_dice[index] = roll(game.dice, 6)
        emit(log, Kind.CHART_ROLL, index, NOBODY, int(game.chart_dice[index]))
    if is_player(scenario, index) or scenario.hijacker_agents:
        _offer(game, scenario, index)
    elif sets_dial(game):
        ship.maneuver = hijack.pick_maneuver(game, scenario, index, int(game.chart_dice[index]))
    else:
        ship.action = hijack.pick_action(game, scenario, index)


@rule
def _offer(game: Game, scenario: Scenario, index: int) -> None:
    options = legal_actions(game, scenario, index)
    if not is_real_choice(options):
        choose(game, scenario, index, first_option(options))
        return
    game.ships[index].options = options.basic
    if is_player(scenario, index):
        game.outfits[index].options = options.further
    game.mover = scenario.cards[index].side
    game.choosing += 1


@rule
def hijack_action(game: Game, scenario: Scenario, index: int) -> int:
    """The Hijack AI's choice as an action number, for any ship that has a real choice."""
    options = offered(game, scenario, index)
    if is_asking(game) or game.phase == Phase.DEPLOYMENT:
        return first_option(options)
    if sets_dial(game):
        die = int(game.chart_dice[index])
        if die == 0:  # the rules have rolled none for this ship
            die = roll(game.dice, 6)
        return FIRST_MANEUVER + hijack.pick_maneuver(game, scenario, index, die)
    if game.phase == Phase.ACTION:
        return number_of(hijack.pick_action(game, scenario, index))
    target = hijack.attack_target(game, scenario, index)
    if target == NOBODY:
        return first_option(options)
    attack = FIRST_ATTACK + slot_of(game, scenario, index, target)
    return attack if allows(options, attack) else first_option(options)


@rule
def legal(game: Game, scenario: Scenario, agent: int, mask: Mask) -> bool:
    options = offered(game, scenario, agent)
    for action in range(BASIC_ACTIONS):
        mask[action] = (options.basic >> action) & 1
    for further in range(len(mask) - BASIC_ACTIONS if options.further else 0):
        mask[BASIC_ACTIONS + further] = (options.further >> further) & 1
    return options.basic != 0 or options.further != 0


@rule
def seat(game: Game, scenario: Scenario, side: int, place: int) -> int:
    return scenario.players + place if side == Side.HIJACKERS else place


@rule
def resample_hidden(game: Game, scenario: Scenario, side: int) -> None:
    """The only secret is a player's dial, from Planning until it is revealed."""
    if side == Side.PLAYERS:
        return
    for index in range(scenario.players):
        ship = game.ships[index]
        while ship.maneuver != NO_MANEUVER:
            ship.maneuver = roll(game.dice, MANEUVERS) - 1
            if may_choose(ship, scenario.cards[index], ship.maneuver):
                break
