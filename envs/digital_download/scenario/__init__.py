"""The mission's settings, and the record that the rules read them from.

The values of the `default` scenario are in `scenarios/default.toml`.
"""

from .record import SIDES, build, seating
from .settings import Settings

__all__ = ["SIDES", "Settings", "build", "seating"]
