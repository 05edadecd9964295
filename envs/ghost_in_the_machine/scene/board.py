"""The board: asteroids, arcs, the last moves and shots, and the ships."""

import math
from collections.abc import Iterable

import numpy as np

from ...core import theme
from ...core.events import NOBODY
from ...core.scene import (
    Box,
    Circle,
    Colour,
    Glyph,
    Label,
    Line,
    Point,
    Polygon,
    Scene,
    dashes,
    rectangle,
)
from ...core.theme import BOARD_PIXELS, MARGIN
from ..narration import tag_of
from ..rules import templates
from ..rules.geometry import HALF, Pose, from_local, pose_of
from ..rules.ships import in_play, moves_later
from ..state import (
    BASE,
    BOARD,
    MAX_RANGE,
    NO_MANEUVER,
    RANGE_BAND,
    Asteroid,
    Game,
    Scenario,
    Ship,
    Status,
)
from . import style
from .style import colour_of

_SCALE = BOARD_PIXELS / BOARD
CORNERS = [(HALF, HALF), (-HALF, HALF), (-HALF, -HALF), (HALF, -HALF)]
_CRUISER = [(18, 0), (15, 7), (8, 10), (2, 7), (-1, 3), (-6, 3), (-4, 12), (-17, 12), (-11, 8)]
_RAIDER = [(18, 0), (4, 5), (0, 6), (5, 15), (-12, 12), (-7, 5), (-14, 3)]
_ROCK, _ROCK_RIM, _CRATER = Colour(92, 88, 92), Colour(146, 140, 138), Colour(70, 67, 73)
_ARROWS = "→↗↑↖←↙↓↘"
_STARS = np.random.default_rng(0).random((160, 3)).tolist()
_BEARING_LABELS = [(0, 1), (0, 2), (1, 3), (2, 3), (3, 2), (3, 1)]  # in thirds of the board
_TAG_WIDTH, _TOKEN_PITCH, _ROW = 28, 19, 20
_FAR = MARGIN + BOARD_PIXELS
_SURROUND = (
    Box(0, 0, theme.WIDTH, MARGIN),
    Box(0, _FAR, theme.WIDTH, MARGIN),
    Box(0, 0, MARGIN, theme.HEIGHT),
    Box(_FAR, 0, theme.WIDTH - _FAR, theme.HEIGHT),
)


def pixel(x: float, y: float) -> Point:
    return MARGIN + x * _SCALE, MARGIN + (BOARD - y) * _SCALE


def outline(pose: Pose, points: Iterable[Point]) -> list[Point]:
    return [pixel(*from_local(pose, x, y)) for x, y in points]


def draw_board(scene: Scene, game: Game, scenario: Scenario) -> None:
    area = rectangle(MARGIN, MARGIN, BOARD_PIXELS, BOARD_PIXELS)
    scene.shapes.append(Polygon(area, theme.SPACE))
    for x, y, light in _STARS:
        star = theme.TEXT.faded(int(30 + 90 * light))
        scene.shapes.append(Circle(pixel(x * BOARD, y * BOARD), 0.4 + 0.6 * light, star))
    shown = [i for i in range(scenario.ships) if _is_on_board(game, i)]
    for index in shown:
        _draw_arc(scene, game, scenario, index)
    for number in range(scenario.asteroids):
        _draw_asteroid(scene, game.asteroids[number])
    for index in range(scenario.ships):
        if index in shown or (index < scenario.players and game.ships[index].hull > 0):
            _draw_trail(scene, game, scenario, index)
    _draw_frame(scene)
    for index in shown:
        _draw_aims(scene, game, scenario, index)
    for index in shown:
        _draw_ship(scene, game, scenario, index)
    _draw_markers(scene, game, scenario, shown)


def _is_on_board(game: Game, index: int) -> bool:
    """A ship lost after the last round is still drawn where it stands."""
    ship = game.ships[index]
    within = HALF <= ship.x <= BOARD - HALF and HALF <= ship.y <= BOARD - HALF
    return in_play(ship) or (ship.status == Status.LOST and within)


def _draw_frame(scene: Scene) -> None:
    """Covers whatever has spilled over the board's edge."""
    scene.shapes += [Polygon(rectangle(*strip), theme.PANEL) for strip in _SURROUND]
    edge = rectangle(MARGIN, MARGIN, BOARD_PIXELS, BOARD_PIXELS)
    scene.shapes.append(Polygon(edge, None, theme.FRAME, 1.5))
    for bearing, thirds in enumerate(_BEARING_LABELS, 1):
        x, y = ({0: -14, 3: BOARD + 14}.get(third, third * BOARD / 3) for third in thirds)
        scene.shapes.append(Label(pixel(x, y), str(bearing), theme.DIM, 12, "middle"))


def _draw_asteroid(scene: Scene, asteroid: Asteroid) -> None:
    (x, y), radius = pixel(asteroid.x, asteroid.y), asteroid.radius * _SCALE
    scene.shapes.append(Circle((x, y), radius, _ROCK, _ROCK_RIM, 1.5))
    for turn, reach, size in ((0.0, 0.45, 0.26), (2.3, 0.5, 0.18), (4.1, 0.42, 0.13)):
        angle = asteroid.x + turn
        place = x + radius * reach * math.cos(angle), y + radius * reach * math.sin(angle)
        scene.shapes.append(Circle(place, radius * size, _CRATER))
    scene.glyphs.append(Glyph((asteroid.x / BOARD, 1 - asteroid.y / BOARD), "(#)"))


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


def _draw_arc(scene: Scene, game: Game, scenario: Scenario, index: int) -> None:
    pose, arc = pose_of(game.ships[index]), scenario.cards[index].arc
    colour, crowd = colour_of(scenario, index), min(1.0, (6 / scenario.ships) ** 0.7)
    for band in range(1, MAX_RANGE + 1):
        rim = outline(pose, _range_line(arc, band * RANGE_BAND))
        scene.shapes.append(Polygon([pixel(pose.x, pose.y), *rim], colour.faded(int(10 * crowd))))
        scene.shapes.append(Line(rim, colour.faded(int(40 * crowd))))
    sides = [rim[0], pixel(pose.x, pose.y), rim[-1]]
    if arc < 360:
        scene.shapes.append(Line(sides, colour.faded(int(60 * crowd))))


def _draw_trail(scene: Scene, game: Game, scenario: Scenario, index: int) -> None:
    trail, colour = game.ships[index].trail, colour_of(scenario, index)
    if trail.maneuver == NO_MANEUVER:
        return
    start = Pose(trail.x, trail.y, trail.cos, trail.sin)
    scene.shapes.append(Polygon(outline(start, CORNERS), None, colour.faded(90)))
    if trail.progress > BASE:
        lengths = np.linspace(0, trail.progress - BASE, 24)
        path = outline(start, (templates.centre_line(trail.maneuver, s) for s in lengths))
        scene.shapes.append(Line(path, colour.faded(60), 2 * templates.HALF_WIDTH * _SCALE))
        speed = str(templates.SPEED[trail.maneuver])
        scene.shapes.append(Label(path[len(path) // 2], speed, colour, 11, "middle"))


def _draw_aims(scene: Scene, game: Game, scenario: Scenario, index: int) -> None:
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


def _draw_ship(scene: Scene, game: Game, scenario: Scenario, index: int) -> None:
    ship, colour = game.ships[index], colour_of(scenario, index)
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


def _draw_markers(scene: Scene, game: Game, scenario: Scenario, shown: list[int]) -> None:
    """Each ship's name and tokens, in a row on whichever side of it hides the least."""
    bases = {index: _bounds(game.ships[index]) for index in shown}
    taken = list(bases.values())
    for index, base in bases.items():
        tokens = style.tokens_of(game.ships[index])
        row = min(
            _places_beside(base, _TAG_WIDTH + _TOKEN_PITCH * len(tokens)),
            key=lambda box: sum(box.shared_area(other) for other in [*taken, *_SURROUND]),
        )
        taken.append(row)
        middle, colour = row.top + row.height / 2, colour_of(scenario, index)
        scene.shapes.append(Polygon(rectangle(*row), theme.SPACE.faded(170)))
        name_at = row.left + _TAG_WIDTH / 2, middle + 1
        scene.shapes.append(Label(name_at, tag_of(scenario, index), colour, 13, "middle"))
        for place, (token, count) in enumerate(tokens.items()):
            left = row.left + _TAG_WIDTH + _TOKEN_PITCH * (place + 0.5)
            style.draw_token(scene, (left, middle), token, count)


def _bounds(ship: Ship) -> Box:
    (x, y), half = pixel(ship.x, ship.y), HALF * _SCALE * (abs(ship.cos) + abs(ship.sin)) + 2
    return Box(x - half, y - half, 2 * half, 2 * half)


def _places_beside(base: Box, width: float) -> list[Box]:
    centred, level = base.left + (base.width - width) / 2, base.top + (base.height - _ROW) / 2
    corners = (
        (centred, base.top + base.height),
        (centred, base.top - _ROW),
        (base.left + base.width, level),
        (base.left - width, level),
    )
    return [Box(left, top, width, _ROW) for left, top in corners]
