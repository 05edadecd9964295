"""The records of a game and of its scenario.

A square is (x, y), with x = 0 in the west and y = 0 in the north. Ranges are in inches, and routes
in half inches. Units are numbered like the agents: first the attacker's, then the defender's.
"""

from enum import IntEnum
from typing import Annotated

from ..kit.names import Text
from ..kit.records import Array, Shorts
from ..kit.turn_based import TurnGame, TurnScenario

MAX_WIDTH, MAX_HEIGHT = 72, 48
MAX_UNITS = 6
MAX_MODELS = 12
MAX_OBJECTIVES = 3
MAX_TURNS = 20
MAX_WEAPONS = 64
LATTICE = 7
SITES = LATTICE * LATTICE
NO_SITE = -1
NEVER = 7  # as a roll that is needed, a save or an AP
FAR = 65_535  # on a route: no way there. The longest maze is far shorter
MOVE_ROUTE = MAX_OBJECTIVES  # the route that a rule has just worked out for one move
BANDS = 25  # of range, each 2" deep
# A target is an objective's number, or FIRST_ENEMY plus a unit's number within its side.
FIRST_ENEMY = MAX_OBJECTIVES
TARGETS = FIRST_ENEMY + MAX_UNITS

# A set of squares: bit y of column x. The spare columns stay empty, and the last serves as -1.
COLUMNS = MAX_WIDTH + 4
Bitboard = Annotated[Array[int], COLUMNS]
# From each square to a goal, at x * MAX_HEIGHT + y.
Route = Annotated[Shorts, MAX_WIDTH * MAX_HEIGHT]


class Side(IntEnum):
    ATTACKER = 0
    DEFENDER = 1


class Phase(IntEnum):
    NEW = 0
    OBJECTIVES = 1
    DEPLOYMENT = 2
    ARRIVAL = 3
    MOVEMENT = 4
    SHOOTING = 5
    ASSAULT = 6


class WeaponType(IntEnum):
    NONE = 0
    RAPID_FIRE = 1
    ASSAULT = 2
    HEAVY = 3
    PISTOL = 4
    MELEE = 5
    GRENADE = 6
    FRAG = 7


class Entry(IntEnum):
    UNDECIDED = 0
    BREACH = 1
    DEEP_STRIKE = 2


class Engagement(IntEnum):
    NONE = 0
    SUPPORT = 1
    CONTACT = 2


class Weapon:
    number: int  # in `Scenario.weapon_names`
    added: bool  # by the roster, to what the profile usually carries
    kind: int  # a WeaponType
    reach: int
    strength: int  # in melee, the bearer's, doubled by a fist
    ap: int
    shots: int
    dice: int  # to penetrate
    melta: bool
    gets_hot: bool
    flame: bool
    rending: bool
    strikes_last: bool
    wreck: float  # the chance that a hit destroys a fresh objective
    wreck_close: float  # the same at half range


class Profile:
    """One model's line of the roster, with its weapons."""

    name: Text
    points: int
    ws: int
    bs: int
    toughness: int
    wounds: int
    initiative: int
    attacks: int  # with the one for a pistol beside a melee weapon
    leadership: int
    save: int
    invulnerable: int
    steadfast: bool
    siege_armour: bool
    gun: Weapon
    melee: Weapon
    plain: Weapon  # for supporting attacks
    grenade: Weapon
    frag: Weapon
    badge: int  # the code of a letter that marks it in pictures, or 0


class Odds:
    """What a unit can expect to kill of one target. Its costliest models are taken to be left."""

    # By models left, whether they moved, and band of range.
    fire: Annotated[Array[Annotated[Array[Annotated[Array[float], BANDS]], 2]], MAX_MODELS + 1]
    melee: Annotated[Array[float], MAX_MODELS + 1]  # by models left, on the charge
    per_shot: Annotated[Array[float], MAX_MODELS]  # of each model
    through_cover: float  # the share of its fire that is left if the target is in cover


class Squad:
    """A unit on the roster. Its models are in order of cost, the cheapest first."""

    name: Text
    side: int
    slot: int  # its number within its side
    count: int
    cost: int
    steadfast: bool
    frag_share: float  # of its models
    models: Annotated[Array[Profile], MAX_MODELS]
    against: Annotated[Array[Odds], MAX_UNITS]
    against_objective: Odds


class Deck:
    width: int
    height: int
    floor: Bitboard  # all but bulkheads
    crates: Bitboard


class DamageTable:
    damaged_from: int
    destroyed_from: int


class Scenario(TurnScenario):
    units: int
    deck: Deck  # only its size, unless it is drawn
    drawn_deck: bool
    crate_stacks: int  # the most in a generated room
    random_setup: bool
    objectives: int  # 0 to roll
    objective_margin: int
    objective_spacing: int
    objective_zone: Bitboard  # all squares, or all but the breach areas
    armour: int
    objective_points: int
    glancing: DamageTable
    penetrating: DamageTable
    hidden_setup: bool
    defender_margin: int
    footprint: int  # the squares that a marker bars
    hull_breach: bool
    breach_section: int  # 0 to roll
    breach_width: int
    breach_depth: int
    deep_strike: bool
    on_target_from: int
    cover_strikes_first: bool
    roll_off_draws: bool
    short_charges_move: bool
    shortest_retreat: bool
    unit_points: bool
    turns: int  # that are certain
    last_turn: int
    go_on: Annotated[Array[int], MAX_TURNS + 1]  # the roll needed after each turn
    turns_to_come: Annotated[Array[float], MAX_TURNS + 1]  # expected, after each turn
    stays_on_deck: Annotated[Array[float], SITES]  # the chance of a Deep Strike at each site
    weapon_names: Annotated[Array[Text], MAX_WEAPONS + 1]
    squads: Annotated[Array[Squad], 2 * MAX_UNITS]


class Model:
    x: int
    y: int
    wounds: int  # left
    shots: int  # while its unit fires
    engagement: int  # during a fight
    foe: int  # the unit that it then strikes


class Unit:
    """Sets of models are bits, by their place in the squad."""

    on_deck: int
    outside: int  # not yet placed
    moved: int  # in this turn
    # These three follow from the models. `update_unit` keeps them true.
    models_left: int
    models_in_cover: int
    centre: int  # the model nearest to the middle of those on the deck
    site: int  # where a defender set up: the game's only secret
    entry: int
    just_landed: bool
    fired_heavily: bool  # so that it may not charge
    charged: bool
    strikes_first: int  # during a fight, by cover or by frag grenades
    falling_back: bool
    fled: bool
    contacts: int  # a bit for each enemy unit that it touches
    models_before: int  # at the start of the Shooting phase
    # A bit for the target of each in its latest turn, and where its centre then stood.
    shot_at: int
    charged_at: int
    from_x: int
    from_y: int
    models: Annotated[Array[Model], MAX_MODELS]


class Place:
    x: int
    y: int


class Marker(Place):
    site: int
    footprint: Annotated[Array[Place], MAX_MODELS]


class Objective(Place):
    damage: int
    destroyed: bool


class Flood:
    """Squares in order of distance from some sources."""

    cost: int
    idle: int  # half inches since it last found a square
    left: int  # the first and last columns that it has reached
    right: int
    seen: Bitboard
    rings: Annotated[Array[Bitboard], 4]  # the squares at each of the last four costs


class Workspace:
    """Rules cannot allocate, so they work here. Nothing in it outlives a rule."""

    hit_dice: int  # the dice of one model's attack, packed as in `rules.rolls`
    wound_dice: int
    save_dice: int
    hurt: int  # a bit for each model that lost a wound to it
    plan: Annotated[Array[Place], MAX_MODELS]
    flood: Flood
    passable: Bitboard
    free: Bitboard  # where a move may end
    zone: Bitboard  # in coherency with the models placed so far
    wanted: Bitboard


class Game(TurnGame):
    phase: int
    turn: int  # 0 during set-up
    orders: int  # a bit for each legal action before the sites
    open_sites: int  # a bit for each legal site
    charge_chances: Annotated[Array[float], TARGETS]  # of each legal charge, for its forecast
    objective_count: int
    objectives_named: int
    marker_count: int
    revealed: bool
    breach: int  # the section, or 0 until it is rolled
    objectives: Annotated[Array[Objective], MAX_OBJECTIVES]
    units: Annotated[Array[Unit], 2 * MAX_UNITS]
    held: Annotated[Array[Bitboard], 2]  # by side. Before the reveal, the markers' footprints
    walkable: Bitboard  # floor without an objective
    deck: Deck
    sites: Annotated[Array[Place], SITES]  # as snapped for this decision
    markers: Annotated[Array[Marker], MAX_UNITS]  # in order of site
    work: Workspace
    routes: Annotated[
        Array[Route], MOVE_ROUTE + 1
    ]  # to contact with each objective, then MOVE_ROUTE
