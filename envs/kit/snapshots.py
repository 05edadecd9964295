"""Drawing a game fast: records that are quick to read, and parts of a picture that are kept."""

from collections.abc import Callable
from functools import cached_property, lru_cache, wraps
from typing import Any, Concatenate, ParamSpec

import numpy as np

from .records import Records, copy_records
from .scene import Colour, Scene

P = ParamSpec("P")

_PARTS_KEPT = 32  # by each function


class Snapshot:
    """A record as it was, with numbers as Python's own. Two are equal if their bytes are."""

    def __init__(self, record: np.void) -> None:
        self._record = record

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in (self._record.dtype.names or ()):
            raise AttributeError(f"the record has no field {name!r}")
        value = vars(self)[name] = _plain(self._record[name])
        return value

    @cached_property
    def _bytes(self) -> bytes:
        return self._record.tobytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Snapshot) and self._bytes == other._bytes

    def __hash__(self) -> int:
        return hash(self._bytes)


def _plain(value: Any) -> Any:
    if isinstance(value, np.void):
        return Snapshot(value)
    if isinstance(value, np.ndarray):
        return list(map(_plain, value)) if value.dtype.names else value
    return value.item()


def snapshot(records: Records, row: int = 0) -> Any:
    return Snapshot(copy_records(records, np.array([row]))[0])


def reused(draw: Callable[Concatenate[Scene, P], None]) -> Callable[Concatenate[Scene, P], None]:
    """For a function that only adds to a scene, and reads nothing but its other arguments.

    What it added is kept for the next call with equal ones, unless one is a record that may change.
    """

    @lru_cache(_PARTS_KEPT)
    def part(*arguments: Any) -> Scene:
        scene = Scene(0, 0, Colour(0, 0, 0))
        draw(scene, *arguments)  # type: ignore[call-arg]
        return scene

    @wraps(draw)
    def draw_again(scene: Scene, /, *arguments: Any) -> None:
        may_change = any(isinstance(argument, np.void) for argument in arguments)
        drawn = (part.__wrapped__ if may_change else part)(*arguments)
        scene.shapes += drawn.shapes
        scene.glyphs += drawn.glyphs
        scene.caption += drawn.caption

    return draw_again  # type: ignore[return-value]
