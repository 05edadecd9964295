"""The game in words, for a reader who cannot see the server."""

from .explanations import explain_action
from .position import describe
from .summary import reminder

__all__ = ["describe", "explain_action", "reminder"]
