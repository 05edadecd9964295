"""The features that describe the game, from one model's square and facing."""

from ...kit.bits import count_bits, has, lowest_bit
from ...kit.events import NOBODY
from ...kit.features import clip
from ...kit.jit import rule
from .. import forecast
from ..actions import CAPTURE, schema_for
from ..forecast import Outlook
from ..rules import pylons
from ..rules.cache import count_interrupters, is_ready_to_download
from ..rules.cycles import budget, overclocks_for
from ..rules.ending import lead_of
from ..rules.layout import MIDDLE
from ..rules.models import is_engaged, models_left, models_of, program_of, side_of
from ..rules.positions import cache_square, square_of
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
    WINDOW,
    Card,
    Clock,
    Collective,
    Figure,
    Observation,
    Own,
    Row,
    Situation,
    State,
)
from .frames import PER_STEP, Frame, allegiance, bearing, frame_of, is_wide, viewing_model


@rule
def _roughness(game: Game, square: int) -> float:
    ground = game.ground[square]
    return 1.0 if ground == Ground.NOISE.value else 0.5 * int(ground == Ground.RESISTOR.value)


@rule
def _place_in_deck(game: Game, scenario: Scenario, program: int, secret: bool) -> float:
    side = scenario.programs[program].side
    card = scenario.programs[program].slot
    deck = game.decks[side]
    for place in range(deck.played, scenario.agent_count[side] if secret else deck.ordered):
        if deck.cards[place] == card:
            return 1.0 if secret else 1 / (place - deck.played + 1)
    return 0.0


@rule
def _fill_clock(game: Game, scenario: Scenario, side: int, out: Clock) -> None:
    out.order = game.phase == Phase.ORDER
    out.enter = game.phase == Phase.ENTER or game.phase == Phase.PLACE
    out.activate = game.phase == Phase.ACTIVATE
    out.interrupt = game.phase == Phase.INTERRUPT
    out.push = game.phase == Phase.PUSH
    out.cache_in_node = game.cache == Cache.IN_NODE
    out.cache_dropped = game.cache == Cache.DROPPED
    lead = lead_of(game, scenario, side)
    out.lead = clip(lead / 8)
    out.ahead = int(lead > 0) - int(lead < 0)


@rule
def _fill_collective(game: Game, scenario: Scenario, side: int, out: Collective) -> None:
    deck = game.decks[side]
    cards = scenario.agent_count[side]
    left = models_left(game) & models_of(side)
    out.started = game.starter == side
    out.ram = game.ram[side] / 4
    out.cards_to_come = deck.to_come / 20
    out.last_deck = deck.to_come <= cards - deck.played
    out.in_deck = (cards - (deck.ordered if deck.ordered < cards else deck.played)) / 4
    out.functions = count_bits(left & scenario.functions) / 2
    out.avatar = left & scenario.avatars != 0
    out.node = game.server.schemas[LARGE].holder == side
    out.pylons = pylons.pylons_held(game, side) / 3
    stability = ready = 0
    while left:
        model = lowest_bit(left)
        left &= left - 1
        stability += game.models[model].stability
        ready += int(has(game.in_play, model) and is_ready_to_download(game, scenario, model))
    out.stability = clip(stability / 24)
    out.ready = ready / 2
    if game.carrier != NOBODY and side_of(game.carrier) == side:
        out.carrying = game.cache == Cache.CARRIED
        out.escaped = game.cache == Cache.ESCAPED
        if game.cache == Cache.CARRIED:
            out.way_out = forecast.way_out(game, side, *cache_square(game)) * PER_STEP


@rule
def _fill_card(game: Game, scenario: Scenario, model: int, out: Card) -> None:
    program = program_of(scenario, model)
    out.avatar = program.kind == ProgramType.AVATAR
    out.function = program.kind == ProgramType.FUNCTION
    out.stability = game.models[model].stability * (1 / 6)
    out.armour = program.armour / 2
    out.cs = program.cs * (1 / 6)
    out.range = program.reach / 4
    out.dice = program.dice * (1 / 6)
    out.shove = has(program.exes, Exe.SHOVE.value)
    out.carrier = game.carrier == model


@rule
def _fill_figure(game: Game, scenario: Scenario, frame: Frame, model: int, out: Figure) -> None:
    _fill_card(game, scenario, model, out)
    secret = side_of(model) != frame.side
    out.card = _place_in_deck(game, scenario, scenario.program_of[model], secret)
    if has(game.in_play, model):
        figure = game.models[model]
        right, back = offset(figure.facing - frame.facing)
        out.present = 1.0
        out.faces_forward, out.faces_right = -back, right
        out.forward, out.right = bearing(frame, figure.x, figure.y)


@rule
def _fill_situation(game: Game, scenario: Scenario, frame: Frame, out: Situation) -> None:
    _fill_clock(game, scenario, frame.side, out.game)
    _fill_collective(game, scenario, frame.side, out.ours)
    _fill_collective(game, scenario, 1 - frame.side, out.theirs)
    if game.cache < Cache.ESCAPED:
        out.cache.forward, out.cache.right = bearing(frame, *cache_square(game))
    for slot in range(SCHEMAS):
        schema = game.server.schemas[schema_for(frame.side, slot)]
        seen = out.schema[slot]
        seen.forward, seen.right = bearing(frame, schema.x, schema.y)
        seen.holder = allegiance(frame.side, schema.holder)
        seen.wide = is_wide(frame, schema)
    left = models_left(game)
    while left:
        model = lowest_bit(left)
        left &= left - 1
        figures = out.friend if side_of(model) == frame.side else out.enemy
        _fill_figure(game, scenario, frame, model, figures[model - side_of(model) * MAX_MODELS])


@rule
def _fill_activation(game: Game, scenario: Scenario, out: Own) -> None:
    now = game.now
    figure = game.models[now.model]
    out.active = 1.0
    out.cs_left = now.cs / 6
    out.overclocks = (budget(game) - now.cs) / 3
    out.attack_left = not now.attacked
    out.exe_left = not now.used_exe
    out.free_facing = now.free_facing
    out.acted = now.acted
    out.engaged = is_engaged(game, now.model, figure.x, figure.y)
    if game.options[CAPTURE]:
        cost = pylons.cost_to_capture(game, pylons.schema_beside(game, figure.x, figure.y))
        out.capture_ram = overclocks_for(game, cost) / 2
    if is_ready_to_download(game, scenario, now.model):
        out.shovers = clip(count_interrupters(game, scenario, now.model) / 2)


@rule
def _fill_own(game: Game, scenario: Scenario, model: int, out: Own) -> Outlook:
    here = forecast.current_outlook(game, scenario, model)
    _fill_card(game, scenario, model, out)
    if game.phase == Phase.ACTIVATE and model == game.now.model:
        _fill_activation(game, scenario, out)
    out.node = here.node * PER_STEP
    out.cache = here.cache * PER_STEP
    out.way_out = here.way_out * PER_STEP
    out.pylon = here.pylon * PER_STEP
    out.enemy = here.enemy * PER_STEP
    out.capture = clip(here.capture * PER_POINT)
    out.prize = here.prize
    out.strike = clip(here.strike * PER_POINT)
    out.hunt = clip(here.hunt * PER_POINT)
    out.threat = clip(here.threat * PER_POINT)
    out.noise = here.noise
    out.at_node = here.at_node
    return here


@rule
def _fill_window(game: Game, frame: Frame, out: Row) -> None:
    for row in range(WINDOW):
        for column in range(WINDOW):
            dx, dy = turned(column - WINDOW // 2, row - WINDOW // 2, frame.facing)
            x, y = frame.x + dx, frame.y + dy
            free = is_free(game, x, y)
            out[row * WINDOW + column] = _roughness(game, x * SIZE + y) if free else -1.0


@rule
def observe(game: Game, scenario: Scenario, agent: int, seen: Observation) -> None:
    model = viewing_model(game, scenario, agent)
    frame = frame_of(game, model)
    _fill_situation(game, scenario, frame, seen)
    here = _fill_own(game, scenario, model, seen.own)
    _fill_window(game, frame, seen.ground)
    if agent == game.acting and not game.over:
        seen.own.deciding = 1.0
        describe_choices(game, scenario, model, here, seen)


@rule
def fill_state(game: Game, scenario: Scenario, out: State) -> None:
    frame = Frame(MIDDLE, MIDDLE, NORTH, Side.RED.value)
    model = viewing_model(game, scenario, game.acting)
    _fill_situation(game, scenario, frame, out)
    _fill_own(game, scenario, model, out.own)
    out.own.deciding = not game.over
    out.red_to_decide = game.mover == Side.RED
    out.active.forward, out.active.right = bearing(frame, *square_of(game, model))
    for side in range(2):
        orders = out.red if side == Side.RED else out.blue
        for card in range(scenario.agent_count[side]):
            program = scenario.first_agent[side] + card
            orders[card].place = _place_in_deck(game, scenario, program, False)
    for square in range(SIZE * SIZE):
        out.ground[square] = _roughness(game, square)
