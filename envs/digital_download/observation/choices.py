"""The features that describe each legal action."""

from ...kit.bits import has, lowest_bit
from ...kit.features import clip
from ...kit.jit import rule
from .. import actions, forecast
from ..forecast import Outlook
from ..rules.cache import is_ready_to_download
from ..rules.exes import repairable
from ..rules.models import models_left, program_of, side_of
from ..rules.squares import DIRECTIONS, in_noise, offset
from ..state import LARGE, MAX_MODELS, SCHEMAS, Game, Phase, Scenario
from .features import PER_POINT, Cards, Facings, Observation, Pushes, Shifts
from .moves import describe_moves


@rule
def describe_choices(
    game: Game, scenario: Scenario, model: int, here: Outlook, seen: Observation
) -> None:
    if game.phase == Phase.ORDER:
        _cards(game, scenario, seen.cards)
    elif game.phase == Phase.PUSH:
        _pushes(game, seen.pushes)
    elif game.phase != Phase.INTERRUPT:
        describe_moves(game, scenario, model, here, seen.own, seen.moves)
    if game.phase == Phase.ACTIVATE:
        _facings(game, scenario, seen.facings)
        _targets(game, scenario, seen)
        _shifts(game, seen.shifts)


@rule
def _facings(game: Game, scenario: Scenario, out: Facings) -> None:
    if game.options[actions.FIRST_FACING]:
        facing = game.models[game.now.model].facing
        strike, rear = forecast.facing_outlook(game, scenario, facing)
        for row in range(actions.FIRST_ATTACK - actions.FIRST_FACING):
            turn = actions.turn_of(actions.FIRST_FACING + row)
            opened, exposed = forecast.facing_outlook(game, scenario, facing + turn)
            out.opens[row] = clip(opened - strike)
            out.rear[row] = clip(exposed - rear)


@rule
def _targets(game: Game, scenario: Scenario, seen: Observation) -> None:
    for slot in range(MAX_MODELS):
        friend = game.playing * MAX_MODELS + slot
        enemy = (1 - game.playing) * MAX_MODELS + slot
        if game.options[actions.FIRST_ATTACK + slot]:
            dice = forecast.dice_against(game, scenario, enemy)
            harm, deletes = forecast.odds_against(game, scenario, dice, enemy)
            value = forecast.model_value(game, scenario, enemy)
            seen.attacks.harm[slot] = harm
            seen.attacks.deletes[slot] = deletes
            seen.attacks.worth[slot] = clip(value * (harm + deletes) / 4)
        if game.options[actions.FIRST_SHOVE + slot]:
            seen.shoves.carrier[slot] = enemy == game.carrier
            seen.shoves.ready[slot] = is_ready_to_download(game, scenario, enemy)
        if game.options[actions.FIRST_REPAIR + slot]:
            share = repairable(game, scenario, friend) / program_of(scenario, friend).stability
            value = forecast.model_value(game, scenario, friend)
            seen.repairs.restores[slot] = clip(share * value / 2)


@rule
def _pushes(game: Game, out: Pushes) -> None:
    figure = game.models[game.now.shoved]
    node = game.server.schemas[LARGE]
    side = side_of(game.now.shoved)
    to_node = forecast.gap(node.x - figure.x, node.y - figure.y)
    to_exit = forecast.way_out(game, side, figure.x, figure.y)
    for turn in range(DIRECTIONS):
        if game.options[actions.FIRST_PUSH + turn]:
            dx, dy = offset(game.models[game.now.shover].facing + turn)
            x, y = figure.x + dx, figure.y + dy
            out.from_node[turn] = forecast.gap(node.x - x, node.y - y) - to_node
            out.from_way_out[turn] = forecast.way_out(game, side, x, y) - to_exit
            out.into_noise[turn] = in_noise(game, x, y)


@rule
def _cards(game: Game, scenario: Scenario, out: Cards) -> None:
    for card in range(scenario.agent_count[game.mover]):
        if not game.options[actions.FIRST_CARD + card]:
            continue
        program = scenario.programs[scenario.first_agent[game.mover] + card]
        left = program.models & models_left(game)
        if not left:
            out.blank[card] = 1.0
            continue
        model = lowest_bit(left)
        outlook = forecast.current_outlook(game, scenario, model)
        out.may_carry[card] = program.may_carry
        out.carries[card] = game.carrier >= 0 and has(left, game.carrier)
        out.downloads[card] = outlook.at_node > 0 and is_ready_to_download(game, scenario, model)
        out.speed[card] = program.cs / 6
        out.best_capture[card] = clip(outlook.capture * PER_POINT)
        out.best_prize[card] = outlook.prize
        out.best_attack[card] = clip(outlook.hunt * PER_POINT)
        out.danger[card] = clip(outlook.threat * PER_POINT)


@rule
def _shifts(game: Game, out: Shifts) -> None:
    for slot in range(SCHEMAS if game.ram[game.playing] else 0):
        riders = forecast.riders_of(game, actions.schema_for(game.playing, slot))
        for kind in range(actions.MOVES):
            row = slot * actions.MOVES + kind
            if game.options[actions.FIRST_SCHEMA_MOVE + row]:
                number, move = actions.schema_move(game, slot, kind)
                change = forecast.schema_move_effect(game, number, move, riders)
                out.to_cache[row] = clip(change.cache)
                out.to_pylon[row] = clip(change.pylon)
                out.escape[row] = clip(change.escape)
                out.rivals[row] = clip((change.friends - change.enemies) / 2)
