"""The ships, with their arcs, last moves, shots and tokens."""

import math
from functools import cache

import numpy as np

from ...kit import theme
from ...kit.events import NOBODY
from ...kit.placing import Placer
from ...kit.scene import (
    Box,
    Colour,
    Glyph,
    Label,
    Line,
    Point,
    Polygon,
    Scene,
    dashes,
    rectangle,
    towards,
)
from ...kit.snapshots import reused
from ..narration import tag_of
from ..rules import templates
from ..rules.geometry import HALF, Pose, pose_of
from ..rules.ships import in_play, moves_later
from ..state import BASE, BOARD, MAX_RANGE, NO_MANEUVER, RANGE_BAND, Game, Scenario, Ship, Status
from . import style
from .places import CORNERS, SCALE, outline, pixel
from .style import colour_of

_CRUISER = [(18, 0), (15, 7), (8, 10), (2, 7), (-1, 3), (-6, 3), (-4, 12), (-17, 12), (-11, 8)]
_RAIDER = [(18, 0), (4, 5), (0, 6), (5, 15), (-12, 12), (-7, 5), (-14, 3)]
_ARROWS = "→↗↑↖←↙↓↘"
_TAG_WIDTH = 28
_TOKEN_PITCH = 19
_ROW = 20


def is_on_board(game: Game, index: int) -> bool:
    """A ship lost after the last round is still drawn where it stands."""
    ship = game.ships[index]
    within = HALF <= ship.x <= BOARD - HALF and HALF <= ship.y <= BOARD - HALF
    return in_play(ship) or (ship.status == Status.LOST and within)


def piece_boxes(game: Game, scenario: Scenario) -> list[Box]:
    return [_bounds(game.ships[i]) for i in range(scenario.ships) if is_on_board(game, i)]


@cache
def _range_line(arc: int, distance: float) -> list[Point]:
    """The points inside an arc that lie at one distance from the base."""
    points = []
    for angle in np.radians(np.linspace(-arc / 2, arc / 2, arc // 3 + 1)):
        cos, sin = math.cos(angle), math.sin(angle)
        major, minor = max(abs(cos), abs(sin)), min(abs(cos), abs(sin))
        reach = (HALF + distance) / major  # straight out from a side
        if reach * minor > HALF:  # or else around a corner
            reach = HALF * (major + minor) + math.sqrt(distance**2 - (HALF * (major - minor)) ** 2)
        points.append((reach * cos, reach * sin))
    return points


def draw_arc(scene: Scene, game: Game, scenario: Scenario, index: int) -> None:
    crowd = min(1.0, (6 / scenario.ships) ** 0.7)
    pose = pose_of(game.ships[index])
    _draw_bands(scene, pose, scenario.cards[index].arc, colour_of(scenario, index), crowd)


@reused
def _draw_bands(scene: Scene, pose: Pose, arc: int, colour: Colour, crowd: float) -> None:
    for band in range(1, MAX_RANGE + 1):
        rim = outline(pose, _range_line(arc, band * RANGE_BAND))
        scene.shapes.append(Polygon([pixel(pose.x, pose.y), *rim], colour.faded(int(10 * crowd))))
        scene.shapes.append(Line(rim, colour.faded(int(40 * crowd))))
    sides = [rim[0], pixel(pose.x, pose.y), rim[-1]]
    if arc < 360:
        scene.shapes.append(Line(sides, colour.faded(int(60 * crowd))))


def draw_trail(scene: Scene, game: Game, scenario: Scenario, index: int, placer: Placer) -> None:
    trail = game.ships[index].trail
    colour = colour_of(scenario, index)
    if trail.maneuver == NO_MANEUVER:
        return
    start = Pose(trail.x, trail.y, trail.cos, trail.sin)
    scene.shapes.append(Polygon(outline(start, CORNERS), None, colour.faded(90)))
    if trail.progress > BASE:
        lengths = np.linspace(0, trail.progress - BASE, 24)
        path = outline(start, (templates.centre_line(trail.maneuver, s) for s in lengths))
        scene.shapes.append(Line(path, colour.faded(60), 2 * templates.HALF_WIDTH * SCALE))
        speed = str(templates.SPEED[trail.maneuver])
        box = placer.place(Box.around(path[len(path) // 2], 8, 11))
        scene.shapes.append(Label(box.centre, speed, colour, 11, "middle"))


def draw_aims(scene: Scene, game: Game, scenario: Scenario, index: int) -> None:
    ship = game.ships[index]
    for other, colour, dashed in (
        (ship.lock, theme.TEXT.faded(150), True),
        (ship.boarded, style.BOARDERS.colour, True),
        (ship.fired_at, colour_of(scenario, index), False),
    ):
        if other == NOBODY or not in_play(game.ships[other]):
            continue
        target = game.ships[other]
        has_flown = moves_later(scenario, other, index) and target.maneuver == NO_MANEUVER
        # A boarding points to where the ship stood at the time.
        stood = target.trail if colour == style.BOARDERS.colour and has_flown else target
        line = Line([pixel(ship.x, ship.y), pixel(stood.x, stood.y)], colour, 2)
        scene.shapes += dashes(line) if dashed else [line]


def draw_ship(scene: Scene, game: Game, scenario: Scenario, index: int) -> None:
    ship = game.ships[index]
    colour = colour_of(scenario, index)
    pose = pose_of(ship)
    scene.shapes.append(Polygon(outline(pose, CORNERS), theme.CARD, colour, 1.5))
    half = _CRUISER if index < scenario.players else _RAIDER
    hull = outline(pose, [*half, *((x, -y) for x, y in reversed(half[1:]))])
    elite = theme.TEXT if scenario.cards[index].elite else None
    scene.shapes.append(Polygon(hull, colour, elite, 1.5))
    scene.shapes.append(Line(outline(pose, [(HALF, -HALF), (HALF, HALF)]), colour, 3.5))
    arrow = _ARROWS[round(math.atan2(ship.sin, ship.cos) / (math.pi / 4)) % len(_ARROWS)]
    scene.glyphs.append(
        Glyph((ship.x / BOARD, 1 - ship.y / BOARD), tag_of(scenario, index) + arrow)
    )


def draw_markers(
    scene: Scene, game: Game, scenario: Scenario, shown: list[int], placer: Placer
) -> None:
    """Each ship's name and tokens, in a row as near to it as there is room."""
    for index in shown:
        ship = game.ships[index]
        base = _bounds(ship)
        tokens = style.tokens_of(ship)
        (astern,) = outline(pose_of(ship), [(-HALF / 3, 0)])  # its maneuvers need the room ahead
        row = placer.place(Box.around(astern, _TAG_WIDTH + _TOKEN_PITCH * len(tokens), _ROW))
        middle = row.top + row.height / 2
        colour = colour_of(scenario, index)
        nearest = Box.around(base.centre, 0, 0).moved_into(row).centre
        edge = towards(base.centre, nearest, HALF * SCALE)
        scene.shapes.append(Line([edge, nearest], colour.faded(130)))
        scene.shapes.append(Polygon(rectangle(*row), theme.SPACE.faded(170)))
        name_at = row.left + _TAG_WIDTH / 2, middle + 1
        scene.shapes.append(Label(name_at, tag_of(scenario, index), colour, 13, "middle"))
        for place, (token, count) in enumerate(tokens.items()):
            left = row.left + _TAG_WIDTH + _TOKEN_PITCH * (place + 0.5)
            scene.shapes += style.token_at((left, middle), token, count)


def _bounds(ship: Ship) -> Box:
    (x, y) = pixel(ship.x, ship.y)
    half = HALF * SCALE * (abs(ship.cos) + abs(ship.sin)) + 2
    return Box(x - half, y - half, 2 * half, 2 * half)
