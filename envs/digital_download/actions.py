"""The action space: its names, which are legal, and what each does.

Directions are from the facing of the model that acts. The schemas `near_N` began on the half of
the side that decides, and `far_N` on the other.
"""

from ..kit.bits import has, lowest_bit
from ..kit.events import Log, emit
from ..kit.game import PASS
from ..kit.jit import rule
from .events import Kind
from .rules import cache, exes, movement, pylons, schemas, turns
from .rules.attacks import attack, may_attack
from .rules.cycles import budget
from .rules.decks import candidates, put_card
from .rules.models import enemies_in_play, models_of, push
from .rules.setup import set_up
from .rules.squares import DIRECTIONS, is_free, offset
from .state import (
    ACTIONS,
    HALF,
    LARGE,
    MAX_MODELS,
    MAX_PROGRAMS,
    SCHEMAS,
    Exe,
    Game,
    Phase,
    Scenario,
)

_TURNS = (
    "forward",
    "forward_right",
    "right",
    "back_right",
    "back",
    "back_left",
    "left",
    "forward_left",
)
SCHEMA_NAMES = ("large", *(f"{half}_{n + 1}" for half in ("near", "far") for n in range(HALF)))
_MOVES = (*(f"slide_{{}}_{turn}" for turn in _TURNS[::2]), "rotate_{}_right", "rotate_{}_left")
MOVES = len(_MOVES)


def _each_way(verb: str, meaning: str, turns: tuple[str, ...] = _TURNS) -> dict[str, str]:
    return dict.fromkeys((f"{verb}_{turn}" for turn in turns), meaning)


def _each_model(verb: str, meaning: str) -> dict[str, str]:
    return dict.fromkeys((f"{verb}_{slot}" for slot in range(MAX_MODELS)), meaning)


MEANINGS = {
    "pass": "End the activation, or let a download go on",
    "capture": "Capture the adjacent pylon or Node",
    "download": "Spend the activation on a download",
    "pick_up": "Pick up the cache",
    "escape": "Leave the server with the cache",
    **_each_way("step", "Step that way, or enter on that side of the pylon"),
    **_each_way("blink", "Blink that way"),
    **{f"enter_{name}": "Enter beside that schema's pylon" for name in SCHEMA_NAMES[1:]},
    **_each_way("face", "Change facing", _TURNS[2::2]),
    **_each_model("attack_enemy", "Attack that model"),
    **_each_model("shove_enemy", "Shove that model"),
    **_each_way("push", "Push the shoved model that way"),
    **_each_model("repair_friend", "Repair that model"),
    **_each_model("interrupt_with", "That model Shoves the downloader"),
    **{
        f"card_{slot}": "That program's card comes next in the deck" for slot in range(MAX_PROGRAMS)
    },
    **{
        move.format(name): "Slide or rotate that schema" for name in SCHEMA_NAMES for move in _MOVES
    },
}
NAMES = tuple(MEANINGS)
CAPTURE, DOWNLOAD, PICK_UP, ESCAPE, FIRST_STEP = range(1, 6)
FIRST_BLINK = NAMES.index("blink_forward")
FIRST_ENTRY = NAMES.index("enter_near_1")
FIRST_FACING = NAMES.index("face_right")
FIRST_ATTACK = NAMES.index("attack_enemy_0")
FIRST_SHOVE = NAMES.index("shove_enemy_0")
FIRST_PUSH = NAMES.index("push_forward")
FIRST_REPAIR = NAMES.index("repair_friend_0")
FIRST_INTERRUPT = NAMES.index("interrupt_with_0")
FIRST_CARD = NAMES.index("card_0")
FIRST_SCHEMA_MOVE = NAMES.index("slide_large_forward")


@rule
def schema_for(side: int, slot: int) -> int:
    """The schema that a side knows by one of SCHEMA_NAMES."""
    if side == 0 or slot == LARGE:
        return slot
    return slot + HALF if slot <= HALF else slot - HALF


@rule
def schema_move(game: Game, slot: int, kind: int) -> tuple[int, int]:
    """The schema and the move, as the rules number them."""
    number = schema_for(game.playing, slot)
    if kind < 4:
        return number, (game.models[game.now.model].facing + 2 * kind) & 7
    return number, schemas.CLOCKWISE if kind == 4 else schemas.ANTICLOCKWISE


@rule
def turn_of(action: int) -> int:
    """A change of facing, in eighths."""
    return 2 * (action - FIRST_FACING + 1)


@rule
def _offer(game: Game, action: int, legal: bool) -> None:
    game.options[action] = int(legal)
    game.choices += int(legal)


@rule
def offer_cards(game: Game, scenario: Scenario) -> None:
    deck = game.decks[game.mover]
    cards = candidates(deck, deck.ordered, scenario.agent_count[game.mover])
    game.choices = 0
    for card in range(MAX_PROGRAMS):
        _offer(game, FIRST_CARD + card, has(cards, card))


@rule
def find_options(game: Game, scenario: Scenario) -> None:
    now = game.now
    game.choices = 0
    for action in range(ACTIONS):
        game.options[action] = 0
    if game.phase == Phase.ACTIVATE:
        _offer_acts(game, scenario)
        _offer_movement(game, scenario)
        _offer_targets(game, scenario)
        if scenario.schema_moves and game.ram[game.playing]:
            _offer_schema_moves(game, scenario)
    elif game.phase == Phase.ORDER:
        offer_cards(game, scenario)
    elif game.phase == Phase.ENTER:
        for slot in range(1, SCHEMAS):
            legal = pylons.may_enter_at(game, scenario, game.acting, schema_for(game.mover, slot))
            _offer(game, FIRST_ENTRY + slot - 1, legal)
    elif game.phase == Phase.PLACE:
        for turn in range(DIRECTIONS):
            _offer(game, FIRST_STEP + turn, is_free(game, *step_square(game, turn)))
    elif game.phase == Phase.PUSH:
        for turn in range(DIRECTIONS):
            direction = game.models[now.shover].facing + turn
            _offer(game, FIRST_PUSH + turn, exes.may_push(game, now.shover, now.shoved, direction))
    else:
        _offer_interrupts(game, scenario)


@rule
def step_square(game: Game, turn: int) -> tuple[int, int]:
    figure = game.models[game.now.model]
    dx, dy = offset(figure.facing + turn)
    return figure.x + dx, figure.y + dy


@rule
def _offer_acts(game: Game, scenario: Scenario) -> None:
    model = game.now.model
    beside = pylons.schema_beside(game, game.models[model].x, game.models[model].y)
    _offer(game, PASS, True)
    if beside >= LARGE and pylons.may_capture(game, game.playing, beside):
        _offer(game, CAPTURE, pylons.cost_to_capture(game, beside) <= budget(game))
    _offer(game, DOWNLOAD, not game.now.acted and cache.is_ready_to_download(game, scenario, model))
    _offer(game, PICK_UP, cache.may_pick_up(game, scenario))
    _offer(game, ESCAPE, cache.may_escape(game, scenario, beside))


@rule
def _offer_movement(game: Game, scenario: Scenario) -> None:
    figure = game.models[game.now.model]
    spare = budget(game) - movement.cost_to_leave(game, figure.x, figure.y)
    blinks = exes.may_use(game, scenario, Exe.BLINK.value)
    for turn in range(DIRECTIONS):
        x, y = step_square(game, turn)
        if is_free(game, x, y):
            _offer(game, FIRST_STEP + turn, movement.cost_to_enter(game, scenario, x, y) <= spare)
        if blinks:
            x, y = exes.blink_square(game, scenario, turn)
            _offer(game, FIRST_BLINK + turn, is_free(game, x, y))
    for action in range(FIRST_FACING, FIRST_ATTACK):
        _offer(game, action, movement.may_face(game))


@rule
def _offer_targets(game: Game, scenario: Scenario) -> None:
    model = game.now.model
    shoves = exes.may_use(game, scenario, Exe.SHOVE.value)
    enemies = enemies_in_play(game, model)
    while enemies:
        enemy = lowest_bit(enemies)
        enemies &= enemies - 1
        slot = enemy % MAX_MODELS
        if not game.now.attacked:
            _offer(game, FIRST_ATTACK + slot, may_attack(game, scenario, enemy))
        if shoves:
            _offer(game, FIRST_SHOVE + slot, exes.may_shove(game, scenario, model, enemy))
    if exes.may_use(game, scenario, Exe.REPAIR.value):
        friends = game.in_play & models_of(game.playing)
        while friends:
            friend = lowest_bit(friends)
            friends &= friends - 1
            damaged = exes.repairable(game, scenario, friend) > 0
            _offer(game, FIRST_REPAIR + friend % MAX_MODELS, damaged)


@rule
def _offer_schema_moves(game: Game, scenario: Scenario) -> None:
    for slot in range(SCHEMAS):
        for kind in range(MOVES):
            legal = schemas.may_move(game, scenario, *schema_move(game, slot, kind))
            _offer(game, FIRST_SCHEMA_MOVE + slot * MOVES + kind, legal)


@rule
def _offer_interrupts(game: Game, scenario: Scenario) -> None:
    _offer(game, PASS, True)
    shovers = enemies_in_play(game, game.now.model)
    while shovers:
        shover = lowest_bit(shovers)
        shovers &= shovers - 1
        legal = cache.may_interrupt(game, scenario, shover, game.now.model)
        _offer(game, FIRST_INTERRUPT + shover % MAX_MODELS, legal)


@rule
def carry_out(game: Game, scenario: Scenario, log: Log) -> None:
    now = game.now
    action = game.action
    game.action = PASS  # it may be a card, which is a secret
    ends = False
    if game.phase == Phase.ACTIVATE:
        ends = _act(game, scenario, action, log)
    elif game.phase == Phase.ORDER:
        deck = game.decks[game.mover]
        put_card(deck, deck.ordered, action - FIRST_CARD, scenario.agent_count[game.mover])
        deck.ordered += 1
        game.phase = Phase.BETWEEN
    elif game.phase == Phase.ENTER:
        turns.next_to_enter(game, scenario, schema_for(game.mover, action - FIRST_ENTRY + 1), log)
    elif game.phase == Phase.PLACE:
        turns.next_to_enter(game, scenario, pylons.enter(game, action - FIRST_STEP, log), log)
    elif game.phase == Phase.PUSH:
        dx, dy = offset(game.models[now.shover].facing + action - FIRST_PUSH)
        push(game, now.shoved, dx, dy, log)
        game.phase = Phase.ACTIVATE
        ends = now.downloading
        if ends:
            emit(log, Kind.DOWNLOAD_STOPPED, now.model)
    elif game.phase == Phase.INTERRUPT:
        shover = game.mover * MAX_MODELS + action - FIRST_INTERRUPT
        ends = action == PASS or not cache.interrupt(game, scenario, shover, log)
        if ends:
            cache.complete_download(game, log)
    else:
        set_up(game, scenario, log)
    if ends:
        turns.end_activation(game, scenario, log)


@rule
def _act(game: Game, scenario: Scenario, action: int, log: Log) -> bool:
    """Says whether the activation is over."""
    friends = game.playing * MAX_MODELS
    enemies = (1 - game.playing) * MAX_MODELS
    game.now.acted = True
    game.now.just_turned = FIRST_FACING <= action < FIRST_ATTACK
    if action >= FIRST_SCHEMA_MOVE:
        number, move = schema_move(game, *divmod(action - FIRST_SCHEMA_MOVE, MOVES))
        schemas.move_schema(game, scenario, number, move, log)
    elif action >= FIRST_REPAIR:
        exes.repair(game, scenario, friends + action - FIRST_REPAIR, log)
    elif action >= FIRST_SHOVE:
        exes.use(game, scenario, Exe.SHOVE.value, log)
        cost = scenario.exe_costs[Exe.SHOVE.value]
        exes.shove(game, scenario, game.now.model, enemies + action - FIRST_SHOVE, cost, log)
    elif action >= FIRST_ATTACK:
        attack(game, scenario, enemies + action - FIRST_ATTACK, log)
    elif action >= FIRST_FACING:
        movement.change_facing(game, turn_of(action), log)
    elif action >= FIRST_BLINK:
        exes.blink(game, scenario, action - FIRST_BLINK, log)
    elif action >= FIRST_STEP:
        movement.step(game, scenario, action - FIRST_STEP, log)
    elif action == CAPTURE:
        pylons.capture(game, log)
    elif action == DOWNLOAD:
        cache.declare_download(game, scenario, log)
    elif action == PICK_UP:
        cache.pick_up(game, scenario, log)
    elif action == ESCAPE:
        cache.escape(game, scenario, log)
    return action in (PASS, ESCAPE)
