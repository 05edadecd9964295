"""What a program sees, and the whole state for centralised critics."""

from .features import Observation, State
from .surroundings import fill_state, observe

__all__ = ["Observation", "State", "fill_state", "observe"]
