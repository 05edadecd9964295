"""Each line of the victory points. With no Function in play, a side starts from its home's 1."""

from itertools import product

import numpy as np
import pytest

from hullbreach.envs.digital_download import rewards
from tests.digital_download.board import (
    AVATAR,
    BLANK,
    BLUE,
    BLUE_AVATAR,
    BLUE_RUNNER,
    BLUE_WARDEN,
    DRONE,
    EAST_1,
    HIT,
    NODE,
    RED,
    RUNNER,
    SOUTH,
    WARDEN,
    WEST_1,
    WEST_2,
    Fight,
)


def test_full_completion_scores_7_instead_of_5():
    board = Fight().put(AVATAR, 2, 8).carry(AVATAR).activate(AVATAR).play("escape")
    assert board.finish() == (1 + 7, 1)


def test_partial_completion_scores_5():
    board = Fight().put(BLUE_AVATAR, 7, 7).activate(BLUE_AVATAR).play("download")
    assert board.finish() == (1, 1 + 5)


def test_a_cache_that_was_lost_scores_nothing():
    board = Fight().put(AVATAR, 7, 7, stability=1).activate(AVATAR).play("download")
    board.put(BLUE_AVATAR, 7, 6, SOUTH).activate(BLUE_AVATAR).play("attack_enemy_0", dice=[HIT] * 6)
    assert board.finish() == (1, 1)


def test_a_function_in_play_scores_3_however_many_there_are():
    assert Fight().put(RUNNER, 6, 6).finish() == (1 + 3, 1)
    assert Fight().put(RUNNER, 6, 6).put(WARDEN, 7, 7).finish() == (1 + 3, 1)


def test_avatars_subroutines_and_functions_that_never_entered_are_no_function_in_play():
    assert Fight().put(AVATAR, 6, 6).put(DRONE, 7, 7).finish() == (1, 1)


@pytest.mark.parametrize(("hits", "points"), [(6, (1 + 3, 1)), (5, (1, 1 + 3))])
def test_deleting_all_enemy_functions_scores_3(hits, points):
    board = Fight().delete(BLUE_RUNNER).put(BLUE_WARDEN, 6, 6, SOUTH, 5).put(BLUE_AVATAR, 9, 9)
    board.put(AVATAR, 6, 7).activate(AVATAR).play(
        "attack_enemy_2", dice=[HIT] * hits + [BLANK] * (6 - hits)
    )
    assert board.finish() == points


def test_an_escaped_function_is_neither_in_play_nor_deleted():
    board = Fight().delete(WARDEN).put(RUNNER, 2, 8).carry(RUNNER).activate(RUNNER).play("escape")
    assert board.finish() == (1 + 7, 1)


def test_a_collective_with_no_function_gives_nothing_for_deleting_them():
    assert Fight("duel", **{"collectives.blue": ["avatar", "drones"]}).finish() == (1, 1)


def test_the_node_scores_2():
    assert Fight().put(AVATAR, 7, 7).activate(AVATAR).play("capture").finish() == (1 + 2, 1)


def test_each_pylon_scores_1_for_whoever_holds_it_at_the_end():
    board = Fight().hold(RED, WEST_1, WEST_2, EAST_1).put(BLUE_AVATAR, 11, 8)
    assert board.activate(BLUE_AVATAR).play("capture").finish() == (3, 2)


def test_every_line_adds_up_and_is_a_setting():
    def best(**settings):
        board = Fight(**settings).hold(RED, *range(7)).delete(BLUE_RUNNER, BLUE_WARDEN)
        return (
            board.put(RUNNER, 6, 6)
            .put(AVATAR, 2, 8)
            .carry(AVATAR)
            .activate(AVATAR)
            .play("escape")
            .finish()
        )

    assert best() == (7 + 3 + 3 + 2 + 6, 0)
    lines = {"escape": 50, "function_in_play": 20, "functions_deleted": 10, "node": 1, "pylon": 0}
    assert best(victory_points=lines) == (81, 0)
    holding = Fight(**{"victory_points.control": 40}).put(AVATAR, 6, 6).carry(AVATAR)
    assert holding.finish() == (40 + 1, 1)


@pytest.mark.parametrize(("holder", "reward"), [(RED, 1), (BLUE, -1), (-1, 0)])
def test_the_most_points_win_and_equal_scores_draw(holder, reward):
    board, totals = Fight().hold(holder, WEST_1), np.zeros(8, np.float32)
    board.finish()
    board.call(rewards.score, False, totals)
    assert board.game.winner == holder
    assert totals.tolist() == [reward] * 4 + [-reward] * 4


def test_shaping_favours_the_stronger_and_leaves_only_the_lead_at_the_end():
    board, totals = Fight(), np.ones(8, np.float32)
    board.call(rewards.score, True, totals)
    assert not totals.any()
    board.put(AVATAR, 7, 7).put(BLUE_AVATAR, 16, 0, stability=1).call(rewards.score, True, totals)
    assert totals[0] == -totals[-1] > 0
    board.hold(BLUE, NODE).finish()
    board.call(rewards.score, True, totals)
    assert totals[0] == -1 - 2 / 16


def test_shaping_takes_back_the_luck_of_the_dice():
    lucks = []
    for faces in product((BLANK, HIT), repeat=3):
        board = Fight().put(RUNNER, 6, 10).put(BLUE_WARDEN, 6, 8, SOUTH).activate(RUNNER)
        chance = np.prod([7 / 12 if face == HIT else 5 / 12 for face in faces])
        lucks.append(chance * board.play("attack_enemy_2", dice=faces).game.luck)
    assert lucks[0] < 0 < lucks[-1]
    assert sum(lucks) == pytest.approx(0)
