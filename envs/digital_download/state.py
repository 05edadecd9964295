"""The records of a game and of its scenario.

A square is (x, y), with x = 0 in the west and y = 0 in the north. Distances count steps, and a
diagonal is one. Programs are numbered like the agents, red's first. A model's number is its slot
within its side, plus MAX_MODELS for blue. Sets of models are bits.
"""

from enum import IntEnum
from typing import Annotated

from ..kit.names import Text
from ..kit.records import Array, Bytes
from ..kit.turn_based import TurnGame, TurnScenario

SIZE = 17
MAX_PROGRAMS = 5  # of a side
MAX_MODELS = 10  # of a side
MAX_RESISTORS = 24
MAX_DICE = 10
MAX_ARMOUR = 4
MAX_STABILITY = 20
# The large schema, with the Node. Then red's medium one and two small ones, and blue's.
SCHEMAS = 7
LARGE = 0
HALF = 3  # the schemas on a side's half
ACTIONS = 125

Squares = Annotated[Bytes, SIZE * SIZE]  # at x * SIZE + y
# What stands on a square. A model is 1 plus its number.
FREE = 0
PYLON = 2 * MAX_MODELS + 1
CACHE = PYLON + 1


class Side(IntEnum):
    RED = 0
    BLUE = 1


class Phase(IntEnum):
    NEW = 0
    BETWEEN = 1  # two cards; nobody decides here
    ORDER = 2
    ENTER = 3  # the choice of a pylon
    PLACE = 4  # and of a square beside it
    ACTIVATE = 5
    INTERRUPT = 6
    PUSH = 7


class ProgramType(IntEnum):
    AVATAR = 0
    FUNCTION = 1
    SUBROUTINE = 2


class Exe(IntEnum):
    SHOVE = 0
    BLINK = 1
    REPAIR = 2


class Ground(IntEnum):
    NOISE = 0
    SCHEMA = 1
    RESISTOR = 2


class Cache(IntEnum):
    IN_NODE = 0
    CARRIED = 1
    DROPPED = 2
    ESCAPED = 3
    ABSENT = 4  # the rule is switched off


class Place:
    x: int
    y: int


class Schema(Place):
    """Its place is its middle, where its pylon or the Node stands."""

    across: int  # squares from the middle to the east edge
    down: int  # and to the south edge
    holder: int  # a side, or NOBODY


class Server:
    schemas: Annotated[Array[Schema], SCHEMAS]
    resistor_count: int
    resistors: Annotated[Array[Place], MAX_RESISTORS]


class Program:
    side: int
    slot: int  # its number within its side, and its card's
    kind: int  # a ProgramType
    models: int
    cs: int
    oc: int
    stability: int
    armour: int
    reach: int
    dice: int
    exes: int  # a bit for each Exe
    may_carry: bool
    name: Text


class Points:
    escape: int
    control: int
    function_in_play: int
    functions_deleted: int
    node: int
    pylon: int


class Odds:
    """Of an attack, by the target's stability."""

    deletes: Annotated[Array[float], MAX_STABILITY + 1]
    harm: Annotated[Array[float], MAX_STABILITY + 1]  # the share of it that is lost, on average


class Scenario(TurnScenario):
    starter: int  # NOBODY to roll
    recalibrations: int
    base_ram: int
    avatar_ram: int
    node_ram: int
    noise_cost: int
    noise_damage: int
    data_cache: bool
    pick_up_cost: int
    escape_cost: int
    carrier_waits: bool
    interrupts: bool
    interrupt_ram: int
    schema_moves: bool
    slide_ram: int
    rotate_ram: int
    exe_costs: Annotated[Array[int], len(Exe)]
    shove_range: int
    shove_from: int
    blink_distance: int
    repair_stability: int
    points: Points
    avatars: int  # models, of both sides
    functions: int
    program_of: Annotated[Array[int], 2 * MAX_MODELS]
    programs: Annotated[Array[Program], 2 * MAX_PROGRAMS]
    odds: Annotated[Array[Annotated[Array[Odds], MAX_ARMOUR + 1]], MAX_DICE + 2]  # by dice, armour
    given_layout: bool
    resistor_pairs: int  # of a generated layout
    server: Server  # only the schemas' sizes, unless it is given


class Model(Place):
    facing: int  # a direction: north, east, south or west
    stability: int


class Deck:
    cards: Annotated[Array[int], MAX_PROGRAMS]  # those not yet played are the game's only secret
    ordered: int  # the cards that have their places
    played: int
    barred: int  # the card that may not come first, or NOBODY
    recalibrations: int
    to_come: int  # cards that the side will play in the rest of the game


class Activation:
    model: int
    cs: int
    overclocks: int  # left
    acted: bool
    attacked: bool
    used_exe: bool
    free_facing: bool
    just_turned: bool  # its latest act was a change of facing
    stepped: bool  # its latest act, but for a free change of facing
    downloading: bool
    shover: int
    shoved: int


class Game(TurnGame):
    phase: int
    starter: int
    playing: int  # the side whose card is up, or was last
    ram: Annotated[Array[int], 2]
    homes: Annotated[Array[int], 2]  # schemas
    # Models. One that is in none of these has escaped.
    waiting: int
    in_play: int
    deleted: int
    cache: int  # a Cache
    carrier: int  # the model that has it or escaped with it, or NOBODY
    dropped_at: Place
    now: Activation
    decks: Annotated[Array[Deck], 2]
    # Counts for the results.
    interrupts: int
    drops: int
    schema_moves: int
    luck: float  # the damage that red has dealt above the average, less blue's
    choices: int  # how many actions are legal
    options: Annotated[Bytes, ACTIONS]
    models: Annotated[Array[Model], 2 * MAX_MODELS]
    # These two follow from the models and the server. `index_squares` fills them.
    ground: Squares
    pieces: Squares
    server: Server
