"""Each player's list of upgrade cards, and the checks that it is legal."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from ...kit.errors import plain_name, unknown
from ...kit.settings import AnyCase, OneOrMore
from ..upgrades import BY_KEY, PRINTED, UPGRADES, Slot, Upgrade

CAPTAINS_SLOTS: tuple[Slot, ...] = ("talent",)


def _card_name(name: str) -> str:
    key = plain_name(name).replace(" ", "_")
    if key not in BY_KEY:
        raise ValueError(str(unknown("upgrade", name, BY_KEY)))
    return key


def _in_printed_order(names: list[str]) -> list[str]:
    """The order in which a list is typed does not change the game."""
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"a ship may carry {name} only once")
    return sorted(names, key=BY_KEY.__getitem__)


def _for_every_ship(value: Any) -> Any:
    """One name, or one plain list of names, is every ship's list."""
    if not isinstance(value, list):
        return [[value]]
    if not any(isinstance(item, list | tuple) for item in value):
        return [value]
    return [list(item) if isinstance(item, tuple) else item for item in value]


Slots = Annotated[
    list[Annotated[Slot, AnyCase]], Field(max_length=UPGRADES), OneOrMore, AfterValidator(sorted)
]
UpgradeList = Annotated[
    list[Annotated[str, AfterValidator(_card_name)]],
    Field(max_length=UPGRADES),
    AfterValidator(_in_printed_order),
]
ForEveryShip = BeforeValidator(_for_every_ship)


def cost_of(upgrades: Sequence[Upgrade]) -> int:
    return sum(PRINTED[upgrade].points for upgrade in upgrades)


def check_list(owner: str, upgrades: Sequence[Upgrade], slots: Sequence[Slot], limit: int) -> None:
    for slot in dict.fromkeys(PRINTED[upgrade].slot for upgrade in upgrades):
        names = [upgrade.key for upgrade in upgrades if PRINTED[upgrade].slot == slot]
        if len(names) > slots.count(slot):
            raise ValueError(
                f"upgrades: {owner} has too few {slot} slots for {', '.join(names)}: it needs "
                f"{len(names)} and has {slots.count(slot)}. Drop a card, or add to extra_slots"
            )
    if cost_of(upgrades) > limit:
        raise ValueError(
            f"upgrades: the list of {owner} costs {cost_of(upgrades)} points, and points_limit "
            f"is {limit}"
        )
