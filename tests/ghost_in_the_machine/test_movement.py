"""Templates, Auxiliary Power, bumps, asteroids, and Helm Not Responding."""

import pytest

from hullbreach.envs.ghost_in_the_machine.events import Kind
from hullbreach.envs.ghost_in_the_machine.rules.actions import may_act
from hullbreach.envs.ghost_in_the_machine.rules.movement import may_choose
from hullbreach.envs.ghost_in_the_machine.rules.templates import NAMES
from tests.ghost_in_the_machine.board import (
    ALPHA,
    BLANK,
    CRITICAL,
    EAST,
    FIRST,
    HIT,
    SECOND,
    STATIONS,
    Board,
    position,
)
from tests.support import d6


@pytest.mark.parametrize(
    ("maneuver", "forward", "sideways", "heading"),
    [
        *((f"straight_{n}", 40 * n + 40, 0, 0) for n in range(1, 7)),
        ("bank_left_1", 90.71, 37.57, 45),
        ("bank_left_2", 126.07, 52.22, 45),
        ("bank_right_3", 161.42, -66.86, 315),
        ("bank_right_4", 196.78, -81.51, 315),
        ("turn_left_1", 55, 55, 90),
        ("turn_right_2", 82.5, -82.5, 270),
        ("turn_left_3", 110, 110, 90),
        ("come_about_3", 160, 0, 180),
        ("reverse_2", -120, 0, 0),
    ],
)
def test_where_templates_end(board, maneuver, forward, sideways, heading):
    ship = board.put(FIRST, 400, 400, disabled=0)
    board.fly(FIRST, maneuver)
    assert position(ship) == pytest.approx((400 + forward, 400 + sideways, heading))


@pytest.mark.parametrize(
    ("maneuver", "before", "after"),
    [("turn_left_3", 0, 1), ("straight_3", 2, 2), ("straight_2", 2, 1), ("straight_2", 0, 0)],
)
def test_red_adds_auxiliary_power_and_green_removes_it(board, maneuver, before, after):
    ship = board.put(FIRST, 400, 400, disabled=0, auxiliary_power=before)
    board.fly(FIRST, maneuver)
    assert ship.auxiliary_power == after


def test_auxiliary_power_bars_red_maneuvers(board):
    ship, card = board.ships[FIRST], board.scenario.cards[FIRST]
    free = {name for number, name in enumerate(NAMES) if may_choose(ship, card, number)}
    ship.auxiliary_power = 1
    held = {name for number, name in enumerate(NAMES) if may_choose(ship, card, number)}
    assert len(free) == 15
    assert free - held == {"turn_left_3", "turn_right_3", "come_about_3"}


@pytest.mark.parametrize(("scenario", "acts"), [("default", True), ("seasoned", False)])
def test_auxiliary_power_bars_actions_without_an_engineer(scenario, acts):
    board = Board(scenario)
    board.put(FIRST, 400, 400, auxiliary_power=1)
    assert board.call(may_act, FIRST) == acts


@pytest.mark.parametrize(
    ("dialled", "die", "flown", "power"),
    [
        ("straight_4", 1, "straight_1", 0),  # green on the dial
        ("straight_1", 4, "straight_4", 1),  # white
        ("straight_1", 5, "straight_5", 2),  # not on the dial, so red
        ("straight_1", 6, "straight_6", 2),
        ("bank_left_1", 4, "bank_left_4", 2),
        ("bank_right_1", 6, "bank_right_4", 2),  # no such template
        ("turn_left_2", 1, "turn_left_1", 2),
        ("turn_right_2", 5, "turn_right_3", 2),
        ("come_about_3", 6, "come_about_6", 2),
        ("reverse_2", 1, "reverse_1", 2),
    ],
)
def test_the_helm_die_sets_the_speed_even_with_auxiliary_power(board, dialled, die, flown, power):
    ship = board.put(FIRST, 400, 400, disabled=1, auxiliary_power=1)
    board.fly(FIRST, dialled, d6(die))
    (move,) = board.events(Kind.MOVE)
    assert (NAMES[move.a], ship.auxiliary_power) == (flown, power)


def test_the_helm_rule_can_be_switched_off():
    board = Board(helm_not_responding=False)
    ship = board.put(FIRST, 400, 400)
    board.fly(FIRST, "straight_1")
    assert (ship.disabled, ship.x) == (6, 480)


def test_a_bump_backs_off_until_just_clear_and_costs_the_action(board):
    ship = board.put(FIRST, 400, 400, disabled=0)
    board.put(ALPHA, 570, 400)
    board.fly(FIRST, "straight_3")
    assert 529.8 < ship.x <= 530
    assert not board.call(may_act, FIRST)


def test_a_bump_backs_past_a_second_ship(board):
    ship = board.put(FIRST, 400, 400, disabled=0)
    board.put(ALPHA, 570, 400)
    board.put(SECOND, 510, 400)
    board.fly(FIRST, "straight_3")
    assert 469.8 < ship.x <= 470


def test_flying_over_a_ship_is_no_bump(board):
    ship = board.put(FIRST, 400, 400, disabled=0)
    board.put(ALPHA, 480, 400)
    board.fly(FIRST, "straight_3")
    assert (ship.x, ship.lost_action) == (560, False)


def test_a_bumped_come_about_does_not_flip_but_is_still_red(board):
    ship = board.put(FIRST, 400, 400, disabled=0)
    board.put(ALPHA, 570, 400)
    board.fly(FIRST, "come_about_3")
    assert (position(ship)[2], ship.auxiliary_power) == (EAST, 1)


@pytest.mark.parametrize(
    ("rock", "dice", "shields", "hull"),
    [
        ((480, 429), [HIT], 0, 5),  # the template only
        ((560, 439), [CRITICAL], 0, 5),  # the final base only
        ((480, 400), [STATIONS], 1, 5),
        ((480, 400), [BLANK], 1, 5),
    ],
)
def test_an_asteroid_costs_the_action_and_one_attack_die(board, rock, dice, shields, hull):
    ship = board.put(FIRST, 400, 400, disabled=0)
    board.asteroid(*rock)
    board.fly(FIRST, "straight_3", *dice)
    assert (ship.x, ship.lost_action, ship.shields, ship.hull) == (560, True, shields, hull)


def test_an_asteroid_beside_the_template_is_missed(board):
    ship = board.put(FIRST, 400, 400, disabled=0)
    board.asteroid(480, 431)
    board.fly(FIRST, "straight_3")
    assert not ship.lost_action


def test_a_bump_stops_short_of_an_asteroid(board):
    board.put(FIRST, 400, 400, disabled=0)
    board.put(ALPHA, 560, 400)
    board.asteroid(575, 420)
    board.fly(FIRST, "straight_3")
    assert [event.kind for event in board.events(Kind.BUMP, Kind.ASTEROID)] == [Kind.BUMP]
