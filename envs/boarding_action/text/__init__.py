"""A game in words, for a reader who cannot see the board."""

from .orders import explain_action, name_action
from .position import describe
from .short_rules import reminder

__all__ = ["describe", "explain_action", "name_action", "reminder"]
