"""What a unit sees, and the whole state for centralised critics."""

from ...kit import Observer
from ..actions import BREACH, FIRST_HEADING, FIRST_MOVE, FIRST_SITE, NAMES, TAKE_COVER, target_of
from ..state import FIRST_ENEMY
from .board import EntitiesAndBoard, observe_board
from .entities import observe_entities
from .entity_features import Entities
from .features import Observation, State
from .full_state import fill_state
from .surroundings import observe

__all__ = ["OBSERVERS", "State", "fill_state"]


def _piece(target: int) -> tuple[str, int]:
    return ("objective", target) if target < FIRST_ENEMY else ("enemy", target - FIRST_ENEMY)


_TARGETS = {
    NAMES[BREACH]: ("breach_area", 0),
    **{NAMES[action]: _piece(target_of(action)) for action in range(FIRST_MOVE, FIRST_SITE)},
}
_ENTITY_TARGETS = {
    **{name: ("heading", slot) for slot, name in enumerate(NAMES[FIRST_HEADING:TAKE_COVER])},
    NAMES[TAKE_COVER]: ("cover", 0),
    **_TARGETS,
    **{name: ("open_site", slot) for slot, name in enumerate(NAMES[FIRST_SITE:])},
}
OBSERVERS = {
    "forecast": Observer(Observation, observe, _TARGETS),
    "entities": Observer(Entities, observe_entities, _ENTITY_TARGETS),
    "board": Observer(EntitiesAndBoard, observe_board, _ENTITY_TARGETS),
}
