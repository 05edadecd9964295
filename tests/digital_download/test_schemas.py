"""Sliding and rotating schemas."""

import pytest

from tests.digital_download.board import (
    AVATAR,
    BLUE,
    BLUE_AVATAR,
    BLUE_RUNNER,
    EAST,
    EAST_2,
    NODE,
    RED,
    RUNNER,
    WEST,
    WEST_1,
    WEST_2,
    Fight,
)


def place_of(board, number):
    return board.game.server.schemas[number].tolist()[:4]


def test_a_slide_costs_1_ram_and_carries_all_that_stands_on_the_schema():
    board = Fight(**{"layout.resistors": [[5, 5], [5, 6]]}).drop(3, 5)
    board.put(AVATAR, 3, 3).put(BLUE_RUNNER, 5, 4, WEST).put(RUNNER, 3, 6).activate(AVATAR)
    board.play("slide_near_2_forward")
    assert (place_of(board, WEST_2), board.game.ram[RED], board.now.cs) == ((4, 3, 1, 1), 3, 6)
    assert [board.square(m) for m in (AVATAR, BLUE_RUNNER, RUNNER)] == [(3, 2), (5, 3), (3, 6)]
    assert board.game.dropped_at.tolist() == (3, 4)
    assert board.game.server.resistors[:2].tolist() == [(5, 4), (5, 6)]


def test_the_squares_that_a_schema_leaves_become_noise():
    board = Fight().put(AVATAR, 5, 6).activate(AVATAR).play("slide_near_2_forward", "step_forward")
    assert board.now.cs == 4


@pytest.mark.parametrize(
    ("way", "square", "facing", "resistor"),
    [("right", (10, 7), EAST, (6, 10)), ("left", (6, 9), WEST, (10, 6))],
)
def test_a_rotation_costs_2_ram_and_turns_all_on_the_schema(way, square, facing, resistor):
    board = Fight(**{"layout.resistors": [[10, 10]]}).put(AVATAR, 7, 6).activate(AVATAR)
    board.play(f"rotate_large_{way}")
    assert (board.square(AVATAR), board.models[AVATAR].facing, board.game.ram[RED]) == (
        square,
        facing,
        2,
    )
    assert board.game.server.resistors[0].tolist() == resistor


def test_a_medium_schema_rotates_only_where_it_has_room():
    assert not Fight().put(AVATAR, 7, 7).activate(AVATAR).legal("rotate_near_1")
    board = Fight(**{"layout.west_1": [2, 13]}).put(AVATAR, 2, 11).put(RUNNER, 4, 14)
    assert not board.activate(AVATAR).legal("rotate_near_1")
    board.put(RUNNER, 4, 15).activate(AVATAR).play("rotate_near_1_right")
    assert (place_of(board, WEST_1), board.square(AVATAR)) == ((2, 13, 2, 1), (4, 13))


def test_no_slide_onto_a_schema_an_occupied_square_or_off_the_grid():
    board = Fight().put(AVATAR, 7, 7).activate(AVATAR)
    assert board.legal("slide_near_3") == {"slide_near_3_forward", "slide_near_3_back"}
    assert board.put(BLUE_RUNNER, 2, 6).activate(AVATAR).legal("slide_near_3") == {
        "slide_near_3_back"
    }
    assert not board.drop(0, 10).activate(AVATAR).legal("slide_near_3")


def test_a_schema_does_not_move_if_the_enemy_holds_its_pylon_or_node():
    board = Fight().put(AVATAR, 7, 7).activate(AVATAR)
    assert board.legal("rotate_large")
    assert board.legal("rotate_far_2")
    board.hold(BLUE, NODE, EAST_2).activate(AVATAR)
    assert not {name for name in board.legal() if "large" in name or "far_2" in name}


def test_moves_need_the_ram_and_the_rule():
    board = Fight().put(AVATAR, 7, 7).activate(AVATAR, ram=1)
    assert not board.legal("rotate")
    assert not board.play("slide_large_forward").legal("slide")
    assert not Fight(schema_moves=False).put(AVATAR, 7, 7).activate(AVATAR).legal("slide")


def test_names_are_from_the_deciding_side_and_the_active_models_facing():
    board = Fight().put(BLUE_AVATAR, 7, 7, WEST).activate(BLUE_AVATAR).play("slide_near_2_left")
    assert place_of(board, EAST_2) == (12, 13, 1, 1)
