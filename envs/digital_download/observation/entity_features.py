"""The features of the observers `entities` and `board`, which hold facts only.

Each is scaled so that no setting takes it past the limit. `x` and `y` are as the side sees the
server from its own half, so blue's are after a half turn.
"""

from typing import Annotated

from ...kit.records import Array, Feature, Plane
from ..rules.squares import DIRECTIONS
from ..state import MAX_MODELS, MAX_PROGRAMS, MAX_RESISTORS, SCHEMAS, SIZE


class Stage:
    deciding: Annotated[float, Feature("1 if this agent must decide now")]
    our_move: Annotated[float, Feature("1 if its side must")]
    our_card: Annotated[float, Feature("1 if the latest card was its side's")]
    started: Annotated[float, Feature("1 if its side plays the game's first card")]
    order: Annotated[float, Feature("1 while a deck is ordered")]
    enter: Annotated[float, Feature("1 while a program picks a pylon")]
    place: Annotated[float, Feature("1 while a model picks a square beside it")]
    activate: Annotated[float, Feature("1 while the active model acts")]
    interrupt: Annotated[float, Feature("1 while a download may be interrupted")]
    push: Annotated[float, Feature("1 while a shoved model is pushed")]
    over: Annotated[float, Feature("1 once the game has ended")]


class ActivationFacts:
    """Of either side's active model."""

    cs: Annotated[float, Feature("CS left / 6")]
    overclocks: Annotated[float, Feature("Overclocks left / 3")]
    acted: Annotated[float, Feature("1 after its first act")]
    attacked: Annotated[float, Feature("1 after its attack")]
    used_exe: Annotated[float, Feature("1 after its .EXE")]
    free_facing: Annotated[float, Feature("1 if a change of facing is free")]
    just_turned: Annotated[float, Feature("1 if its latest act was a change of facing")]
    stepped: Annotated[float, Feature("1 if it has just stepped, as a pick-up needs")]
    downloading: Annotated[float, Feature("1 if it has declared a download")]


class SideFacts:
    points: Annotated[float, Feature("Victory points as things stand / 8, up to 4")]
    ram: Annotated[float, Feature("RAM / 4")]
    cards_to_come: Annotated[float, Feature("The cards that it will yet play / 20")]
    decks_to_come: Annotated[float, Feature("The re-calibrations that it must yet make / 5")]
    to_order: Annotated[float, Feature("The cards that it has yet to order / 4")]


class RuleFacts:
    """The scenario's numbers, for a policy that plays several."""

    base_ram: Annotated[float, Feature("`ram.base` / 4")]
    avatar_ram: Annotated[float, Feature("`ram.avatar` / 4")]
    node_ram: Annotated[float, Feature("`ram.node` / 4")]
    noise_cost: Annotated[float, Feature("`noise.cost` / 3")]
    noise_damage: Annotated[float, Feature("`noise.damage` / 6")]
    pick_up_cost: Annotated[float, Feature("`data_cache.pick_up_cost` / 6")]
    escape_cost: Annotated[float, Feature("`data_cache.escape_cost` / 6")]
    carrier_waits: Annotated[float, Feature("1 with `data_cache.carrier_waits`")]
    interrupts: Annotated[float, Feature("1 with `interrupt.enabled`")]
    interrupt_ram: Annotated[float, Feature("`interrupt.ram` / 4")]
    slide_ram: Annotated[float, Feature("`schema_moves.slide_ram` / 4, or 0 with the rule off")]
    rotate_ram: Annotated[float, Feature("`schema_moves.rotate_ram` / 4, or 0 with the rule off")]
    shove_cost: Annotated[float, Feature("`exes.shove.cost` / 6")]
    shove_range: Annotated[float, Feature("`exes.shove.range` / 8")]
    shove_from: Annotated[float, Feature("`exes.shove.succeeds_from` / 12")]
    blink_cost: Annotated[float, Feature("`exes.blink.cost` / 6")]
    blink_distance: Annotated[float, Feature("`exes.blink.distance` / 8")]
    repair_cost: Annotated[float, Feature("`exes.repair.cost` / 6")]
    repair_stability: Annotated[float, Feature("`exes.repair.stability` / 6")]
    escape_points: Annotated[float, Feature("`victory_points.escape` / 16")]
    control_points: Annotated[float, Feature("`victory_points.control` / 16")]
    in_play_points: Annotated[float, Feature("`victory_points.function_in_play` / 16")]
    deleted_points: Annotated[float, Feature("`victory_points.functions_deleted` / 16")]
    node_points: Annotated[float, Feature("`victory_points.node` / 16")]
    pylon_points: Annotated[float, Feature("`victory_points.pylon` / 16")]


class Offset:
    forward: Annotated[float, Feature("Squares ahead of the observer / 8")]
    right: Annotated[float, Feature("Squares to its right / 8")]


class Position(Offset):
    distance: Annotated[float, Feature("Steps from the observer / 8")]
    x: Annotated[float, Feature("From -1 at the own side's edge to 1 at the enemy's")]
    y: Annotated[float, Feature("From -1 to 1, left to right for one who faces the enemy's edge")]


class ModelFacts(Position):
    """A deleted model is all zeros, and one off the server has no position or facing."""

    present: Annotated[float, Feature("1 unless it is deleted")]
    in_play: Annotated[float, Feature("1 on the server; 0 before it enters, or after it escapes")]
    faces_forward: Annotated[float, Feature("1 if it faces as the observer does, -1 if opposite")]
    faces_right: Annotated[float, Feature("1 if it faces to the observer's right, -1 left")]
    stability: Annotated[float, Feature("Stability left / 6")]
    carrier: Annotated[float, Feature("1 if it carries the cache, or has escaped with it")]
    active: Annotated[float, Feature("1 if it is being placed or activated")]
    pushing: Annotated[float, Feature("In a push, 1 if it shoves and -1 if it is shoved")]
    unplayed: Annotated[float, Feature("1 if its card is still in the deck")]
    avatar: Annotated[float, Feature("1 for an Avatar")]
    function: Annotated[float, Feature("1 for a Function")]
    may_carry: Annotated[float, Feature("1 if it may download and carry the cache")]
    full_stability: Annotated[float, Feature("Printed stability / 6")]
    cs: Annotated[float, Feature("Printed CS / 6")]
    oc: Annotated[float, Feature("Printed OC / 3")]
    armour: Annotated[float, Feature("Armour / 2")]
    range: Annotated[float, Feature("Its attack's range / 8")]
    dice: Annotated[float, Feature("Its attack's dice / 6")]
    shove: Annotated[float, Feature("1 if it has Shove")]
    blink: Annotated[float, Feature("1 if it has Blink")]
    repair: Annotated[float, Feature("1 if it has Repair")]


class Viewpoint:
    """The square and facing from which all is seen."""

    x: Annotated[float, Feature("The observer's `x`")]
    y: Annotated[float, Feature("The observer's `y`")]
    faces_x: Annotated[float, Feature("1 if it faces the way that `x` rises, -1 if opposite")]
    faces_y: Annotated[float, Feature("The same for `y`")]
    noise: Annotated[float, Feature("1 if it is in the Noise")]
    engaged: Annotated[float, Feature("1 if it is next to an enemy")]


class CacheFacts(Position):
    in_node: Annotated[float, Feature("1 until it is downloaded")]
    dropped: Annotated[float, Feature("1 while it lies on the server")]
    holder: Annotated[float, Feature("1 if the own side has it or escaped with it, -1 the enemy")]
    escaped: Annotated[float, Feature("1 once it has left the server")]


class EnemyCard:
    present: Annotated[float, Feature("1 if the deck has such a card")]
    function: Annotated[float, Feature("1 for a Function")]
    models: Annotated[float, Feature("Its models at the start, which take the next slots / 3")]
    blank: Annotated[float, Feature("1 if none is left, so that the card is a pass")]
    unplayed: Annotated[float, Feature("1 if it is still in the deck")]
    up: Annotated[float, Feature("1 if it is being played")]
    barred: Annotated[float, Feature("1 if it may not come first")]


class OwnCard(Offset, EnemyCard):
    """Its offset is that of its first model that is left."""

    place: Annotated[float, Feature("1 / its place among the cards to come; 0 if it has none")]
    avatar: Annotated[float, Feature("1 for an Avatar")]
    carrier: Annotated[float, Feature("1 if one of its models carries the cache")]


class SchemaFacts(Position):
    """Its position is that of its pylon or the Node."""

    half_length: Annotated[float, Feature("Squares from its middle to its forward edge / 2")]
    half_width: Annotated[float, Feature("And to its right edge / 2")]
    holder: Annotated[float, Feature("1 if the own side holds it, -1 if the enemy does")]
    home: Annotated[float, Feature("1 for the own side's home, -1 for the enemy's")]


class ResistorFacts(Offset):
    present: Annotated[float, Feature("1 if there is one")]


class SquareFacts(Offset):
    """All but its offset is 0 unless it is free."""

    free: Annotated[float, Feature("1 if it is on the grid, and nothing stands on it")]
    noise: Annotated[float, Feature("1 in the Noise")]
    resistor: Annotated[float, Feature("1 on a resistor")]
    engaged: Annotated[float, Feature("1 next to an enemy of the model that would move there")]


class Entities:
    game: Stage
    rules: RuleFacts
    ours: SideFacts
    theirs: SideFacts
    activation: ActivationFacts
    viewpoint: Viewpoint
    own: ModelFacts
    cache: CacheFacts
    friend: Annotated[Array[ModelFacts], MAX_MODELS]
    enemy: Annotated[Array[ModelFacts], MAX_MODELS]
    card: Annotated[Array[OwnCard], MAX_PROGRAMS]
    enemy_card: Annotated[Array[EnemyCard], MAX_PROGRAMS]
    schema: Annotated[Array[SchemaFacts], SCHEMAS]
    resistor: Annotated[Array[ResistorFacts], MAX_RESISTORS]
    # Clockwise from the observer's front: around it, or in a push around the shoved model.
    neighbour: Annotated[Array[SquareFacts], DIRECTIONS]
    landing: Annotated[Array[SquareFacts], DIRECTIONS]  # of a Blink, if the observer has it


class Planes:
    noise: Annotated[Plane, SIZE, SIZE, Feature("1 in the Noise")]
    resistor: Annotated[Plane, SIZE, SIZE, Feature("1 on a resistor")]
    pylon: Annotated[Plane, SIZE, SIZE, Feature("1 on a pylon, which blocks movement and sight")]
    node: Annotated[Plane, SIZE, SIZE, Feature("1 on the Node, which does the same")]
    holder: Annotated[Plane, SIZE, SIZE, Feature("1 on the own side's schemas, -1 on the enemy's")]
    friend: Annotated[Plane, SIZE, SIZE, Feature("1 on a model of the own side")]
    enemy: Annotated[Plane, SIZE, SIZE, Feature("1 on an enemy")]
    own: Annotated[Plane, SIZE, SIZE, Feature("1 on the observer's square")]
    stability: Annotated[Plane, SIZE, SIZE, Feature("A model's stability left / 6")]
    faces_x: Annotated[Plane, SIZE, SIZE, Feature("1 if it faces toward rising `x`, -1 falling")]
    faces_y: Annotated[Plane, SIZE, SIZE, Feature("The same for `y`")]
    cache: Annotated[Plane, SIZE, SIZE, Feature("1 where the cache is")]


class EntitiesAndBoard(Entities):
    board: Planes
