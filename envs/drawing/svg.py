"""Shapes as SVG elements. The page that holds them gives the font and the joins of lines."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape

from ..kit.scene import Circle, Colour, Label, Line, Point, Shape


@lru_cache(1024)
def css(colour: Colour) -> str:
    full = Colour(*colour)  # a mission may give a plain tuple
    return f"#{bytes(full if full.alpha < 255 else full[:3]).hex()}"


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _points(points: Iterable[Point]) -> str:
    return " ".join([f"{x:.1f},{y:.1f}" for x, y in points]).replace(".0", "")


def _paint(fill: Colour | None, outline: Colour | None, width: float) -> str:
    stroke = f' stroke="{css(outline)}" stroke-width="{_number(width)}"' if outline else ""
    return f'fill="{css(fill) if fill else "none"}"{stroke}'


def element(shape: Shape) -> str:
    if isinstance(shape, Label):
        x, y = shape.place
        baseline = y + 0.35 * shape.size
        return (
            f'<text x="{_number(x)}" y="{_number(baseline)}" fill="{css(shape.colour)}" '
            f'font-size="{_number(shape.size)}" text-anchor="{shape.anchor}">'
            f"{escape(shape.text)}</text>"
        )
    if isinstance(shape, Line):
        return f'<polyline points="{_points(shape.points)}" {_paint(None, *shape[1:])}/>'
    paint = _paint(shape.fill, shape.outline, shape.width)
    if isinstance(shape, Circle):
        cx, cy, radius = map(_number, (*shape.centre, shape.radius))
        return f'<circle cx="{cx}" cy="{cy}" r="{radius}" {paint}/>'
    return f'<polygon points="{_points(shape.points)}" {paint}/>'


def markup(shapes: Iterable[Shape]) -> str:
    return "".join(map(element, shapes))
