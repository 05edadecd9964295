"""The crew and tech cards, with scripted dice."""

import pytest

from hullbreach.envs.ghost_in_the_machine.events import Kind
from hullbreach.envs.ghost_in_the_machine.rules.templates import NAMES
from hullbreach.envs.ghost_in_the_machine.state import Phase
from tests.ghost_in_the_machine.board import (
    ALPHA,
    BLANK,
    CRITICAL,
    FIRST,
    HIT,
    MISS,
    SECOND,
    STATIONS,
    WEST,
    FittedBoard,
    position,
)
from tests.support import d6


def act(board, action):
    board.ask(Phase.ACTION)
    board.decide(FIRST, action)


@pytest.mark.parametrize("house_crew", [False, True])
def test_science_officer_purges_two_tokens_with_one_scan(house_crew):
    board = FittedBoard(["science_officer"], crew={"science_officer": house_crew})
    act(board, "scan")
    board.end_phase()
    assert board.ships[FIRST].disabled == 4


def test_engineering_officer_gives_one_action_despite_auxiliary_power():
    board = FittedBoard(["engineering_officer"])
    board.ships[FIRST].auxiliary_power = 1
    act(board, "pass")
    assert board.is_ready(FIRST, "engineering_officer")
    act(board, "scan")
    assert board.ships[FIRST].scan == 1
    board.ask(Phase.ACTION)
    assert board.legal(FIRST) == set()


def test_engineering_officer_is_not_used_up_without_need_and_gives_back_no_lost_action():
    board = FittedBoard(["engineering_officer"])
    act(board, "scan")
    assert board.is_ready(FIRST, "engineering_officer")
    board.ships[FIRST].lost_action = True
    board.ask(Phase.ACTION)
    assert board.legal(FIRST) == set()


def test_an_action_enables_a_disabled_card_which_is_no_infection():
    board = FittedBoard(["helmsman"], viral_infection=False)
    board.disable(FIRST, "helmsman")
    board.set_dials()
    assert board.ships[FIRST].may_retreat
    act(board, "enable_helmsman")
    assert board.is_ready(FIRST, "helmsman")


def reveal(dialled, *dice, **settings):
    board = FittedBoard(["helmsman"], **settings)
    board.put(FIRST, 400, 400, maneuver=NAMES.index(dialled))
    board.put(SECOND, 100, 800, disabled=0, maneuver=NAMES.index("straight_1"))
    board.run(Phase.MOVEMENT, *dice)
    return board


@pytest.mark.parametrize(
    ("dialled", "die", "choices"),
    [
        ("straight_1", 5, {"straight_4", "straight_5", "straight_6"}),
        ("straight_4", 1, {"straight_1", "straight_2"}),
        ("turn_left_2", 6, {"turn_left_2", "turn_left_3"}),
    ],
)
def test_helmsman_chooses_after_the_helm_die(dialled, die, choices):
    assert reveal(dialled, d6(die)).legal(FIRST) == choices


@pytest.mark.parametrize(
    ("flown", "x", "power", "ready"),
    [("straight_3", 560, 0, False), ("straight_4", 600, 0, True), ("straight_5", 640, 1, False)],
)
def test_helmsman_is_disabled_by_a_change_even_off_the_dial(flown, x, power, ready):
    board = reveal("straight_4", viral_infection=False)
    assert position(board.ships[SECOND])[0] == 100
    board.decide(FIRST, flown)
    assert (board.ships[FIRST].x, board.ships[FIRST].auxiliary_power) == (x, power)
    assert board.is_ready(FIRST, "helmsman") == ready
    assert position(board.ships[SECOND])[0] == 180  # the round goes on where it stopped


@pytest.mark.parametrize(
    ("action", "tokens"),
    [("evade", (1, 1, 0)), ("battle_stations", (1, 1, 0)), ("repel_stations", (1, 0, 1))],
)
def test_commander_takes_battle_stations_and_evade(action, tokens):
    board = FittedBoard(["commander"])
    act(board, action)
    ship = board.ships[FIRST]
    assert (ship.evade, ship.battle_stations, ship.repel_stations) == tokens


@pytest.mark.parametrize(("evade", "before", "after"), [(1, 1, 2), (2, 1, 2), (0, 1, 1), (1, 3, 3)])
def test_operations_officer_spends_an_evade_token_on_one_shield(evade, before, after):
    board = FittedBoard(["operations_officer"], player_ships="explorer")
    board.put(FIRST, 400, 400, evade=evade, shields=before)
    board.run(Phase.REPAIRS)
    assert board.ships[FIRST].shields == after


@pytest.mark.parametrize(("answer", "shields"), [("repair_shield", 1), ("pass", 0)])
def test_operations_officer_asks_a_ship_that_hijackers_would_spare(answer, shields):
    board = FittedBoard(["operations_officer"])
    board.put(FIRST, 400, 400, evade=1, shields=0)
    board.run(Phase.REPAIRS)
    assert board.legal(FIRST) == {"pass", "repair_shield"}
    board.decide(FIRST, answer)
    assert board.ships[FIRST].shields == shields


@pytest.mark.parametrize(
    ("answer", "dice", "hull", "ready"), [("reroll", [HIT, BLANK], 2, False), ("pass", [], 3, True)]
)
def test_tactical_officer_may_reroll_the_misses(answer, dice, hull, ready):
    board = FittedBoard(["tactical_officer"])
    board.put(FIRST, 300, 400, disabled=0)
    enemy = board.put(ALPHA, 490, 400, WEST)
    board.ask(Phase.COMBAT)
    board.decide(FIRST, "attack_0", HIT, HIT, STATIONS, BLANK)
    assert board.legal(FIRST) == {"pass", "reroll"}
    board.decide(FIRST, answer, *dice, MISS, MISS)
    assert (enemy.shields, enemy.hull) == (0, hull)
    assert board.is_ready(FIRST, "tactical_officer") == ready


@pytest.mark.parametrize(("answer", "kept"), [("spend_lock", -1), ("reroll", ALPHA)])
def test_a_ship_with_a_lock_and_a_tactical_officer_rerolls_with_one_and_keeps_the_other(
    answer, kept
):
    board = FittedBoard(["tactical_officer"])
    board.put(FIRST, 300, 400, disabled=0, lock=ALPHA)
    board.put(ALPHA, 490, 400, WEST)
    board.ask(Phase.COMBAT)
    board.decide(FIRST, "attack_0", CRITICAL, *[BLANK] * 3)
    assert board.legal(FIRST) == {"pass", "spend_lock", "reroll"}
    board.decide(FIRST, answer, *[BLANK] * 3, MISS, MISS)
    assert board.legal(FIRST) == set()
    assert board.ships[FIRST].lock == kept
    assert board.is_ready(FIRST, "tactical_officer") == (answer == "spend_lock")


def test_emh_enables_the_only_crew_card_by_itself_in_every_second_round():
    board = FittedBoard(["emh", "helmsman", "photon_torpedoes"])
    enabled = []
    for _ in range(5):
        board.disable(FIRST, "helmsman", "photon_torpedoes")
        board.run(Phase.PREPARATION)
        enabled.append(board.is_ready(FIRST, "helmsman"))
        board.end_phase()
    assert enabled == [True, False, True, False, True]
    assert not board.is_ready(FIRST, "photon_torpedoes")


def test_emh_may_be_kept_for_another_crew_card():
    board = FittedBoard(["emh", "helmsman", "engineering_officer"])
    board.disable(FIRST, "helmsman")
    board.run(Phase.PREPARATION)
    assert board.legal(FIRST) == {"pass", "enable_helmsman"}
    board.decide(FIRST, "pass")
    assert board.is_ready(FIRST, "emh")


@pytest.mark.parametrize(
    ("die", "before", "after", "ready"),
    [(3, 2, 1, False), (3, 0, 0, True), (1, 2, 1, True), (5, 2, 3, True)],
)
def test_impulse_efficiency_sheds_power_after_a_white_maneuver(die, before, after, ready):
    board = FittedBoard(["impulse_efficiency"])
    ship = board.put(FIRST, 200, 400, auxiliary_power=before)
    board.fly(FIRST, "straight_1", d6(die))
    assert ship.auxiliary_power == after
    for _ in range(2):
        assert board.is_ready(FIRST, "impulse_efficiency") == ready
        board.end_phase()
    assert board.is_ready(FIRST, "impulse_efficiency")


@pytest.mark.parametrize("dialled", ["straight_1", "bank_left_1", "bank_right_1"])
def test_impulse_upgrade_makes_speed_two_green(dialled):
    board = FittedBoard(["impulse_upgrade"], ships={"cruiser.straight": "1w 2w"})
    ship = board.put(FIRST, 200, 400, auxiliary_power=1)
    board.fly(FIRST, dialled, d6(2))
    assert ship.auxiliary_power == 0


def test_reinforced_shielding_counts_before_the_halving_and_after_the_purge():
    board = FittedBoard(["reinforced_shielding"], player_ships="explorer")
    assert board.ships["shields"][:2].tolist() == [2, 1]
    ship = board.put(FIRST, 400, 400, disabled=1, scan=1)
    board.end_phase()
    assert ship.shields == 5


def test_subspace_field_clears_all_power_at_range_one_once():
    board = FittedBoard(["subspace_field", "engineering_officer"], players=3)
    hijacker = 3
    for index, x in ((FIRST, 400), (SECOND, 260), (2, 541), (hijacker, 480)):
        board.put(index, x, 400, auxiliary_power=2)
    act(board, "subspace_field")
    assert board.ships["auxiliary_power"][:4].tolist() == [0, 0, 2, 0]
    board.ask(Phase.ACTION)
    assert not any("subspace" in action for action in board.legal(FIRST))


def extending(own=1, friend=0, x=540):
    board = FittedBoard(["extend_shields"])
    board.put(FIRST, 400, 400, shields=own)
    board.put(SECOND, x, 400, shields=friend)
    board.run(Phase.REPAIRS)
    return board


def test_extend_shields_repairs_a_friend_for_power_and_three_rounds():
    board = extending()
    board.decide(FIRST, "help_0")
    assert board.ships["shields"][:2].tolist() == [1, 1]
    assert board.ships[FIRST].auxiliary_power == 1
    asked = []
    for _ in range(3):
        board.run(Phase.REPAIRS)
        asked.append(board.legal(FIRST) == {"pass", "help_0"})
    assert asked == [False, False, True]


@pytest.mark.parametrize("case", [{"own": 0}, {"friend": 2}, {"x": 541}], ids=str)
def test_extend_shields_needs_a_shield_and_a_damaged_friend_at_range_one(case):
    board = extending(**case)
    assert board.legal(FIRST) == set()
    assert board.events(Kind.SHIELD_REPAIRED) == []
