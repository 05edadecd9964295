"""What the rules report. Each comment gives the meaning of the event's values a, b, c and d.

Actors and targets are models, unless a comment says otherwise. No event tells a deck's order.
"""

from enum import IntEnum, auto


class Kind(IntEnum):
    SCHEMA = 0  # x, y, width, height; the actor is a schema, and the target the side at home there
    RESISTOR = auto()  # x, y
    RAM = auto()  # what it starts with; the actor is a side
    START = auto()  # the actor is the side that starts
    CARD = auto()  # 1 if it is a pass; the actor is a program
    NO_ROOM = auto()  # the actor is a program
    ENTER = auto()  # x, y, the schema, its facing
    ACTIVATE = auto()  # CS
    STEP = auto()  # x, y, CS, its facing
    FACE = auto()  # its facing, CS
    OVERCLOCK = auto()  # RAM
    CAPTURE = auto()  # the schema, CS, the side that held it
    ATTACK = auto()  # the dice as hexadecimal digits, hits, damage, 1 if from the rear
    DAMAGE = auto()  # the stability lost, and what is left
    CRASH = auto()  # 1 if there is no room to push it
    PUSHED = auto()  # x, y
    SHOVE = auto()  # the die, 1 if it succeeds, CS
    BLINK = auto()  # x, y
    REPAIR = auto()  # the stability restored, and what the target then has
    NOISE = auto()  # damage
    DELETED = auto()
    SLIDE = auto()  # the schema, the direction; the actor is a side
    ROTATE = auto()  # the schema, 1 if clockwise; the actor is a side
    RIDES = auto()  # x, y, its facing
    CACHE_RIDES = auto()  # x, y
    DOWNLOAD = auto()
    INTERRUPT = auto()  # RAM
    DOWNLOADED = auto()
    DOWNLOAD_STOPPED = auto()
    DROPPED = auto()  # x, y
    PICKED_UP = auto()
    ESCAPED = auto()
    RECALIBRATE = auto()  # its number, RAM; the actor is a side
    BARRED = auto()  # the actor is the program whose card may not come first
    SCORE = auto()  # the place in `point_lines`, points, 1 after an escape; the actor is a side
    END = auto()  # red's and blue's victory points
