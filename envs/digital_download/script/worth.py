"""What a square, an act and some RAM are worth to the active model."""

from typing import NamedTuple

from ...kit.bits import count_bits, has, lowest_bit
from ...kit.events import NOBODY
from ...kit.jit import rule
from ..forecast import Outlook, model_value
from ..rules import pylons
from ..rules.cache import is_ready_to_download
from ..rules.models import enemies_in_play, models_of, program_of, side_of
from ..rules.squares import in_sight, steps
from ..state import LARGE, Cache, Exe, Game, ProgramType, Scenario
from .style import Style


class Aims(NamedTuple):
    """A style, as it applies to one model at this point of the game."""

    cache: float
    way_out: float
    pylon: float
    enemy: float
    at_node: float
    fear: float
    noise: float


@rule
def is_last_deck(game: Game, scenario: Scenario, side: int) -> bool:
    deck = game.decks[side]
    return deck.to_come <= scenario.agent_count[side] - deck.played


@rule
def anyone_ready(game: Game, scenario: Scenario, models: int) -> bool:
    while models:
        if is_ready_to_download(game, scenario, lowest_bit(models)):
            return True
        models &= models - 1
    return False


@rule
def aims_of(game: Game, scenario: Scenario, model: int, style: Style) -> Aims:
    program = program_of(scenario, model)
    side = side_of(model)
    avatar = program.kind == ProgramType.AVATAR
    fear = style.fear_as_avatar if avatar else style.fear
    fear = style.fear_as_carrier if game.carrier == model else fear
    fear *= min(game.decks[1 - side].to_come / scenario.agent_count[1 - side], 1.0)
    noise = style.noise * min(scenario.noise_damage, 2) * 2 / (1 + game.models[model].stability)
    noise *= model_value(game, scenario, model)
    if is_last_deck(game, scenario, side):
        return Aims(0.0, 0.0, 0.0, 0.0, 0.0, fear, noise)
    if game.carrier == model:
        return Aims(0.0, style.run, 0.0, 0.0, 0.0, fear, noise)
    pull = style.swarm
    at_node = 0.0
    if game.cache == Cache.CARRIED:
        pull = style.escort if side_of(game.carrier) == side else style.intercept
    elif program.may_carry:
        pull = style.seek_as_avatar if avatar else style.seek
    if program.may_carry and game.cache == Cache.IN_NODE:
        friends = game.in_play & models_of(side) & ~(1 << model)
        at_node = style.ready_as_avatar if avatar else style.ready
        at_node += style.ready_too * anyone_ready(game, scenario, friends)
    spread = style.spread_late if game.cache >= Cache.ESCAPED else style.spread
    return Aims(pull, 0.0, spread, style.press, at_node, fear, noise)


@rule
def worth_of_square(outlook: Outlook, aims: Aims) -> float:
    pull = aims.cache * outlook.cache + aims.way_out * outlook.way_out + aims.pylon * outlook.pylon
    harm = aims.fear * outlook.threat + aims.noise * outlook.noise
    return aims.at_node * outlook.at_node - pull - aims.enemy * outlook.enemy - harm


@rule
def price_of_ram(game: Game, scenario: Scenario, ram: int, style: Style) -> float:
    """RAM that would be left at the re-calibration is free."""
    side = game.playing
    later = scenario.agent_count[side] - game.decks[side].played
    if ram <= 0 or later == 0:
        return 0.001 * max(ram, 0)
    price = style.ram * ram * min(later, 2) / 2
    if game.ram[side] >= scenario.interrupt_ram > game.ram[side] - ram:
        price += style.reserve * anyone_ready(game, scenario, enemies_in_play(game, game.now.model))
    return price


@rule
def worth_of_capture(game: Game, scenario: Scenario, number: int, style: Style) -> float:
    points = scenario.points
    worth = style.node * points.node if number == LARGE else style.pylon * points.pylon
    worth *= 1 if game.server.schemas[number].holder == NOBODY else 2
    return worth * (style.capture_late if is_last_deck(game, scenario, game.playing) else 1.0)


@rule
def worth_of_escape(game: Game, scenario: Scenario, style: Style) -> float:
    """The last Function gives up the points for being in play."""
    points = scenario.points
    own = game.in_play & models_of(game.playing) & scenario.functions
    last = has(own, game.now.model) and count_bits(own) == 1
    gain = points.escape - points.control - points.function_in_play * int(last)
    enemy_cards = min(game.decks[1 - game.playing].to_come, 2)
    return style.escape_points * gain + style.escape * enemy_cards / 2


@rule
def best_act(
    game: Game, scenario: Scenario, x: int, y: int, cs: int, stepped: bool, style: Style
) -> tuple[float, int]:
    """The worth and cost of a capture, an escape or a pick-up on a square."""
    model = game.now.model
    beside = pylons.schema_beside(game, x, y)
    if game.cache == Cache.DROPPED and stepped and scenario.pick_up_cost <= cs:
        place = game.dropped_at
        if steps(place.x - x, place.y - y) == 1 and program_of(scenario, model).may_carry:
            return style.pick_up, scenario.pick_up_cost
    if beside == NOBODY:
        return 0.0, 0
    if pylons.may_capture(game, game.playing, beside):
        cost = pylons.cost_to_capture(game, beside)
        if cost <= cs:
            return worth_of_capture(game, scenario, beside, style), cost
    elif game.carrier == model and beside != LARGE and scenario.escape_cost <= cs:
        held = game.server.schemas[beside].holder == game.playing
        if held and worth_of_escape(game, scenario, style) > 0:
            return worth_of_escape(game, scenario, style), scenario.escape_cost
    return 0.0, 0


@rule
def worth_of_exe(game: Game, scenario: Scenario, target: int, style: Style) -> float:
    """Of a Shove at an enemy, or the Repair of a friend."""
    if side_of(target) == game.playing:
        whole = program_of(scenario, target).stability
        restored = min(whole - game.models[target].stability, scenario.repair_stability)
        return style.repair * model_value(game, scenario, target) * restored / whole
    if not game.decks[1 - game.playing].to_come:
        return 0.0
    if target == game.carrier:
        return style.shove_carrier
    return style.shove_ready * is_ready_to_download(game, scenario, target)


@rule
def exe_targets(game: Game, scenario: Scenario, style: Style) -> int:
    """The models on which the active one would like to use an .EXE."""
    model = game.now.model
    exes = program_of(scenario, model).exes
    targets = 0
    models = 0 if game.now.used_exe else game.in_play & ~(1 << model)
    while models:
        other = lowest_bit(models)
        models &= models - 1
        exe = Exe.REPAIR.value if side_of(other) == game.playing else Exe.SHOVE.value
        if has(exes, exe) and worth_of_exe(game, scenario, other, style) > 0:
            targets |= 1 << other
    return targets


@rule
def best_exe(
    game: Game, scenario: Scenario, targets: int, x: int, y: int, cs: int, style: Style
) -> tuple[float, int]:
    """Its worth and cost on a square."""
    best = 0.0
    price = 0
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        friend = side_of(target) == game.playing
        dx, dy = game.models[target].x - x, game.models[target].y - y
        cost = scenario.exe_costs[Exe.REPAIR.value if friend else Exe.SHOVE.value]
        if cost <= cs and steps(dx, dy) <= (1 if friend else scenario.shove_range):
            worth = worth_of_exe(game, scenario, target, style)
            if worth > best and in_sight(game, game.now.model, x, y, dx, dy):
                best = worth
                price = cost
    return best, price
