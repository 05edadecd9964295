"""Objectives, the hidden set-up, the Hull Breach and Deep Strike."""

import math
from itertools import combinations

import numpy as np
import pytest

from hullbreach.envs import make_batch
from hullbreach.envs.boarding_action.events import Kind
from hullbreach.envs.boarding_action.rules import ending
from hullbreach.envs.boarding_action.state import Entry, Phase, Side
from hullbreach.envs.kit.records import record_at
from tests.boarding_action import oracle
from tests.boarding_action.board import BARE, Board, block
from tests.checker import RANDOM
from tests.support import BOARDING

ONE = (3, 1)  # objective
ON_TARGET, SCATTERS = 5, 4
NORTH, EAST, WEST = (360, 360), (360, 90), (360, 270)


def arriving(attacker="5 marine", defender="5 armsman", section=2, **settings):
    """An objective at (12, 36) and the defenders at (36, 36)."""
    board = Board(attacker, defender, **settings)
    board.play("pass", ONE)
    board.play("site_36")
    board.play("site_40", section)
    assert board.game.phase == Phase.ARRIVAL
    return board


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_d3_gives_the_objectives_which_the_defender_names_first_and_then_each_in_turn(count):
    board, namers = Board(), []
    board.play("pass", (3, count))
    while board.game.phase == Phase.OBJECTIVES:
        namers.append(board.game.mover)
        board.play(min(board.legal()))
    assert namers == [Side.DEFENDER, Side.ATTACKER, Side.DEFENDER][:count]
    assert (board.game.objectives_named, board.game.phase) == (count, Phase.DEPLOYMENT)


@pytest.mark.parametrize(("version", "margin"), [(0, 12), (1, 1)])
def test_wherever_agents_choose_objectives_and_defenders_keep_their_distances(version, margin):
    batch = make_batch(BOARDING, 150, version=version)
    view, scenario, checked = batch.reset(), record_at(batch.spec.config.record), 0
    while (batch.games.records["phase"] <= Phase.ARRIVAL).any():
        view = batch.step(RANDOM.act(view), batch.games.records["phase"] <= Phase.ARRIVAL)
    for row in range(150):
        game = record_at(batch.games.records, row)
        deck = oracle.Deck(game, scenario)
        markers = [(p.x, p.y) for marker in game.markers[:4] for p in marker.footprint]
        assert len(set(markers)) == 4 * 12
        assert set(markers) <= deck.inner(12) & deck.floor
        assert set(deck.objectives) <= deck.inner(margin) & deck.floor
        assert not any(deck.in_doorway(*square) for square in deck.objectives)
        for pair in combinations(deck.objectives, 2):
            assert math.dist(*pair) >= 6
            checked += 1
    assert checked > 100


def test_a_defender_sets_up_in_crates_nearby_but_not_beyond_a_bulkhead():
    for wall, square in ((".", (24, 22)), ("#", (24, 24))):
        rows = BARE.split()
        rows[22], rows[23] = "." * 24 + "c" + "." * 23, "." * 22 + wall * 5 + "." * 21
        board = Board(**{"deck.plan": "\n".join(rows)})
        board.play("pass", ONE)
        board.play("site_8")
        board.play("site_24", 1)
        assert (board.game.markers[0].x, board.game.markers[0].y) == square


def test_the_defenders_are_revealed_after_the_last_arrival_and_the_attacker_goes_first():
    board = arriving(["1 marine", "1 marine"])
    board.play("breach")
    assert (board.game.revealed, board.squares(2)) == (False, [])
    board.play("breach")
    game = board.game
    assert (game.revealed, len(board.squares(2))) == (True, 5)
    assert (game.turn, game.mover, game.phase, game.acting) == (1, Side.ATTACKER, Phase.MOVEMENT, 0)


def test_without_hidden_set_up_they_are_revealed_before():
    assert len(arriving(hidden_setup=False).squares(1)) == 5


@pytest.mark.parametrize(
    ("section", "corner"), [*enumerate([(6, 0), (22, 0), (38, 0), (6, 42), (22, 42), (38, 42)], 1)]
)
def test_a_d6_picks_the_breach_and_units_deploy_up_to_six_inches_in(section, corner):
    board = arriving(["12 brute", "12 brute"], section=section)
    board.play("breach")
    board.play("breach")
    assert sorted(board.squares(0) + board.squares(1)) == sorted(block(*corner, 4, 6))


def test_a_unit_from_the_breach_may_move_at_once():
    board = arriving()
    board.play("breach")
    assert "move_south" in board.legal()


def overflowing():
    board = arriving(["12 stalker", "10 stalker", "7 stalker"], "1 stalker")
    for _ in range(3):
        board.play("breach")
    return board


def test_models_that_do_not_fit_walk_on_from_the_breach_in_the_next_turn():
    board = overflowing()
    while board.game.turn == 1:
        assert len(board.squares(2)) == 2
        board.play("move_south" if board.game.mover == Side.ATTACKER else "pass")
    before = board.squares(2)
    for _ in range(3):
        board.play("move_south" if board.game.acting < 2 else "pass")
    entered = set(board.squares(2)) - set(before)
    assert (len(entered), board.units[2].outside) == (5, 0)
    reach = oracle.distances(block(22, 0, 4, 1), set(block(0, 0, 48, 48)), 5)
    assert entered <= reach.keys()


def test_models_still_outside_at_the_end_are_destroyed():
    board = overflowing()
    assert board.call(ending.victory_points, Side.DEFENDER) == 100
    board.call(ending.end_game, board.log)
    assert board.call(ending.victory_points, Side.DEFENDER) == 100 + 7 * 16 / 2


@pytest.mark.parametrize("unit", ["5 marine", "5 armsman", "5 stalker"])
def test_any_unit_may_deep_strike_and_lands_on_target_on_a_five(unit):
    board = arriving([unit, "1 marine"])
    board.play("site_24", ON_TARGET)
    assert sorted(board.squares(0)) == [(23, 24), (24, 23), (24, 24), (24, 25), (25, 24)]


@pytest.mark.parametrize(
    ("bearing", "square"), [(NORTH, (24, 17)), (EAST, (31, 24)), ((360, 225), (19, 29))]
)
def test_otherwise_it_scatters_2d6_inches(bearing, square):
    board = arriving(["1 marine", "1 marine"])
    board.play("site_24", SCATTERS, bearing, 3, 4)
    assert board.squares(0) == [square]


@pytest.mark.parametrize(("dice", "left"), [((3, 3), 12), ((3, 4), 0)])
def test_a_unit_that_scatters_off_the_deck_is_lost(dice, left):
    board = arriving(["12 brute", "1 marine"])
    board.play("site_21", SCATTERS, WEST, *dice)
    assert board.units[0].models_left == left


def test_models_that_would_land_by_a_marker_are_lost_the_cheapest_first():
    board = arriving(["11 brute, 1 brute_boss", "1 marine"], "12 armsman")
    board.play("site_33", SCATTERS, (360, 180), 1, 1)
    footprint = {(p.x, p.y) for p in board.game.markers[0].footprint}
    landed = board.squares(0)
    assert 0 < len(landed) == board.units[0].models_left < 12
    assert board.units[0].on_deck >> 11 == 1
    assert not set(landed) & (footprint | oracle.beside(footprint))
    assert all(math.dist(square, (36, 32)) <= 2.5 for square in landed)
    assert board.events(Kind.MISHAP)[0].a == 12 - len(landed)


def test_after_a_deep_strike_a_unit_shoots_as_having_moved_and_neither_moves_nor_charges():
    board = arriving("1 marine, 1 marine + heavy_gun")
    board.play("site_33", ON_TARGET)
    assert (board.game.phase, board.legal()) == (Phase.SHOOTING, {"pass", "shoot_enemy_0"})
    board.play("shoot_enemy_0", 1)
    assert (board.game.mover, board.game.phase) == (Side.DEFENDER, Phase.MOVEMENT)


@pytest.mark.parametrize(
    ("rule", "entry"), [("deep_strike", Entry.BREACH), ("hull_breach", Entry.DEEP_STRIKE)]
)
def test_a_random_set_up_uses_only_the_entries_that_are_on(rule, entry):
    batch = make_batch(BOARDING, 100, setup="random", **{rule: False})
    batch.reset()
    assert (batch.games.records["phase"] > Phase.ARRIVAL).all()
    assert (batch.games.records["units"]["entry"][:, :3] == entry).all()


def test_a_random_set_up_varies_all_its_choices():
    batch = make_batch(BOARDING, 600, setup="random")
    batch.reset()
    games = batch.games.records
    assert np.bincount(games["objective_count"])[1:] == pytest.approx([200] * 3, abs=40)
    assert np.bincount(games["breach"])[1:] == pytest.approx([100] * 6, abs=30)
    assert (games["units"]["entry"][:, 0] == Entry.BREACH).mean() == pytest.approx(0.5, abs=0.07)
    assert len(set(games["units"]["site"][:, 3])) >= 25
