"""Attacks and .EXEs."""

from itertools import product

import pytest

from hullbreach.envs.digital_download.rules.squares import in_sight
from hullbreach.envs.digital_download.state import Phase
from tests.digital_download.board import (
    AVATAR,
    BLANK,
    BLUE_AVATAR,
    BLUE_RUNNER,
    BLUE_WARDEN,
    CRASH,
    EAST,
    HIT,
    NORTH,
    RUNNER,
    SOUTH,
    WARDEN,
    WEST,
    Board,
    Fight,
)
from tests.digital_download.oracle import crossed


def duel(target, square, facing=SOUTH, stability=None):
    """The runner faces north from [6, 10], with range 3 and 3 dice."""
    return Fight().put(RUNNER, 6, 10).put(target, *square, facing, stability).activate(RUNNER)


@pytest.mark.parametrize(("face", "hits"), [(face, face > 5) for face in range(1, 13)])
def test_five_faces_are_blank_and_seven_hit(face, hits):
    board = duel(BLUE_RUNNER, (6, 8)).play("attack_enemy_1", dice=[face, BLANK, BLANK])
    assert board.models[BLUE_RUNNER].stability == 4 - hits
    assert board.square(BLUE_RUNNER) == (6, 7 if face == CRASH else 8)


@pytest.mark.parametrize(("hits", "damage"), [(0, 0), (1, 0), (2, 1), (3, 2)])
def test_damage_is_hits_less_armour(hits, damage):
    board = duel(BLUE_WARDEN, (6, 8)).play(
        "attack_enemy_2", dice=[HIT] * hits + [BLANK] * (3 - hits)
    )
    assert board.models[BLUE_WARDEN].stability == 6 - damage


def test_an_attack_is_free_and_once_an_activation():
    board = duel(BLUE_WARDEN, (6, 8)).play("attack_enemy_2", dice=[BLANK] * 3)
    assert (board.now.cs, board.legal("attack")) == (6, set())


@pytest.mark.parametrize(("facing", "dice"), [(SOUTH, 3), (EAST, 3), (WEST, 3), (NORTH, 4)])
def test_the_rear_half_gives_one_more_die(facing, dice):
    board = duel(BLUE_AVATAR, (6, 8), facing).play("attack_enemy_0", dice=[HIT] * dice)
    assert board.models[BLUE_AVATAR].stability == 9 - dice


@pytest.mark.parametrize(
    ("square", "legal"),
    [
        ((6, 7), True),
        ((6, 6), False),
        ((3, 7), False),
        ((3, 9), True),
        ((9, 10), True),
        ((7, 11), False),
        ((9, 7), False),
    ],
)
def test_a_target_is_in_range_in_the_front_half_and_not_behind_a_pylon_or_the_node(square, legal):
    assert bool(duel(BLUE_RUNNER, square).legal("attack")) == legal


@pytest.mark.parametrize("blocker", [WARDEN, BLUE_WARDEN])
def test_models_block_sight(blocker):
    assert (
        "attack_enemy_1"
        not in duel(BLUE_RUNNER, (6, 7)).put(blocker, 6, 9).activate(RUNNER).legal()
    )


def test_sight_agrees_with_exact_geometry():
    game = Fight().game
    for dx, dy in product(range(-4, 5), repeat=2):
        passed = crossed((8, 8), (8 + dx, 8 + dy))
        for x, y in product(range(4, 13), repeat=2) if dx or dy else ():
            game.pieces[:], game.pieces[x * 17 + y] = 0, 5
            assert in_sight(game, AVATAR, 8, 8, dx, dy) == ((x, y) not in passed)


@pytest.mark.parametrize(
    ("square", "crashes", "after"),
    [((6, 8), 2, (6, 6)), ((7, 8), 1, (8, 7)), ((7, 7), 1, (7, 6)), ((7, 9), 1, (7, 9))],
)
def test_each_crash_pushes_straight_away_if_that_square_is_free(square, crashes, after):
    board = duel(BLUE_AVATAR, square).play(
        "attack_enemy_0", dice=[CRASH] * crashes + [BLANK] * (3 - crashes)
    )
    assert board.square(BLUE_AVATAR) == after


def test_at_no_stability_a_model_is_deleted_for_good_and_frees_its_square():
    board = duel(BLUE_RUNNER, (6, 9), stability=2).play("attack_enemy_1", dice=[HIT, HIT, HIT])
    assert (board.game.deleted, board.models[BLUE_RUNNER].stability) == (1 << BLUE_RUNNER, 0)
    assert board.play("step_forward").now.cs == 5


def shoving(square=(6, 8)):
    return Fight().put(AVATAR, 6, 10).put(BLUE_RUNNER, *square).activate(AVATAR)


@pytest.mark.parametrize("face", range(1, 13))
def test_shove_costs_2_and_succeeds_on_7_faces(face):
    board = shoving().play("shove_enemy_1", dice=[face])
    assert (board.game.phase == Phase.PUSH, board.now.cs) == (face > 5, 4)


def test_shove_pushes_one_step_to_any_free_square_farther_away():
    board = shoving().put(RUNNER, 5, 7).play("shove_enemy_1", dice=[HIT])
    assert (board.agent, board.legal()) == ("red_0", {"push_forward", "push_forward_right"})
    assert board.play("push_forward_right").square(BLUE_RUNNER) == (7, 7)
    assert board.is_active(AVATAR)


def test_shove_needs_sight_within_2_and_a_square_to_push_to_but_no_facing():
    assert shoving((6, 12)).legal("shove")
    assert not shoving((6, 7)).legal("shove")
    assert not shoving().put(RUNNER, 6, 9).activate(AVATAR).legal("shove")
    assert not Fight().put(AVATAR, 6, 2).put(BLUE_RUNNER, 6, 0).activate(AVATAR).legal("shove")


def test_an_exe_is_used_once_an_activation():
    assert not shoving().play("shove_enemy_1", dice=[BLANK]).legal("shove")


def test_blink_costs_3_and_jumps_exactly_3_in_a_straight_line_over_anything():
    board = Fight().put(RUNNER, 7, 9).put(BLUE_RUNNER, 7, 8).put(WARDEN, 7, 6).activate(RUNNER)
    assert len(board.legal("blink")) == 7
    board.play("blink_forward_right")
    assert (board.square(RUNNER), board.now.cs, board.legal("blink")) == ((10, 6), 3, set())


@pytest.mark.parametrize(("before", "after"), [(3, 5), (7, 8)])
def test_repair_costs_2_and_restores_2_to_an_adjacent_friend(before, after):
    board = Fight(**{"collectives.red": ["avatar", "patcher", "warden"]})
    board.put(0, 6, 6, stability=before).put(1, 7, 7, stability=1).put(2, 9, 7, stability=1)
    assert board.activate(1).legal("repair") == {"repair_friend_0"}
    board.play("repair_friend_0")
    assert (board.models[0].stability, board.now.cs) == (after, 3)


@pytest.mark.parametrize(("dice", "armour", "stability"), [(3, 0, 2), (5, 1, 3), (2, 1, 4)])
def test_the_odds_agree_with_exact_sums(dice, armour, stability):
    rolls = product([0] * 5 + [1] * 7, repeat=dice)
    lost = [min(max(sum(roll) - armour, 0), stability) for roll in rolls]
    odds = Board().scenario.odds[dice][armour]
    assert odds.harm[stability] == pytest.approx(sum(lost) / len(lost) / stability)
    assert odds.deletes[stability] == pytest.approx(lost.count(stability) / len(lost))
