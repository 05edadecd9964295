"""The mission's settings, and the record that the rules read them from.

The values of the `default` scenario are in `scenarios/default.toml`.
"""

from .record import build, seating, ship_names
from .settings import Settings

__all__ = ["Settings", "build", "seating", "ship_names"]
