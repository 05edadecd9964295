"""The mission's settings, and the record that the rules read them from.

`scenarios/default.toml` has the defaults, and `scenarios/v1/default.toml` what version 1 changes.
"""

from .record import build, points, seating, ship_names
from .settings import BasicSettings, Settings

__all__ = ["BasicSettings", "Settings", "build", "points", "seating", "ship_names"]
