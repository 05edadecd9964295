"""What a program sees, and the whole state for centralised critics."""

from ...kit import Observer
from .board import observe_board
from .entities import observe_entities
from .entity_features import Entities, EntitiesAndBoard
from .features import Observation, State
from .surroundings import fill_state, observe
from .targets import ENTITY_TARGETS, FORECAST_TARGETS

__all__ = ["OBSERVERS", "State", "fill_state"]

OBSERVERS = {
    "forecast": Observer(Observation, observe, FORECAST_TARGETS),
    "entities": Observer(Entities, observe_entities, ENTITY_TARGETS),
    "board": Observer(EntitiesAndBoard, observe_board, ENTITY_TARGETS),
}
