"""The action space: which numbers are legal, and what each one means.

An action names an enemy by its slot, and the nearest enemy (centre to centre) is in slot 0.
"""

from ..kit.events import NOBODY
from ..kit.game import PASS
from ..kit.jit import rule
from .rules import templates
from .rules.actions import may_lock
from .rules.combat import has_shot
from .rules.geometry import squared
from .rules.movement import open_maneuvers
from .rules.ships import enemies_of, in_play, is_player
from .state import MANEUVERS, MAX_HIJACKERS, Action, Game, Phase, Scenario

ENEMY_SLOTS = MAX_HIJACKERS
FIRST_MANEUVER = 1
EVADE, SCAN, BATTLE_STATIONS, REPEL_STATIONS = range(1 + MANEUVERS, 5 + MANEUVERS)
FIRST_LOCK = REPEL_STATIONS + 1
FIRST_ATTACK = FIRST_LOCK + ENEMY_SLOTS
_SIMPLE_ACTIONS = (Action.EVADE, Action.SCAN, Action.BATTLE_STATIONS, Action.REPEL_STATIONS)

MEANINGS = {
    "pass": "Take no action, hold fire, or wait",
    **dict.fromkeys(templates.NAMES, "Set the dial to this maneuver"),
    "evade": "Take an Evade token",
    "scan": "Take Scan tokens",
    "battle_stations": "Take a Battle Stations token, which is spent in combat if it helps",
    "repel_stations": "Take a Battle Stations token and keep it for boarders (players only)",
    **{f"lock_{slot}": "Take a Target Lock on that enemy slot" for slot in range(ENEMY_SLOTS)},
    **{f"attack_{slot}": "Attack that enemy slot (players only)" for slot in range(ENEMY_SLOTS)},
}
TARGETS = {
    f"{verb}_{slot}": ("enemy", slot) for verb in ("lock", "attack") for slot in range(ENEMY_SLOTS)
}


@rule
def rank_by_distance(game: Game, index: int, other: int, start: int, stop: int) -> int:
    """How many ships in play, from `start` up to `stop`, are nearer to ship `index`."""
    ship = game.ships[index]
    distance = squared(game.ships[other].x - ship.x, game.ships[other].y - ship.y)
    rank = 0
    for third in range(start, stop):
        rival = game.ships[third]
        rival_distance = squared(rival.x - ship.x, rival.y - ship.y)
        nearer = (rival_distance < distance) | ((rival_distance == distance) & (third < other))
        rank += nearer & (third != index) & in_play(rival)
    return rank


@rule
def slot_of(game: Game, scenario: Scenario, index: int, enemy: int) -> int:
    start, stop = enemies_of(scenario, index)
    return rank_by_distance(game, index, enemy, start, stop)


@rule
def enemy_in(game: Game, scenario: Scenario, index: int, slot: int) -> int:
    start, stop = enemies_of(scenario, index)
    for enemy in range(start, stop):
        if in_play(game.ships[enemy]) and slot_of(game, scenario, index, enemy) == slot:
            return enemy
    return NOBODY


@rule
def number_of(action: Action) -> int:
    """The number of an action that needs no target."""
    return EVADE + action.value - Action.EVADE.value


@rule
def sets_dial(game: Game) -> bool:
    return game.phase == Phase.PLANNING or game.phase == Phase.MOVEMENT


@rule
def legal_actions(game: Game, scenario: Scenario, index: int) -> int:
    """A bit for each action that the ship may take, if this phase leaves it a choice."""
    ship = game.ships[index]
    if sets_dial(game):
        return open_maneuvers(ship, scenario.cards[index]) << FIRST_MANEUVER
    options = 1 << PASS
    if game.phase == Phase.ACTION:
        options |= 1 << EVADE | 1 << SCAN | 1 << BATTLE_STATIONS
        options |= int(is_player(scenario, index)) << REPEL_STATIONS
    start, stop = enemies_of(scenario, index)
    for enemy in range(start, stop):
        if not in_play(game.ships[enemy]):
            continue
        if game.phase == Phase.ACTION and may_lock(ship, game.ships[enemy]):
            options |= 1 << (FIRST_LOCK + slot_of(game, scenario, index, enemy))
        elif game.phase == Phase.COMBAT and has_shot(game, scenario, index, enemy):
            options |= 1 << (FIRST_ATTACK + slot_of(game, scenario, index, enemy))
    return options


@rule
def choose(game: Game, scenario: Scenario, index: int, action: int) -> None:
    ship = game.ships[index]
    ship.options = 0
    if action >= FIRST_ATTACK:
        ship.target = enemy_in(game, scenario, index, action - FIRST_ATTACK)
    elif action >= FIRST_LOCK:
        ship.action = Action.TARGET_LOCK
        ship.target = enemy_in(game, scenario, index, action - FIRST_LOCK)
    elif action >= EVADE:
        ship.action = _SIMPLE_ACTIONS[action - EVADE]
    elif action >= FIRST_MANEUVER:
        ship.maneuver = action - FIRST_MANEUVER
