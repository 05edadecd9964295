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
    site_spread: float
    site_cover: float
    start_objective: float
    start_friend: float
    start_fire: float
    start_shot: float
    start_wreck: float
    start_room: float
    breach: float
    # Finer terms, which version 0 leaves out. An idle unit has no objective to attack or guard.
    edge: float = 0.0
    approach: float = 0.0  # of an order that follows the route to an objective
    objective_late: float = 0.0  # adds to `objective`, for each turn
    enemy_ahead: float = 0.0  # takes the place of `enemy` while its side leads
    enemy_idle: float = 0.0  # adds to either
    caution_idle: float = 0.0  # a share that is added to the fear of losses
    site_hull: float = 0.0  # from the north or south hull, where the breach will be
    start_edge: float = 0.0
    start_enemy: float = 0.0
    start_threat: float = 0.0
    start_idle: float = 0.0  # a share that is taken off `start_objective`
    breach_objective: float = 0.0  # adds to `start_objective`
    breach_idle: float = 0.0  # adds to `breach`


class Commanders(NamedTuple):
    version: str  # results name it
    attacker: Style
    defender: Style


_V0_ATTACKER = Style(
    shot=1.2, charge=5.4, wreck=43.0, fire=0.44, threat=0.06, counter=0.48, cover=1.3,
    objective=6.6, enemy=2.5, friend=0.13, hold=0.5, caution_ahead=0.6,
    points=0.48, menace=0.2, keep_charge=5.9, strike_objective=58.0, reluctance=-1.2,
    site_edge=0.1, site_spread=1.0, site_cover=6.7,
    start_objective=7.1, start_friend=-0.54, start_fire=0.64, start_shot=1.2,
    start_wreck=70.0, start_room=400.0, breach=96.0,
)  # fmt: skip
_V0_DEFENDER = Style(
    shot=6.5, charge=0.65, wreck=0.0, fire=0.27, threat=0.23, counter=0.44, cover=8.6,
    objective=0.63, enemy=0.01, friend=-0.03, hold=5.9, caution_ahead=2.6,
    points=0.7, menace=0.12, keep_charge=3.0, strike_objective=55.0, reluctance=1.2,
    site_edge=1.55, site_spread=-2.0, site_cover=2.0,
    start_objective=1.45, start_friend=1.5, start_fire=0.0, start_shot=0.0,
    start_wreck=0.0, start_room=0.0, breach=0.0,
)  # fmt: skip
V0_COMMANDERS = Commanders("1", _V0_ATTACKER, _V0_DEFENDER)

# From benchmarks/tune_boarding_script.py.
_V1_ATTACKER = Style(
    shot=0.39, charge=20.0, wreck=86.0, fire=0.6, threat=-0.056, counter=0.36, cover=2.9,
    objective=38.0, enemy=19.0, friend=0.049, hold=0.6, caution_ahead=1.0,
    points=0.72, menace=0.72, keep_charge=45.0, strike_objective=150.0, reluctance=-14.0,
    site_edge=0.99, site_spread=2.5, site_cover=3.3,
    start_objective=6.7, start_friend=-1.9, start_fire=0.72, start_shot=2.3,
    start_wreck=31.0, start_room=620.0, breach=28.0,
    edge=-0.67, approach=1.5, objective_late=0.59, enemy_ahead=-1.5, enemy_idle=1.4,
    caution_idle=0.33, site_hull=-0.31, start_edge=0.98, start_enemy=1.4, start_threat=-1.3,
    start_idle=0.27, breach_objective=3.7, breach_idle=50.0,
)  # fmt: skip
_V1_DEFENDER = Style(
    shot=14.0, charge=0.22, wreck=0.0, fire=0.26, threat=0.18, counter=0.48, cover=7.4,
    objective=0.22, enemy=0.73, friend=0.19, hold=9.9, caution_ahead=2.4,
    points=0.15, menace=0.19, keep_charge=1.1, strike_objective=7.7, reluctance=0.49,
    site_edge=3.5, site_spread=-3.2, site_cover=5.8,
    start_objective=2.5, start_friend=1.2, start_fire=0.0, start_shot=0.0,
    start_wreck=0.0, start_room=0.0, breach=0.0,
    edge=0.12, approach=1.7, objective_late=0.44, enemy_ahead=-2.0, enemy_idle=-0.74,
    caution_idle=0.14, site_hull=-1.4, start_edge=5.3,
)  # fmt: skip
V1_COMMANDERS = Commanders("2", _V1_ATTACKER, _V1_DEFENDER)
