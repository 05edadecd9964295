"""The position, the actions and the rules in words."""

import re

from hullbreach.envs.digital_download.actions import NAMES
from hullbreach.envs.digital_download.text import describe, explain_action, reminder
from tests.digital_download.board import (
    AVATAR,
    BLUE_AVATAR,
    BLUE_RUNNER,
    EAST,
    RED,
    RUNNER,
    WARDEN,
    WEST_1,
    Board,
    Fight,
)


def fight():
    board = Fight(**{"layout.resistors": [[7, 7]]}).put(RUNNER, 6, 9, EAST, stability=3)
    return board.put(BLUE_RUNNER, 10, 10, EAST).put(BLUE_AVATAR, 0, 0).delete(WARDEN)


def explained(board, name):
    assert name in board.legal()
    return board.call(explain_action, board.game.acting, NAMES.index(name))


def test_the_map_has_each_thing_on_its_square():
    lines = fight().drop(2, 12).activate(RUNNER).call(describe, RUNNER).splitlines()
    rows = [line.split()[1:] for line in lines if re.match(r"\d+ ", line)]
    signs = {(6, 9): "R1>", (0, 0): "B0^", (7, 7): "~", (8, 8): "NN", (4, 4): "W2", (2, 12): "$"}
    signs |= {(16, 0): "-", (6, 6): "."}
    assert [len(row) for row in rows] == [17] * 17
    assert {(x, y): rows[y][x] for x, y in signs} == signs


def test_the_position_gives_the_models_and_both_decks_as_far_as_known():
    board = fight().carry(BLUE_RUNNER).activate(RUNNER)
    board.game.decks[1].cards[:4] = [3, 1, 0, 2]
    text = board.call(describe, RUNNER)
    for fact in (
        "R1 is at 6, 9, facing east, stability 3 of 4",
        "B1 is at 10, 10, facing east, stability 4 of 4, carrying the cache, 4 from R1",
        "R2 is deleted",
        "played: R1; to come, in this order: R0, R2 (a pass), R3-5",
        "to come, in a secret order: B0, B1, B2, B3-5",
        "Points as things stand: 9 (5 for the cache, 3 for a Function in play, 1 for its pylons)",
    ):
        assert fact in text


def test_an_action_is_explained_with_its_cost_and_where_it_leads():
    board = fight().activate(RUNNER)
    assert explained(board, "step_forward") == (
        "Step east. 1 CS. Square 7, 9 is next to the Node. In range and sight: B1 (from the rear)."
    )
    assert explained(board, "face_back").endswith("Enemies behind it then: B1.")
    assert (
        explained(board, "slide_large_left") == "Slide the large schema north, with R1, B1. 1 RAM."
    )


def test_a_carriers_step_is_measured_to_its_ways_out():
    board = fight().hold(RED, WEST_1).carry(RUNNER).put(AVATAR, 1, 1).activate(RUNNER)
    assert explained(board, "step_back").endswith(
        "Square 5, 9 is 3 from the Node, next to its side's pylon W1, 4 from its side's pylon W3."
    )


def test_the_rules_follow_the_scenario():
    usual = reminder(Board().scenario)
    assert "6 or more hits" in usual["Attacks"]
    assert "deleted" in usual["Deletion"]
    assert "Repair" not in usual[".EXEs"]
    changes = {"data_cache": False, "schema_moves": False, "exes.shove.succeeds_from": 9}
    changed = reminder(Board(**changes).scenario)
    assert set(usual) - set(changed) == {"The cache", "Schemas"}
    assert "The yellow diamond is the cache" in usual["Models in the picture"]
    assert "cache" not in str(changed)
    assert "9 or more" in changed[".EXEs"]


def test_the_rules_give_each_programs_numbers():
    changes = {
        "collectives.red": ["patcher", "drones"],
        "collectives.blue": ["patcher", "drones"],
        "programs.patcher.dice": 5,
        "programs.patcher.armour": 2,
        "programs.patcher.stability": 7,
    }
    rules = reminder(Board(**changes).scenario)
    patchers, drones = rules["Programs"].split(". ")
    assert patchers == (
        "R0 and B0: patcher (Function), CS 5, OC 1, stability 7, armour 2, dice 5, range 3, Repair"
    )
    assert drones.startswith("R1-3 and B1-3: drones (Subroutine), 3 models, CS 4")
    # Nobody here can Shove, so nobody can interrupt a download.
    assert "Shove" not in rules["The cache"]
    assert "Shove" in reminder(Board().scenario)["The cache"]
