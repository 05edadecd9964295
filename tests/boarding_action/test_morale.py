import pytest

from hullbreach.envs.boarding_action.events import Reason
from hullbreach.envs.boarding_action.rules import morale
from hullbreach.envs.boarding_action.state import Phase
from tests.boarding_action.board import Fight, block, column, row

KILL, MISS = (6, 6), 1


@pytest.mark.parametrize(
    ("unit", "alive", "leadership"),
    [
        ("4 armsman", 2, 7),
        ("4 armsman", 1, 6),
        ("1 armsman, 1 trooper", 2, 8),
        ("1 armsman, 1 trooper", 1, 7),
    ],
)
def test_a_test_passes_at_or_under_the_best_leadership_less_one_below_half(unit, alive, leadership):
    fight = Fight(defender=unit).put(1, *row(20, 20, alive))
    assert fight.call(morale.passes_morale, 1, Reason.FIRE, 0, fight.log, dice=(3, leadership - 3))
    assert not fight.call(
        morale.passes_morale, 1, Reason.FIRE, 0, fight.log, dice=(3, leadership - 2)
    )


@pytest.mark.parametrize(
    ("size", "dice", "runs"), [(5, (), False), (4, (3, 4), False), (4, (4, 4, 1, 2), True)]
)
def test_losing_a_quarter_to_fire_calls_for_a_test(size, dice, runs):
    fight = Fight(defender=f"{size} armsman").put(0, (20, 30)).put(1, *row(20, 10, size))
    fight.order(0, "shoot_enemy_0", *KILL)
    fight.end_phase(Phase.SHOOTING, 0, *dice)
    assert fight.units[1].falling_back == runs
    assert {y for _, y in fight.squares(1)} == {7 if runs else 10}


@pytest.mark.parametrize(
    ("start", "end"),
    [((10, 20), (5, 20)), ((20, 10), (20, 5)), ((40, 30), (45, 30)), ((30, 40), (30, 45))],
)
def test_the_line_of_retreat_is_to_the_nearest_edge(start, end):
    fight = Fight().put(1, start)
    fight.call(morale.fall_back, 1, 5, fight.log)
    assert fight.squares(1) == [end]


def test_it_goes_by_the_shortest_route():
    fight = Fight().walls(column(9, 0, 40)).put(1, (10, 14))
    fight.call(morale.fall_back, 1, 5, fight.log)
    assert fight.squares(1) == [(10, 9)]


@pytest.mark.parametrize(("inches", "left"), [(5, 2), (6, 0)])
def test_a_unit_is_gone_when_it_gets_there(inches, left):
    fight = Fight(defender="2 armsman").put(1, (6, 20), (8, 20))
    fight.call(morale.fall_back, 1, inches, fight.log)
    assert (fight.units[1].models_left, fight.units[1].fled) == (left, not left)


def test_a_unit_is_destroyed_if_enemies_bar_every_route():
    room = set(block(18, 18, 7, 7)) - set(block(19, 19, 5, 5)) - {(24, 21)}
    fight = Fight().walls(room).put(0, (24, 21)).put(1, (20, 20))
    fight.call(morale.fall_back, 1, 2, fight.log)
    assert (fight.left(), fight.units[1].fled) == ([1, 0], False)


@pytest.mark.parametrize(
    ("unit", "alive", "gap", "dice", "regroups"),
    [
        ("4 armsman", 2, 7, (3, 4), True),
        ("4 armsman", 2, 7, (4, 4, 1, 2), False),
        ("4 armsman", 2, 6, (1, 2), False),
        ("4 armsman", 1, 7, (1, 2), False),
        ("4 marine", 1, 7, (), True),
        ("4 marine", 4, 6, (1, 2), False),
    ],
)
def test_in_its_movement_phase_it_regroups_or_falls_back_again(unit, alive, gap, dice, regroups):
    fight = Fight(defender=unit).put(0, (20, 10 + gap)).put(1, *row(20, 10, alive))
    fight.units[1].falling_back = True
    fight.end_phase(Phase.ASSAULT, 0, *dice)
    assert fight.units[1].falling_back != regroups
    assert {y for _, y in fight.squares(1)} == {10 if regroups else 7}
