"""What the rules report. Each comment gives the meaning of the event's values a, b, c and d.

Actors and targets are units. Dice are the digits of a number. Before the reveal, no event ties a
defender to a place.
"""

from enum import IntEnum


class Kind(IntEnum):
    OBJECTIVE = 0  # its number, x, y; the actor is a unit of the side that names it
    MARKER = 1  # x, y
    BREACH = 2  # the section
    BOARDING = 3  # models that come through the breach, models still outside
    DEEP_STRIKE = 4  # x and y of the aim, then of the landing
    MISHAP = 5  # models lost in a Deep Strike
    REVEAL = 6  # x, y
    TURN = 7  # its number; the actor is a unit of the side whose turn it is
    DIFFICULT_GROUND = 8  # inches
    MOVE = 9  # x, y of the unit's centre
    ATTACK = 10  # weapon, then the dice to hit, to wound and to save
    GETS_HOT = 11  # the die to save, or 0 with no save
    CASUALTIES = 12  # models slain, models left
    OBJECTIVE_ATTACK = 13  # weapon, objective, dice to hit
    OBJECTIVE_HIT = 14  # objective, penetration, damage roll or 0, damage after it
    OBJECTIVE_DESTROYED = 15  # its number
    CHARGE = 16  # the objective if there is no target, 1 if it arrives
    MELEE = 17  # wounds dealt by the attacker, and by the defender
    MORALE = 18  # roll, Leadership
    PURSUIT = 19  # the roll of the actor, which falls back, and that of its pursuers
    FALL_BACK = 20  # inches
    REGROUP = 21
    FLED = 22
    DESTROYED = 23
    GAME_LENGTH = 24  # roll, roll needed
    END = 25  # the attacker's and the defender's victory points, doubled
