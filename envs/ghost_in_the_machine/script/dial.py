"""How the captain sets the dial: each maneuver is scored, and averaged over the helm die."""

import math

from ...kit.bits import has
from ...kit.events import NOBODY
from ...kit.jit import rule
from ..forecast import HELM_CHANCE, LEAD, asteroid_maneuvers
from ..rules import templates
from ..rules.geometry import Pose, compose, pose_of
from ..rules.infection import helm_is_out
from ..rules.movement import helmsman_maneuvers, may_choose
from ..rules.outfits import is_ready
from ..rules.ships import in_play
from ..state import MANEUVERS, NO_MANEUVER, Game, Scenario
from ..upgrades import Upgrade
from .guesses import distance, escorts, straight_on
from .weights import CaptainWeights
from .worth import Outlook, worth_of

_TYPICAL_SPEED = 3


@rule
def pick_maneuver(game: Game, scenario: Scenario, index: int, weights: CaptainWeights) -> int:
    """A ship follows the plan of its leader, which takes it to fly straight on."""
    friend = _nearest_friend(game, scenario, index) if weights.foresight else NOBODY
    outlook = _outlook(game, scenario, index, friend, LEAD)
    if friend != NOBODY and _follows(game, scenario, index, friend):
        plan = _best(game, scenario, friend, _outlook(game, scenario, friend, index, LEAD), weights)
        outlook = Outlook(outlook.touching, friend, _typical_end(game, scenario, friend, plan))
    return _best(game, scenario, index, outlook, weights)


@rule
def _follows(game: Game, scenario: Scenario, index: int, friend: int) -> bool:
    if escorts(game, scenario, index, friend):
        return True
    return friend < index and not escorts(game, scenario, friend, index)


@rule
def adjust_speed(game: Game, scenario: Scenario, index: int, weights: CaptainWeights) -> int:
    """The Helmsman's choice."""
    friend = _nearest_friend(game, scenario, index)
    outlook = _outlook(game, scenario, index, friend, 0.0)
    if friend != NOBODY and game.ships[friend].maneuver != NO_MANEUVER:
        end = _typical_end(game, scenario, friend, game.ships[friend].maneuver)
        outlook = Outlook(outlook.touching, friend, end)
    revealed = game.question.revealed
    best = revealed
    best_worth = -math.inf
    for maneuver in range(MANEUVERS):
        if not has(helmsman_maneuvers(revealed), maneuver):
            continue
        worth = worth_of(game, scenario, index, maneuver, outlook, weights)
        worth += weights.helmsman * (maneuver != revealed)
        if worth > best_worth:
            best = maneuver
            best_worth = worth
    return best


@rule
def _nearest_friend(game: Game, scenario: Scenario, index: int) -> int:
    nearest = NOBODY
    shortest = math.inf
    for friend in range(scenario.players):
        apart = distance(pose_of(game.ships[index]), pose_of(game.ships[friend]))
        if friend != index and in_play(game.ships[friend]) and apart < shortest:
            nearest = friend
            shortest = apart
    return nearest


@rule
def _outlook(game: Game, scenario: Scenario, index: int, friend: int, lead: float) -> Outlook:
    end = straight_on(pose_of(game.ships[max(friend, 0)]), lead)
    return Outlook(asteroid_maneuvers(game, scenario, index), friend, end)


@rule
def _typical_end(game: Game, scenario: Scenario, index: int, maneuver: int) -> Pose:
    ship = game.ships[index]
    if helm_is_out(ship, scenario):
        maneuver = templates.maneuver_at(templates.BEARING[maneuver], _TYPICAL_SPEED)
    return compose(pose_of(ship), templates.end_pose(maneuver))


@rule
def _best(
    game: Game, scenario: Scenario, index: int, outlook: Outlook, weights: CaptainWeights
) -> int:
    ship = game.ships[index]
    best = 0
    best_worth = -math.inf
    last_bearing = -1
    for maneuver in range(MANEUVERS):
        bearing = templates.BEARING[maneuver]
        if not may_choose(ship, scenario.cards[index], maneuver) or bearing == last_bearing:
            continue
        if helm_is_out(ship, scenario):
            worth = _worth_of_bearing(game, scenario, index, bearing, outlook, weights)
            last_bearing = bearing
        else:
            worth = worth_of(game, scenario, index, maneuver, outlook, weights)
        if worth > best_worth:
            best = maneuver
            best_worth = worth
    return best


@rule
def _worth_of_bearing(
    game: Game,
    scenario: Scenario,
    index: int,
    bearing: int,
    outlook: Outlook,
    weights: CaptainWeights,
) -> float:
    """With a Helmsman, each roll is worth as much as the best speed next to it, at a price."""
    steers = is_ready(game, scenario, index, Upgrade.HELMSMAN.value)
    first = int(templates.FIRST[bearing])
    last = int(first + templates.TOP_SPEED[bearing] - 1)
    total = 0.0
    slower = -math.inf
    rolled = worth_of(game, scenario, index, first, outlook, weights)
    for flown in range(first, last + 1):
        faster = -math.inf
        if flown < last:
            faster = worth_of(game, scenario, index, flown + 1, outlook, weights)
        steered = max(slower, faster) + weights.helmsman if steers else -math.inf
        total += HELM_CHANCE[flown] * max(rolled, steered)
        slower = rolled
        rolled = faster
    return total
