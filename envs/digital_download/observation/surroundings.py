"""The features that describe the game, from one model's square and facing."""

from typing import NamedTuple

from ...kit.bits import count_bits, has, lowest_bit
from ...kit.events import NOBODY
from ...kit.features import clip
from ...kit.jit import rule
from .. import forecast
from ..actions import CAPTURE, schema_for
from ..forecast import Outlook
from ..rules import pylons
from ..rules.cache import is_ready_to_download, may_interrupt
from ..rules.cycles import budget, overclocks_for
from ..rules.ending import lead_of
from ..rules.layout import MIDDLE
from ..rules.models import enemies_in_play, is_engaged, models_left, models_of, program_of, side_of
from ..rules.squares import NORTH, is_free, offset, turned
from ..state import (
    LARGE,
    MAX_MODELS,
    SCHEMAS,
    SIZE,
    Cache,
    Exe,
    Game,
    Ground,
    Phase,
    ProgramType,
    Scenario,
    Side,
)
from .choices import describe_choices
from .features import (
    PER_POINT,
    PER_STEP,
    WINDOW,
    Card,
    Clock,
    Collective,
    Figure,
    Observation,
    Own,
    Situation,
    State,
)


class Frame(NamedTuple):
    x: int
    y: int
    facing: int
    side: int


@rule
def _bearing(frame: Frame, x: int, y: int) -> tuple[float, float]:
    right, back = turned(x - frame.x, y - frame.y, -frame.facing)
    return -back * PER_STEP, right * PER_STEP


@rule
def _roughness(game: Game, square: int) -> float:
    ground = game.ground[square]
    return 1.0 if ground == Ground.NOISE.value else 0.5 * int(ground == Ground.RESISTOR.value)


@rule
def _place_in_deck(game: Game, scenario: Scenario, program: int, secret: bool) -> float:
    side, card = scenario.programs[program].side, scenario.programs[program].slot
    deck = game.decks[side]
    for place in range(deck.played, scenario.agent_count[side] if secret else deck.ordered):
        if deck.cards[place] == card:
            return 1.0 if secret else 1 / (place - deck.played + 1)
    return 0.0


@rule
def _fill_clock(game: Game, scenario: Scenario, side: int, out: Clock) -> None:
    stage, lead = game.phase, lead_of(game, scenario, side)
    out.order, out.enter = stage == Phase.ORDER, stage == Phase.ENTER or stage == Phase.PLACE
    out.activate, out.interrupt, out.push = (
        stage == Phase.ACTIVATE,
        stage == Phase.INTERRUPT,
        stage == Phase.PUSH,
    )
    out.cache_in_node, out.cache_dropped = game.cache == Cache.IN_NODE, game.cache == Cache.DROPPED
    out.lead, out.ahead = clip(lead / 8), int(lead > 0) - int(lead < 0)


@rule
def _fill_collective(game: Game, scenario: Scenario, side: int, out: Collective) -> None:
    deck, cards = game.decks[side], scenario.agent_count[side]
    left = models_left(game) & models_of(side)
    out.started, out.ram = game.starter == side, game.ram[side] / 4
    out.cards_to_come, out.last_deck = deck.to_come / 20, deck.to_come <= cards - deck.played
    out.in_deck = (cards - (deck.ordered if deck.ordered < cards else deck.played)) / 4
    out.functions, out.avatar = (
        count_bits(left & scenario.functions) / 2,
        left & scenario.avatars != 0,
    )
    out.node, out.pylons = (
        game.server.schemas[LARGE].holder == side,
        pylons.pylons_held(game, side) / 3,
    )
    stability = ready = 0
    while left:
        model, left = lowest_bit(left), left & (left - 1)
        stability += game.models[model].stability
        ready += int(has(game.in_play, model) and is_ready_to_download(game, scenario, model))
    out.stability, out.ready = clip(stability / 24), ready / 2
    if game.carrier != NOBODY and side_of(game.carrier) == side:
        out.carrying, out.escaped = game.cache == Cache.CARRIED, game.cache == Cache.ESCAPED
        if game.cache == Cache.CARRIED:
            out.way_out = forecast.way_out(game, side, *forecast.cache_square(game)) * PER_STEP


@rule
def _fill_card(game: Game, scenario: Scenario, model: int, out: Card) -> None:
    program = program_of(scenario, model)
    out.avatar, out.function = (
        program.kind == ProgramType.AVATAR,
        program.kind == ProgramType.FUNCTION,
    )
    out.stability, out.armour = game.models[model].stability * (1 / 6), program.armour / 2
    out.cs, out.range, out.dice = program.cs * (1 / 6), program.reach / 4, program.dice * (1 / 6)
    out.shove, out.carrier = has(program.exes, Exe.SHOVE.value), game.carrier == model


@rule
def _fill_figure(game: Game, scenario: Scenario, frame: Frame, model: int, out: Figure) -> None:
    _fill_card(game, scenario, model, out)
    secret = side_of(model) != frame.side
    out.card = _place_in_deck(game, scenario, scenario.program_of[model], secret)
    if has(game.in_play, model):
        figure = game.models[model]
        right, back = offset(figure.facing - frame.facing)
        out.present, out.faces_forward, out.faces_right = 1.0, -back, right
        out.forward, out.right = _bearing(frame, figure.x, figure.y)


@rule
def _fill_situation(game: Game, scenario: Scenario, frame: Frame, out: Situation) -> None:
    _fill_clock(game, scenario, frame.side, out.game)
    _fill_collective(game, scenario, frame.side, out.ours)
    _fill_collective(game, scenario, 1 - frame.side, out.theirs)
    if game.cache < Cache.ESCAPED:
        out.cache.forward, out.cache.right = _bearing(frame, *forecast.cache_square(game))
    for slot in range(SCHEMAS):
        schema, island = game.server.schemas[schema_for(frame.side, slot)], out.schema[slot]
        island.forward, island.right = _bearing(frame, schema.x, schema.y)
        island.holder = int(schema.holder == frame.side) - int(schema.holder == 1 - frame.side)
        island.wide = (
            schema.down > schema.across if frame.facing & 2 else schema.across > schema.down
        )
    left = models_left(game)
    while left:
        model, left = lowest_bit(left), left & (left - 1)
        figures = out.friend if side_of(model) == frame.side else out.enemy
        _fill_figure(game, scenario, frame, model, figures[model - side_of(model) * MAX_MODELS])


@rule
def _fill_activation(game: Game, scenario: Scenario, out: Own) -> None:
    now, figure = game.now, game.models[game.now.model]
    out.active, out.cs_left, out.overclocks = 1.0, now.cs / 6, (budget(game) - now.cs) / 3
    out.attack_left, out.exe_left = not now.attacked, not now.used_exe
    out.free_facing, out.acted, out.engaged = (
        now.free_facing,
        now.acted,
        is_engaged(game, now.model, figure.x, figure.y),
    )
    if game.options[CAPTURE]:
        cost = pylons.cost_to_capture(game, pylons.schema_beside(game, figure.x, figure.y))
        out.capture_ram = overclocks_for(game, cost) / 2
    enemies = (
        enemies_in_play(game, now.model) if is_ready_to_download(game, scenario, now.model) else 0
    )
    while enemies:
        out.shovers = clip(
            out.shovers + may_interrupt(game, scenario, lowest_bit(enemies), now.model) / 2
        )
        enemies &= enemies - 1


@rule
def _fill_own(game: Game, scenario: Scenario, model: int, out: Own) -> Outlook:
    here = forecast.standing(game, scenario, model)
    _fill_card(game, scenario, model, out)
    if game.phase == Phase.ACTIVATE and model == game.now.model:
        _fill_activation(game, scenario, out)
    out.node, out.cache, out.way_out = (
        here.node * PER_STEP,
        here.cache * PER_STEP,
        here.way_out * PER_STEP,
    )
    out.pylon, out.enemy = here.pylon * PER_STEP, here.enemy * PER_STEP
    out.capture, out.prize = clip(here.capture * PER_POINT), here.prize
    out.strike, out.hunt = clip(here.strike * PER_POINT), clip(here.hunt * PER_POINT)
    out.threat, out.noise, out.at_node = clip(here.threat * PER_POINT), here.noise, here.at_node
    return here


@rule
def eyes_of(game: Game, scenario: Scenario, agent: int) -> int:
    """The model that an agent looks from: the one that acts, or its first that is left."""
    if agent == game.acting and game.phase == Phase.PUSH:
        return game.now.shover
    if agent == game.acting and (game.phase == Phase.ACTIVATE or game.phase == Phase.PLACE):
        return game.now.model
    models = scenario.programs[agent].models
    return lowest_bit(models & models_left(game) or models)


@rule
def observe(game: Game, scenario: Scenario, agent: int, seen: Observation) -> None:
    model = eyes_of(game, scenario, agent)
    side, (x, y) = side_of(model), forecast.square_of(game, model)
    facing = game.models[model].facing
    if not forecast.is_placed(game, model):
        facing = pylons.facing_of_entry(game, game.homes[side])
    _fill_situation(game, scenario, Frame(x, y, facing, side), seen)
    here = _fill_own(game, scenario, model, seen.own)
    for row in range(WINDOW):
        for column in range(WINDOW):
            dx, dy = turned(column - WINDOW // 2, row - WINDOW // 2, facing)
            free = is_free(game, x + dx, y + dy)
            seen.ground[row * WINDOW + column] = (
                _roughness(game, (x + dx) * SIZE + y + dy) if free else -1.0
            )
    if agent == game.acting and not game.over:
        seen.own.deciding = 1.0
        describe_choices(game, scenario, model, here, seen)


@rule
def fill_state(game: Game, scenario: Scenario, out: State) -> None:
    frame, model = (
        Frame(MIDDLE, MIDDLE, NORTH, Side.RED.value),
        eyes_of(game, scenario, game.acting),
    )
    _fill_situation(game, scenario, frame, out)
    _fill_own(game, scenario, model, out.own)
    out.own.deciding, out.red_to_decide = not game.over, game.mover == Side.RED
    out.active.forward, out.active.right = _bearing(frame, *forecast.square_of(game, model))
    for side in range(2):
        orders = out.red if side == Side.RED else out.blue
        for card in range(scenario.agent_count[side]):
            orders[card].place = _place_in_deck(
                game, scenario, scenario.first_agent[side] + card, False
            )
    for square in range(SIZE * SIZE):
        out.ground[square] = _roughness(game, square)
