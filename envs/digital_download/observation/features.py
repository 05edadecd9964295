"""Every feature, with its meaning."""

from typing import Annotated

from ...kit.records import Array, Feature
from .. import actions
from ..state import MAX_MODELS, MAX_PROGRAMS, SCHEMAS, SIZE

PER_POINT = 1 / 4
WINDOW = 5

Row = Array[float]
_MOVES = actions.NAMES[actions.FIRST_STEP : actions.FIRST_FACING]
_FACINGS = actions.NAMES[actions.FIRST_FACING : actions.FIRST_ATTACK]
_ATTACKS = actions.NAMES[actions.FIRST_ATTACK : actions.FIRST_SHOVE]
_SHOVES = actions.NAMES[actions.FIRST_SHOVE : actions.FIRST_PUSH]
_PUSHES = actions.NAMES[actions.FIRST_PUSH : actions.FIRST_REPAIR]
_REPAIRS = actions.NAMES[actions.FIRST_REPAIR : actions.FIRST_INTERRUPT]
_CARDS = actions.NAMES[actions.FIRST_CARD : actions.FIRST_SCHEMA_MOVE]
_SHIFTS = actions.NAMES[actions.FIRST_SCHEMA_MOVE :]
_NEARBY = tuple(f"square_{number}" for number in range(WINDOW * WINDOW))
_SQUARES = tuple(f"square_{number}" for number in range(SIZE * SIZE))


class Clock:
    order: Annotated[float, Feature("1 while a deck is ordered")]
    enter: Annotated[float, Feature("1 while a program picks a pylon or a square beside it")]
    activate: Annotated[float, Feature("1 in an activation")]
    interrupt: Annotated[float, Feature("1 while a download may be interrupted")]
    push: Annotated[float, Feature("1 while a shoved model is pushed")]
    cache_in_node: Annotated[float, Feature("1 until the cache is downloaded")]
    cache_dropped: Annotated[float, Feature("1 while it lies on the server")]
    lead: Annotated[float, Feature("The own side's lead in victory points as things stand / 8")]
    ahead: Annotated[float, Feature("1 if it leads, -1 if it trails")]


class Collective:
    started: Annotated[float, Feature("1 if it played the first card")]
    ram: Annotated[float, Feature("Its RAM / 4")]
    cards_to_come: Annotated[float, Feature("The cards that it will yet play / 20")]
    last_deck: Annotated[float, Feature("1 if it will play no deck after this one")]
    in_deck: Annotated[float, Feature("Cards before it re-calibrates, or yet to be ordered / 4")]
    stability: Annotated[float, Feature("Of all its models that are left / 24")]
    functions: Annotated[float, Feature("Functions that are left / 2")]
    avatar: Annotated[float, Feature("1 if its Avatar is left")]
    node: Annotated[float, Feature("1 if it holds the Node")]
    pylons: Annotated[float, Feature("Pylons that it holds / 3")]
    ready: Annotated[float, Feature("Its models that could download where they stand / 2")]
    carrying: Annotated[float, Feature("1 if it has the cache on the server")]
    way_out: Annotated[float, Feature("From its carrier to a pylon that it holds")]
    escaped: Annotated[float, Feature("1 if it has escaped with the cache")]


class Card:
    avatar: Annotated[float, Feature("1 for an Avatar")]
    function: Annotated[float, Feature("1 for a Function")]
    stability: Annotated[float, Feature("Left / 6")]
    armour: Annotated[float, Feature("Its armour / 2")]
    cs: Annotated[float, Feature("Its printed CS / 6")]
    range: Annotated[float, Feature("Of its attack / 4")]
    dice: Annotated[float, Feature("Of its attack / 6")]
    shove: Annotated[float, Feature("1 if it has Shove")]
    carrier: Annotated[float, Feature("1 if it carries the cache")]


class Own(Card):
    deciding: Annotated[float, Feature("1 if this agent must decide now")]
    active: Annotated[float, Feature("1 if this model is being activated")]
    cs_left: Annotated[float, Feature("In this activation / 6")]
    overclocks: Annotated[float, Feature("That it can still afford / 3")]
    attack_left: Annotated[float, Feature("1 if it has not attacked")]
    exe_left: Annotated[float, Feature("1 if it has used no .EXE")]
    free_facing: Annotated[float, Feature("1 if a change of facing is free")]
    acted: Annotated[float, Feature("1 after its first act")]
    engaged: Annotated[float, Feature("1 next to an enemy")]
    shovers: Annotated[float, Feature("Enemies that could interrupt its download here / 2")]
    capture_ram: Annotated[float, Feature("The RAM that a legal capture would take / 2")]
    node: Annotated[float, Feature("Distance to the Node")]
    cache: Annotated[float, Feature("Distance to the cache")]
    way_out: Annotated[float, Feature("Distance to a pylon that its side holds")]
    pylon: Annotated[float, Feature("Distance to a pylon that it may capture")]
    enemy: Annotated[float, Feature("Distance to the nearest enemy")]
    capture: Annotated[float, Feature("Worth of the best capture that it can still afford")]
    prize: Annotated[float, Feature("1 or more if it can afford to reach or escape with the cache")]
    strike: Annotated[float, Feature("Worth of its best attack from here")]
    hunt: Annotated[float, Feature("Worth of the best attack that it can walk to")]
    best: Annotated[float, Feature("What the best square in reach adds, if any does")]
    threat: Annotated[float, Feature("Worth of the enemy's attacks that could reach it")]
    noise: Annotated[float, Feature("1 in the Noise")]
    at_node: Annotated[float, Feature("1 next to the Node")]


class Bearing:
    forward: Annotated[float, Feature("How far forward it is")]
    right: Annotated[float, Feature("How far to the right it is")]


class Figure(Bearing, Card):
    present: Annotated[float, Feature("1 if it is in play")]
    faces_forward: Annotated[float, Feature("1 if it faces as the observer does, -1 if opposite")]
    faces_right: Annotated[float, Feature("1 if it faces to the observer's right, -1 left")]
    card: Annotated[float, Feature("1 if its card is unplayed; for a friend, 1 / its place")]


class SchemaFeatures(Bearing):
    holder: Annotated[float, Feature("1 for the own side, -1 for the enemy")]
    wide: Annotated[float, Feature("1 if its long side runs from left to right")]


class Moves:
    cost: Annotated[Row, _MOVES, Feature("Its CS / 2")]
    ram: Annotated[Row, _MOVES, Feature("The RAM that it takes to overclock")]
    node: Annotated[Row, _MOVES, Feature("Steps added to the way to the Node")]
    cache: Annotated[Row, _MOVES, Feature("And to the cache")]
    way_out: Annotated[Row, _MOVES, Feature("And to a pylon that the side holds")]
    pylon: Annotated[Row, _MOVES, Feature("And to a pylon that it may capture")]
    enemy: Annotated[Row, _MOVES, Feature("And to the nearest enemy")]
    prize: Annotated[Row, _MOVES, Feature("`own.prize` after it")]
    capture: Annotated[Row, _MOVES, Feature("Worth of the best capture that it leads to, times 2")]
    hunt: Annotated[Row, _MOVES, Feature("Worth of the best attack that it leads to, times 4")]
    hunt_avatar: Annotated[Row, _MOVES, Feature("`harm` + `deletes` of the best on an Avatar")]
    hunt_function: Annotated[Row, _MOVES, Feature("And on a Function")]
    hunt_subroutine: Annotated[Row, _MOVES, Feature("And on a Subroutine")]
    shelter: Annotated[Row, _MOVES, Feature("If it leads to the safest square, how much safer")]
    best: Annotated[Row, _MOVES, Feature("The same for attack, capture and safety together")]
    noise: Annotated[Row, _MOVES, Feature("1 into the Noise, -1 out of it")]
    at_node: Annotated[Row, _MOVES, Feature("1 to the Node's side, -1 away from it")]


class Facings:
    opens: Annotated[Row, _FACINGS, Feature("Worth added to the best attack")]
    rear: Annotated[Row, _FACINGS, Feature("Worth added to the attacks on its rear")]


class Attacks:
    harm: Annotated[Row, _ATTACKS, Feature("The share of the target's stability, on average")]
    deletes: Annotated[Row, _ATTACKS, Feature("The chance of deleting it")]
    worth: Annotated[Row, _ATTACKS, Feature("The mean of these two, times its points at stake / 2")]


class Shoves:
    carrier: Annotated[Row, _SHOVES, Feature("1 if the target carries the cache")]
    ready: Annotated[Row, _SHOVES, Feature("1 if it could download where it stands")]


class Pushes:
    from_node: Annotated[Row, _PUSHES, Feature("Steps added to the shoved model's way to the Node")]
    from_way_out: Annotated[Row, _PUSHES, Feature("And to a pylon that its side holds")]
    into_noise: Annotated[Row, _PUSHES, Feature("1 if it ends in the Noise")]


class Repairs:
    restores: Annotated[Row, _REPAIRS, Feature("Share of its stability, times its stake / 2")]


class Cards:
    """Of the program's first model that is left."""

    blank: Annotated[Row, _CARDS, Feature("1 if the card is a pass")]
    may_carry: Annotated[Row, _CARDS, Feature("1 if it may carry the cache")]
    carries: Annotated[Row, _CARDS, Feature("1 if it does")]
    downloads: Annotated[Row, _CARDS, Feature("1 if it could download where it stands")]
    speed: Annotated[Row, _CARDS, Feature("Its CS / 6")]
    best_capture: Annotated[Row, _CARDS, Feature("Its `own.capture`")]
    best_prize: Annotated[Row, _CARDS, Feature("Its `own.prize`")]
    best_attack: Annotated[Row, _CARDS, Feature("Its `own.hunt`")]
    danger: Annotated[Row, _CARDS, Feature("Its `own.threat`")]


class Shifts:
    """Of slides and rotations."""

    to_cache: Annotated[Row, _SHIFTS, Feature("Steps added to the active model's way to the cache")]
    to_pylon: Annotated[Row, _SHIFTS, Feature("And to a pylon that it may capture")]
    escape: Annotated[
        Row,
        _SHIFTS,
        Feature("Steps added to the own carrier's way out, or taken from the enemy's"),
    ]
    rivals: Annotated[
        Row,
        _SHIFTS,
        Feature("Steps added to other friends' ways to the cache, less enemies', / 2"),
    ]


class Situation:
    game: Clock
    ours: Collective
    theirs: Collective
    cache: Bearing
    schema: Annotated[Array[SchemaFeatures], SCHEMAS]
    enemy: Annotated[Array[Figure], MAX_MODELS]
    friend: Annotated[Array[Figure], MAX_MODELS]


class Observation(Situation):
    own: Own
    ground: Annotated[
        Row,
        _NEARBY,
        Feature(
            "5 x 5 around it, from the front left: 0 schema, 0.5 resistor, 1 Noise, -1 not free"
        ),
    ]
    moves: Moves
    facings: Facings
    attacks: Attacks
    shoves: Shoves
    pushes: Pushes
    repairs: Repairs
    cards: Cards
    shifts: Shifts


class Order:
    place: Annotated[
        float, Feature("1 / the place of the program's card; 0 if played or not placed")
    ]


class State(Situation):
    """As red would see it from the middle of the grid, facing north."""

    own: Own
    active: Bearing
    red_to_decide: Annotated[float, Feature("1 if red must decide")]
    red: Annotated[Array[Order], MAX_PROGRAMS]
    blue: Annotated[Array[Order], MAX_PROGRAMS]
    ground: Annotated[Row, _SQUARES, Feature("At 17 x + y: 0 schema, 0.5 resistor, 1 Noise")]
