"""The features of the `forecast` observer and of the state, with their meanings."""

from typing import Annotated

from ...kit.records import Array, Feature
from ..actions import NAMES
from ..state import MAX_HEIGHT, MAX_MODELS, MAX_OBJECTIVES, MAX_UNITS, MAX_WIDTH

Row = Array[float]
_SQUARES = tuple(f"square_{number}" for number in range(MAX_WIDTH * MAX_HEIGHT))


class Clock:
    objectives: Annotated[float, Feature("1 while objectives are named")]
    deployment: Annotated[float, Feature("1 while the defender sets up")]
    arrival: Annotated[float, Feature("1 while the attacker arrives")]
    movement: Annotated[float, Feature("1 in a Movement phase")]
    shooting: Annotated[float, Feature("1 in a Shooting phase")]
    assault: Annotated[float, Feature("1 in an Assault phase")]
    attackers_turn: Annotated[float, Feature("1 if the attacker must decide")]
    turn: Annotated[float, Feature("The turn / 6")]
    turns_to_come: Annotated[float, Feature("Expected turns after this one / 6")]
    may_end: Annotated[float, Feature("The chance that this is the last turn")]
    lead: Annotated[float, Feature("The attacker's lead in victory points as things stand / 200")]
    objective_count: Annotated[float, Feature("Objectives in this game / 3")]
    objectives_standing: Annotated[float, Feature("Those that are named and standing / 3")]
    width: Annotated[float, Feature("Of the deck")]
    height: Annotated[float, Feature("Of the deck")]


class Bearing:
    present: Annotated[float, Feature("1 if it is on the deck")]
    east: Annotated[float, Feature("How far east it is")]
    south: Annotated[float, Feature("How far south it is")]
    distance: Annotated[float, Feature("In a straight line")]
    in_sight: Annotated[float, Feature("1 if its centre is in sight")]


class Condition:
    models: Annotated[float, Feature("Models on the deck / 10")]
    outside: Annotated[float, Feature("Models not yet placed / 10")]
    left: Annotated[float, Feature("Share of its models that are left")]
    at_stake: Annotated[float, Feature("Victory points that it has not yet given up / 100")]
    in_cover: Annotated[float, Feature("Share of its models in crates")]
    in_melee: Annotated[float, Feature("1 if it touches an enemy")]
    falling_back: Annotated[float, Feature("1 if it is falling back")]
    to_objective: Annotated[float, Feature("Its route to the nearest standing objective")]


class Own(Condition):
    attacker: Annotated[float, Feature("1 for a boarder")]
    deciding: Annotated[float, Feature("1 if it must decide now")]
    lead: Annotated[float, Feature("Its side's lead in victory points as things stand / 200")]
    ahead: Annotated[float, Feature("1 if its side leads, -1 if it trails")]
    x: Annotated[float, Feature("From the west edge; the middle of the deck until it is placed")]
    y: Annotated[float, Feature("From the north edge")]
    moved: Annotated[float, Feature("1 if it has moved in this turn")]
    just_landed: Annotated[float, Feature("1 in the turn of its Deep Strike")]
    steadfast: Annotated[float, Feature("1 if it is steadfast")]
    toughness: Annotated[float, Feature("Of its cheapest model / 4")]
    armour: Annotated[float, Feature("The chance of that model's armour save")]
    reach: Annotated[float, Feature("The longest range of its guns")]
    breaks_by_fire: Annotated[float, Feature('Objectives that its fire would destroy at 6"')]
    breaks_by_hand: Annotated[float, Feature("The same for its charge")]


class Friend(Bearing, Condition):
    acts_later: Annotated[float, Feature("1 if it acts after the observer in each phase")]


class Enemy(Bearing, Condition):
    """Until the reveal a slot holds a marker, with only its bearing."""

    hidden: Annotated[float, Feature("1 for a marker. Markers are in order of site")]
    our_fire: Annotated[float, Feature('Its models that the observer would shoot at 12" / 3')]
    our_charge: Annotated[float, Feature("The same for a charge")]
    their_fire: Annotated[float, Feature("The observer's models that it would shoot at 12\" / 3")]
    their_charge: Annotated[float, Feature("The same for a charge")]


class Goal(Bearing):
    destroyed: Annotated[float, Feature("1 if it is destroyed; it is then not present")]
    damage: Annotated[float, Feature("Damaged results / 2")]
    route: Annotated[float, Feature("The shortest route to it")]


class ForecastTable:
    """Of each legal action, where it would leave the unit. Points are divided by 25."""

    shot: Annotated[Row, NAMES, Feature("Points that this fire, or the best from there, kills")]
    charge: Annotated[Row, NAMES, Feature("Net points of this charge, or of the best from there")]
    wreck: Annotated[Row, NAMES, Feature("Chance that it destroys an objective, or saves one")]
    points: Annotated[Row, NAMES, Feature("Victory points that an attack can expect, halved")]
    fire: Annotated[Row, NAMES, Feature("Points lost to the fire of enemies in sight")]
    threat: Annotated[Row, NAMES, Feature("The same from those out of sight, or from the target")]
    counter: Annotated[Row, NAMES, Feature("Net points lost to enemies that could charge")]
    cover: Annotated[Row, NAMES, Feature("Share of the unit in crates")]
    objective: Annotated[Row, NAMES, Feature('Route to the nearest standing objective / 12"')]
    enemy: Annotated[Row, NAMES, Feature('Distance to the nearest enemy / 12"')]
    friend: Annotated[Row, NAMES, Feature('Distance to the nearest friend / 12"')]
    edge: Annotated[Row, NAMES, Feature('Distance to the nearest edge / 12"')]
    breach: Annotated[Row, NAMES, Feature('Distance to the breach / 12"')]
    room: Annotated[Row, NAMES, Feature('Length of a move / 6", or share that arrives')]


class Observation:
    game: Clock
    own: Own
    breach_area: Bearing
    objective: Annotated[Array[Goal], MAX_OBJECTIVES]
    enemy: Annotated[Array[Enemy], MAX_UNITS]
    friend: Annotated[Array[Friend], MAX_UNITS - 1]
    forecast: ForecastTable


class Piece:
    present: Annotated[float, Feature("1 if it is on the deck")]
    x: Annotated[float, Feature("From the west edge")]
    y: Annotated[float, Feature("From the north edge")]


class Target(Piece):
    damage: Annotated[float, Feature("Damaged results / 2")]


class Figure(Piece):
    wounds: Annotated[float, Feature("Wounds left / 2")]
    moved: Annotated[float, Feature("1 if it has moved in this turn")]


class Force(Condition, Piece):
    """A hidden unit is at its site."""

    deciding: Annotated[float, Feature("1 if it must decide now")]
    just_landed: Annotated[float, Feature("1 in the turn of its Deep Strike")]
    fired_heavily: Annotated[float, Feature("1 if its fire bars a charge")]
    charged: Annotated[float, Feature("1 if it has charged in this turn")]
    model: Annotated[Array[Figure], MAX_MODELS]


class State:
    game: Clock
    breach_area: Piece
    objective: Annotated[Array[Target], MAX_OBJECTIVES]
    boarder: Annotated[Array[Force], MAX_UNITS]
    defender: Annotated[Array[Force], MAX_UNITS]
    terrain: Annotated[Row, _SQUARES, Feature("At 48 x + y: 1 floor, 0.5 crates, else 0")]
