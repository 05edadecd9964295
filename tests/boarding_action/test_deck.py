"""Generated decks, sight and routes, against slow and obvious versions."""

import numpy as np
import pytest

from hullbreach.envs import make_batch
from hullbreach.envs.boarding_action.rules.deck import objective_squares
from hullbreach.envs.boarding_action.rules.routes import route_length
from hullbreach.envs.boarding_action.rules.squares import in_sight
from hullbreach.envs.boarding_action.scenario.plan import as_deck
from hullbreach.envs.kit.records import record_at
from tests.boarding_action import oracle
from tests.boarding_action.board import Fight, block, column
from tests.support import BOARDING


def decks(count, **settings):
    batch = make_batch(BOARDING, count, seed=3, setup="random", **settings)
    batch.reset()
    scenario = record_at(batch.spec.config.record)
    return [oracle.Deck(record_at(batch.games.records, row), scenario) for row in range(count)]


SMALLEST = {"deck": {"width": 24, "height": 24}, "objectives.margin": 4, "hidden_setup.margin": 4}


@pytest.mark.parametrize(
    "settings", [{}, {"deck.width": 72}, {"deck.height": 41}, SMALLEST], ids=str
)
def test_generated_decks_are_connected_by_wide_doors_and_clear_at_each_breach(settings):
    made = decks(25, **settings)
    assert len({frozenset(deck.floor) for deck in made}) > 20
    for deck in made:
        assert deck.crates <= deck.floor
        assert oracle.distances([min(deck.floor)], deck.floor).keys() == deck.floor
        # A body 3" wide can get into every room.
        wide = {square for square in deck.floor if oracle.beside([square]) <= deck.floor}
        reached = oracle.distances([(deck.width // 6, 1)], wide).keys()
        assert len(reached) > 0.98 * len(wide)
        for third in (1, 3, 5):
            for top in (0, deck.height - 6):
                assert (
                    set(block(deck.width * third // 6 - 2, top, 4, 6)) <= deck.floor - deck.crates
                )


def test_sight_agrees_with_shapely():
    rng, seen = np.random.default_rng(0), []
    for deck in decks(4, **{"deck.width": 72}):
        floor = sorted(deck.floor)
        for first, second in rng.integers(len(floor), size=(600, 2)):
            near = floor[(first + second % 400) % len(floor)]
            for start, end in ((floor[first], floor[second]), (near, floor[first])):
                if start != end:
                    seen.append(in_sight(deck.game.deck, *start, *end))
                    assert seen[-1] == deck.sees(start, end), (start, end)
    assert 0.1 < np.mean(seen) < 0.9


def test_no_sight_passes_the_corner_of_a_bulkhead():
    deck = Fight().walls([(11, 10)]).game.deck
    assert not in_sight(deck, 10, 10, 12, 12)
    assert in_sight(deck, 10, 10, 12, 13)


def test_routes_agree_with_dijkstra():
    for deck in decks(3):
        goals = oracle.beside(deck.objectives[:1])
        for (x, y), inches in oracle.distances(goals, deck.floor).items():
            assert route_length(deck.game.routes[0], x, y) == 2 * inches


def test_a_step_costs_an_inch_and_a_diagonal_one_and_a_half():
    fight = Fight().walls(column(30, 10, 21))
    fight.objective(20, 20)
    ways = [
        route_length(fight.game.routes[0], *square) / 2 for square in ((25, 20), (25, 25), (31, 20))
    ]
    assert ways == [4, 6, 8 * 1.5 + 2 + 2 + 11]


@pytest.mark.parametrize("turns", range(4))
def test_no_objective_blocks_a_passage_along_any_side_of_the_hull(turns):
    squares = np.full((12, 12), ".")
    squares[4, :] = "#"
    deck = as_deck(np.rot90(squares, turns))
    found = np.array([objective_squares(deck, x, 0) for x in range(12)])[:, None] >> np.arange(12)
    assert np.rot90(found & 1, -turns).any(axis=1).nonzero()[0].tolist() == [6, 7, 8, 9, 10]
