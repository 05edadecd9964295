"""What the rules report. Each comment gives the meaning of the event's values a, b, c and d.

Places are in whole millimetres. No event tells a dial before it is revealed.
"""

from enum import IntEnum, auto


class Kind(IntEnum):
    # Setting up, and arrivals.
    ASTEROID_PLACED = 0  # x, y, radius
    DEPLOYED = auto()  # x, y
    INFECTED = auto()  # Disabled Tokens, shields, full shields
    ROUND = auto()  # its number
    BEARING_ROLL = auto()  # die; the actor leads the formation
    ARRIVAL = auto()  # bearing, x, y
    DELAYED = auto()  # the bearing at which the actor's formation found no room

    # Moving and acting.
    CHART_ROLL = auto()  # die
    SWERVE = auto()  # another hijacker's move has spoilt its maneuver
    HELM = auto()  # maneuver on the dial, die
    MOVE = auto()  # maneuver flown, Auxiliary Power that it gives (-1, 0 or 1), x, y
    POWER = auto()  # Auxiliary Power tokens now
    BUMP = auto()  # the target is the ship in the way
    ASTEROID = auto()  # hits, criticals
    ACTION = auto()  # the Action, tokens taken; the target is that of a lock
    NO_ACTION = auto()
    STALLED = auto()  # Auxiliary Power bars its action
    BOARDING = auto()  # boarders now on the target

    # Combat.
    ATTACK = auto()  # range, 1 if obstructed, weapon
    WASTED = auto()  # the target was destroyed before the actor could fire
    ATTACK_ROLL = auto()  # hits, criticals, Battle Stations, blanks
    SPEND_LOCK = auto()
    REROLL = auto()  # how many dice
    DICE_CHANGED = auto()  # all the dice afterwards, as in ATTACK_ROLL
    SPEND_IN_ATTACK = auto()  # the Action whose token is spent, hits gained
    SCANNED = auto()  # defence dice that the actor's Scan tokens take away
    DEFENCE_ROLL = auto()  # evades, Battle Stations, blanks
    SPEND_IN_DEFENCE = auto()  # the Action whose token is spent, evades gained
    HIT = auto()  # hits and criticals that are not evaded
    MISS = auto()
    WEAPONS = auto()  # die, damage before, damage after
    DAMAGE_CARD = auto()  # 1 if the critical counts twice
    DAMAGE = auto()  # shields lost, hull lost, shields left, hull left

    # Upgrade cards. The value a is the Upgrade, unless the comment gives another.
    CARD_USED = auto()
    CARD_HELPS = auto()  # the target is a friend
    CARD_DISABLED = auto()
    CARD_ENABLED = auto()
    CARD_DISCARDED = auto()
    CARD_TIMED = auto()  # the Upgrade, time tokens placed
    TIME_PASSES = auto()  # the Upgrade, time tokens left
    LOCK_LAUNCHES = auto()  # no values: the lock is spent to fire torpedoes
    EXTRA_HIT = auto()  # no values: from Quantum Torpedoes
    TOKEN_GIVEN = auto()  # the Action whose token goes to the target
    SPEND_ON_REPAIR = auto()  # the Action whose token is spent
    SHIELD_REPAIRED = auto()  # shields now

    # Leaving play.
    DESTROYED = auto()
    ESCAPED = auto()
    FLED = auto()  # off the board without leave to retreat
    DESERTED = auto()  # a clear ship that left too early counts as destroyed
    LOST = auto()  # Disabled Tokens, boarders
    LOCK_LOST = auto()  # the target has left play

    # The End Phase, and the end.
    PURGE = auto()  # tokens removed, tokens left
    SHIELDS_RESTORED = auto()  # shields now
    REPEL = auto()  # tokens removed, tokens left
    CLEAN_UP = auto()
    RETREAT = auto()  # 1 if it now may, 0 if it no longer may
    END = auto()  # the Ending
    XP = auto()  # earned
