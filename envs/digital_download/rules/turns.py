"""The order of play: cards and activations."""

from ...kit.bits import has, lowest_bit
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import SCHEMAS, Game, Phase, Scenario
from .decks import recalibrate
from .ending import end_game
from .models import models_left, program_of, take_damage
from .pylons import line_up, may_enter_at
from .squares import in_noise


@rule
def between_cards(game: Game, scenario: Scenario, log: Log) -> None:
    """Re-calibrate, end the game, ask for a deck's order, or else turn up the next card."""
    if game.decks[game.playing].played == scenario.agent_count[game.playing]:
        recalibrate(game, scenario, game.playing, log)
    if min(game.decks[0].recalibrations, game.decks[1].recalibrations) >= scenario.recalibrations:
        end_game(game, scenario, log)
        return
    for side in (game.starter, 1 - game.starter):
        if game.decks[side].ordered < scenario.agent_count[side]:
            game.phase = Phase.ORDER
            game.mover = side
            game.acting = scenario.first_agent[side]
            return
    _turn_up_card(game, scenario, log)


@rule
def _turn_up_card(game: Game, scenario: Scenario, log: Log) -> None:
    game.mover = game.playing = 1 - game.playing
    deck = game.decks[game.playing]
    game.acting = scenario.first_agent[game.playing] + deck.cards[deck.played]
    deck.played += 1
    deck.to_come -= 1
    models = scenario.programs[game.acting].models
    emit(log, Kind.CARD, game.acting, NOBODY, int(models & models_left(game) == 0))
    if not models & game.waiting:
        _activate(game, scenario, models, log)
        return
    for number in range(SCHEMAS):
        if may_enter_at(game, scenario, game.acting, number):
            game.phase = Phase.ENTER
            return
    emit(log, Kind.NO_ROOM, game.acting)


@rule
def next_to_enter(game: Game, scenario: Scenario, number: int, log: Log) -> None:
    """A program's models all enter beside one pylon before the first of them activates."""
    models = scenario.programs[game.acting].models
    if models & game.waiting:
        line_up(game, lowest_bit(models & game.waiting), number)
        game.phase = Phase.PLACE
    else:
        _activate(game, scenario, models, log)


@rule
def _activate(game: Game, scenario: Scenario, models: int, log: Log) -> None:
    """The first of these that is in play."""
    if not models & game.in_play:
        game.phase = Phase.BETWEEN
        return
    now = game.now
    now.model = lowest_bit(models & game.in_play)
    program = program_of(scenario, now.model)
    now.cs = program.cs
    now.overclocks = program.oc
    now.acted = now.attacked = now.used_exe = False
    now.free_facing = now.just_turned = now.stepped = False
    game.phase = Phase.ACTIVATE
    game.mover = program.side
    game.acting = scenario.program_of[now.model]
    emit(log, Kind.ACTIVATE, now.model, NOBODY, now.cs)


@rule
def end_activation(game: Game, scenario: Scenario, log: Log) -> None:
    model = game.now.model
    figure = game.models[model]
    game.now.downloading = False
    if scenario.noise_damage and has(game.in_play, model) and in_noise(game, figure.x, figure.y):
        emit(log, Kind.NOISE, model, NOBODY, scenario.noise_damage)
        take_damage(game, model, scenario.noise_damage, log)
    later_models = program_of(scenario, model).models & -(2 << model)
    _activate(game, scenario, later_models, log)


@rule
def is_activating(game: Game) -> bool:
    """A model is in its activation, perhaps while the enemy interrupts it."""
    return game.phase == Phase.ACTIVATE or game.phase == Phase.INTERRUPT or game.phase == Phase.PUSH
