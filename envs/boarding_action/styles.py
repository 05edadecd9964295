"""The weights of the scripted commanders, for each version of the mission.

They are baselines, and frozen: a better commander gets a new name.
"""

from typing import NamedTuple


class Style(NamedTuple):
    """What each thing is worth, in points. Distances count for each inch."""

    # Moving.
    shot: float
    charge: float
    wreck: float
    fire: float
    threat: float
    counter: float
    cover: float
    objective: float
    enemy: float
    friend: float
    edge: float
    hold: float
    caution_ahead: float  # multiplies the fear of losses while its side leads
    # Attacking.
    points: float
    menace: float
    keep_charge: float
    strike_objective: float
    reluctance: float  # to charge
    # Naming objectives, then setting up or arriving.
    site_edge: float
    site_hull: float  # from the north or south hull, where the breach will be
    site_spread: float
    site_cover: float
    start_objective: float
    start_friend: float
    start_edge: float
    start_fire: float
    start_shot: float
    start_wreck: float
    start_room: float
    breach: float


class Commanders(NamedTuple):
    version: str  # results name it
    attacker: Style
    defender: Style


_V0_ATTACKER = Style(
    shot=1.2, charge=5.4, wreck=43.0, fire=0.44, threat=0.06, counter=0.48, cover=1.3,
    objective=6.6, enemy=2.5, friend=0.13, edge=0.0, hold=0.5, caution_ahead=0.6,
    points=0.48, menace=0.2, keep_charge=5.9, strike_objective=58.0, reluctance=-1.2,
    site_edge=0.1, site_hull=0.0, site_spread=1.0, site_cover=6.7,
    start_objective=7.1, start_friend=-0.54, start_edge=0.0, start_fire=0.64, start_shot=1.2,
    start_wreck=70.0, start_room=400.0, breach=96.0,
)  # fmt: skip
_V0_DEFENDER = Style(
    shot=6.5, charge=0.65, wreck=0.0, fire=0.27, threat=0.23, counter=0.44, cover=8.6,
    objective=0.63, enemy=0.01, friend=-0.03, edge=0.0, hold=5.9, caution_ahead=2.6,
    points=0.7, menace=0.12, keep_charge=3.0, strike_objective=55.0, reluctance=1.2,
    site_edge=1.55, site_hull=0.0, site_spread=-2.0, site_cover=2.0,
    start_objective=1.45, start_friend=1.5, start_edge=0.0, start_fire=0.0, start_shot=0.0,
    start_wreck=0.0, start_room=0.0, breach=0.0,
)  # fmt: skip
V0_COMMANDERS = Commanders("1", _V0_ATTACKER, _V0_DEFENDER)

V1_COMMANDERS = Commanders("2", _V0_ATTACKER, _V0_DEFENDER)
