"""Every kind of decision."""

from ...kit.bits import lowest_bit
from ...kit.game import PASS
from ...kit.jit import rule
from .. import actions, forecast
from ..rules.cache import is_ready_to_download
from ..rules.models import models_left, side_of
from ..rules.squares import in_noise, offset
from ..state import ACTIONS, LARGE, Game, Phase, ProgramType, Scenario
from .activation import next_act
from .style import Style
from .worth import aims_of, is_last_deck, worth_of_square


@rule
def pick(game: Game, scenario: Scenario, agent: int, style: Style) -> int:
    if game.phase == Phase.ACTIVATE:
        return next_act(game, scenario, style)
    best = PASS
    most = -1e6
    for action in range(PASS + 1, ACTIONS):  # so it interrupts whenever it can
        if game.options[action]:
            worth = 0.0
            if game.phase == Phase.ORDER:
                worth = _urgency(game, scenario, agent + action - actions.FIRST_CARD, style)
            elif game.phase == Phase.PUSH:
                worth = _worth_of_push(game, action)
            elif game.phase != Phase.INTERRUPT:
                worth = _worth_of_entry(game, scenario, action, style)
            if worth > most:
                best = action
                most = worth
    return best


@rule
def _urgency(game: Game, scenario: Scenario, number: int, style: Style) -> float:
    program = scenario.programs[number]
    left = program.models & models_left(game)
    last = is_last_deck(game, scenario, program.side)
    if not left:
        return style.early_pass
    model = lowest_bit(left)
    outlook = forecast.current_outlook(game, scenario, model)
    urgency = style.early_avatar * (program.kind == ProgramType.AVATAR)
    urgency += style.early_subroutine * (program.kind == ProgramType.SUBROUTINE)
    if left & game.waiting:
        return urgency + style.early_entry * program.cs
    if is_ready_to_download(game, scenario, model):
        urgency += style.early_ready_last if last else style.early_ready
    urgency += style.early_carrier * (game.carrier == model) + style.early_prize * outlook.prize
    urgency += style.early_attack * outlook.hunt + style.early_danger * outlook.threat
    return urgency + (style.early_capture_last if last else style.early_capture) * outlook.capture


@rule
def _worth_of_push(game: Game, action: int) -> float:
    shoved = game.now.shoved
    node = game.server.schemas[LARGE]
    dx, dy = offset(game.models[game.now.shover].facing + action - actions.FIRST_PUSH)
    x, y = game.models[shoved].x + dx, game.models[shoved].y + dy
    from_node = 0.0 if shoved == game.carrier else 3 * forecast.gap(node.x - x, node.y - y)
    return from_node + forecast.way_out(game, side_of(shoved), x, y) + in_noise(game, x, y) / 2


@rule
def _worth_of_entry(game: Game, scenario: Scenario, action: int, style: Style) -> float:
    model = lowest_bit(scenario.programs[game.acting].models & game.waiting)
    x, y, _ = forecast.destination(game, scenario, action)
    cs, armed = forecast.cs_and_attack(game, scenario, model)
    outlook = forecast.outlook_at(game, scenario, model, x, y, cs, armed)
    worth = worth_of_square(outlook, aims_of(game, scenario, model, style))
    return worth + style.attack * outlook.hunt + style.pylon * outlook.capture
