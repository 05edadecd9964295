"""The board: stars, asteroids and the frame, and the order in which the pieces lie on it."""

import math

import numpy as np

from ...kit import theme
from ...kit.placing import Placer
from ...kit.scene import Box, Circle, Colour, Glyph, Label, Polygon, Scene, rectangle
from ...kit.snapshots import reused
from ...kit.theme import BOARD_PIXELS, MARGIN
from ..state import BOARD, Asteroid, Game, Scenario
from .pieces import (
    draw_aims,
    draw_arc,
    draw_markers,
    draw_ship,
    draw_trail,
    is_on_board,
    piece_boxes,
)
from .places import SCALE, SURROUND, pixel

_ROCK = Colour(92, 88, 92)
_ROCK_RIM = Colour(146, 140, 138)
_CRATER = Colour(70, 67, 73)
_STARS = np.random.default_rng(0).random((160, 3)).tolist()
_BEARING_LABELS = [(0, 1), (0, 2), (1, 3), (2, 3), (3, 2), (3, 1)]  # in thirds of the board


@reused
def draw_board(scene: Scene, game: Game, scenario: Scenario) -> None:
    _draw_space(scene)
    placer = Placer(Box(MARGIN, MARGIN, BOARD_PIXELS, BOARD_PIXELS), piece_boxes(game, scenario))
    shown = [i for i in range(scenario.ships) if is_on_board(game, i)]
    for index in shown:
        draw_arc(scene, game, scenario, index)
    for number in range(scenario.asteroids):
        _draw_asteroid(scene, game.asteroids[number])
    for index in range(scenario.ships):
        if index in shown or (index < scenario.players and game.ships[index].hull > 0):
            draw_trail(scene, game, scenario, index, placer)
    _draw_frame(scene)
    for index in shown:
        draw_aims(scene, game, scenario, index)
    for index in shown:
        draw_ship(scene, game, scenario, index)
    draw_markers(scene, game, scenario, shown, placer)


@reused
def _draw_space(scene: Scene) -> None:
    area = rectangle(MARGIN, MARGIN, BOARD_PIXELS, BOARD_PIXELS)
    scene.shapes.append(Polygon(area, theme.SPACE))
    for x, y, light in _STARS:
        star = theme.TEXT.faded(int(30 + 90 * light))
        scene.shapes.append(Circle(pixel(x * BOARD, y * BOARD), 0.4 + 0.6 * light, star))


@reused
def _draw_frame(scene: Scene) -> None:
    """Covers whatever has spilled over the board's edge."""
    scene.shapes += [Polygon(rectangle(*strip), theme.PANEL) for strip in SURROUND]
    edge = rectangle(MARGIN, MARGIN, BOARD_PIXELS, BOARD_PIXELS)
    scene.shapes.append(Polygon(edge, None, theme.FRAME, 1.5))
    for bearing, thirds in enumerate(_BEARING_LABELS, 1):
        x, y = ({0: -14, 3: BOARD + 14}.get(third, third * BOARD / 3) for third in thirds)
        scene.shapes.append(Label(pixel(x, y), str(bearing), theme.DIM, 12, "middle"))


@reused
def _draw_asteroid(scene: Scene, asteroid: Asteroid) -> None:
    (x, y) = pixel(asteroid.x, asteroid.y)
    radius = asteroid.radius * SCALE
    scene.shapes.append(Circle((x, y), radius, _ROCK, _ROCK_RIM, 1.5))
    for turn, reach, size in ((0.0, 0.45, 0.26), (2.3, 0.5, 0.18), (4.1, 0.42, 0.13)):
        angle = asteroid.x + turn
        place = x + radius * reach * math.cos(angle), y + radius * reach * math.sin(angle)
        scene.shapes.append(Circle(place, radius * size, _CRATER))
    scene.glyphs.append(Glyph((asteroid.x / BOARD, 1 - asteroid.y / BOARD), "(#)"))
