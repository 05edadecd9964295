"""The features of upgrade cards and deployment, which follow the basic ones in each observer."""

from typing import Annotated

from ...kit.records import Array, Feature
from ..actions import FIRE_QUANTUM, FIRST_ATTACK, FIRST_DEPLOY, MEANINGS
from ..forecast import Row
from ..rules.templates import NAMES
from ..state import MAX_PLAYERS
from ..upgrades import BY_KEY
from .entity_features import Entities
from .features import Observation, State

_CARDS = tuple(BY_KEY)
_ATTACKS = tuple(MEANINGS)[FIRST_ATTACK : FIRE_QUANTUM + 1]
_PLACES = tuple(MEANINGS)[FIRST_DEPLOY:]


class Asked:
    deployment: Annotated[float, Feature("1 when a starting place is chosen")]
    emh: Annotated[float, Feature("1 when the round has stopped for this card")]
    inspiring: Annotated[float, Feature("The same")]
    helmsman: Annotated[float, Feature("The same")]
    coordinated_assault: Annotated[float, Feature("The same")]
    operations_officer: Annotated[float, Feature("The same")]
    extend_shields: Annotated[float, Feature("The same")]
    reroll: Annotated[float, Feature("1 when it has stopped for a choice of rerolls")]
    ship: Annotated[float, Feature("(1 + the index of the ship that is asked) / 18")]
    turn: Annotated[float, Feature("Turns that have begun in this phase / 12")]
    bearing: Annotated[float, Feature("(1 + the bearing revealed to a Helmsman) / 7")]
    speed: Annotated[float, Feature("The speed revealed to a Helmsman / 6")]
    target: Annotated[float, Feature("(1 + the target's index) / 18, when a reroll is offered")]
    quantum: Annotated[float, Feature("1 if that attack is with Quantum Torpedoes")]
    hits: Annotated[float, Feature("Its hits / 4")]
    criticals: Annotated[float, Feature("Its criticals / 4")]
    stations: Annotated[float, Feature("Its Battle Stations results / 4")]
    misses: Annotated[float, Feature("Its dice that would be rerolled / 4")]
    defence_dice: Annotated[float, Feature("The dice that the target will roll / 4")]


class OutfitFacts:
    card: Annotated[
        Row,
        _CARDS,
        Feature("1 if ready, -1 if face down, or -0.25 for each time token"),
    ]
    dial_bearing: Annotated[float, Feature("(1 + the bearing on a friend's unflown dial) / 7")]
    dial_speed: Annotated[float, Feature("The speed on that dial / 6")]
    target: Annotated[float, Feature("(1 + the index of the ship it is about to attack) / 18")]
    weapon: Annotated[float, Feature("With what: 0 primary, 1 dorsal, 2 photon, 3 quantum")]


class Prospects:
    """Of each maneuver, averaged over the helm die until it is rolled."""

    changes: Annotated[Row, NAMES, Feature("1 if it would disable the Helmsman")]
    stalls: Annotated[Row, NAMES, Feature("Chance of ending with Auxiliary Power")]
    friend_near: Annotated[Row, NAMES, Feature("Closeness of its end to where a friend is heading")]
    shot: Annotated[Row, NAMES, Feature("Closeness of an enemy's likely place, if that is in arc")]


class Shots:
    attack_dice: Annotated[Row, _ATTACKS, Feature("Dice of a legal attack / 4")]
    defence_dice: Annotated[Row, _ATTACKS, Feature("Dice of its target / 4")]
    toughness: Annotated[Row, _ATTACKS, Feature("Its target's hull and shields / 8")]


class Places:
    east: Annotated[Row, _PLACES, Feature("How far east of the middle the place is")]
    clear_ahead: Annotated[Row, _PLACES, Feature("From there to an asteroid or the edge ahead")]
    friend_near: Annotated[Row, _PLACES, Feature("Closeness to the nearest friend")]


class UpgradedObservation(Observation):
    asked: Asked
    upgrades: Annotated[Array[OutfitFacts], MAX_PLAYERS]
    prospects: Prospects
    shots: Shots
    places: Places


class UpgradedEntities(Entities):
    asked: Asked
    upgrades: Annotated[Array[OutfitFacts], MAX_PLAYERS]


class UpgradedState(State):
    asked: Asked
    upgrades: Annotated[Array[OutfitFacts], MAX_PLAYERS]
