"""Published and computed chances, as exact sums over every roll that the rules make."""

from fractions import Fraction
from unittest.mock import patch

import pytest

from hullbreach.envs.boarding_action.events import Kind, Reason
from hullbreach.envs.boarding_action.rules import ending, morale, objectives, shooting
from hullbreach.envs.boarding_action.state import FIRST_ENEMY
from hullbreach.envs.kit import dice
from tests.boarding_action.board import Fight


class OutOfDiceError(Exception):
    pass


def mean(fight, experiment, rolls=()):
    start, left = fight.records.tobytes(), list(rolls)

    def throw(stream, sides):
        if not left:
            raise OutOfDiceError(sides)
        return left.pop(0)

    try:
        with patch.object(dice, "_throw", throw):
            return Fraction(int(experiment()))
    except OutOfDiceError as error:
        (sides,) = error.args
    finally:
        fight.records.view("u1")[:] = bytearray(start)
        fight.events()
    return sum(mean(fight, experiment, (*rolls, face + 1)) for face in range(sides)) / sides


def test_a_melta_at_half_range_penetrates_five_times_in_six():
    fight = Fight("marine + melta_gun")
    gun = fight.scenario.squads[0].models[0].gun

    def penetrates():
        objectives.hit_objective(fight.game, fight.scenario, 0, gun, True, fight.log)
        return fight.events(Kind.PENETRATION)[0].b > 12

    assert mean(fight, penetrates) == Fraction(5, 6)


@pytest.mark.parametrize(
    ("model", "slot", "chance"),
    [
        ("marine", "gun", "0"),
        ("marine + krak_grenade", "grenade", "1/36"),
        ("marine + plasma_gun", "gun", "1/9"),
        ("marine + missile", "gun", "7/36"),
        ("marine + laser_cannon", "gun", "5/18"),
        ("marine + melta_bomb", "grenade", "31/72"),
        ("stalker", "melee", "13/216"),
    ],
)
def test_the_chance_that_one_hit_destroys_a_fresh_objective(model, slot, chance):
    fight = Fight(model)
    weapon = getattr(fight.scenario.squads[0].models[0], slot)

    def destroys():
        objectives.hit_objective(fight.game, fight.scenario, 0, weapon, False, fight.log)
        return fight.game.objectives[0].destroyed

    assert mean(fight, destroys) == Fraction(chance)
    assert weapon.wreck == pytest.approx(float(Fraction(chance)))


@pytest.mark.parametrize(
    ("attacker", "victim", "chance"),
    [
        ("marine", "brute", "1/3"),
        ("armsman", "marine", "1/18"),
        ("armsman + laser_cannon", "breacher", "5/18"),
    ],
)
def test_the_chance_that_one_shot_kills(attacker, victim, chance):
    fight = Fight(attacker, victim).put(0, (0, 20)).put(1, (20, 20))

    def kills():
        shooting.shoot(fight.game, fight.scenario, 0, FIRST_ENEMY, fight.log)
        return fight.units[1].models_left == 0

    assert mean(fight, kills) == Fraction(chance)
    assert fight.scenario.squads[0].against[0].per_shot[0] == pytest.approx(float(Fraction(chance)))


@pytest.mark.parametrize(
    ("model", "chance"), [("armsman", 0.583), ("marine", 0.722), ("breacher", 0.833)]
)
def test_the_chance_to_pass_a_morale_test(model, chance):
    fight = Fight(model).put(0, (5, 5))
    passes = mean(
        fight,
        lambda: morale.passes_morale(fight.game, fight.scenario, 0, Reason.FIRE, 0, fight.log),
    )
    assert round(float(passes), 3) == chance


def test_the_mean_length_of_a_game():
    fight = Fight()

    def length():
        while ending.another_turn(fight.game, fight.scenario, fight.log):
            fight.game.turn += 1
        return fight.game.turn

    turns = float(mean(fight, length))
    assert round(turns, 2) == 5.77
    assert fight.scenario.turns_to_come[0] == pytest.approx(turns)
