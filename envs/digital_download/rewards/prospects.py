"""An estimate of the final lead, for shaping. It uses only what both sides can see.

It is a weighted sum of terms. `benchmarks/fit_prospects.py` fits the weights to scripted games.
"""

import math
from enum import IntEnum, auto
from typing import Annotated

from ...kit.bits import has, lowest_bit
from ...kit.events import NOBODY
from ...kit.jit import rule
from ...kit.records import Array
from ...kit.stack import on_stack
from .. import forecast
from ..rules.decks import cards_from
from ..rules.ending import point_lines
from ..rules.models import between, enemies_in_play, models_left, models_of, program_of
from ..rules.squares import steps
from ..state import Cache, Game, Phase, ProgramType, Scenario
from .weights import DECKS_LEFT, WEIGHTS

_NEAR = 5.0  # steps: any farther counts the same


class Term(IntEnum):
    # Victory points as things stand.
    ESCAPED = 0
    CARRYING = auto()
    FUNCTION_IN_PLAY = auto()
    FUNCTIONS_DELETED = auto()
    NODE = auto()
    PYLONS = auto()
    # The race, times the points for an escape.
    CARRIER_SAFE = auto()
    WAY_OUT = auto()
    NEAR_CACHE = auto()
    READY_SAFE = auto()
    REACHES_DROPPED = auto()
    # Each kind of model that is left, and then the shares of their stability.
    AVATAR = auto()
    AVATAR_STABILITY = auto()
    FUNCTIONS = auto()
    FUNCTION_STABILITY = auto()
    SUBROUTINES = auto()
    SUBROUTINE_STABILITY = auto()
    FUNCTIONS_TOUGHNESS = auto()
    FUNCTIONS_AT_RISK = auto()
    POWER = auto()
    # The best in reach of each model that will act again, in this deck, and that is active.
    ATTACKS = auto()
    ATTACKS_SOON = auto()
    ATTACK_NOW = auto()
    CAPTURES = auto()
    CAPTURES_SOON = auto()
    CAPTURE_NOW = auto()
    RAM = auto()
    CARDS = auto()


TERMS = len(Term)


class Sheet:
    terms: Annotated[Array[float], TERMS]


_new_sheet = on_stack(Sheet)


@rule
def decks_left(game: Game, scenario: Scenario) -> float:
    cards = scenario.agent_count[0] + scenario.agent_count[1]
    return min((game.decks[0].to_come + game.decks[1].to_come) / cards, DECKS_LEFT[-1])


@rule
def prospects_of(game: Game, scenario: Scenario, side: int) -> float:
    """In victory points. Only the difference between the sides has a meaning."""
    terms, left, knot = _new_sheet().terms, decks_left(game, scenario), 0
    fill_terms(game, scenario, side, terms)
    while left > DECKS_LEFT[knot + 1]:
        knot += 1
    share, total = (left - DECKS_LEFT[knot]) / (DECKS_LEFT[knot + 1] - DECKS_LEFT[knot]), 0.0
    for term in range(TERMS):
        total += terms[term] * ((1 - share) * WEIGHTS[term, knot] + share * WEIGHTS[term, knot + 1])
    return total


@rule
def fill_terms(game: Game, scenario: Scenario, side: int, terms: Array[float]) -> None:
    for term in range(TERMS):
        terms[term] = 0.0
    cache, in_play, deleted, node, pylons = point_lines(game, scenario, side)
    terms[Term.ESCAPED if game.cache == Cache.ESCAPED else Term.CARRYING] = cache
    terms[Term.FUNCTION_IN_PLAY], terms[Term.FUNCTIONS_DELETED] = in_play, deleted
    terms[Term.NODE], terms[Term.PYLONS] = node, pylons
    terms[Term.RAM], terms[Term.CARDS] = game.ram[side], game.decks[side].to_come
    models, toughness, risk = models_left(game) & models_of(side), 0, 1.0
    while models:
        model, models = lowest_bit(models), models & (models - 1)
        program, stability = program_of(scenario, model), game.models[model].stability
        kind = Term.AVATAR.value + 2 * (program.kind - ProgramType.AVATAR.value)
        terms[kind] += 1
        terms[kind + 1] += stability / program.stability
        terms[Term.POWER] += program.dice * math.sqrt(stability) / 10
        safety = _add_model(game, scenario, model, terms) if has(game.in_play, model) else 1.0
        if program.kind == ProgramType.FUNCTION:
            toughness, risk = toughness + stability, risk * (1 - safety)
    terms[Term.FUNCTIONS_TOUGHNESS] = math.sqrt(toughness)
    terms[Term.FUNCTIONS_AT_RISK] = risk if toughness else 0.0


@rule
def _safety(game: Game, scenario: Scenario, model: int) -> float:
    """From 1, to a half if the enemies in reach can expect to delete it, and on toward 0."""
    enemies, harm = enemies_in_play(game, model), 0.0
    while enemies:
        enemy, enemies = lowest_bit(enemies), enemies & (enemies - 1)
        rival = program_of(scenario, enemy)
        if game.decks[rival.side].to_come or rival.side == game.playing:
            near = forecast.exposure(rival.cs + rival.reach, steps(*between(game, model, enemy)))
            harm += near * forecast.odds_against(game, scenario, rival.dice, model)[0]
    return 1 / (1 + harm * harm)


@rule
def _add_model(game: Game, scenario: Scenario, model: int, terms: Array[float]) -> float:
    """Gives its safety."""
    program, safety = program_of(scenario, model), _safety(game, scenario, model)
    deck, cards = game.decks[program.side], scenario.agent_count[program.side]
    playing = game.phase == Phase.ACTIVATE and scenario.program_of[model] == game.acting
    active, later = playing and model == game.now.model, deck.to_come > cards - deck.played
    soon = playing and model > game.now.model
    soon |= deck.to_come > 0 and has(cards_from(deck, deck.played, cards), program.slot)
    lot, escape = forecast.standing(game, scenario, model), scenario.points.escape
    if game.carrier == model:
        terms[Term.CARRIER_SAFE] = escape * safety
    if not (active or soon or later):
        return safety
    if active:
        terms[Term.ATTACK_NOW], terms[Term.CAPTURE_NOW] = lot.hunt, lot.capture
    if soon or later:
        figure, hunt, capture = game.models[model], lot.hunt, lot.capture
        if active:
            ahead = forecast.outlook(game, scenario, model, figure.x, figure.y, program.cs, True)
            hunt, capture = ahead.hunt, ahead.capture
        terms[Term.ATTACKS] += hunt
        terms[Term.CAPTURES] += capture
        terms[Term.ATTACKS_SOON] += hunt * soon
        terms[Term.CAPTURES_SOON] += capture * soon
    if game.carrier == model:
        terms[Term.WAY_OUT] = escape * min(lot.way_out / _NEAR, 1.5)
    elif program.may_carry and game.carrier == NOBODY and game.cache != Cache.ABSENT:
        near = escape * max(1 - lot.cache / _NEAR, 0.0)
        terms[Term.NEAR_CACHE] = max(terms[Term.NEAR_CACHE], near)
        if game.cache == Cache.DROPPED:
            reach = escape * min(lot.prize, 1.0) * (1 + soon + 2 * active) / 3
            terms[Term.REACHES_DROPPED] = max(terms[Term.REACHES_DROPPED], reach)
        elif lot.at_node and (soon or later or not game.now.acted):
            terms[Term.READY_SAFE] = max(terms[Term.READY_SAFE], escape * safety)
    return safety
