import pytest

from hullbreach.envs.boarding_action.state import Phase
from tests.boarding_action.board import Fight

HIT = 6


def siege(attacker, inches=10, **settings):
    fight = Fight(attacker, **settings)
    objective = fight.objective(20, 20)
    return fight.put(0, (20 - inches, 20)).put(1, (45, 45)), objective


def result(objective):
    return "destroyed" if objective.destroyed else objective.damage


@pytest.mark.parametrize(("die", "expected"), [*enumerate([0, 0, 0, 1, 1, "destroyed"], 1)])
def test_a_total_of_twelve_glances(die, expected):
    fight, objective = siege("marine + missile")
    fight.order(0, "shoot_objective_0", HIT, 4, die)
    assert result(objective) == expected


@pytest.mark.parametrize(("die", "expected"), [*enumerate([0, 1, 1, *["destroyed"] * 3], 1)])
def test_more_penetrates(die, expected):
    fight, objective = siege("marine + missile")
    fight.order(0, "shoot_objective_0", HIT, 5, die)
    assert result(objective) == expected


@pytest.mark.parametrize("dice", [(HIT, 3), (2,)])
def test_less_or_a_miss_does_nothing(dice):
    fight, objective = siege("marine + missile")
    fight.order(0, "shoot_objective_0", *dice)
    assert result(objective) == 0


@pytest.mark.parametrize("last", [4, 6])
def test_each_damaged_result_adds_one_to_all_later_rolls(last):
    fight, objective = siege("marine + missile")
    for dice, expected in (((5, 2), 1), ((4, 2), 1), ((4, 3), 2), ((4, last), "destroyed")):
        fight.order(0, "shoot_objective_0", HIT, *dice)
        assert result(objective) == expected
    assert "shoot_objective_0" not in fight.options(0, Phase.SHOOTING)


@pytest.mark.parametrize(("inches", "dice"), [(6, (2, 3)), (7, (5,))])
def test_a_melta_rolls_two_dice_at_half_range(inches, dice):
    fight, objective = siege("marine + melta_gun", inches)
    fight.order(0, "shoot_objective_0", HIT, *dice, 4)
    assert objective.destroyed


def test_only_the_attacker_attacks_objectives_and_only_with_what_can_hurt_them():
    fight = Fight("1 marine", "1 marine + missile + melta_bomb")
    fight.objective(20, 20)
    fight.walls((x, 18) for x in range(48)).put(0, (20, 22)).put(1, (20, 24))
    for index in (0, 1):
        options = fight.options(index, Phase.SHOOTING) | fight.options(index, Phase.ASSAULT)
        assert options == {"pass", "shoot_enemy_0", "charge_enemy_0"}


@pytest.mark.parametrize(
    ("model", "dice"),
    [
        ("marine + krak_grenade", (6, 6)),
        ("marine + melta_bomb", (2, 3, 4)),
        ("breacher", (3, 3, 5, 4)),  # three attacks on the charge, at Strength 8
        ("breacher + krak_grenade", (3, 3, 5, 4)),
        ("breacher + chainfist", (1, 1, 2, 3, 4)),
        ("stalker", (5, 6, 1, 6, 3, 4)),
    ],
)
def test_blows_and_grenades_hit_by_themselves_and_lock_nobody(model, dice):
    fight, objective = siege(model, 7)
    fight.order(0, "charge_objective_0")
    fight.end_phase(Phase.ASSAULT, 0, *dice)
    assert objective.destroyed
    assert "move_north" in fight.options(0, Phase.MOVEMENT)


def test_a_unit_that_touches_an_objective_can_attack_it_again():
    fight, _ = siege("marine + krak_grenade", 1)
    fight.order(0, "charge_objective_0")
    fight.end_phase(Phase.ASSAULT, 0, 1)
    assert fight.squares(0) == [(19, 20)]


def test_the_armour_and_the_tables_are_settings():
    changes = {"armour": 9, "glancing": {"damaged_from": 1, "destroyed_from": 2}}
    fight, objective = siege("marine", 20, objectives=changes)
    fight.order(0, "shoot_objective_0", HIT, 5, 2)
    assert objective.destroyed
