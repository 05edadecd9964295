"""The server, and who starts."""

from itertools import combinations

import numpy as np
import pytest

from hullbreach.envs import make_batch
from hullbreach.envs.digital_download.state import Cache
from hullbreach.envs.kit.records import record_at
from tests.digital_download.board import BLUE, EAST_3, RED, WEST_3, Board
from tests.digital_download.oracle import Table, footprint, invariants
from tests.support import DOWNLOAD


@pytest.fixture(scope="module")
def tables():
    batch = make_batch(DOWNLOAD, 200)
    batch.reset()
    scenario = record_at(batch.spec.config.record)
    return [Table(record_at(batch.games.records, row), scenario) for row in range(200)]


def half_turn(squares):
    return {(16 - x, 16 - y) for x, y in squares}


def test_the_server_has_one_large_two_medium_and_four_small_schemas(tables):
    for table in tables:
        invariants(table.game, table.scenario)
        sizes = [len(footprint(*schema[:4])) for schema in table.schemas]
        assert sizes == [25, 15, 9, 9, 15, 9, 9]
        assert table.schemas[0][:2] == (8, 8)
    assert len({tuple(table.schemas) for table in tables}) > 190


def test_all_schemas_touch_by_their_edges(tables):
    for table in tables:
        edges = [
            footprint(x, y, a + 1, d) | footprint(x, y, a, d + 1) for x, y, a, d, _ in table.schemas
        ]
        touching = [
            {a, b}
            for a, b in combinations(range(7), 2)
            if edges[a] & footprint(*table.schemas[b][:4])
        ]
        joined = {0}
        for _ in range(6):
            joined = joined.union(*(pair for pair in touching if pair & joined))
        assert len(joined) == 7


def test_the_halves_are_equal_under_a_half_turn(tables):
    for table in tables:
        assert len(table.resistors) == 8
        assert not table.resistors & table.blockers
        for squares in (table.floor, table.resistors, table.blockers):
            assert half_turn(squares) == squares


def test_each_side_holds_the_farthest_pylon_of_its_half(tables):
    for table in tables:
        for side in (RED, BLUE):
            half = [s for s in table.schemas[1:] if (s[0] > 8) == side]
            (home,) = [s for s in table.schemas if s[4] == side]
            assert home == max(half, key=lambda s: (s[0] - 8) ** 2 + (s[1] - 8) ** 2)


def test_a_roll_decides_who_starts(tables):
    starters = [table.game.starter for table in tables]
    assert np.mean(starters) == pytest.approx(0.5, abs=0.1)
    assert starters == [table.game.mover for table in tables]


def test_the_cache_starts_in_the_node_and_no_model_is_in_play():
    game = Board().game
    assert (game.cache, game.in_play, list(game.ram)) == (Cache.IN_NODE, 0, [4, 4])
    assert list(game.homes) == [WEST_3, EAST_3]
