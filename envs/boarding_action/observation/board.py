"""The `board` observer: the entities, and planes of the whole deck as a side knows it."""

from typing import Annotated

from ...kit.bits import has, lowest_bit, span
from ...kit.jit import rule
from ...kit.records import Feature, Plane
from ..rules.deck import breach_area
from ..rules.units import side_of, units_of
from ..state import MAX_HEIGHT, MAX_WIDTH, Bitboard, Game, Scenario
from .entities import observe_entities
from .entity_features import Entities
from .facts import place_of


class Planes:
    walls: Annotated[Plane, MAX_HEIGHT, MAX_WIDTH, Feature("1 for a bulkhead, or off the deck")]
    crates: Annotated[Plane, MAX_HEIGHT, MAX_WIDTH, Feature("1 for crates, which give cover")]
    breach: Annotated[Plane, MAX_HEIGHT, MAX_WIDTH, Feature("1 in the breach area")]
    objectives: Annotated[Plane, MAX_HEIGHT, MAX_WIDTH, Feature("1 standing, -1 destroyed")]
    own: Annotated[Plane, MAX_HEIGHT, MAX_WIDTH, Feature("1 for the observer's models, or site")]
    friends: Annotated[Plane, MAX_HEIGHT, MAX_WIDTH, Feature("The same for its whole side")]
    enemies: Annotated[Plane, MAX_HEIGHT, MAX_WIDTH, Feature("1 for an enemy, or under a marker")]


class EntitiesAndBoard(Entities):
    board: Planes


@rule
def _fill_column(plane: Plane, x: int, squares: int) -> None:
    while squares:
        plane[lowest_bit(squares), x] = 1.0
        squares &= squares - 1


@rule
def _fill_plane(plane: Plane, squares: Bitboard) -> None:
    for x in range(MAX_WIDTH):
        _fill_column(plane, x, squares[x])


@rule
def _fill_deck(game: Game, scenario: Scenario, out: Planes) -> None:
    for x in range(MAX_WIDTH):
        _fill_column(out.walls, x, span(0, MAX_HEIGHT - 1) & ~game.deck.floor[x])
    _fill_plane(out.crates, game.deck.crates)
    if game.breach:
        west, hull, inward = breach_area(game.deck, scenario.breach_width, game.breach)
        for depth in range(scenario.breach_depth):
            for x in range(west, west + scenario.breach_width):
                out.breach[hull + inward * depth, x] = 1.0
    for number in range(game.objectives_named):
        objective = game.objectives[number]
        out.objectives[objective.y, objective.x] = -1.0 if objective.destroyed else 1.0


@rule
def _fill_sides(game: Game, scenario: Scenario, observer: int, out: Planes) -> None:
    side = side_of(scenario, observer)
    _fill_plane(out.friends, game.held[side])
    _fill_plane(out.enemies, game.held[1 - side])
    start, stop = units_of(scenario, side)
    for index in range(start, stop):  # a hidden unit has only a site
        present, x, y = place_of(game, index)
        if present:
            out.friends[y, x] = 1.0
            if index == observer:
                out.own[y, x] = 1.0
    unit = game.units[observer]
    for number in range(scenario.squads[observer].count):
        if has(unit.on_deck, number):
            out.own[unit.models[number].y, unit.models[number].x] = 1.0


@rule
def observe_board(game: Game, scenario: Scenario, observer: int, seen: EntitiesAndBoard) -> None:
    observe_entities(game, scenario, observer, seen)
    _fill_deck(game, scenario, seen.board)
    _fill_sides(game, scenario, observer, seen.board)
