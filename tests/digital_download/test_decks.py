"""Cards, entering, and re-calibration."""

import pytest

from hullbreach.envs.digital_download.events import Kind
from hullbreach.envs.digital_download.rules import decks
from hullbreach.envs.digital_download.state import Phase
from tests.digital_download.board import (
    AVATAR,
    BLUE,
    BLUE_AVATAR,
    DRONE,
    EAST_1,
    NODE,
    RED,
    RUNNER,
    WEST,
    WEST_2,
    Board,
    Fight,
)

IN_ORDER = ("card_0", "card_1", "card_2")
BESIDE_HOME = [(0, 7), (0, 8), (0, 9), (1, 7), (1, 9), (2, 7), (2, 8), (2, 9)]


def cards_of(events):
    return [int(event.actor) for event in events if event.kind == Kind.CARD]


def played_out(board):
    events = []
    while not board.game.over:
        events += board.first_legal().events(*Kind)
    return events


def test_each_side_orders_its_cards_and_the_sides_then_alternate():
    board = Board(starter="blue")
    assert (board.agent, board.legal()) == ("blue_0", {*IN_ORDER, "card_3"})
    board.play("card_2", "card_0", "card_3")
    assert board.agent == "red_0"
    board.play("card_3", "card_2", "card_1")
    assert cards_of(played_out(board))[:8] == [6, 3, 4, 2, 7, 1, 5, 0]


def test_a_side_recalibrates_and_orders_anew_before_the_opponents_next_card():
    events = played_out(Board("duel"))
    story = [(e.kind, e.actor) for e in events if e.kind in (Kind.CARD, Kind.RECALIBRATE)]
    card, again = Kind.CARD, Kind.RECALIBRATE
    assert story == [(card, 0), (card, 2), (card, 1), (again, RED), (card, 3), (again, BLUE)] * 5
    board = Board("duel")
    while not board.game.decks[RED].recalibrations:
        board.first_legal()
    assert (board.agent, board.game.phase, board.game.decks[BLUE].played) == (
        "red_0",
        Phase.ORDER,
        1,
    )


@pytest.mark.parametrize(
    ("starter", "blue", "cards", "recalibrations"),
    [
        ("red", 2, [10, 10], [5, 5]),
        ("red", 3, [15, 15], [7, 5]),
        ("blue", 3, [14, 15], [7, 5]),
    ],
)
def test_the_game_ends_when_both_have_recalibrated_five_times(starter, blue, cards, recalibrations):
    board = Board("duel", starter=starter, **{"collectives.blue": ["runner"] * blue})
    assert [deck.to_come for deck in board.game.decks] == cards
    played = cards_of(played_out(board))
    assert [sum(p < 2 for p in played), sum(p >= 2 for p in played)] == cards
    assert [deck.recalibrations for deck in board.game.decks] == recalibrations


def test_nobody_orders_a_deck_that_will_never_be_played():
    board, orders = Board("duel", recalibrations=1), 0
    while not board.game.over:
        orders += board.game.phase == Phase.ORDER
        board.first_legal()
    assert orders == 2


def test_ram_is_2_and_2_for_the_avatar_and_1_for_the_node():
    def after(board):
        board.game.ram[RED] = 1
        board.call(decks.recalibrate, RED, board.log)
        return board.game.ram[RED]

    assert after(Fight()) == 4
    assert after(Fight().hold(RED, NODE)) == 5
    assert after(Fight().hold(BLUE, NODE).delete(AVATAR)) == 2
    assert after(Fight().put(AVATAR, 2, 8).carry(AVATAR).activate(AVATAR).play("escape")) == 2


@pytest.mark.parametrize("waits", [True, False])
def test_the_carriers_card_may_not_come_first(waits):
    board = Fight(**{"data_cache.carrier_waits": waits}).put(RUNNER, 7, 7).carry(RUNNER)
    board.activate(RUNNER).game.decks[RED].played = 4
    assert ("card_1" in board.play("pass").legal()) != waits
    assert "card_1" in board.play("card_0").legal()


def test_a_deleted_programs_card_is_a_pass_and_the_first_agent_still_orders():
    board = Fight().put(RUNNER, 7, 7).delete(AVATAR, BLUE_AVATAR).activate(RUNNER)
    board.game.decks[RED].played = 4
    board.events()
    assert board.play("pass").agent == "red_0"
    board.play(*IN_ORDER)
    assert [(e.actor, e.a) for e in board.events(Kind.CARD)] == [(4, 1), (0, 1), (5, 0)]


def test_a_program_enters_beside_a_held_pylon_of_its_choice_and_then_activates():
    board = Board()
    board.game.server.schemas[WEST_2].holder = board.game.server.schemas[EAST_1].holder = RED
    board.game.server.schemas[NODE].holder = RED
    board.play(*IN_ORDER, *IN_ORDER)
    assert board.legal() == {"enter_near_2", "enter_near_3", "enter_far_1"}
    assert len(board.play("enter_far_1").legal("step")) == 8
    assert not board.in_play(AVATAR)
    board.play("step_forward_left")
    assert (board.square(AVATAR), board.models[AVATAR].facing) == ((11, 9), WEST)
    assert (board.game.phase, board.now.cs) == (Phase.ACTIVATE, 6)


def test_a_subroutines_models_all_enter_and_then_activate_one_after_another():
    board = Board().play("card_3", "card_0", "card_1", *IN_ORDER)
    board.play("step_forward", "step_left", "step_right")
    for model in (DRONE, DRONE + 1, DRONE + 2):
        assert (board.agent, board.now.model, board.now.cs) == ("red_3", model, 4)
        assert not board.now.attacked
        board.play("step_forward", "pass")
    assert board.agent == "blue_0"


@pytest.mark.parametrize(("blockers", "enters"), [(5, True), (6, False)])
def test_with_no_room_a_program_waits_for_its_next_card(blockers, enters):
    board = Fight()
    for number in range(blockers):
        board.put(BLUE_AVATAR + number, *BESIDE_HOME[number])
    board.activate(BLUE_AVATAR).game.decks[RED].cards[:4] = 3, 0, 1, 2
    board.play("pass")
    assert (board.agent == "red_3", len(board.events(Kind.NO_ROOM))) == (enters, 1 - enters)
    assert board.game.waiting >> DRONE & 7 == 7
