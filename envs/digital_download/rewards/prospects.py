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
from ..rules.models import enemies_in_play, models_left, models_of, offset_between, program_of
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


class Terms:
    terms: Annotated[Array[float], TERMS]


_new_terms = on_stack(Terms)


@rule
def decks_left(game: Game, scenario: Scenario) -> float:
    cards = scenario.agent_count[0] + scenario.agent_count[1]
    return min((game.decks[0].to_come + game.decks[1].to_come) / cards, DECKS_LEFT[-1])


@rule
def prospects_of(game: Game, scenario: Scenario, side: int) -> float:
    """In victory points. Only the difference between the sides has a meaning."""
    terms = _new_terms().terms
    fill_terms(game, scenario, side, terms)
    # Each weight is interpolated between the two nearest entries of DECKS_LEFT.
    left = decks_left(game, scenario)
    knot = 0
    while left > DECKS_LEFT[knot + 1]:
        knot += 1
    share = (left - DECKS_LEFT[knot]) / (DECKS_LEFT[knot + 1] - DECKS_LEFT[knot])
    total = 0.0
    for term in range(TERMS):
        total += terms[term] * ((1 - share) * WEIGHTS[term, knot] + share * WEIGHTS[term, knot + 1])
    return total


@rule
def fill_terms(game: Game, scenario: Scenario, side: int, terms: Array[float]) -> None:
    for term in range(TERMS):
        terms[term] = 0.0
    cache, in_play, deleted, node, pylons = point_lines(game, scenario, side)
    terms[Term.ESCAPED if game.cache == Cache.ESCAPED else Term.CARRYING] = cache
    terms[Term.FUNCTION_IN_PLAY] = in_play
    terms[Term.FUNCTIONS_DELETED] = deleted
    terms[Term.NODE] = node
    terms[Term.PYLONS] = pylons
    terms[Term.RAM] = game.ram[side]
    terms[Term.CARDS] = game.decks[side].to_come
    toughness = 0
    risk = 1.0
    models = models_left(game) & models_of(side)
    while models:
        model = lowest_bit(models)
        models &= models - 1
        program = program_of(scenario, model)
        stability = game.models[model].stability
        kind = Term.AVATAR.value + 2 * (program.kind - ProgramType.AVATAR.value)
        terms[kind] += 1
        terms[kind + 1] += stability / program.stability
        terms[Term.POWER] += program.dice * math.sqrt(stability) / 10
        safety = 1.0
        if has(game.in_play, model):
            safety = _safety(game, scenario, model)
            _add_model(game, scenario, model, safety, terms)
        if program.kind == ProgramType.FUNCTION:
            toughness += stability
            risk *= 1 - safety
    terms[Term.FUNCTIONS_TOUGHNESS] = math.sqrt(toughness)
    terms[Term.FUNCTIONS_AT_RISK] = risk if toughness else 0.0


@rule
def _safety(game: Game, scenario: Scenario, model: int) -> float:
    """From 1, to a half if the enemies in reach can expect to delete it, and on toward 0."""
    harm = 0.0
    enemies = enemies_in_play(game, model)
    while enemies:
        enemy = lowest_bit(enemies)
        enemies &= enemies - 1
        rival = program_of(scenario, enemy)
        if game.decks[rival.side].to_come or rival.side == game.playing:
            distance = steps(*offset_between(game, model, enemy))
            near = forecast.exposure(rival.cs + rival.reach, distance)
            harm += near * forecast.odds_against(game, scenario, rival.dice, model)[0]
    return 1 / (1 + harm * harm)


@rule
def _when_it_acts(game: Game, scenario: Scenario, model: int) -> tuple[bool, bool, bool]:
    """Whether a model is active, will act in this deck, and will act in a later one."""
    program = program_of(scenario, model)
    deck = game.decks[program.side]
    cards = scenario.agent_count[program.side]
    card_is_up = game.phase == Phase.ACTIVATE and scenario.program_of[model] == game.acting
    active = card_is_up and model == game.now.model
    soon = card_is_up and model > game.now.model
    soon |= deck.to_come > 0 and has(cards_from(deck, deck.played, cards), program.slot)
    later = deck.to_come > cards - deck.played
    return active, soon, later


@rule
def _add_model(
    game: Game, scenario: Scenario, model: int, safety: float, terms: Array[float]
) -> None:
    program = program_of(scenario, model)
    escape = scenario.points.escape
    if game.carrier == model:
        terms[Term.CARRIER_SAFE] = escape * safety
    active, soon, later = _when_it_acts(game, scenario, model)
    if not (active or soon or later):
        return
    outlook = forecast.current_outlook(game, scenario, model)
    if active:
        terms[Term.ATTACK_NOW] = outlook.hunt
        terms[Term.CAPTURE_NOW] = outlook.capture
    if soon or later:
        ahead = outlook
        if active:
            figure = game.models[model]
            ahead = forecast.outlook_at(game, scenario, model, figure.x, figure.y, program.cs, True)
        terms[Term.ATTACKS] += ahead.hunt
        terms[Term.CAPTURES] += ahead.capture
        terms[Term.ATTACKS_SOON] += ahead.hunt * soon
        terms[Term.CAPTURES_SOON] += ahead.capture * soon
    if game.carrier == model:
        terms[Term.WAY_OUT] = escape * min(outlook.way_out / _NEAR, 1.5)
    elif program.may_carry and game.carrier == NOBODY and game.cache != Cache.ABSENT:
        near = escape * max(1 - outlook.cache / _NEAR, 0.0)
        terms[Term.NEAR_CACHE] = max(terms[Term.NEAR_CACHE], near)
        if game.cache == Cache.DROPPED:
            reach = escape * min(outlook.prize, 1.0) * (1 + soon + 2 * active) / 3
            terms[Term.REACHES_DROPPED] = max(terms[Term.REACHES_DROPPED], reach)
        elif outlook.at_node and (soon or later or not game.now.acted):
            terms[Term.READY_SAFE] = max(terms[Term.READY_SAFE], escape * safety)
