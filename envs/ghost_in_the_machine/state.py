"""The records of a game and of its scenario. Lengths are in millimetres.

The board's origin is its south-west corner, with x to the east and y to the north.
"""

from enum import IntEnum
from typing import Annotated

from ..kit.game import BaseGame
from ..kit.records import Array, Bytes
from .upgrades import UPGRADES

BOARD = 914.4
BASE = 40.0
RANGE_BAND = 100.0
HORIZON = 400.0  # the distance that features count as 1
MAX_RANGE = 3
MAX_PLAYERS = 6
MAX_HIJACKERS = 12
MAX_SHIPS = MAX_PLAYERS + MAX_HIJACKERS
MAX_ASTEROIDS = 10
DEPLOYMENT_SLOTS = 9
MANEUVERS = 32
NO_MANEUVER = -1
ROLLED_BEARING = 0


class Side(IntEnum):
    PLAYERS = 0
    HIJACKERS = 1


class Phase(IntEnum):
    PLANNING = 0  # the players set their dials
    MOVEMENT = 1  # ships of one skill move; hijackers pick their maneuvers first
    ACTION = 2  # the ships that just moved act
    COMBAT = 3  # ships of one skill attack
    DEPLOYMENT = 4  # before the first round, the players pick their places one by one
    PREPARATION = 5  # the cards of Planning, before the dials
    REPAIRS = 6  # the cards of the End Phase, before the purge


class Status(IntEnum):
    WAITING = 0  # its formation has not arrived
    IN_PLAY = 1
    ESCAPED = 2
    DESTROYED = 3
    LOST = 4  # to the hijackers, with tokens on its card
    FLED = 5  # a hijacker that flew off the board


class Difficulty(IntEnum):
    ABSENT = 0  # not on the dial
    GREEN = 1
    WHITE = 2
    RED = 3


class Action(IntEnum):
    NONE = 0
    EVADE = 1
    SCAN = 2
    BATTLE_STATIONS = 3
    REPEL_STATIONS = 4  # Battle Stations, with the token kept back for boarders
    TARGET_LOCK = 5
    ENABLE = 6  # a disabled upgrade
    SUBSPACE_FIELD = 7


class Reply(IntEnum):
    """To a question about a card."""

    NO = 0
    YES = 1
    SPEND_LOCK = 2  # reroll with the Target Lock, and keep any Tactical Officer


class Ending(IntEnum):
    UNDECIDED = 0
    SUCCESS = 1
    LEFT_INFECTED = 2
    LEFT_BOARDED = 3
    STILL_INFECTED = 4
    STILL_BOARDED = 5
    NO_SURVIVORS = 6


class Card:
    """What is printed on a ship's card and dial, and who flies it."""

    side: Side
    skill: int
    attack: int
    agility: int
    hull: int
    shields: int
    arc: int  # degrees
    arc_sin: float  # of half the arc; both are 0 for a full circle, which then bars nothing
    arc_cos: float
    elite: bool
    scan_tokens: int  # that one Scan action gives
    engineer: bool  # of the house crew
    upgrades: int  # a bit for each that it carries
    dial: Annotated[Array[Difficulty], MANEUVERS]
    dial_rows: Annotated[Array[float], 5]  # each row as one number, for the observers
    maneuvers: int  # a bit for each on the dial
    red_maneuvers: int


class Formation:
    first_ship: int
    ships: int
    arrival_round: int
    bearing: int  # 1 to 6, or ROLLED_BEARING


class SkillGroup:
    """The ships of one skill, which are all on one side."""

    skill: int
    side: Side
    count: int
    ships: Annotated[Array[int], MAX_HIJACKERS]


class Scenario:
    """A special rule that is switched off has the numbers that make it do nothing."""

    players: int  # the first ships are theirs
    ships: int
    rounds: int
    hijacker_agents: bool
    rolls_chart_die: bool
    pursuit: bool
    players_deploy: bool
    players_fire: bool
    upgraded: bool  # whether any ship carries a card
    house_science_officer: bool
    fleet_retreat: bool
    judged_on_leaving: bool
    asteroids: int
    min_radius: float
    max_radius: float
    disabled_tokens: int
    shield_fraction: float
    helm_fails: bool
    weapons_fail: bool
    fails_up_to: int
    halved_up_to: int
    purging: bool
    purge_restores_shields: bool
    spare_unshielded: bool
    boarding_range: int
    boarding_tokens: int
    board_despite_power: bool
    repelling: bool
    success_xp: int
    bonus_xp: int
    destroyed_xp: int
    skill_count: int
    skill_groups: Annotated[Array[SkillGroup], 3]  # rising
    formation_count: int
    formations: Annotated[Array[Formation], MAX_HIJACKERS]
    cards: Annotated[Array[Card], MAX_SHIPS]


class BasicScenario(Scenario):
    """One that needs only the basic rules, so that the others are left out of its kernels."""

    never_upgraded: bool
    never_players_deploy: bool
    never_pursuit: bool


class Trail:
    """A ship's last move, for drawing."""

    x: float
    y: float
    cos: float
    sin: float
    maneuver: int  # as flown, or NO_MANEUVER
    progress: float


class Ship:
    status: Status
    x: float
    y: float
    cos: float  # of its heading
    sin: float
    hull: int
    shields: int
    disabled: int  # Disabled Tokens: the infection
    boarders: int  # Critical Hit Tokens
    auxiliary_power: int
    evade: int
    scan: int
    battle_stations: int
    repel_stations: int
    lock: int  # a ship, or NOBODY
    lost_action: bool  # to a bump or an asteroid, in this round
    was_clear: bool  # its card, when last judged
    may_retreat: bool
    options: int  # a bit for each legal basic action; 0 unless it has a real choice now
    maneuver: int  # on its dial, and secret until flown
    action: Action
    target: int  # of its Target Lock action or its attack, or NOBODY
    fired_at: int  # since its last move, or NOBODY
    boarded: int
    xp: int
    trail: Trail


class Outfit:
    """The state of a player's upgrade cards."""

    face_down: int  # a bit for each that is disabled or discarded
    time_tokens: Annotated[Bytes, 1 + UPGRADES]
    chosen: int  # the weapon that the ship is about to fire, or the card to enable
    options: int  # as a ship's, for the further actions


class Question:
    """A decision about one card, for which the round stops."""

    upgrade: int  # or Upgrade.NONE, when nothing is asked
    ship: int
    revealed: int  # the maneuver that a Helmsman may change
    answer: int  # a maneuver, a card, a token's Action or a deployment slot; or else a Reply
    friend: int  # whom the answer helps, or NOBODY


class Attack:
    """The latest attack, and its dice as they lie."""

    attacker: int
    target: int
    weapon: int
    defence_dice: int
    scanned: int  # defence dice that Scan tokens have taken away
    hits: int
    criticals: int
    stations: int
    blanks: int
    missed_blanks: int  # those that may still be rerolled
    missed_stations: int  # the same, if no token will turn them into hits


class Asteroid:
    x: float
    y: float
    radius: float


class Game(BaseGame):
    round_number: int
    phase: Phase
    skill_step: int  # index into the scenario's skill groups
    turn: int  # how many of this phase's turns have begun
    choosing: int  # ships that have a real choice now
    ending: Ending
    asteroids: Annotated[Array[Asteroid], MAX_ASTEROIDS]
    ships: Annotated[Array[Ship], MAX_SHIPS]
    outfits: Annotated[Array[Outfit], MAX_PLAYERS]
    question: Question
    attack: Attack
    chart_dice: Annotated[Bytes, MAX_SHIPS]  # each hijacker's latest roll for the chart, or 0
