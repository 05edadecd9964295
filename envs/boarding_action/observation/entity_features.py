"""The features of the `entities` observer, with their meanings.

Points and routes have no useful bound, so they are *squashed*: x becomes 4x / (4 + |x|).
"""

from typing import Annotated

from ...kit.records import Array, Feature, Plane
from ..rules.movement import COMPASS
from ..state import MAX_HEIGHT, MAX_MODELS, MAX_OBJECTIVES, MAX_UNITS, MAX_WIDTH, SITES
from .features import Bearing, Clock, Condition

BLOCK = 4  # squares each way
_BLOCK_ROWS = MAX_HEIGHT // BLOCK
_BLOCK_COLUMNS = MAX_WIDTH // BLOCK


class GameFacts(Clock):
    over: Annotated[float, Feature("1 once the game is over")]
    attacker: Annotated[float, Feature("1 if the observer is a boarder")]
    own_lead: Annotated[float, Feature("Its side's lead in victory points / 200, squashed")]
    objective_points: Annotated[float, Feature("What each objective gives / 100, squashed")]
    objective_armour: Annotated[float, Feature("Their Armour Value / 12")]


class Located(Bearing):
    x: Annotated[float, Feature("From the west edge")]
    y: Annotated[float, Feature("From the north edge")]


class ObjectiveFacts(Located):
    destroyed: Annotated[float, Feature("1 if it is destroyed; it still blocks its square")]
    damage: Annotated[float, Feature("Damaged results / 2")]
    route: Annotated[float, Feature("The shortest route to it, squashed")]


class ProfileFacts:
    ws: Annotated[float, Feature("Weapon Skill / 5")]
    bs: Annotated[float, Feature("Ballistic Skill / 5")]
    strength: Annotated[float, Feature("Strength / 5")]
    toughness: Annotated[float, Feature("Toughness / 5")]
    wounds: Annotated[float, Feature("Wounds when unhurt / 2")]
    initiative: Annotated[float, Feature("Initiative / 5")]
    attacks: Annotated[float, Feature("Attacks / 5")]
    leadership: Annotated[float, Feature("Leadership / 10")]
    save: Annotated[float, Feature("The chance of its armour save")]
    invulnerable: Annotated[float, Feature("The chance of its invulnerable save")]
    gun_range: Annotated[float, Feature("Its gun's range")]
    gun_strength: Annotated[float, Feature("Its gun's Strength / 5")]
    gun_ap: Annotated[float, Feature("The chance of the best armour save that its gun ignores")]
    gun_shots: Annotated[float, Feature("Its gun's shots / 2")]
    gun_dice: Annotated[float, Feature("Its gun's dice for penetration / 2")]
    rapid_fire: Annotated[float, Feature("1 for a rapid-fire gun")]
    heavy: Annotated[float, Feature("1 for a heavy gun, unless it has siege armour")]
    melta: Annotated[float, Feature("1 for a melta gun")]
    gets_hot: Annotated[float, Feature("1 if its gun gets hot")]
    flame: Annotated[float, Feature("1 for a flame")]
    gun_rending: Annotated[float, Feature("1 if its gun rends")]
    melee_strength: Annotated[float, Feature("Its Strength with its melee weapon / 5")]
    melee_dice: Annotated[float, Feature("That weapon's dice for penetration / 2")]
    power: Annotated[float, Feature("1 if that weapon ignores armour")]
    melee_rending: Annotated[float, Feature("1 if it rends in melee")]
    strikes_last: Annotated[float, Feature("1 for a fist")]
    grenade_strength: Annotated[float, Feature("Its grenade's Strength / 5")]
    grenade_dice: Annotated[float, Feature("Its grenade's dice for penetration / 2")]
    frag: Annotated[float, Feature("1 if it has frag grenades")]


class UnitFacts(Located, Condition):
    """A hidden enemy is not present, and has only what its roster says."""

    order: Annotated[float, Feature("Its place in its roster, from 1 / 6; 0 in an empty slot")]
    deciding: Annotated[float, Feature("1 if it must decide now")]
    cost: Annotated[float, Feature("Its points / 100, squashed")]
    steadfast: Annotated[float, Feature("1 if it is steadfast")]
    site: Annotated[float, Feature("While it is hidden, for its own side: (its site + 1) / 49")]
    by_breach: Annotated[float, Feature("1 if it has chosen the breach")]
    just_landed: Annotated[float, Feature("1 in the turn of its Deep Strike")]
    lost_to_fire: Annotated[float, Feature("Models that it has lost in this Shooting phase / 10")]
    fired_heavily: Annotated[float, Feature("1 if its fire bars a charge")]
    charged_enemy: Annotated[float, Feature("1 if it has charged a unit in this turn")]
    charged_objective: Annotated[float, Feature("If it has charged one: (its number + 1) / 3")]
    cheapest: ProfileFacts  # of its models that are left
    costliest: ProfileFacts


class ModelFacts:
    """A unit's models take twelve slots, the cheapest first. A dead one's slot is empty."""

    present: Annotated[float, Feature("1 if it is on the deck")]
    east: Annotated[float, Feature("How far east it is")]
    south: Annotated[float, Feature("How far south it is")]
    wounds: Annotated[float, Feature("Wounds left / 2")]
    moved: Annotated[float, Feature("1 if it has moved in this turn")]
    points: Annotated[float, Feature("Its points / 25, squashed")]
    gun_range: Annotated[float, Feature("Its gun's range")]
    gun_strength: Annotated[float, Feature("Its gun's Strength / 5")]
    melee_strength: Annotated[float, Feature("The Strength of its best blow or grenade / 5")]


class HeadingFacts:
    """One point of the compass, clockwise from north."""

    room: Annotated[float, Feature("Steps that way from the observer to an obstacle / 6, up to 1")]
    crates: Annotated[float, Feature("Those of the steps that are into crates / 6")]


class SiteFacts:
    """Only the sites that the observer's side may choose now."""

    present: Annotated[float, Feature("1 if it may be chosen")]
    x: Annotated[float, Feature("From the west edge")]
    y: Annotated[float, Feature("From the north edge")]
    to_objective: Annotated[float, Feature("Its route to the nearest objective, squashed")]
    by_crates: Annotated[float, Feature('1 if there are crates within 3"')]


class Terrain:
    """The deck in blocks of 4 x 4 squares.

    A value is (squares + pattern / 65,536) / 16. So it is about the share of the block that is
    filled, and its low digits say which squares: bit 4x + y of the pattern.
    """

    walls: Annotated[Plane, _BLOCK_ROWS, _BLOCK_COLUMNS, Feature("Bulkheads in a block of 4 x 4")]
    crates: Annotated[Plane, _BLOCK_ROWS, _BLOCK_COLUMNS, Feature("Crates in a block of 4 x 4")]


class Entities:
    game: GameFacts
    own: UnitFacts
    friend: Annotated[Array[UnitFacts], MAX_UNITS - 1]
    enemy: Annotated[Array[UnitFacts], MAX_UNITS]
    own_model: Annotated[Array[ModelFacts], MAX_MODELS]
    friend_model: Annotated[Array[ModelFacts], (MAX_UNITS - 1) * MAX_MODELS]
    enemy_model: Annotated[Array[ModelFacts], MAX_UNITS * MAX_MODELS]
    marker: Annotated[Array[Located], MAX_UNITS]
    objective: Annotated[Array[ObjectiveFacts], MAX_OBJECTIVES]
    breach_area: Located
    cover: Bearing  # the nearest crates, if they are within a move
    heading: Annotated[Array[HeadingFacts], len(COMPASS)]
    open_site: Annotated[Array[SiteFacts], SITES]
    terrain: Terrain
