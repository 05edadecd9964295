"""Hijack orders, boarding, and the order of a round."""

import math

import pytest

from hullbreach.envs.ghost_in_the_machine import actions, play
from hullbreach.envs.ghost_in_the_machine.events import Kind
from hullbreach.envs.ghost_in_the_machine.rules import hijack, rounds
from hullbreach.envs.ghost_in_the_machine.rules.actions import perform_action
from hullbreach.envs.ghost_in_the_machine.rules.templates import NAMES
from hullbreach.envs.ghost_in_the_machine.state import Action, Phase
from tests.ghost_in_the_machine.board import (
    ALPHA,
    BLANK,
    CHARLIE,
    EAST,
    ELITE,
    FIRST,
    HIT,
    MISS,
    SECOND,
    WEST,
    Board,
)
from tests.support import d6

CHART = {
    0: ("S4 S4 S4 S3 S3 S2", "S1 S1 S1 S2 S2 K3"),
    45: ("B3 B3 B3 B2 B2 T3", "B1 B1 B1 B2 T2 S1"),
    90: ("T2 T2 T2 T3 T3 B2", "T2 T2 T2 T2 B1 K3"),
    135: ("T2 T2 T2 T2 T3 K3", "T2 T2 T2 T3 K3 K3"),
    180: ("K3 K3 K3 T2 T2 T2", "K3 K3 K3 K3 T2 T2"),
}


def maneuver(board, die):
    return NAMES[board.call(hijack.pick_maneuver, ALPHA, die)]


def chase(board, angle, distance, heading=EAST):
    board.put(ALPHA, 450, 450)
    x, y = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    board.put(FIRST, 450 + distance * x, 450 + distance * y, heading)


@pytest.mark.parametrize("sector", CHART)
@pytest.mark.parametrize("near", [False, True])
@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("offset", [-22, 22])
def test_the_chart(board, sector, near, side, offset):
    angle = min(abs(sector + offset), 360 - abs(sector + offset))
    chase(board, angle if side == "left" else -angle, 120 if near else 300)
    words = {"S": "straight", "B": f"bank_{side}", "T": f"turn_{side}", "K": "come_about"}
    expected = [f"{words[letter]}_{speed}" for letter, speed in CHART[sector][near].split()]
    assert [maneuver(board, die) for die in range(1, 7)] == expected


@pytest.mark.parametrize(("heading", "flown"), [(WEST, "straight_1"), (EAST, "straight_4")])
def test_range_two_is_near_only_in_the_targets_front_half(board, heading, flown):
    chase(board, 0, 200, heading)
    assert maneuver(board, 1) == flown


def test_it_pursues_the_nearest_player_even_without_shields(board):
    chase(board, 90, 300)
    board.put(SECOND, 450, 200, shields=0)
    assert maneuver(board, 1) == "turn_right_2"


def test_auxiliary_power_turns_a_come_about_into_a_turn(board):
    chase(board, 175, 300)
    board.ships[ALPHA].auxiliary_power = 1
    assert maneuver(board, 1) == "turn_left_2"


def test_it_swerves_from_an_asteroid_to_end_nearest_its_target(board):
    chase(board, 10, 350)
    board.asteroid(650, 440)
    assert maneuver(board, 1) == "bank_left_3"


def test_it_takes_an_asteroid_before_the_edge(board):
    board.put(ALPHA, 805, 450)
    board.put(FIRST, 890, 700)
    board.asteroid(845, 450, 10)
    assert maneuver(board, 4) == "turn_left_2"


def test_a_ship_without_the_charts_maneuver_flies_one_that_it_has():
    board = Board(formations={"alpha.ship": "explorer"})
    chase(board, 175, 300)
    assert maneuver(board, 1) == "reverse_2"


def fire(board, *dice):
    board.game.phase, board.game.skill_step, board.scenario.formation_count = Phase.COMBAT, 0, 0
    board.call(rounds.resolve_phase, board.log, dice=dice)
    return [(event.actor, event.target) for event in board.events(Kind.ATTACK)]


def test_it_attacks_the_nearest_player(board):
    chase(board, 10, 220)
    board.put(SECOND, 630, 420)
    assert fire(board, *[BLANK] * 3, MISS, MISS) == [(ALPHA, SECOND)]


@pytest.mark.parametrize("nearest", [{"x": 350}, {"x": 600, "shields": 0}])
def test_it_attacks_nobody_else_if_it_cannot_attack_the_nearest(board, nearest):
    chase(board, 10, 300)
    board.put(SECOND, y=450, **nearest)
    assert fire(board) == []


def test_a_second_hijacker_holds_fire_once_the_shields_are_down(board):
    chase(board, 0, 200)
    board.put(CHARLIE, 850, 450, WEST)
    assert fire(board, HIT, HIT, BLANK, MISS, MISS) == [(ALPHA, FIRST)]
    assert (board.ships[FIRST].shields, board.ships[FIRST].hull) == (0, 4)


def test_without_hijack_orders_it_fires_on():
    board = Board(hijack_orders=False)
    chase(board, 0, 200)
    board.ships[FIRST].shields = 0
    assert fire(board, *[BLANK] * 3, MISS, MISS) == [(ALPHA, FIRST)]


@pytest.mark.parametrize(
    ("angle", "shields", "action"),
    [(0, 1, Action.BATTLE_STATIONS), (180, 1, Action.EVADE), (0, 0, Action.EVADE)],
)
def test_it_takes_battle_stations_with_a_shot_and_else_evades(board, angle, shields, action):
    chase(board, angle, 200)
    board.ships[FIRST].shields = shields
    assert board.call(hijack.pick_action, ALPHA) == action


@pytest.mark.parametrize(
    ("settings", "gap", "shields", "hijacker", "boarders"),
    [
        ({}, 100, 0, {}, 1),
        ({}, 100.1, 0, {}, 0),
        ({}, 50, 1, {}, 0),
        ({}, 50, 0, {"auxiliary_power": 2}, 1),
        ({}, 50, 0, {"lost_action": True}, 0),
        ({"enabled": False}, 0, 0, {}, 0),
        ({"range": 2, "tokens": 3}, 200, 0, {}, 3),
        ({"despite_auxiliary_power": False}, 50, 0, {"auxiliary_power": 1}, 0),
    ],
)
def test_boarding_replaces_the_action(settings, gap, shields, hijacker, boarders):
    board = Board(boarding_action=settings)
    ship = board.put(ALPHA, 400, 400, WEST, action=Action.EVADE, **hijacker)
    victim = board.put(FIRST, 440 + gap, 400, shields=shields)
    board.call(perform_action, ALPHA, board.log)
    assert (victim.boarders, ship.evade) == (boarders, 0 if boarders else 1)


def test_it_boards_the_nearest_ship_that_has_no_shields():
    board = Board(players=3)
    for index, (x, y, shields) in enumerate([(450, 400, 1), (400, 520, 0), (300, 400, 0)]):
        board.put(index, x, y, shields=shields)
    board.put(3, 400, 400)
    board.call(perform_action, 3, board.log)
    assert board.ships["boarders"][:3].tolist() == [0, 0, 1]


def test_an_agent_in_a_hijackers_seat_must_board_too():
    board = Board(hijackers="agents")
    board.put(ALPHA, 400, 400)
    board.put(FIRST, 480, 400, shields=0)
    board.game.phase = Phase.ACTION
    assert not board.call(play.ask, board.log)
    board.ships[FIRST].shields = 1
    assert board.call(play.ask, board.log)


def test_a_round_moves_by_rising_skill_and_fires_by_falling_skill(board):
    board.scenario.formation_count = 0
    for index, x, y, heading in (
        (FIRST, 200, 300, EAST),
        (SECOND, 200, 600, EAST),
        (ALPHA, 680, 300, WEST),
        (ELITE, 630, 600, WEST),
    ):
        board.put(index, x, y, heading, disabled=0)
    board.call(rounds.begin_round, board.log)

    def decide(action, *dice):
        for index in (FIRST, SECOND):
            board.call(actions.choose, index, action)
        board.call(play.advance, board.log, dice=dice)

    decide(actions.FIRST_MANEUVER + NAMES.index("straight_1"), d6(1))
    decide(actions.EVADE, d6(4), *[BLANK] * 3, MISS, MISS)
    decide(actions.FIRST_ATTACK, *([BLANK] * 4 + [MISS] * 2) * 2, *[BLANK] * 3, MISS, MISS)
    story = [
        (Kind(e.kind).name, e.actor) for e in board.events(Kind.MOVE, Kind.ACTION, Kind.ATTACK)
    ]
    assert story == [
        *[("MOVE", ALPHA), ("ACTION", ALPHA)],
        *[("MOVE", FIRST), ("MOVE", SECOND), ("ACTION", FIRST), ("ACTION", SECOND)],
        *[("MOVE", ELITE), ("ACTION", ELITE)],
        *[("ATTACK", ELITE), ("ATTACK", FIRST), ("ATTACK", SECOND), ("ATTACK", ALPHA)],
    ]
    assert (board.game.round_number, board.game.phase) == (2, Phase.PLANNING)


def test_shields_restored_by_a_purge_bring_fire_instead_of_boarders(board):
    chase(board, 0, 100)
    board.put(FIRST, 550, 450, shields=0, disabled=2, scan=2)
    board.end_phase()
    board.call(perform_action, ALPHA, board.log)
    assert board.ships[FIRST].boarders == 0
    assert fire(board, *[BLANK] * 4, MISS, MISS) == [(ALPHA, FIRST)]


def test_not_even_an_engineer_gives_back_a_lost_action(board):
    board.put(FIRST, 400, 400, lost_action=True)
    board.game.phase, board.game.skill_step = Phase.ACTION, 1
    board.call(play.ask, board.log)
    assert [board.ships[index].options != 0 for index in (FIRST, SECOND)] == [False, True]
