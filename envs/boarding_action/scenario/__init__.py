"""The mission's settings, and the record that the rules read them from.

The values of the `default` scenario are in `scenarios/default.toml`, and what version 1 changes
is in `scenarios/v1`.
"""

from .record import build, points, seating, unit_names
from .settings import Settings

__all__ = ["Settings", "build", "points", "seating", "unit_names"]
