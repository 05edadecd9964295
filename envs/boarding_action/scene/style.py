"""What each piece looks like."""

from ...kit.scene import Colour, Label, Line, Point, Polygon, Shape, figure
from ...kit.theme import BLUE, DIM, ORANGE, SPACE, TEXT
from ..state import Profile

FLOOR = Colour(24, 31, 50)
BULKHEAD = Colour(112, 124, 152)
CRATES = Colour(74, 96, 72)
OBJECTIVE = Colour(240, 228, 66)
MELEE = Colour(255, 105, 97)
SIDES = (ORANGE, BLUE)


def model(place: Point, size: float, side: int, profile: Profile, solid: bool) -> list[Shape]:
    colour = SIDES[side]
    shapes = [figure(place, size, side, *((colour, SPACE) if solid else (SPACE, colour)))]
    if profile.badge:
        ink = SPACE if solid else colour
        middle = (place[0], place[1] + 0.5)
        shapes.append(Label(middle, chr(profile.badge), ink, 0.66 * size, "middle"))
    return shapes


def objective(place: Point, size: float, text: str, destroyed: bool) -> list[Shape]:
    x, y = place
    half = size / 2
    diamond = [(x, y - half), (x + half, y), (x, y + half), (x - half, y)]
    if not destroyed:
        label = Label((x, y + 0.5), text, SPACE, 0.45 * size, "middle")
        return [Polygon(diamond, OBJECTIVE, SPACE), label]
    arm = 0.6 * half
    cross = [Line([(x - arm, y - dy), (x + arm, y + dy)], TEXT, 2) for dy in (arm, -arm)]
    return [Polygon(diamond, SPACE, DIM), *cross]
