"""What agents see."""

from heapq import heappop, heappush

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import make_batch
from hullbreach.envs.digital_download import MISSION
from hullbreach.envs.digital_download.routes import find_routes, new_routes, route_to
from tests.digital_download.board import (
    AVATAR,
    BLUE_AVATAR,
    BLUE_RUNNER,
    BLUE_WARDEN,
    EAST,
    HIT,
    NORTH,
    RUNNER,
    SOUTH,
    WEST,
    Fight,
)
from tests.digital_download.oracle import Table, apart, footprint
from tests.support import DOWNLOAD


def test_bearings_are_in_the_models_own_frame():
    for facing, forward, right in ((NORTH, 3, 1), (EAST, 1, -3), (SOUTH, -3, -1), (WEST, -1, 3)):
        board = Fight().put(AVATAR, 6, 10, facing).put(BLUE_RUNNER, 7, 7, facing).activate(AVATAR)
        seen = board.features()
        assert (8 * seen["enemy_1.forward"], 8 * seen["enemy_1.right"]) == (forward, right)
        assert (seen["enemy_1.faces_forward"], seen["enemy_1.faces_right"]) == (1, 0)


def test_the_ground_is_in_rows_from_the_front_left():
    seen = (
        Fight(**{"layout.resistors": [[7, 6]]}).put(AVATAR, 6, 6, EAST).activate(AVATAR).features()
    )
    ground = np.array([seen[f"square_{n}.ground"] for n in range(25)]).reshape(5, 5)
    assert ground[:2].tolist() == [[1, 1, 0, 0, -1], [1, 1, 0.5, 0, 0]]


def test_a_step_is_forecast_from_where_it_ends():
    seen = Fight().put(AVATAR, 6, 8, EAST).activate(AVATAR).features()
    assert [seen[f"step_forward.{key}"] for key in ("node", "at_node", "way_out", "cost")] == [
        -1,
        1,
        1,
        0.5,
    ]
    assert (seen["step_back.node"], seen["step_back.pylon"]) == (1, -1)
    assert seen["step_forward.capture"] == 2 * (1 + 4 / 8) / 2


def test_steps_are_marked_by_the_routes_that_they_start():
    board = Fight().put(AVATAR, 6, 10).put(BLUE_AVATAR, 6, 7, SOUTH).activate(AVATAR, ram=0)
    seen = board.features()
    hunts = {name for name in board.legal("step") if seen[f"{name}.hunt_avatar"]}
    assert hunts == {
        f"step_{way}" for way in ("forward", "forward_left", "forward_right", "left", "right")
    }
    rear = board.scenario.odds[7][1]
    assert seen["step_forward.hunt_avatar"] == pytest.approx(
        (rear.harm[8] + rear.deletes[8]) * 27 / 32
    )
    assert not any(seen[f"{name}.hunt_function"] for name in board.legal("step"))


@pytest.mark.parametrize("seed", range(4))
def test_routes_agree_with_a_plain_search(seed):
    rng, board = np.random.default_rng(seed), Fight(**{"layout.resistors": [[7, 7], [9, 8]]})
    squares = [(x, y) for x in range(4, 12) for y in range(5, 11) if (x, y) not in ((8, 8), (4, 8))]
    for model, number in zip((0, 1, 10, 11, 12), rng.permutation(len(squares)), strict=False):
        board.put(model, *squares[number])
    board.activate(AVATAR)
    routes, table = new_routes(), Table(board.game, board.scenario)
    board.call(find_routes, routes)
    cheapest, edge = {}, [(0, board.square(AVATAR))]
    while edge:
        cost, here = heappop(edge)
        if cost <= 9 and here not in cheapest:
            cheapest[here] = cost
            cost += 1 + any(apart(here, table.at[enemy]) == 1 for enemy in (10, 11, 12))
            for to in footprint(*here, 1, 1) & table.free:
                heappush(edge, (cost + (to not in table.floor) + (to in table.resistors), to))
    found = zip(routes.x[: routes.count], routes.y, strict=False)
    assert {square: route_to(routes, *square)[0] for square in found} == cheapest


def test_an_attack_is_forecast_with_its_odds():
    seen = Fight().put(RUNNER, 6, 10).put(BLUE_RUNNER, 6, 8, NORTH, 1).activate(RUNNER).features()
    assert seen["attack_enemy_1.deletes"] == pytest.approx(1 - (5 / 12) ** 4)


def test_a_schemas_move_is_forecast_for_the_carrier():
    board = Fight().put(RUNNER, 1, 12).carry(RUNNER).put(AVATAR, 7, 7).activate(AVATAR)
    seen = board.features()
    assert (seen["slide_near_3_back.escape"], seen["slide_near_3_forward.escape"]) == (-1, 1)


def test_a_push_is_seen_from_the_model_that_shoves():
    board = (
        Fight().put(RUNNER, 7, 8).put(BLUE_WARDEN, 7, 10).put(BLUE_AVATAR, 15, 15).activate(RUNNER)
    )
    assert board.features()["own.shovers"] == 0.5
    seen = board.play("download", "interrupt_with_2", dice=[HIT]).features()
    assert (
        seen["enemy_1.forward"],
        seen["push_forward.from_node"],
        seen["push_forward_left.from_node"],
    ) == (0.25, 0, 1)


def test_only_legal_actions_have_forecasts_and_every_feature_is_used():
    owners = [name.partition(".")[0] for name in MISSION.observer().features]
    columns = [n for n, owner in enumerate(owners) if owner in MISSION.actions]
    actions = [MISSION.action_names.index(owners[n]) for n in columns]
    batch, used = make_batch(DOWNLOAD, 64, scenario="asymmetric"), np.zeros(len(owners), bool)
    view, agent = batch.reset(), make_agent("scripted,style=racing", batch.spec)
    for _ in range(350):
        assert not view.observation[..., columns][view.action_mask[..., actions] == 0].any()
        used |= view.observation.any(axis=(0, 1))
        view = batch.step(agent.act(view))
    meanings = np.array(list(MISSION.observer().features.values()))
    assert set(meanings[used]) == set(meanings)


def test_red_and_blue_see_a_mirrored_game_alike():
    layout = {"west_1": [4, 8], "west_2": [5, 4], "west_3": [1, 9], "resistors": [[7, 7], [9, 9]]}
    red, blue = (make_batch(DOWNLOAD, 16, layout=layout, starter=side) for side in ("red", "blue"))
    view, mirrored, agent = red.reset(), blue.reset(), make_agent("scripted", red.spec)
    for _ in range(300):
        assert (view.side != mirrored.side).all()
        np.testing.assert_array_equal(view.action_mask, mirrored.action_mask)
        np.testing.assert_allclose(view.observation, mirrored.observation, atol=1e-5)
        actions = agent.act(view)
        view, mirrored = red.step(actions), blue.step(actions)
