"""The action space: what each number means, and noting a ship's choice.

An action names an enemy or a friend by its slot. The nearest, centre to centre, is in slot 0.
"""

from ..kit.events import NOBODY
from ..kit.game import PASS
from ..kit.jit import rule
from .rules import templates
from .rules.geometry import squared
from .rules.outfits import is_asking
from .rules.ships import enemies_of, in_play, is_player, team_of
from .rules.weapons import DORSAL, PHOTON, PRIMARY, QUANTUM
from .state import (
    DEPLOYMENT_SLOTS,
    MANEUVERS,
    MAX_HIJACKERS,
    MAX_PLAYERS,
    Action,
    Game,
    Phase,
    Reply,
    Scenario,
)
from .upgrades import RENEWABLE

ENEMY_SLOTS = MAX_HIJACKERS
FRIEND_SLOTS = MAX_PLAYERS - 1
ENABLED = tuple(upgrade.value for upgrade in RENEWABLE)
GIFTS = (Action.EVADE.value, Action.SCAN.value, Action.BATTLE_STATIONS.value)
_SIMPLE_ACTIONS = (Action.EVADE, Action.SCAN, Action.BATTLE_STATIONS, Action.REPEL_STATIONS)

FIRST_MANEUVER = 1
EVADE, SCAN, BATTLE_STATIONS, REPEL_STATIONS = range(1 + MANEUVERS, 5 + MANEUVERS)
FIRST_LOCK = REPEL_STATIONS + 1
FIRST_ATTACK = FIRST_LOCK + ENEMY_SLOTS
BASIC_ACTIONS = FIRST_ATTACK + ENEMY_SLOTS  # all that a game without cards or deployment needs
FIRST_DORSAL = BASIC_ACTIONS
FIRE_PHOTON = FIRST_DORSAL + ENEMY_SLOTS
FIRE_QUANTUM = FIRE_PHOTON + 1
SUBSPACE_FIELD = FIRE_QUANTUM + 1
FIRST_ENABLE = SUBSPACE_FIELD + 1
REROLL = FIRST_ENABLE + len(ENABLED)
SPEND_LOCK = REROLL + 1
REPAIR_SHIELD = SPEND_LOCK + 1
FIRST_HELP = REPAIR_SHIELD + 1
FIRST_GIFT = FIRST_HELP + FRIEND_SLOTS
FIRST_DEPLOY = FIRST_GIFT + len(GIFTS) * FRIEND_SLOTS


def _numbered(verb: str, count: int, meaning: str) -> dict[str, str]:
    return {f"{verb}_{slot}": meaning for slot in range(count)}


BASIC_MEANINGS = {
    "pass": "Take no action, hold fire, or wait",
    **dict.fromkeys(templates.NAMES, "Set the dial to this maneuver"),
    "evade": "Take an Evade token",
    "scan": "Take Scan tokens",
    "battle_stations": "Take a Battle Stations token, which is spent in combat if it helps",
    "repel_stations": "Take a Battle Stations token and keep it for boarders (players only)",
    **_numbered("lock", ENEMY_SLOTS, "Take a Target Lock on that enemy slot"),
    **_numbered("attack", ENEMY_SLOTS, "Attack that enemy slot (players only)"),
}
MEANINGS = {
    **BASIC_MEANINGS,
    **_numbered("dorsal", ENEMY_SLOTS, "Attack that enemy slot with the Dorsal Phaser Array"),
    "photon_torpedoes": "Fire them at the locked ship",
    "quantum_torpedoes": "Fire them at the locked ship",
    "subspace_field": "Discard the card, as an action",
    **{f"enable_{card.key}": "Enable the card, as an action or by the EMH" for card in RENEWABLE},
    "reroll": "Disable the Tactical Officer to reroll the misses",
    "spend_lock": "Reroll the misses with the Target Lock, when a card makes that a choice",
    "repair_shield": "Let the Operations Officer repair a ship that has no shields",
    **_numbered("help", FRIEND_SLOTS, "Use Inspiring or Extend Shields on that friend slot"),
    **_numbered("give_evade", FRIEND_SLOTS, "Give the token to that friend slot"),
    **_numbered("give_scan", FRIEND_SLOTS, "Give the token to that friend slot"),
    **_numbered("give_battle_stations", FRIEND_SLOTS, "Give the token to that friend slot"),
    **_numbered("deploy", DEPLOYMENT_SLOTS, "Start in that place, counted from the west"),
}
_GROUPS = dict.fromkeys(("lock", "attack", "dorsal"), "enemy")
_GROUPS |= dict.fromkeys(("help", "give"), "friend")
TARGETS = {
    name: (_GROUPS[words[0]], int(words[-1]))
    for name in MEANINGS
    if (words := name.split("_"))[0] in _GROUPS
}
BASIC_TARGETS = {name: target for name, target in TARGETS.items() if name in BASIC_MEANINGS}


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
def slot_of(game: Game, scenario: Scenario, index: int, other: int) -> int:
    """Of a friend among the friends, or of an enemy among the enemies."""
    start, stop = team_of(scenario, other)
    return rank_by_distance(game, index, other, start, stop)


@rule
def _ship_in(game: Game, index: int, slot: int, start: int, stop: int) -> int:
    for other in range(start, stop):
        present = other != index and in_play(game.ships[other])
        if present and rank_by_distance(game, index, other, start, stop) == slot:
            return other
    return NOBODY


@rule
def enemy_in(game: Game, scenario: Scenario, index: int, slot: int) -> int:
    start, stop = enemies_of(scenario, index)
    return _ship_in(game, index, slot, start, stop)


@rule
def number_of(action: Action) -> int:
    """The number of an action that needs no target."""
    return EVADE + action.value - Action.EVADE.value


@rule
def sets_dial(game: Game) -> bool:
    return game.phase == Phase.PLANNING or game.phase == Phase.MOVEMENT


@rule
def is_attack(action: int) -> bool:
    return FIRST_ATTACK <= action <= FIRE_QUANTUM


@rule
def weapon_of(action: int) -> int:
    if action < FIRST_DORSAL:
        return PRIMARY
    if action < FIRE_PHOTON:
        return DORSAL
    return PHOTON if action == FIRE_PHOTON else QUANTUM


@rule
def gift_of(action: int) -> int:
    """The Action whose token is given."""
    return GIFTS[(action - FIRST_GIFT) // FRIEND_SLOTS]


@rule
def target_of(game: Game, scenario: Scenario, index: int, action: int) -> int:
    """The ship that an action points at, or NOBODY."""
    if FIRST_LOCK <= action < FIRE_PHOTON:
        return enemy_in(game, scenario, index, (action - FIRST_LOCK) % ENEMY_SLOTS)
    if FIRE_PHOTON <= action <= FIRE_QUANTUM:
        return game.ships[index].lock
    if FIRST_HELP <= action < FIRST_DEPLOY:
        return _ship_in(game, index, (action - FIRST_HELP) % FRIEND_SLOTS, 0, scenario.players)
    return NOBODY


@rule
def choose(game: Game, scenario: Scenario, index: int, action: int) -> None:
    ship = game.ships[index]
    ship.options = 0
    if is_player(scenario, index):
        game.outfits[index].options = 0
    if scenario.players_deploy and game.phase == Phase.DEPLOYMENT:
        game.question.answer = action - FIRST_DEPLOY
    elif scenario.upgraded and is_asking(game):
        game.question.answer = _answer_of(action)
        game.question.friend = target_of(game, scenario, index, action)
    elif action == PASS:
        return
    elif action < EVADE:
        ship.maneuver = action - FIRST_MANEUVER
    elif action < FIRST_LOCK:
        ship.action = _SIMPLE_ACTIONS[action - EVADE]
    elif action < FIRST_ATTACK:
        ship.action = Action.TARGET_LOCK
        ship.target = target_of(game, scenario, index, action)
    elif is_attack(action):
        ship.target = target_of(game, scenario, index, action)
        if scenario.upgraded:
            game.outfits[index].chosen = weapon_of(action)
    elif action == SUBSPACE_FIELD:
        ship.action = Action.SUBSPACE_FIELD
    else:
        ship.action = Action.ENABLE
        game.outfits[index].chosen = ENABLED[action - FIRST_ENABLE]


@rule
def _answer_of(action: int) -> int:
    if action == PASS:
        return Reply.NO.value
    if action < EVADE:
        return action - FIRST_MANEUVER
    if action < REROLL:
        return ENABLED[action - FIRST_ENABLE]
    if action == SPEND_LOCK:
        return Reply.SPEND_LOCK.value
    return Reply.YES.value if action < FIRST_GIFT else gift_of(action)
