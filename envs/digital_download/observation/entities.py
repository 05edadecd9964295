"""The observer `entities`: every piece and card that a side may know."""

from ...kit.bits import count_bits, has, lowest_bit
from ...kit.events import NOBODY
from ...kit.features import clip
from ...kit.jit import rule
from ...kit.records import Array
from ..actions import schema_for
from ..rules.decks import cards_from
from ..rules.ending import victory_points
from ..rules.layout import MIDDLE
from ..rules.models import is_engaged, models_left, models_of, program_of, side_of
from ..rules.positions import cache_square, is_placed, square_of
from ..rules.squares import DIRECTIONS, EAST, in_noise, is_free, offset, steps
from ..rules.turns import is_activating
from ..state import (
    MAX_MODELS,
    SCHEMAS,
    SIZE,
    Activation,
    Cache,
    Exe,
    Game,
    Ground,
    Phase,
    Program,
    ProgramType,
    Scenario,
)
from .entity_features import (
    ActivationFacts,
    CacheFacts,
    EnemyCard,
    Entities,
    ModelFacts,
    OwnCard,
    Position,
    RuleFacts,
    SchemaFacts,
    SideFacts,
    SquareFacts,
    Stage,
    Viewpoint,
)
from .frames import (
    PER_STEP,
    Frame,
    allegiance,
    bearing,
    facing_for_side,
    frame_of,
    square_for_side,
    viewing_model,
)

_SIXTH = 1 / 6
_THIRD = 1 / 3


@rule
def observe_entities(game: Game, scenario: Scenario, agent: int, out: Entities) -> None:
    model = viewing_model(game, scenario, agent)
    frame = frame_of(game, model)
    _fill_stage(game, agent, frame.side, out.game)
    _fill_rules(scenario, out.rules)
    _fill_side(game, scenario, frame.side, out.ours)
    _fill_side(game, scenario, 1 - frame.side, out.theirs)
    if is_activating(game):
        _fill_activation(game.now, out.activation)
    _fill_viewpoint(game, frame, model, out.viewpoint)
    _fill_cache(game, frame, out.cache)
    _fill_models(game, scenario, frame, frame.side, out.friend)
    _fill_models(game, scenario, frame, 1 - frame.side, out.enemy)
    out.own = out.friend[model % MAX_MODELS]
    for card in range(scenario.agent_count[frame.side]):
        _fill_own_card(game, scenario, frame, card, out.card[card])
    for card in range(scenario.agent_count[1 - frame.side]):
        _fill_card(game, scenario, 1 - frame.side, card, out.enemy_card[card])
    for slot in range(SCHEMAS):
        _fill_schema(game, frame, schema_for(frame.side, slot), out.schema[slot])
    for number in range(game.server.resistor_count):
        resistor = game.server.resistors[number]
        seen = out.resistor[number]
        seen.present = 1.0
        seen.forward, seen.right = bearing(frame, resistor.x, resistor.y)
    moving = game.now.shoved if game.phase == Phase.PUSH and agent == game.acting else model
    _fill_squares(game, frame, moving, 1, out.neighbour)
    if has(program_of(scenario, model).exes, Exe.BLINK.value):
        _fill_squares(game, frame, model, scenario.blink_distance, out.landing)


@rule
def _fill_stage(game: Game, agent: int, side: int, out: Stage) -> None:
    out.started = game.starter == side
    if game.over:
        out.over = 1.0
        return
    out.deciding = game.acting == agent
    out.our_move = game.mover == side
    out.our_card = game.playing == side
    out.order = game.phase == Phase.ORDER
    out.enter = game.phase == Phase.ENTER
    out.place = game.phase == Phase.PLACE
    out.activate = game.phase == Phase.ACTIVATE
    out.interrupt = game.phase == Phase.INTERRUPT
    out.push = game.phase == Phase.PUSH


@rule
def _fill_rules(scenario: Scenario, out: RuleFacts) -> None:
    out.base_ram = scenario.base_ram / 4
    out.avatar_ram = scenario.avatar_ram / 4
    out.node_ram = scenario.node_ram / 4
    out.noise_cost = scenario.noise_cost * _THIRD
    out.noise_damage = scenario.noise_damage * _SIXTH
    out.pick_up_cost = scenario.pick_up_cost * _SIXTH
    out.escape_cost = scenario.escape_cost * _SIXTH
    out.carrier_waits = scenario.carrier_waits
    out.interrupts = scenario.interrupts
    out.interrupt_ram = scenario.interrupt_ram / 4
    if scenario.schema_moves:
        out.slide_ram = scenario.slide_ram / 4
        out.rotate_ram = scenario.rotate_ram / 4
    out.shove_cost = scenario.exe_costs[Exe.SHOVE.value] * _SIXTH
    out.shove_range = scenario.shove_range * PER_STEP
    out.shove_from = scenario.shove_from * (1 / 12)
    out.blink_cost = scenario.exe_costs[Exe.BLINK.value] * _SIXTH
    out.blink_distance = scenario.blink_distance * PER_STEP
    out.repair_cost = scenario.exe_costs[Exe.REPAIR.value] * _SIXTH
    out.repair_stability = scenario.repair_stability * _SIXTH
    points = scenario.points
    out.escape_points = points.escape / 16
    out.control_points = points.control / 16
    out.in_play_points = points.function_in_play / 16
    out.deleted_points = points.functions_deleted / 16
    out.node_points = points.node / 16
    out.pylon_points = points.pylon / 16


@rule
def _fill_side(game: Game, scenario: Scenario, side: int, out: SideFacts) -> None:
    deck = game.decks[side]
    out.points = clip(victory_points(game, scenario, side) / 8)  # they follow from other features
    out.ram = game.ram[side] / 4
    out.cards_to_come = deck.to_come / 20
    out.decks_to_come = (scenario.recalibrations - deck.recalibrations) / 5
    out.to_order = (scenario.agent_count[side] - deck.ordered) / 4


@rule
def _fill_activation(now: Activation, out: ActivationFacts) -> None:
    out.cs = now.cs * _SIXTH
    out.overclocks = now.overclocks * _THIRD
    out.acted = now.acted
    out.attacked = now.attacked
    out.used_exe = now.used_exe
    out.free_facing = now.free_facing
    out.just_turned = now.just_turned
    out.stepped = now.stepped
    out.downloading = now.downloading


@rule
def _from_middle(side: int, x: int, y: int) -> tuple[float, float]:
    column, row = square_for_side(side, x, y)
    return (column - MIDDLE) * PER_STEP, (row - MIDDLE) * PER_STEP


@rule
def _fill_position(frame: Frame, x: int, y: int, out: Position) -> None:
    out.forward, out.right = bearing(frame, x, y)
    out.distance = steps(x - frame.x, y - frame.y) * PER_STEP
    out.x, out.y = _from_middle(frame.side, x, y)


@rule
def _fill_viewpoint(game: Game, frame: Frame, model: int, out: Viewpoint) -> None:
    out.x, out.y = _from_middle(frame.side, frame.x, frame.y)
    out.faces_x, out.faces_y = facing_for_side(frame.side, frame.facing)
    out.noise = in_noise(game, frame.x, frame.y)
    out.engaged = is_engaged(game, model, frame.x, frame.y)


@rule
def _fill_cache(game: Game, frame: Frame, out: CacheFacts) -> None:
    out.in_node = game.cache == Cache.IN_NODE
    out.dropped = game.cache == Cache.DROPPED
    out.escaped = game.cache == Cache.ESCAPED
    if game.carrier != NOBODY:
        out.holder = allegiance(frame.side, side_of(game.carrier))
    if game.cache < Cache.ESCAPED:
        x, y = cache_square(game)
        _fill_position(frame, x, y, out)


@rule
def _fill_printed_values(program: Program, out: ModelFacts) -> None:
    out.avatar = program.kind == ProgramType.AVATAR
    out.function = program.kind == ProgramType.FUNCTION
    out.may_carry = program.may_carry
    out.full_stability = program.stability * _SIXTH
    out.cs = program.cs * _SIXTH
    out.oc = program.oc * _THIRD
    out.armour = program.armour / 2
    out.range = program.reach * PER_STEP
    out.dice = program.dice * _SIXTH
    out.shove = has(program.exes, Exe.SHOVE.value)
    out.blink = has(program.exes, Exe.BLINK.value)
    out.repair = has(program.exes, Exe.REPAIR.value)


@rule
def _unplayed_cards(game: Game, scenario: Scenario, side: int) -> int:
    """As a set, which tells nothing of their order."""
    deck = game.decks[side]
    return cards_from(deck, deck.played, scenario.agent_count[side])


@rule
def _fill_models(
    game: Game, scenario: Scenario, frame: Frame, side: int, slots: Array[ModelFacts]
) -> None:
    unplayed = _unplayed_cards(game, scenario, side)
    someone_acts = is_activating(game) or game.phase == Phase.PLACE
    escaped = 1 << game.carrier if game.cache == Cache.ESCAPED else 0
    models = (models_left(game) | escaped) & models_of(side)
    while models:
        model = lowest_bit(models)
        models &= models - 1
        figure = game.models[model]
        program = program_of(scenario, model)
        out = slots[model - side * MAX_MODELS]
        _fill_printed_values(program, out)
        out.present = 1.0
        out.in_play = has(game.in_play, model)
        out.stability = figure.stability * _SIXTH
        out.carrier = game.carrier == model
        out.active = someone_acts and game.now.model == model
        out.unplayed = has(unplayed, program.slot)
        if game.phase == Phase.PUSH:
            out.pushing = int(model == game.now.shover) - int(model == game.now.shoved)
        if is_placed(game, model):
            _fill_position(frame, figure.x, figure.y, out)
            right, back = offset(figure.facing - frame.facing)
            out.faces_forward, out.faces_right = -back, right


@rule
def _fill_card(game: Game, scenario: Scenario, side: int, card: int, out: EnemyCard) -> None:
    """What both sides know of it."""
    deck = game.decks[side]
    program = scenario.programs[scenario.first_agent[side] + card]
    out.present = 1.0
    out.function = program.kind == ProgramType.FUNCTION
    out.models = count_bits(program.models) * _THIRD
    out.blank = program.models & models_left(game) == 0
    out.unplayed = has(_unplayed_cards(game, scenario, side), card)
    if deck.played == 0:
        out.barred = deck.barred == card
    elif side == game.playing and game.phase != Phase.ORDER and not game.over:
        out.up = deck.cards[deck.played - 1] == card


@rule
def _fill_own_card(game: Game, scenario: Scenario, frame: Frame, card: int, out: OwnCard) -> None:
    _fill_card(game, scenario, frame.side, card, out)
    deck = game.decks[frame.side]
    for place in range(deck.played, deck.ordered):
        if deck.cards[place] == card:
            out.place = 1 / (place - deck.played + 1)
    program = scenario.programs[scenario.first_agent[frame.side] + card]
    out.avatar = program.kind == ProgramType.AVATAR
    left = program.models & models_left(game)
    if left:
        out.carrier = game.carrier != NOBODY and has(left, game.carrier)
        x, y = square_of(game, lowest_bit(left))
        out.forward, out.right = bearing(frame, x, y)


@rule
def _fill_schema(game: Game, frame: Frame, number: int, out: SchemaFacts) -> None:
    schema = game.server.schemas[number]
    _fill_position(frame, schema.x, schema.y, out)
    sideways = frame.facing & EAST
    out.half_length = (schema.across if sideways else schema.down) / 2
    out.half_width = (schema.down if sideways else schema.across) / 2
    out.holder = allegiance(frame.side, schema.holder)
    out.home = int(number == game.homes[frame.side]) - int(number == game.homes[1 - frame.side])


@rule
def _fill_squares(
    game: Game, frame: Frame, model: int, distance: int, slots: Array[SquareFacts]
) -> None:
    """The eight at a distance from a model."""
    from_x, from_y = square_of(game, model)
    for turn in range(DIRECTIONS):
        dx, dy = offset(frame.facing + turn)
        x, y = from_x + distance * dx, from_y + distance * dy
        out = slots[turn]
        out.forward, out.right = bearing(frame, x, y)
        if is_free(game, x, y):
            out.free = 1.0
            out.noise = in_noise(game, x, y)
            out.resistor = game.ground[x * SIZE + y] == Ground.RESISTOR.value
            out.engaged = is_engaged(game, model, x, y)
