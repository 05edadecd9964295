"""The upgrade cards: the slot that each needs, its cost in points, and what it does.

The figures are from the fan transcription in the Utopia fleet builder, sets 80001 and 80002.
"""

from enum import IntEnum
from typing import Literal, NamedTuple

Slot = Literal["crew", "tech", "talent", "weapon"]


class Upgrade(IntEnum):
    NONE = 0
    SCIENCE_OFFICER = 1
    ENGINEERING_OFFICER = 2
    HELMSMAN = 3
    COMMANDER = 4
    OPERATIONS_OFFICER = 5
    TACTICAL_OFFICER = 6
    EMH = 7
    IMPULSE_EFFICIENCY = 8
    IMPULSE_UPGRADE = 9
    REINFORCED_SHIELDING = 10
    SUBSPACE_FIELD = 11
    EXTEND_SHIELDS = 12
    INSPIRING = 13
    COORDINATED_ASSAULT = 14
    BATTLE_PLAN = 15
    ENHANCED_TARGETING = 16
    OVERCHARGED_PHASERS = 17
    DORSAL_PHASER_ARRAY = 18
    PHOTON_TORPEDOES = 19
    QUANTUM_TORPEDOES = 20

    @property
    def key(self) -> str:
        """Its name in settings, actions and features."""
        return self.name.lower()

    @property
    def label(self) -> str:
        return "EMH" if self is Upgrade.EMH else self.name.replace("_", " ").title()


class Printed(NamedTuple):
    slot: Slot
    points: int
    effect: str


PRINTED = {
    Upgrade.SCIENCE_OFFICER: Printed("crew", 3, "Its Scan action gives two tokens"),
    Upgrade.ENGINEERING_OFFICER: Printed(
        "crew", 3, "Disable it to take one action despite Auxiliary Power"
    ),
    Upgrade.HELMSMAN: Printed(
        "crew", 3, "After any helm die, disable it to change the speed by 1, even off the dial"
    ),
    Upgrade.COMMANDER: Printed(
        "crew", 5, "An Evade or Battle Stations action gives one token of each"
    ),
    Upgrade.OPERATIONS_OFFICER: Printed(
        "crew", 2, "In the End Phase, spend an Evade token to repair a shield"
    ),
    Upgrade.TACTICAL_OFFICER: Printed("crew", 4, "Disable it to reroll the misses of an attack"),
    Upgrade.EMH: Printed("tech", 4, "In Planning, for 2 time tokens, enable a crew card"),
    Upgrade.IMPULSE_EFFICIENCY: Printed(
        "tech", 2, "After a white maneuver, for 2 time tokens, lose one Auxiliary Power"
    ),
    Upgrade.IMPULSE_UPGRADE: Printed("tech", 1, "Straight 2 and both banks 2 are green"),
    Upgrade.REINFORCED_SHIELDING: Printed("tech", 3, "2 more shields"),
    Upgrade.SUBSPACE_FIELD: Printed(
        "tech", 4, "As an action, discard it: it and all ships at Range 1 lose all Auxiliary Power"
    ),
    Upgrade.EXTEND_SHIELDS: Printed(
        "tech",
        3,
        "In the End Phase, with an active shield, for 3 time tokens and one Auxiliary Power, "
        "repair a shield of a friend at Range 1",
    ),
    Upgrade.INSPIRING: Printed(
        "talent", 2, "In Planning, a friend at Range 1 loses one Auxiliary Power"
    ),
    Upgrade.COORDINATED_ASSAULT: Printed(
        "talent",
        5,
        "After attacking or defending, give a Battle Stations, Evade or Scan token to a friend at "
        "Range 1",
    ),
    Upgrade.BATTLE_PLAN: Printed(
        "talent",
        4,
        "Add a Battle Stations result to an attack on a ship at Range 1 of this ship and a friend",
    ),
    Upgrade.ENHANCED_TARGETING: Printed("weapon", 4, "Reroll one missed die in each attack"),
    Upgrade.OVERCHARGED_PHASERS: Printed(
        "weapon", 3, "One more die for the primary weapon at Range 2"
    ),
    Upgrade.DORSAL_PHASER_ARRAY: Printed(
        "weapon", 3, "An attack of 3 dice at Range 1 to 2, in any direction"
    ),
    Upgrade.PHOTON_TORPEDOES: Printed(
        "weapon",
        2,
        "Spend the lock and disable it: the primary weapon's dice and one more, at Range 2 to 3, "
        "with blanks turned to Battle Stations",
    ),
    Upgrade.QUANTUM_TORPEDOES: Printed(
        "weapon",
        6,
        "Spend the lock and disable it: 5 dice at Range 2 to 3, and one more hit if it hits",
    ),
}
UPGRADES = len(PRINTED)
BY_KEY = {upgrade.key: upgrade for upgrade in PRINTED}

# The cards that their use disables. The crew come first.
RENEWABLE = (
    Upgrade.ENGINEERING_OFFICER,
    Upgrade.HELMSMAN,
    Upgrade.TACTICAL_OFFICER,
    Upgrade.PHOTON_TORPEDOES,
    Upgrade.QUANTUM_TORPEDOES,
)
RENEWABLE_CREW = sum(1 << upgrade for upgrade in RENEWABLE if PRINTED[upgrade].slot == "crew")
EMH_TIME = 2
IMPULSE_EFFICIENCY_TIME = 2
EXTEND_SHIELDS_TIME = 3
REINFORCED_SHIELDS = 2
DORSAL_DICE = 3
QUANTUM_DICE = 5


def upgrades_in(bits: int) -> list[Upgrade]:
    return [upgrade for upgrade in PRINTED if (bits >> upgrade) & 1]
