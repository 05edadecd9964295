"""Activation decks and re-calibration."""

from ...kit.bits import lowest_bit, random_bit
from ...kit.events import NOBODY, Log, emit
from ...kit.jit import rule
from ..events import Kind
from ..state import LARGE, Cache, Deck, Game, Scenario
from .models import models_left, models_of, program_of, side_of


@rule
def _full_ram(game: Game, scenario: Scenario, side: int) -> int:
    ram = scenario.base_ram
    if game.server.schemas[LARGE].holder == side:
        ram += scenario.node_ram
    if models_left(game) & models_of(side) & scenario.avatars:
        ram += scenario.avatar_ram
    return ram


@rule
def reset_deck(game: Game, scenario: Scenario, side: int) -> None:
    """Reset a side's RAM, and give it its cards to order."""
    game.ram[side] = _full_ram(game, scenario, side)
    deck = game.decks[side]
    cards = scenario.agent_count[side]
    for card in range(cards):
        deck.cards[card] = card
    deck.played = 0
    deck.barred = NOBODY
    if not (deck.to_come and models_left(game) & models_of(side)):
        deck.ordered = cards  # nobody is asked for an order that cannot matter
        return
    deck.ordered = 0
    if scenario.carrier_waits and game.cache == Cache.CARRIED and side_of(game.carrier) == side:
        deck.barred = program_of(scenario, game.carrier).slot


@rule
def recalibrate(game: Game, scenario: Scenario, side: int, log: Log) -> None:
    game.decks[side].recalibrations += 1
    reset_deck(game, scenario, side)
    deck = game.decks[side]
    emit(log, Kind.RECALIBRATE, side, NOBODY, deck.recalibrations, game.ram[side])
    if deck.barred != NOBODY:
        emit(log, Kind.BARRED, scenario.first_agent[side] + deck.barred)


@rule
def cards_from(deck: Deck, first: int, cards: int) -> int:
    """A bit for each card at or below a place in the deck."""
    bits = 0
    for place in range(first, cards):
        bits |= 1 << deck.cards[place]
    return bits


@rule
def candidates(deck: Deck, place: int, cards: int) -> int:
    """The cards that may take a place, once those above it are fixed."""
    barred = 1 << deck.barred if place == 0 and deck.barred != NOBODY else 0
    return cards_from(deck, place, cards) & ~barred


@rule
def put_card(deck: Deck, place: int, card: int, cards: int) -> None:
    """The cards below it are left sorted, so that they keep no trace of an earlier order."""
    rest = cards_from(deck, place, cards) & ~(1 << card)
    deck.cards[place] = card
    for below in range(place + 1, cards):
        deck.cards[below] = lowest_bit(rest)
        rest &= rest - 1


@rule
def shuffle(game: Game, scenario: Scenario, side: int) -> None:
    """Put the cards that a side has ordered and not yet played in any order that it could have."""
    deck = game.decks[side]
    cards = scenario.agent_count[side]
    for place in range(deck.played, deck.ordered):
        put_card(deck, place, random_bit(game.dice, candidates(deck, place, cards)), cards)
