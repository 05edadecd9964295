"""What the rules report. Each comment gives the meaning of the event's values a, b, c and d."""

from enum import IntEnum


class Kind(IntEnum):
    ROUND = 0  # its number
    ARRIVAL = 1  # bearing
    HELM = 2  # maneuver on the dial, die
    MOVE = 3  # maneuver flown, Auxiliary Power that it gives (-1, 0 or 1), x and y in whole mm
    BUMP = 4  # the target is the ship in the way
    ASTEROID = 5  # hits, criticals
    ACTION = 6  # the Action; the target is that of a lock
    BOARDING = 7  # boarders now on the target
    ATTACK = 8  # range, 1 if obstructed
    ATTACK_ROLL = 9  # hits, criticals, Battle Stations, blanks
    REROLL = 10  # the same, after a Target Lock is spent
    DEFENCE_ROLL = 11  # evades, Battle Stations, blanks
    SPEND = 12  # the Action whose token is spent
    WEAPONS = 13  # die, damage before, damage after
    DAMAGE = 14  # shields lost, hull lost
    DESTROYED = 15
    ESCAPED = 16
    FLED = 17  # off the board without leave to retreat
    PURGE = 18  # tokens removed, tokens left
    REPEL = 19  # tokens removed, tokens left
    END = 20  # the Ending
