"""What a player can measure before choosing: distances, odds, and what is still affordable.

The observation and the scripted agent both read these. Routes are taken to be straight.
"""

from typing import NamedTuple

from ..kit.bits import count_bits, lowest_bit
from ..kit.events import NOBODY
from ..kit.jit import rule
from .actions import FIRST_BLINK, FIRST_ENTRY, FIRST_STEP, schema_for, step_square
from .rules.attacks import from_the_rear
from .rules.cache import is_ready_to_download
from .rules.cycles import budget
from .rules.exes import blink_square
from .rules.models import enemies_in_play, models_of, program_of, side_of
from .rules.movement import cost_to_enter, cost_to_leave
from .rules.positions import cache_square, square_of
from .rules.pylons import cost_to_capture, may_capture
from .rules.schemas import CLOCKWISE, carried, covers
from .rules.squares import in_front, in_noise, in_sight, steps
from .state import LARGE, SCHEMAS, SIZE, Cache, Exe, Game, Phase, ProgramType, Scenario

FAR = float(SIZE)
_FAR_EIGHTHS = 8 * SIZE
_PER_SPARE_CS = 1 / 8  # a goal is worth a little more for each CS that is left over


class Outlook(NamedTuple):
    """How a model would stand on a square. Distances are the steps that bring it beside a thing."""

    node: float
    cache: float
    way_out: float  # to a pylon that its side holds
    pylon: float  # to one that it may capture
    enemy: float
    capture: float  # the victory points of the best capture that it can still afford
    prize: float  # 1 if it can still afford to escape, to pick up the cache or to reach the Node
    strike: float  # the worth of its best attack from there
    hunt: float  # and of the best that it can still walk to
    threat: float  # the worth of the attacks that could reach it
    noise: float
    at_node: float


class SchemaMoveEffect(NamedTuple):
    """How a schema's move would change some distances."""

    cache: float  # of the active model
    pylon: float
    escape: float  # of the carrier to its way out; for an enemy carrier, the opposite
    friends: float  # of all other friends to the cache
    enemies: float


@rule
def _gap_in_eighths(dx: int, dy: int) -> int:
    across, down = abs(dx), abs(dy)
    return 8 * max(across, down, 1) + max(min(across, down), 1) - 9


@rule
def gap(dx: int, dy: int) -> float:
    """The steps to come beside a square, and a little more the less direct they are."""
    return _gap_in_eighths(dx, dy) / 8


@rule
def way_out(game: Game, side: int, x: int, y: int) -> float:
    nearest = FAR
    for number in range(LARGE + 1, SCHEMAS):
        pylon = game.server.schemas[number]
        if pylon.holder == side:
            nearest = min(nearest, gap(pylon.x - x, pylon.y - y))
    return nearest


@rule
def model_value(game: Game, scenario: Scenario, model: int) -> float:
    """Roughly what a model's deletion costs its side, in victory points."""
    points = scenario.points
    kind = program_of(scenario, model).kind
    worth = 2.0 if kind == ProgramType.AVATAR else 0.6
    if kind == ProgramType.FUNCTION:
        left = scenario.functions & models_of(side_of(model)) & ~game.deleted
        worth += (points.function_in_play + points.functions_deleted) / max(count_bits(left), 1)
    if game.carrier == model:
        return worth + points.escape
    return worth + (points.escape / 3 if is_ready_to_download(game, scenario, model) else 0.0)


@rule
def odds_against(game: Game, scenario: Scenario, dice: int, target: int) -> tuple[float, float]:
    """The share of its stability that it can expect to lose, and the chance that it is deleted."""
    odds = scenario.odds[dice][program_of(scenario, target).armour]
    stability = game.models[target].stability
    return odds.harm[stability], odds.deletes[stability]


@rule
def attack_strength(game: Game, scenario: Scenario, dice: int, target: int) -> float:
    """From 0 to 1: harm and deletion count alike."""
    harm, deletes = odds_against(game, scenario, dice, target)
    return (harm + deletes) / 2


@rule
def attack_worth(game: Game, scenario: Scenario, dice: int, target: int) -> float:
    """In victory points, roughly."""
    return model_value(game, scenario, target) * attack_strength(game, scenario, dice, target)


@rule
def affordable(spare: int) -> float:
    return 1 + spare * _PER_SPARE_CS if spare >= 0 else 0.0


@rule
def exposure(reach: int, distance: int) -> float:
    """From 0 beyond an enemy's CS and range together, to 1 well within them."""
    return min(max(reach + 1 - distance, 0), 5) * 0.2


@rule
def capture_value(game: Game, scenario: Scenario, number: int) -> float:
    """What a capture adds to the lead."""
    points = scenario.points.node if number == LARGE else scenario.points.pylon
    return points * (1.0 if game.server.schemas[number].holder == NOBODY else 2.0)


@rule
def distances(game: Game, model: int, x: int, y: int) -> tuple[float, float, float, float, float]:
    """The first five of an `Outlook`."""
    side = side_of(model)
    node = game.server.schemas[LARGE]
    cache = 0.0
    if game.carrier != model and game.cache < Cache.ESCAPED:
        cache_x, cache_y = cache_square(game)
        cache = gap(cache_x - x, cache_y - y)
    to_exit = pylon = enemy = _FAR_EIGHTHS
    for number in range(LARGE + 1, SCHEMAS):
        schema = game.server.schemas[number]
        distance = _gap_in_eighths(schema.x - x, schema.y - y)
        to_exit = min(to_exit, distance + _FAR_EIGHTHS * int(schema.holder != side))
        pylon = min(pylon, distance + _FAR_EIGHTHS * int(not may_capture(game, side, number)))
    enemies = enemies_in_play(game, model)
    while enemies:
        figure = game.models[lowest_bit(enemies)]
        enemies &= enemies - 1
        enemy = min(enemy, _gap_in_eighths(figure.x - x, figure.y - y))
    return gap(node.x - x, node.y - y), cache, to_exit / 8, pylon / 8, enemy / 8


@rule
def prize(
    game: Game, scenario: Scenario, model: int, cache: float, to_exit: float, cs: int
) -> float:
    if game.carrier == model:
        return affordable(cs - int(to_exit) - scenario.escape_cost)
    if (
        game.carrier != NOBODY
        or game.cache == Cache.ABSENT
        or not program_of(scenario, model).may_carry
    ):
        return 0.0
    return affordable(cs - int(cache) - scenario.pick_up_cost * int(game.cache == Cache.DROPPED))


@rule
def _fight(
    game: Game, scenario: Scenario, model: int, x: int, y: int, cs: int, armed: bool
) -> tuple[float, float, float]:
    """The `strike`, `hunt` and `threat` of an `Outlook`."""
    program = program_of(scenario, model)
    strike = hunt = threat = 0.0
    enemies = enemies_in_play(game, model)
    while enemies:
        enemy = lowest_bit(enemies)
        enemies &= enemies - 1
        rival = program_of(scenario, enemy)
        dx, dy = game.models[enemy].x - x, game.models[enemy].y - y
        distance = steps(dx, dy)
        danger = attack_strength(game, scenario, rival.dice, model)
        threat += danger * exposure(rival.cs + rival.reach, distance)
        if armed and distance <= program.reach + cs:
            dice = program.dice + int(from_the_rear(game, enemy, x, y))
            worth = attack_worth(game, scenario, dice, enemy)
            hunt = max(hunt, worth * affordable(cs - max(distance - program.reach, 0)))
            if worth > strike and distance <= program.reach and in_sight(game, model, x, y, dx, dy):
                strike = worth
    return strike, hunt, threat * model_value(game, scenario, model)


@rule
def _best_capture(game: Game, scenario: Scenario, side: int, x: int, y: int, cs: int) -> float:
    best = 0.0
    for number in range(SCHEMAS):
        schema = game.server.schemas[number]
        spare = cs - int(gap(schema.x - x, schema.y - y)) - cost_to_capture(game, number)
        if spare >= 0 and may_capture(game, side, number):
            best = max(best, capture_value(game, scenario, number) * affordable(spare))
    return best


@rule
def outlook_at(
    game: Game, scenario: Scenario, model: int, x: int, y: int, cs: int, armed: bool
) -> Outlook:
    """With `cs` left to spend, and `armed` if it has not attacked."""
    node, cache, to_exit, pylon, enemy = distances(game, model, x, y)
    capture = _best_capture(game, scenario, side_of(model), x, y, cs)
    goal = prize(game, scenario, model, cache, to_exit, cs)
    strike, hunt, threat = _fight(game, scenario, model, x, y, cs, armed)
    noise = float(int(in_noise(game, x, y)))
    at_node = float(int(node == 0))
    return Outlook(
        node, cache, to_exit, pylon, enemy, capture, goal, strike, hunt, threat, noise, at_node
    )


@rule
def outlook_at_rest(
    game: Game, scenario: Scenario, model: int, x: int, y: int, armed: bool
) -> Outlook:
    """For a model that goes no further: its `capture`, `prize` and `hunt` are left at 0."""
    node, cache, to_exit, pylon, enemy = distances(game, model, x, y)
    strike, _, threat = _fight(game, scenario, model, x, y, 0, armed)
    noise = float(int(in_noise(game, x, y)))
    at_node = float(int(node == 0))
    return Outlook(
        node, cache, to_exit, pylon, enemy, 0.0, 0.0, strike, 0.0, threat, noise, at_node
    )


@rule
def cs_and_attack(game: Game, scenario: Scenario, model: int) -> tuple[int, bool]:
    """The CS that a model can spend, and whether it may attack: now, or in its next activation."""
    if game.phase == Phase.ACTIVATE and model == game.now.model:
        return budget(game), not game.now.attacked
    program = program_of(scenario, model)
    return program.cs + min(program.oc, game.ram[program.side]), True


@rule
def current_outlook(game: Game, scenario: Scenario, model: int) -> Outlook:
    x, y = square_of(game, model)
    cs, armed = cs_and_attack(game, scenario, model)
    return outlook_at(game, scenario, model, x, y, cs, armed)


@rule
def destination(game: Game, scenario: Scenario, action: int) -> tuple[int, int, int]:
    """The square of a legal step, Blink or entry, and its cost."""
    if action >= FIRST_ENTRY:
        pylon = game.server.schemas[schema_for(game.mover, action - FIRST_ENTRY + 1)]
        return pylon.x, pylon.y, 0
    if action >= FIRST_BLINK:
        x, y = blink_square(game, scenario, action - FIRST_BLINK)
        return x, y, scenario.exe_costs[Exe.BLINK.value]
    x, y = step_square(game, action - FIRST_STEP)
    if game.phase == Phase.PLACE:
        return x, y, 0
    figure = game.models[game.now.model]
    return x, y, cost_to_leave(game, figure.x, figure.y) + cost_to_enter(game, scenario, x, y)


@rule
def facing_outlook(game: Game, scenario: Scenario, facing: int) -> tuple[float, float]:
    """The active model's best attack with a facing, and the worth of the attacks on its rear."""
    model = game.now.model
    figure = game.models[model]
    reach = program_of(scenario, model).reach
    strike = rear = 0.0
    enemies = enemies_in_play(game, model)
    while enemies:
        enemy = lowest_bit(enemies)
        enemies &= enemies - 1
        dx, dy = game.models[enemy].x - figure.x, game.models[enemy].y - figure.y
        if not in_front(facing, dx, dy):
            rival = program_of(scenario, enemy)
            from_behind = attack_strength(game, scenario, rival.dice + 1, model)
            from_ahead = attack_strength(game, scenario, rival.dice, model)
            rear += (from_behind - from_ahead) * exposure(rival.cs + rival.reach, steps(dx, dy))
        elif (
            steps(dx, dy) <= reach
            and not game.now.attacked
            and in_sight(game, model, figure.x, figure.y, dx, dy)
        ):
            dice = dice_against(game, scenario, enemy)
            strike = max(strike, attack_worth(game, scenario, dice, enemy))
    return strike, rear * model_value(game, scenario, model)


@rule
def dice_against(game: Game, scenario: Scenario, target: int) -> int:
    """Of the active model's attack."""
    figure = game.models[game.now.model]
    rear = from_the_rear(game, target, figure.x, figure.y)
    return program_of(scenario, game.now.model).dice + int(rear)


@rule
def _nearest_pylon(game: Game, model: int, held: bool, number: int, move: int) -> float:
    """The change in a model's distance to a pylon that its side holds, or else may capture."""
    moved = game.server.schemas[number]
    figure = game.models[model]
    side = side_of(model)
    x, y = carried(moved, move, figure.x, figure.y)
    counts = moved.holder == side if held else may_capture(game, side, number)
    if x == figure.x and y == figure.y and (move >= CLOCKWISE or number == LARGE or not counts):
        return 0.0
    before = after = FAR
    for other in range(LARGE + 1, SCHEMAS):
        pylon = game.server.schemas[other]
        if pylon.holder == side if held else may_capture(game, side, other):
            to_x, to_y = pylon.x, pylon.y
            if other == number:
                to_x, to_y = carried(moved, move, pylon.x, pylon.y)
            before = min(before, gap(pylon.x - figure.x, pylon.y - figure.y))
            after = min(after, gap(to_x - x, to_y - y))
    return after - before


@rule
def riders_of(game: Game, number: int) -> int:
    schema = game.server.schemas[number]
    riders = 0
    models = game.in_play
    while models:
        model = lowest_bit(models)
        models &= models - 1
        riders |= int(covers(schema, game.models[model].x, game.models[model].y)) << model
    return riders


@rule
def schema_move_effect(game: Game, number: int, move: int, riders: int) -> SchemaMoveEffect:
    schema = game.server.schemas[number]
    active = game.now.model
    cache_x, cache_y = cache_square(game)
    to_x, to_y = carried(schema, move, cache_x, cache_y)
    own = friends = enemies = escape = 0.0
    models = game.in_play if to_x != cache_x or to_y != cache_y else riders
    while models:
        model = lowest_bit(models)
        models &= models - 1
        figure = game.models[model]
        x, y = carried(schema, move, figure.x, figure.y)
        if x - figure.x != to_x - cache_x or y - figure.y != to_y - cache_y:
            change = gap(to_x - x, to_y - y) - gap(cache_x - figure.x, cache_y - figure.y)
            if model == active:
                own = change
            elif side_of(model) == game.playing:
                friends += change
            else:
                enemies += change
    if game.cache == Cache.CARRIED:
        escape = _nearest_pylon(game, game.carrier, True, number, move)
        escape *= 1 if side_of(game.carrier) == game.playing else -1
    pylon = _nearest_pylon(game, active, False, number, move)
    return SchemaMoveEffect(own, pylon, escape, friends, enemies)
