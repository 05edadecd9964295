"""`scripted`: a captain for the players, and a pilot for the hijackers.

These are baselines, and frozen: better play gets a new name.
"""

from ...kit import Script
from ...kit.jit import rule
from ..play import hijack_action
from ..rules.ships import is_player
from ..state import Game, Scenario
from .captain import captain_action
from .hunter import hunter_action
from .weights import CAPTAIN, FIRST_CAPTAIN, HUNTER, CaptainWeights, HunterWeights


@rule
def captain_or_chart(game: Game, scenario: Scenario, index: int, captain: CaptainWeights) -> int:
    if is_player(scenario, index):
        return captain_action(game, scenario, index, captain)
    return hijack_action(game, scenario, index)


@rule
def captain_or_hunter(
    game: Game, scenario: Scenario, index: int, captain: CaptainWeights, hunter: HunterWeights
) -> int:
    if is_player(scenario, index):
        return captain_action(game, scenario, index, captain)
    return hunter_action(game, scenario, index, hunter)


SCRIPT_V0 = Script(captain_or_chart, "1", (FIRST_CAPTAIN,))
SCRIPT_V1 = Script(captain_or_hunter, "2", (CAPTAIN, HUNTER))
