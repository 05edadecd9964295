"""What the rules report. Each comment gives the meaning of the event's values a, b, c and d.

Actors and targets are units. Dice are packed as in `rules.rolls`. Before the reveal, no event ties
a defender to a place.
"""

from enum import IntEnum

DESTROYED = -1


class Kind(IntEnum):
    # Set-up.
    OBJECTIVE_COUNT = 0  # how many, 1 if that was rolled
    OBJECTIVE = 1  # its number, x, y; the actor is a unit of the side that names it
    NO_ROOM = 2  # the objectives that could be named
    MARKER = 3  # x, y
    BREACH = 4  # the section, 1 if that was rolled
    BOARDING = 5  # models that come through the breach, models still outside
    DEEP_STRIKE = 6  # x and y of the aim, the die
    SCATTER = 7  # dice, bearing, x, y
    MISHAP = 8  # models lost in a Deep Strike, 1 if it missed the deck
    REVEAL = 9  # x, y

    # Moving.
    TURN = 10  # its number; the actor is a unit of the side whose turn it is
    DIFFICULT_GROUND = 11  # dice
    POSITION = 12  # x and y of the unit's centre, its models in cover, the Move that took it there

    # Attacks.
    FLAME = 13  # the die, hits
    ATTACK = 14  # weapon, then the dice to hit, to wound and to save
    GETS_HOT = 15  # the die to save
    WOUNDED = 16  # the model, its wounds left
    CASUALTIES = 17  # models slain, models left, a bit for each of the slain
    OBJECTIVE_ATTACK = 18  # weapon, objective, dice to hit
    PENETRATION = 19  # objective, the total, dice
    DAMAGE = 20  # objective, the die, damage before it, damage after it or DESTROYED
    OBJECTIVE_DESTROYED = 21  # its number
    CHARGE = 22  # the objective if there is no target, 1 if it arrives
    COVER = 23  # models that strike first
    FRAG = 24  # models that strike at the same time as those
    MELEE = 25  # wounds dealt by the attacker, and by the defender
    ROLL_OFF = 26  # the attacker's die, the defender's

    # Morale.
    MORALE = 27  # dice, Leadership after the penalty, the penalty, the Reason
    ALREADY_BROKEN = 28
    PURSUIT = 29  # the dice of the actor, which falls back, and those of its pursuers
    FALL_BACK = 30  # dice
    REGROUP = 31
    UNIT_LOST = 32  # the Fate, its models that were still outside

    # The end.
    GAME_LENGTH = 33  # roll, roll needed
    SETTLED = 34
    STRANDED = 35  # models still outside at the end
    UNIT_POINTS = 36  # the victory points that the actor gives up, doubled
    OBJECTIVE_POINTS = 37  # objectives destroyed, objectives standing
    END = 38  # the attacker's and the defender's victory points, doubled


class Move(IntEnum):
    ORDER = 0
    ARRIVAL = 1
    CHARGE = 2
    PILE_IN = 3
    CONSOLIDATION = 4
    FALL_BACK = 5


class Reason(IntEnum):
    """Why a unit tests its morale."""

    FIRE = 0
    MELEE = 1
    REGROUP = 2


class Fate(IntEnum):
    FLED = 0
    TRAPPED = 1
    CAUGHT = 2
