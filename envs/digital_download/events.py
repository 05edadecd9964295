"""What the rules report. Each comment gives the meaning of the event's values a, b, c and d.

Actors and targets are models, unless a comment says otherwise. No event tells a deck's order.
"""

from enum import IntEnum


class Kind(IntEnum):
    START = 0  # the actor is the side that starts
    CARD = 1  # 1 if it is a pass; the actor is a program
    NO_ROOM = 2  # the actor is a program
    ENTER = 3  # x, y, the schema
    STEP = 4  # x, y, CS
    FACE = 5  # the direction, CS
    OVERCLOCK = 6  # RAM
    CAPTURE = 7  # the schema, CS
    ATTACK = 8  # the dice as hexadecimal digits, hits, damage, 1 if from the rear
    PUSHED = 9  # x, y
    SHOVE = 10  # the die, the least that succeeds
    BLINK = 11  # x, y
    REPAIR = 12  # stability restored
    NOISE = 13  # damage
    DELETED = 14
    SLIDE = 15  # the schema, the direction; the actor is a side
    ROTATE = 16  # the schema, 1 if clockwise; the actor is a side
    DOWNLOAD = 17
    INTERRUPT = 18  # RAM
    DOWNLOADED = 19
    DOWNLOAD_STOPPED = 20
    DROPPED = 21  # x, y
    PICKED_UP = 22
    ESCAPED = 23
    RECALIBRATE = 24  # its number, RAM; the actor is a side
    END = 25  # red's and blue's victory points
