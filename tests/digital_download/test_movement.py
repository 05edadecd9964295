"""CS, overclocking, steps, facing, the Noise and captures."""

import pytest

from hullbreach.envs.digital_download.events import Kind
from tests.digital_download.board import (
    AVATAR,
    BLUE,
    BLUE_AVATAR,
    BLUE_RUNNER,
    EAST,
    NODE,
    NORTH,
    RED,
    RUNNER,
    SOUTH,
    WARDEN,
    WEST,
    WEST_1,
    Fight,
)
from tests.digital_download.oracle import TURNS


@pytest.mark.parametrize(
    ("start", "enemy", "resistors", "cost"),
    [
        ((7, 7), False, [], 1),
        ((7, 7), True, [], 2),
        ((7, 7), False, [[7, 6]], 2),
        ((7, 7), False, [[7, 7]], 1),
        ((7, 7), True, [[7, 6]], 3),
        ((7, 6), False, [], 2),
        ((7, 6), True, [], 3),
        ((7, 11), False, [], 1),
    ],
)
def test_what_a_step_costs(start, enemy, resistors, cost):
    board = Fight(**{"layout.resistors": resistors}).put(AVATAR, *start)
    board.put(BLUE_RUNNER if enemy else RUNNER, start[0] - 1, start[1] + 1)
    board.activate(AVATAR).play("step_forward")
    assert (board.square(AVATAR), board.now.cs) == ((start[0], start[1] - 1), 6 - cost)


def test_models_pylons_the_node_and_the_edge_block_steps():
    board = Fight().put(AVATAR, 7, 8).put(RUNNER, 7, 7).put(BLUE_RUNNER, 6, 8).activate(AVATAR)
    assert {f"step_{turn}" for turn in TURNS} - board.legal() == {
        "step_forward",
        "step_left",
        "step_right",
    }
    assert Fight().put(AVATAR, 0, 0).activate(AVATAR).legal("step") == {
        "step_right",
        "step_back_right",
        "step_back",
    }
    assert "step_forward" not in Fight().put(AVATAR, 5, 8, WEST).activate(AVATAR).legal()


@pytest.mark.parametrize(
    ("turn", "square", "facing"),
    list(
        zip(
            TURNS,
            [(9, 2), (9, 3), (8, 3), (7, 3), (7, 2), (7, 1), (8, 1), (9, 1)],
            [EAST, EAST, SOUTH, SOUTH, WEST, NORTH, NORTH, EAST],
            strict=True,
        )
    ),
)
def test_a_step_faces_the_way_it_goes(turn, square, facing):
    board = Fight().put(AVATAR, 8, 2, EAST).activate(AVATAR).play(f"step_{turn}")
    assert (board.square(AVATAR), board.models[AVATAR].facing) == (square, facing)


def test_changing_facing_is_free_once_after_each_spend_and_otherwise_costs_1():
    board = Fight().put(AVATAR, 6, 10).activate(AVATAR)
    assert board.play("face_right").now.cs == 5
    assert not board.legal("face")
    assert board.play("step_forward", "face_back").now.cs == 4
    assert board.play("slide_near_2_right", "face_right").now.cs == 3
    assert board.models[AVATAR].facing == NORTH


def test_a_paid_change_of_facing_is_a_spend_too():
    board = Fight().put(AVATAR, 6, 10).activate(AVATAR)
    assert board.play("face_back", "slide_near_2_right", "face_back").now.cs == 5


@pytest.mark.parametrize(("ram", "steps", "ram_left"), [(4, 6, 2), (1, 5, 0), (0, 4, 0)])
def test_overclocking_buys_cs_with_ram_up_to_the_models_oc(ram, steps, ram_left):
    board = Fight().put(WARDEN, 3, 6, EAST).activate(WARDEN, ram)
    while board.legal("step_forward"):
        board.play("step_forward")
        assert board.game.ram[RED] == ram - max(board.square(WARDEN)[0] - 7, 0)
    assert (board.square(WARDEN), board.game.ram[RED]) == ((3 + steps, 6), ram_left)


def test_unspent_cs_is_lost():
    board = Fight().put(AVATAR, 7, 7).activate(AVATAR).play("pass")
    assert board.activate(AVATAR).now.cs == 6


def test_ending_an_activation_in_the_noise_deals_1_damage_through_armour():
    board = Fight().put(AVATAR, 7, 6).activate(AVATAR).play("step_forward", "step_back", "pass")
    assert board.models[AVATAR].stability == 8
    assert board.activate(AVATAR).play("step_back", "pass").models[AVATAR].stability == 7
    board.put(AVATAR, 7, 5, stability=1).activate(AVATAR).play("pass")
    assert (board.in_play(AVATAR), len(board.events(Kind.DELETED))) == (False, 1)


@pytest.mark.parametrize(
    ("square", "schema", "held", "cost"),
    [
        ((5, 7), WEST_1, False, 3),
        ((5, 7), WEST_1, True, 4),
        ((9, 9), NODE, False, 4),
        ((9, 9), NODE, True, 5),
    ],
)
def test_what_a_capture_costs(square, schema, held, cost):
    board = Fight().put(AVATAR, *square).hold(BLUE if held else -1, schema).activate(AVATAR)
    board.play("capture")
    assert (board.game.server.schemas[schema].holder, board.now.cs) == (RED, 6 - cost)
    assert "capture" not in board.legal()


def test_a_capture_needs_an_adjacent_square_and_the_cs():
    assert "capture" not in Fight().put(AVATAR, 6, 6).activate(AVATAR).legal()
    board = Fight().put(WARDEN, 7, 7).hold(BLUE, NODE)
    assert "capture" not in board.activate(WARDEN, ram=0).legal()
    assert "capture" in board.activate(WARDEN, ram=1).legal()


def test_a_home_pylon_is_safe_until_all_of_its_sides_programs_have_entered():
    board = Fight("duel").put(AVATAR, 14, 8).put(BLUE_AVATAR, 7, 7)
    assert "capture" not in board.activate(AVATAR).legal()
    assert "capture" in board.put(BLUE_RUNNER, 6, 6).activate(AVATAR).legal()
