"""What a unit sees, and the whole state for centralised critics."""

from .features import Observation, State
from .surroundings import observe, survey

__all__ = ["Observation", "State", "observe", "survey"]
