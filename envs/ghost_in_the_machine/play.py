"""Running the rules from one real choice to the next."""

from ..kit.bits import lowest_bit
from ..kit.dice import roll
from ..kit.events import NOBODY, Log, emit
from ..kit.game import PASS
from ..kit.jit import rule
from ..kit.records import Mask
from .actions import (
    FIRST_ATTACK,
    FIRST_MANEUVER,
    choose,
    legal_actions,
    number_of,
    sets_dial,
    slot_of,
)
from .events import Kind
from .rules import hijack
from .rules.actions import may_act
from .rules.boarding import boarding_target
from .rules.movement import may_choose
from .rules.rounds import begin_round, resolve_phase
from .rules.setup import set_up
from .rules.ships import in_play, is_player
from .state import MANEUVERS, NO_MANEUVER, Game, Phase, Scenario, Side


@rule
def start(game: Game, scenario: Scenario, log: Log) -> None:
    set_up(game, scenario, log)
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
    if game.phase == Phase.PLANNING:
        for index in range(scenario.players):
            _offer(game, scenario, index, log)
        return game.choosing > 0
    group = scenario.skill_groups[game.skill_step]
    # The players' dials are set already, and a hijacker's target is a matter of orders.
    if game.phase == (Phase.MOVEMENT if group.side == Side.PLAYERS else Phase.COMBAT):
        return False
    for place in range(group.count):
        _offer(game, scenario, group.ships[place], log)
    return game.choosing > 0


@rule
def _offer(game: Game, scenario: Scenario, index: int, log: Log) -> None:
    ship, card = game.ships[index], scenario.cards[index]
    if not in_play(ship):
        return
    if game.phase == Phase.ACTION and (
        not may_act(ship, card) or boarding_target(game, scenario, index) != NOBODY
    ):
        return
    if is_player(scenario, index) or scenario.hijacker_agents:
        options = legal_actions(game, scenario, index)
        if options & (options - 1):
            ship.options, game.mover = options, card.side
            game.choosing += 1
        else:
            choose(game, scenario, index, lowest_bit(options))
    elif sets_dial(game):
        die = roll(game.dice, 6)
        emit(log, Kind.CHART_ROLL, index, NOBODY, die)
        ship.maneuver = hijack.pick_maneuver(game, scenario, index, die)
    else:
        ship.action = hijack.pick_action(game, scenario, index)


@rule
def hijack_action(game: Game, scenario: Scenario, index: int) -> int:
    """The Hijack AI's choice as an action number, for any ship that has a real choice."""
    if sets_dial(game):
        return FIRST_MANEUVER + hijack.pick_maneuver(game, scenario, index, roll(game.dice, 6))
    if game.phase == Phase.ACTION:
        return number_of(hijack.pick_action(game, scenario, index))
    target = hijack.attack_target(game, scenario, index)
    if target == NOBODY:
        return PASS
    attack = FIRST_ATTACK + slot_of(game, scenario, index, target)
    return attack if (game.ships[index].options >> attack) & 1 else PASS


@rule
def legal(game: Game, scenario: Scenario, agent: int, mask: Mask) -> bool:
    options = game.ships[agent].options
    for action in range(len(mask)):
        mask[action] = (options >> action) & 1
    return options != 0


@rule
def seat(game: Game, scenario: Scenario, side: int, place: int) -> int:
    return scenario.players + place if side == Side.HIJACKERS else place


@rule
def resample_hidden(game: Game, scenario: Scenario, side: int) -> None:
    """The only secret is a player's dial, from Planning until it is flown."""
    if side == Side.PLAYERS:
        return
    for index in range(scenario.players):
        ship = game.ships[index]
        while ship.maneuver != NO_MANEUVER:
            ship.maneuver = roll(game.dice, MANEUVERS) - 1
            if may_choose(ship, scenario.cards[index], ship.maneuver):
                break
