"""Running the rules from one real choice to the next."""

from ..kit.events import Log
from ..kit.jit import rule
from ..kit.records import Mask
from .actions import carry_out, find_options, offer_cards
from .rules.decks import shuffle
from .rules.turns import between_cards
from .state import ACTIONS, Game, Phase, Scenario


@rule
def advance(game: Game, scenario: Scenario, log: Log) -> None:
    """This also starts a game, since a zeroed one has passed in the stage NEW."""
    while True:
        carry_out(game, scenario, log)
        while game.phase == Phase.BETWEEN:
            between_cards(game, scenario, log)
            if game.over:
                return
        find_options(game, scenario)
        if game.choices > 1:
            return
        while not game.options[game.action]:
            game.action += 1


@rule
def legal(game: Game, scenario: Scenario, agent: int, mask: Mask) -> bool:
    if agent != game.acting:
        return False
    for action in range(ACTIONS):
        mask[action] = game.options[action]
    return True


@rule
def resample_hidden(game: Game, scenario: Scenario, side: int) -> None:
    """The only secret is the order of the enemy's deck."""
    shuffle(game, scenario, 1 - side)
    if game.phase == Phase.ORDER:
        offer_cards(game, scenario)
