"""The group and slot that each action points at."""

from .. import actions
from ..rules.squares import DIRECTIONS
from ..state import LARGE, MAX_MODELS, MAX_PROGRAMS, SCHEMAS

Targets = dict[str, tuple[str, int]]


def _in_a_row(first_action: int, group: str, slots: range) -> Targets:
    names = actions.NAMES[first_action : first_action + len(slots)]
    return {name: (group, slot) for name, slot in zip(names, slots, strict=True)}


_SCHEMA_MOVES = actions.NAMES[actions.FIRST_SCHEMA_MOVE :]

FORECAST_TARGETS: Targets = {
    "download": ("schema", LARGE),
    **_in_a_row(actions.FIRST_ENTRY, "schema", range(1, SCHEMAS)),
    **_in_a_row(actions.FIRST_ATTACK, "enemy", range(MAX_MODELS)),
    **_in_a_row(actions.FIRST_SHOVE, "enemy", range(MAX_MODELS)),
    **_in_a_row(actions.FIRST_REPAIR, "friend", range(MAX_MODELS)),
    **_in_a_row(actions.FIRST_INTERRUPT, "friend", range(MAX_MODELS)),
    **{name: ("schema", row // actions.MOVES) for row, name in enumerate(_SCHEMA_MOVES)},
}
ENTITY_TARGETS: Targets = {
    **FORECAST_TARGETS,
    **_in_a_row(actions.FIRST_STEP, "neighbour", range(DIRECTIONS)),
    **_in_a_row(actions.FIRST_BLINK, "landing", range(DIRECTIONS)),
    **_in_a_row(actions.FIRST_FACING, "neighbour", range(2, DIRECTIONS, 2)),
    **_in_a_row(actions.FIRST_PUSH, "neighbour", range(DIRECTIONS)),
    **_in_a_row(actions.FIRST_CARD, "card", range(MAX_PROGRAMS)),
}
