"""The map, the players' start, and the enemy table."""

from itertools import combinations

import numpy as np
import pytest

from hullbreach.envs import make_batch
from hullbreach.envs.ghost_in_the_machine import MISSION_V0
from hullbreach.envs.ghost_in_the_machine.events import Kind
from hullbreach.envs.ghost_in_the_machine.rules.rounds import begin_round
from hullbreach.envs.ghost_in_the_machine.state import Status
from tests.ghost_in_the_machine.board import (
    ALPHA,
    CHARLIE,
    EAST,
    ELITE,
    FIRST,
    SOUTH,
    WEST,
    Board,
    position,
)
from tests.support import d6


def layouts(**settings):
    batch = make_batch(MISSION_V0.id, 500, **settings)
    batch.reset()
    return batch.games.records


def test_six_asteroids_stand_range_one_from_the_edges_and_each_other():
    rocks = layouts()["asteroids"]
    assert (rocks["radius"][:, 6:] == 0).all()
    x, y, radius = (rocks[name][:, :6] for name in ("x", "y", "radius"))
    assert 17 <= radius.min() < 17.1 < 29.9 < radius.max() <= 30
    assert 100 <= (np.minimum.reduce([x, y, 914.4 - x, 914.4 - y]) - radius).min() < 101
    gaps = [
        np.hypot(x[:, a] - x[:, b], y[:, a] - y[:, b]) - radius[:, a] - radius[:, b]
        for a, b in combinations(range(6), 2)
    ]
    assert 100 <= np.min(gaps) < 101


def test_players_deploy_within_range_one_of_the_middle_of_the_south_edge():
    ships = layouts(players=6)["ships"][:, :6]
    assert 228.6 <= ships["x"].min() - 20 < 230
    assert 684 < ships["x"].max() + 20 <= 685.8
    assert 0 <= ships["y"].min() - 20 < 99 < ships["y"].max() + 20 <= 100
    assert (ships["sin"] == 1).all()


@pytest.mark.parametrize(
    ("players", "ships", "elite", "at_start"),
    [(2, 4, 1, 2), (3, 6, 1, 3), (4, 7, 2, 4), (5, 9, 2, 5), (6, 11, 3, 7)],
)
def test_the_enemy_table(players, ships, elite, at_start):
    scenario = Board(players=players).scenario
    assert scenario.ships - players == ships
    assert scenario.cards["elite"].sum() == elite
    hijackers = layouts(players=players)["ships"][:, players:]
    assert ((hijackers["status"] == Status.IN_PLAY).sum(axis=1) == at_start).all()


def test_five_formations_arrive_in_their_rounds_at_their_bearings():
    board = Board(players=3)
    arrivals = []
    for dice in ([d6(3)], [d6(4)], [d6(5)], []):
        board.call(begin_round, board.log, dice=dice)
        arrivals.append([event.a for event in board.events(Kind.ARRIVAL)])
    assert arrivals == [[1, 6, 3], [4, 4], [5], []]


def test_a_rolled_bearing_never_displaces_a_printed_one():
    places = []
    for die in (3, 6):
        board = Board(players=3)
        board.call(begin_round, board.log, dice=[d6(die)])
        elite = board.game.ships[board.scenario.cards["elite"].argmax()]
        places.append((elite.x, elite.y))
    assert places[0] == places[1] == pytest.approx((894.4, 304.8))


@pytest.mark.parametrize(
    ("die", "place"),
    [
        (1, (20, 304.8, EAST)),
        (2, (20, 609.6, EAST)),
        (3, (304.8, 894.4, SOUTH)),
        (4, (609.6, 894.4, SOUTH)),
        (5, (894.4, 609.6, WEST)),
        (6, (894.4, 304.8, WEST)),
    ],
)
def test_a_rolled_bearing(board, die, place):
    board.put(ALPHA, 400, 400)
    board.put(ELITE, 500, 500)
    board.game.round_number = 1
    board.call(begin_round, board.log, dice=[d6(die)])
    assert position(board.ships[CHARLIE]) == place


def test_a_formation_arrives_abreast():
    board = Board(players=5)
    board.call(begin_round, board.log, dice=[d6(4)])
    assert [position(board.ships[i]) for i in (5, 6)] == [(20, 274.8, EAST), (20, 334.8, EAST)]


def test_a_formation_slides_along_the_edge_if_its_place_is_taken(board):
    board.put(FIRST, 30, 300)
    board.call(begin_round, board.log)
    assert position(board.ships[ALPHA]) == (20, 344.8, EAST)


def test_a_formation_with_no_room_waits_a_round():
    board = Board(players=6, formations={"alpha.ships_at": [2, 2, 2]})
    for index in range(6):
        board.put(index, 20, 100 + 143 * index)
    board.call(begin_round, board.log, dice=[d6(3)])
    assert board.ships[6].status == Status.WAITING
    board.put(0, 500, 500)
    board.call(begin_round, board.log, dice=[d6(4)])
    assert board.ships[6].status == Status.IN_PLAY


def test_an_elite_has_more_skill_and_a_shield_more(board):
    cards = board.scenario.cards
    assert [(cards[i].skill, cards[i].shields) for i in (ALPHA, FIRST, ELITE)] == [
        (1, 2),
        (2, 2),
        (4, 3),
    ]


def test_viral_infection_puts_six_tokens_on_each_player_only(board):
    assert board.ships["disabled"][:6].tolist() == [6, 6, 0, 0, 0, 0]


def test_shields_are_collapsing_to_half_rounded_down():
    ships = Board(player_ships=["cruiser", "explorer"]).ships
    assert ships["shields"][:4].tolist() == [1, 1, 2, 3]


def test_the_layout_is_the_same_whoever_plays():
    """Even the later bearings, although the agents use up other numbers of dice."""
    bearings = []
    for maneuver in (1, 8):
        batch = make_batch(
            MISSION_V0.id,
            1,
            seed=4,
            helm_not_responding=maneuver == 1,
            viral_infection=maneuver == 1,
        )
        view = batch.reset()
        while batch.games.records["round_number"][0] < 2:
            view = batch.step(np.where(view.action_mask[..., maneuver], maneuver, 0))
        game = batch.games.records[0]
        bearings.append(
            (game["asteroids"].tobytes(), game["setup"].tolist(), game["dice"]["drawn"])
        )
    assert bearings[0][:2] == bearings[1][:2]
    assert bearings[0][2] != bearings[1][2]
