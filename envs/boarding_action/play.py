"""Running the rules from one real choice to the next."""

from ..kit.bits import count_bits, lowest_bit, random_bit
from ..kit.dice import roll
from ..kit.events import Log
from ..kit.game import PASS
from ..kit.jit import rule
from ..kit.records import Mask
from .actions import BREACH, FIRST_SITE, carry_out, find_options, is_legal
from .rules.setup import shuffle_sites
from .rules.turns import next_in_set_up, next_in_turn
from .state import LATTICE, SITES, Game, Phase, Scenario, Side

_INNER_SITES = sum(
    1 << site
    for site in range(SITES)
    if 0 < site // LATTICE < LATTICE - 1 and 0 < site % LATTICE < LATTICE - 1
)


@rule
def advance(game: Game, scenario: Scenario, log: Log) -> None:
    """This also starts a game, since a zeroed one has passed in the phase NEW."""
    while True:
        carry_out(game, scenario, log)
        if game.phase <= Phase.ARRIVAL:
            next_in_set_up(game, scenario, log)
        else:
            next_in_turn(game, scenario, log)
        if game.over:
            return
        find_options(game, scenario)
        if _needs_an_agent(game, scenario):
            return


@rule
def _needs_an_agent(game: Game, scenario: Scenario) -> bool:
    """If not, the action is chosen here."""
    orders = game.orders
    sites = game.open_sites
    if count_bits(orders) + count_bits(sites) < 2:
        game.action = FIRST_SITE + lowest_bit(sites) if sites else lowest_bit(orders or 1 << PASS)
    elif not scenario.random_setup or game.phase > Phase.ARRIVAL:
        return True
    elif orders and roll(game.setup, 2) == 1:
        game.action = BREACH
    else:
        if game.phase == Phase.ARRIVAL and sites & _INNER_SITES:
            sites &= _INNER_SITES
        game.action = FIRST_SITE + random_bit(game.setup, sites)
    return False


@rule
def legal(game: Game, scenario: Scenario, agent: int, mask: Mask) -> bool:
    if agent != game.acting:
        return False
    for action in range(len(mask)):
        mask[action] = is_legal(game, action)
    return True


@rule
def resample_hidden(game: Game, scenario: Scenario, side: int) -> None:
    """The only secret is which defender stands where, until the reveal."""
    if side == Side.ATTACKER and not game.revealed:
        shuffle_sites(game, scenario)
