"""What a ship sees, and the whole state for centralised critics."""

from ...kit import Observer
from ..actions import BASIC_TARGETS, TARGETS
from .entities import observe_entities
from .entity_features import Entities
from .features import Observation, State
from .surroundings import fill_state, observe
from .upgrade_features import UpgradedEntities, UpgradedObservation, UpgradedState
from .upgraded import fill_upgraded_state, observe_upgraded, observe_upgraded_entities

__all__ = [
    "BASIC_OBSERVERS",
    "OBSERVERS",
    "State",
    "UpgradedState",
    "fill_state",
    "fill_upgraded_state",
]

BASIC_OBSERVERS = {
    "forecast": Observer(Observation, observe, BASIC_TARGETS),
    "entities": Observer(Entities, observe_entities, BASIC_TARGETS),
}
OBSERVERS = {
    "forecast": Observer(UpgradedObservation, observe_upgraded, TARGETS),
    "entities": Observer(UpgradedEntities, observe_upgraded_entities, TARGETS),
}
