"""The mission's special rules: the data cache, and Subroutines Inferior."""

import pytest

from hullbreach.envs.digital_download.events import Kind
from hullbreach.envs.digital_download.state import Cache, Phase
from tests.digital_download.board import (
    AVATAR,
    BLANK,
    BLUE,
    BLUE_AVATAR,
    BLUE_RUNNER,
    BLUE_WARDEN,
    CRASH,
    DRONE,
    EAST,
    HIT,
    NODE,
    RED,
    RUNNER,
    SOUTH,
    WARDEN,
    WEST,
    WEST_1,
    Fight,
)


def at_the_node(**settings):
    return Fight(**settings).put(RUNNER, 7, 8).activate(RUNNER)


def lone_drone(board, x, y):
    return board.delete(DRONE + 1, DRONE + 2).put(DRONE, x, y).activate(DRONE)


@pytest.mark.parametrize("model", [AVATAR, RUNNER])
def test_a_download_takes_the_whole_activation_and_gives_control_at_once(model):
    board = Fight().put(model, 7, 7).put(BLUE_RUNNER, 7, 6).activate(model).play("download")
    assert (board.game.cache, board.game.carrier) == (Cache.CARRIED, model)
    assert (board.square(model), board.game.ram[RED], board.agent) == ((7, 7), 4, "blue_0")


def test_a_model_that_walks_up_to_the_node_cannot_download_yet():
    board = Fight().put(RUNNER, 6, 8, EAST).activate(RUNNER)
    assert "download" not in board.legal()
    assert "download" not in board.play("step_forward").legal()
    assert "download" in board.play("pass").activate(RUNNER).legal()


@pytest.mark.parametrize(
    ("act", "dice"),
    [
        ("step_forward", 0),
        ("capture", 0),
        ("attack_enemy_1", 6),
        ("shove_enemy_1", 1),
        ("face_left", 0),
        ("slide_near_2_forward", 0),
    ],
)
def test_no_download_after_any_other_act(act, dice):
    board = Fight().put(AVATAR, 7, 8).put(BLUE_RUNNER, 6, 7, SOUTH).activate(AVATAR)
    assert "download" in board.legal()
    assert "download" not in board.play(act, dice=[BLANK] * dice).legal()
    assert board.is_active(AVATAR)


def test_the_cache_is_downloaded_only_once():
    for board in (at_the_node().put(WARDEN, 6, 6).carry(WARDEN), at_the_node().drop(6, 6)):
        assert "download" not in board.activate(RUNNER).legal()
    assert "download" not in at_the_node(data_cache=False).legal()


def contested(**settings):
    return at_the_node(**settings).put(BLUE_WARDEN, 7, 10).put(BLUE_RUNNER, 6, 9)


def test_the_opponents_first_agent_may_interrupt_with_a_model_that_can_shove():
    board = contested().delete(BLUE_AVATAR).play("download")
    assert (board.agent, board.legal()) == ("blue_0", {"pass", "interrupt_with_2"})
    assert board.game.cache == Cache.IN_NODE
    assert (board.play("pass").game.carrier, board.game.ram[BLUE]) == (RUNNER, 4)


def test_an_interrupt_costs_2_ram_and_is_tried_once():
    board = contested().put(BLUE_AVATAR, 7, 6).play("download", "interrupt_with_2", dice=[BLANK])
    assert (board.game.carrier, board.game.ram[BLUE]) == (RUNNER, 2)


@pytest.mark.parametrize(
    ("push", "square"), [("push_forward", (7, 7)), ("push_forward_left", (6, 7))]
)
def test_a_downloader_that_is_moved_fails_even_if_it_is_still_adjacent(push, square):
    board = contested().play("download", "interrupt_with_2", dice=[HIT]).play(push)
    assert (board.square(RUNNER), board.game.cache) == (square, Cache.IN_NODE)
    assert [e.kind for e in board.events(Kind.DOWNLOAD_STOPPED, Kind.CARD)][-2:] == [
        Kind.DOWNLOAD_STOPPED,
        Kind.CARD,
    ]
    assert board.agent == "blue_0"
    assert board.game.phase == Phase.PLACE


def test_a_stopped_download_may_be_attempted_in_a_later_activation():
    board = contested().play("download", "interrupt_with_2", dice=[HIT]).play("push_forward")
    assert board.activate(RUNNER).play("download").game.carrier == RUNNER


def test_no_interrupt_without_the_ram_the_range_or_the_rule():
    poor = contested()
    poor.game.ram[BLUE] = 1
    for board in (poor, contested().put(BLUE_WARDEN, 7, 11), contested(interrupt=False)):
        assert board.play("download").game.carrier == RUNNER


def test_the_carrier_keeps_the_cache_while_it_is_in_play():
    board = Fight().put(RUNNER, 6, 10).put(BLUE_RUNNER, 6, 8, SOUTH).carry(BLUE_RUNNER)
    board.activate(RUNNER).play("attack_enemy_1", dice=[CRASH, HIT, HIT])
    board.activate(BLUE_RUNNER).play("blink_left", "pass")
    assert (board.game.cache, board.game.carrier) == (Cache.CARRIED, BLUE_RUNNER)


def test_a_deleted_carrier_leaves_the_cache_on_its_square():
    board = Fight().put(RUNNER, 6, 10).put(BLUE_RUNNER, 6, 8, SOUTH, 1).carry(BLUE_RUNNER)
    board.activate(RUNNER).play("attack_enemy_1", dice=[CRASH, BLANK, BLANK])
    assert (board.game.cache, board.game.dropped_at.tolist()) == (Cache.DROPPED, (6, 8))
    assert board.game.carrier == -1


def test_a_carrier_that_the_noise_deletes_drops_it_too():
    board = Fight().put(RUNNER, 8, 2, stability=1).carry(RUNNER).activate(RUNNER).play("pass")
    assert (board.game.cache, board.game.dropped_at.tolist()) == (Cache.DROPPED, (8, 2))


def test_the_caches_square_is_occupied_but_does_not_block_sight():
    board = Fight().put(RUNNER, 6, 10).put(BLUE_RUNNER, 6, 8).drop(6, 9).activate(RUNNER)
    assert "step_forward" not in board.legal()
    assert "attack_enemy_1" in board.legal()
    assert "blink_forward" not in board.drop(6, 7).activate(RUNNER).legal()
    board.play("attack_enemy_1", dice=[CRASH, BLANK, BLANK, BLANK])
    assert board.square(BLUE_RUNNER) == (6, 8)


@pytest.mark.parametrize("model", [AVATAR, RUNNER, BLUE_RUNNER])
def test_any_model_picks_it_up_by_moving_beside_it_and_spending_2_cs(model):
    board = Fight().put(model, 6, 10).drop(6, 8).activate(model).play("step_forward", "pick_up")
    assert (board.game.cache, board.game.carrier, board.now.cs) == (Cache.CARRIED, model, 3)
    assert "step_forward" in board.legal()


def test_it_is_picked_up_only_right_after_a_step_and_with_the_cs():
    board = (
        Fight().put(WARDEN, 6, 9).put(BLUE_RUNNER, 8, 9, WEST).drop(6, 8).activate(WARDEN, ram=0)
    )
    assert "pick_up" not in board.legal()
    assert "pick_up" in board.play("step_right", "face_left").legal()
    assert "pick_up" not in board.play("attack_enemy_1", dice=[BLANK] * 5).legal()
    assert "pick_up" not in board.play("step_forward").legal()


def test_a_blink_or_a_moving_schema_is_no_step_toward_picking_it_up():
    board = Fight().put(RUNNER, 6, 10).drop(6, 6).activate(RUNNER).play("blink_forward")
    assert (board.square(RUNNER), board.legal("pick")) == ((6, 7), set())
    board = Fight().put(RUNNER, 4, 3).drop(4, 1).activate(RUNNER).play("slide_near_2_forward")
    assert (board.square(RUNNER), board.legal("pick")) == ((4, 2), set())


def test_a_dropped_cache_rides_a_rotation():
    board = Fight().put(RUNNER, 6, 10).drop(7, 6).activate(RUNNER).play("rotate_large_right")
    assert board.game.dropped_at.tolist() == (10, 7)


def test_escaping_costs_3_cs_beside_a_friendly_pylon():
    board = Fight().put(WARDEN, 6, 8, WEST).hold(RED, WEST_1).carry(WARDEN).activate(WARDEN, ram=0)
    assert "escape" not in board.legal()
    assert "escape" in board.play("step_forward").legal()
    assert "escape" not in board.play("step_right").legal()
    board.activate(WARDEN).play("escape")
    assert (board.game.cache, board.now.cs, board.game.over) == (Cache.ESCAPED, 1, False)
    assert (board.in_play(WARDEN), board.game.deleted) == (False, 0)


@pytest.mark.parametrize(
    ("square", "holder", "carries"),
    [((5, 8), -1, True), ((5, 8), BLUE, True), ((7, 8), RED, True), ((5, 8), RED, False)],
)
def test_no_escape_by_another_pylon_by_the_node_or_without_the_cache(square, holder, carries):
    board = Fight().put(RUNNER, *square).put(WARDEN, 6, 6).hold(holder, NODE, WEST_1)
    assert "escape" not in board.carry(RUNNER if carries else WARDEN).activate(RUNNER).legal()


@pytest.mark.parametrize("inferior", [True, False])
def test_subroutines_neither_download_nor_carry(inferior):
    board = lone_drone(Fight(subroutines_inferior=inferior), 7, 8)
    assert ("download" in board.legal()) != inferior
    board = lone_drone(Fight(subroutines_inferior=inferior).drop(6, 8), 6, 10).play("step_forward")
    assert ("pick_up" in board.legal()) != inferior


def test_the_costs_are_settings():
    board = (
        Fight(data_cache={"pick_up_cost": 4, "escape_cost": 1}).put(AVATAR, 3, 8, WEST).drop(2, 7)
    )
    assert board.activate(AVATAR).play("step_forward", "pick_up", "escape").now.cs == 0
