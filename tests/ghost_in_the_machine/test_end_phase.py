"""Purging, repelling, retreat, the end of the mission, and XP."""

import pytest

from hullbreach.envs.ghost_in_the_machine.rewards import report
from hullbreach.envs.ghost_in_the_machine.rules.damage import deal_damage
from hullbreach.envs.ghost_in_the_machine.state import Ending, Side, Status
from tests.ghost_in_the_machine.board import (
    ALPHA,
    BLANK,
    DELTA,
    EAST,
    FIRST,
    HIT,
    MISS,
    NORTH,
    SECOND,
    SOUTH,
    STATIONS,
    WEST,
    Board,
)
from tests.support import d6


@pytest.mark.parametrize(
    ("disabled", "scans", "left", "shields"),
    [(6, 2, 4, 0), (2, 1, 1, 0), (2, 2, 0, 2), (1, 2, 0, 2)],
)
def test_purging_removes_a_token_a_scan_and_the_last_restores_shields(
    board, disabled, scans, left, shields
):
    ship = board.put(FIRST, 400, 400, disabled=disabled, scan=scans, shields=0)
    board.end_phase()
    assert (ship.disabled, ship.shields, ship.scan) == (left, shields, 0)


def test_shields_are_restored_only_once(board):
    ship = board.put(FIRST, 400, 400, disabled=0, scan=2, shields=0)
    board.end_phase()
    assert ship.shields == 0


def test_a_purged_ship_moves_and_attacks_without_the_extra_dice(board):
    ship = board.put(FIRST, 200, 400, disabled=2, scan=2)
    target = board.put(ALPHA, 470, 400)
    board.end_phase()
    board.fly(FIRST, "straight_1")
    board.attack(FIRST, ALPHA, HIT, HIT, BLANK, BLANK, MISS, MISS)
    assert (ship.x, target.shields) == (280, 0)


@pytest.mark.parametrize(
    ("tokens", "left"),
    [
        ({"repel_stations": 1}, 2),
        ({"battle_stations": 1}, 2),
        ({"battle_stations": 1, "repel_stations": 4}, 0),
        ({"scan": 2, "evade": 1}, 3),
    ],
)
def test_each_battle_stations_token_repels_one_boarding_party(board, tokens, left):
    ship = board.put(FIRST, 400, 400, boarders=3, **tokens)
    board.end_phase()
    assert ship.boarders == left
    assert ship.battle_stations == ship.repel_stations == ship.evade == 0


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, (0, 2, 0)),
        ({"purging_the_infection": False}, (2, 1, 0)),
        ({"purging_the_infection.restores_shields": False}, (0, 1, 0)),
        ({"repel_boarders": False}, (0, 2, 1)),
        ({"viral_infection": False, "shields_are_collapsing": False}, (0, 2, 0)),
        ({"viral_infection.tokens": 5, "shields_are_collapsing.fraction": 0}, (3, 0, 0)),
    ],
)
def test_the_rules_follow_their_settings(settings, expected):
    board = Board(**{"viral_infection.tokens": 2} | settings)
    ship = board.put(FIRST, 400, 400, scan=2, boarders=1, repel_stations=1)
    board.end_phase()
    assert (ship.disabled, ship.shields, ship.boarders) == expected


def leave(board, index, *dice, **card):
    ship = board.put(index, 880, 200 + 100 * index, **{"disabled": 0} | card)
    board.set_dials()
    board.fly(index, "straight_1", *dice)
    return ship


def xp(board):
    return board.ships["xp"][:2].tolist()


@pytest.mark.parametrize(
    ("x", "y", "heading"), [(880, 400, EAST), (400, 880, NORTH), (30, 400, WEST), (400, 30, SOUTH)]
)
def test_a_clear_ship_retreats_from_any_edge(board, x, y, heading):
    ship = board.put(FIRST, x, y, heading, disabled=0)
    board.set_dials()
    board.fly(FIRST, "straight_1")
    assert (ship.status, board.game.over) == (Status.ESCAPED, False)


@pytest.mark.parametrize(("x", "status"), [(814.4, Status.IN_PLAY), (814.5, Status.ESCAPED)])
def test_a_ship_has_left_when_any_part_of_its_base_is_off(board, x, status):
    ship = board.put(FIRST, x, 400, disabled=0)
    board.set_dials()
    board.fly(FIRST, "straight_1")
    assert ship.status == status


def test_the_mission_ends_at_once_when_all_have_escaped(board):
    leave(board, FIRST)
    leave(board, SECOND)
    assert (board.game.over, board.game.winner, xp(board)) == (True, Side.PLAYERS, [2, 2])


@pytest.mark.parametrize(
    ("card", "dice", "ending"),
    [({"disabled": 1}, [d6(1)], Ending.LEFT_INFECTED), ({"boarders": 1}, [], Ending.LEFT_BOARDED)],
)
def test_leaving_with_tokens_fails_the_mission_at_once(board, card, dice, ending):
    ship = leave(board, FIRST, *dice, **card)
    assert (ship.status, board.game.over, board.game.ending) == (Status.LOST, True, ending)
    assert (board.game.winner, xp(board)) == (Side.HIJACKERS, [0, 0])


@pytest.mark.parametrize(
    ("settings", "status"), [({}, Status.ESCAPED), ({"cards_judged": "leaving"}, Status.LOST)]
)
def test_cards_are_judged_as_they_stood_when_the_dial_was_set(settings, status):
    board = Board(**settings)
    ship = board.put(FIRST, 880, 400, disabled=0)
    board.set_dials()
    ship.boarders = 1
    board.fly(FIRST, "straight_1")
    assert ship.status == status


def test_under_fleet_retreat_leaving_early_only_costs_a_point():
    board = Board(retreat="fleet")
    assert (leave(board, FIRST).status, board.game.over) == (Status.DESTROYED, False)
    assert (leave(board, SECOND).status, xp(board)) == (Status.ESCAPED, [1, 2])


@pytest.mark.parametrize(
    ("card", "ending", "earned"),
    [
        ({}, Ending.SUCCESS, [2, 2]),
        ({"disabled": 1}, Ending.STILL_INFECTED, [0, 0]),
        ({"boarders": 1}, Ending.STILL_BOARDED, [0, 0]),
        ({"disabled": 2, "scan": 2}, Ending.SUCCESS, [2, 2]),
        ({"boarders": 1, "repel_stations": 1}, Ending.SUCCESS, [2, 2]),
    ],
)
def test_any_token_left_after_round_ten_is_failure(board, card, ending, earned):
    leave(board, FIRST)
    ship = board.put(SECOND, 400, 400, **{"disabled": 0} | card)
    board.end_phase(last=True)
    assert (board.game.over, board.game.ending, xp(board)) == (True, ending, earned)
    assert ship.status == (Status.IN_PLAY if ending == Ending.SUCCESS else Status.LOST)


def test_round_nine_is_not_the_end(board):
    board.game.round_number = 9
    board.end_phase()
    assert (board.game.over, board.game.round_number) == (False, 10)


@pytest.mark.parametrize(
    ("last", "earned"),
    [(Status.DESTROYED, 3), (Status.IN_PLAY, 2), (Status.WAITING, 2), (Status.FLED, 2)],
)
def test_the_bonus_needs_every_hijacker_destroyed(board, last, earned):
    board.ships["status"][ALPHA : DELTA + 1] = [Status.DESTROYED] * 3 + [last]
    leave(board, FIRST)
    leave(board, SECOND)
    assert xp(board) == [earned, earned]


@pytest.mark.parametrize(
    ("settings", "earned"), [({}, [1, 2]), ({"xp.destroyed_penalty": 5}, [0, 2])]
)
def test_a_destroyed_player_earns_one_less_and_never_below_zero(settings, earned):
    board = Board(**settings)
    board.call(deal_damage, FIRST, 6, 0, board.log)
    leave(board, SECOND)
    assert xp(board) == earned


def test_losing_every_ship_is_failure(board):
    for index in (FIRST, SECOND):
        board.call(deal_damage, index, 6, 0, board.log)
    assert (board.game.over, board.game.ending, xp(board)) == (True, Ending.NO_SURVIVORS, [0, 0])


def test_a_hijacker_that_leaves_is_gone_but_not_destroyed(board):
    assert (leave(board, ALPHA).status, board.game.over) == (Status.FLED, False)


def test_a_token_spent_in_combat_repels_nobody(board):
    ship = board.put(FIRST, 200, 400, disabled=0, boarders=1, battle_stations=1)
    board.put(ALPHA, 400, 400)
    board.attack(FIRST, ALPHA, STATIONS, BLANK, BLANK, BLANK, MISS, MISS)
    board.end_phase()
    assert ship.boarders == 1


def test_the_report_of_a_game_whose_last_ship_is_destroyed_with_tokens():
    board = Board(xp={"success": 4, "all_destroyed": 3})
    board.ships["status"][ALPHA : DELTA + 1] = Status.DESTROYED
    leave(board, FIRST).boarders = 1
    board.call(deal_damage, SECOND, 6, 0, board.log)
    assert {key: column[0] for key, column in report(board.records, board.scenario).items()} == {
        "ending": "success",
        "xp": 6.5,
        "rounds": 0,
        "ships_escaped": 1,
        "ships_escaped_boarded": 1,
        "ships_destroyed": 1,
        "hijackers_destroyed": 4,
        "hijackers_fled": 0,
    }
