"""What a ship sees, and the whole state for centralised critics."""

from .entities import observe_entities
from .entity_features import Entities
from .features import Observation, State
from .surroundings import fill_state, observe

__all__ = ["Entities", "Observation", "State", "fill_state", "observe", "observe_entities"]
