"""Scenes as pixels, drawn with pygame-ce."""

import math
from functools import cache
from itertools import pairwise

import numpy as np
import pygame
from numpy.typing import NDArray

from ..kit.scene import Circle, Colour, Label, Line, Point, Polygon, Scene

_OVERSAMPLE = 2  # drawn large and scaled down, which smooths every edge
_FONT_SCALE = 1.45  # pygame shrinks its own font by about this much


def rasterise(scene: Scene) -> NDArray[np.uint8]:
    """An array of height, width and RGB."""
    surface = pygame.Surface((scene.width * _OVERSAMPLE, scene.height * _OVERSAMPLE), depth=32)
    surface.fill(scene.background)
    for shape in scene.shapes:
        if isinstance(shape, Label):
            _write(surface, shape)
        elif isinstance(shape, Line):
            _paint(surface, shape.points, shape.colour, shape.width)
        else:
            _fill(surface, _as_polygon(shape) if isinstance(shape, Circle) else shape)
    small = pygame.transform.smoothscale(surface, (scene.width, scene.height))
    return np.ascontiguousarray(pygame.surfarray.array3d(small).swapaxes(0, 1))


def _as_polygon(circle: Circle) -> Polygon:
    (x, y), radius, fill, outline, width = circle
    angles = np.linspace(0, math.tau, 12 + int(radius), endpoint=False)
    points = [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]
    return Polygon(points, fill, outline, width)


def _fill(surface: pygame.Surface, polygon: Polygon) -> None:
    if polygon.fill:
        _paint(surface, polygon.points, polygon.fill, None)
    if polygon.outline:
        _paint(surface, [*polygon.points, polygon.points[0]], polygon.outline, polygon.width)


def _paint(
    surface: pygame.Surface, points: list[Point], colour: Colour, width: float | None
) -> None:
    """Fill a polygon, or stroke a line. pygame blends only in blits, so each gets a layer."""
    half = (width or 0) * _OVERSAMPLE / 2
    corners = np.array(points) * _OVERSAMPLE
    origin = np.floor(corners.min(axis=0) - half - 1)
    layer = pygame.Surface(
        np.ceil(corners.max(axis=0) + half + 2 - origin).tolist(), pygame.SRCALPHA
    )
    path = [pygame.Vector2(point) for point in (corners - origin).tolist()]
    if width is None:
        pygame.draw.polygon(layer, colour, path)
    else:
        for start, end in pairwise(path):
            if start != end:
                side = (end - start).normalize().rotate(90) * max(half - 0.5, 0.25)
                quad = [start + side, end + side, end - side, start - side]
                pygame.draw.polygon(layer, colour, quad)
        for joint in path[1:-1]:
            pygame.draw.circle(layer, colour, joint, half - 0.5)
    surface.blit(layer, origin.tolist())


@cache
def _font(size: int) -> pygame.font.Font:
    return pygame.font.Font(None, size)


def _write(surface: pygame.Surface, label: Label) -> None:
    if not pygame.font.get_init():  # also after the user's own pygame.quit(), which frees fonts
        pygame.font.init()
        _font.cache_clear()
    text = _font(round(label.size * _OVERSAMPLE * _FONT_SCALE)).render(
        label.text, True, label.colour
    )
    shift = {"start": 0.0, "middle": 0.5, "end": 1.0}[label.anchor] * text.get_width()
    x, y = label.place
    surface.blit(text, (x * _OVERSAMPLE - shift, y * _OVERSAMPLE - text.get_height() / 2))
