import pytest

from hullbreach.envs.boarding_action.events import Kind
from hullbreach.envs.boarding_action.rules import melee
from hullbreach.envs.boarding_action.state import Phase
from tests.boarding_action.board import Fight, column, row

MISS, PASSES, FAILS = 1, (1, 1), (6, 6)


def locked(attacker, defender):
    """Two ranks face one another, model to model."""
    fight = Fight(attacker, defender)
    for index in (0, 1):
        fight.put(index, *row(20, 20 + index, fight.scenario.squads[index].count))
    return fight


def fight_out(fight, *dice):
    fight.call(melee.fight_melees, fight.log, dice=dice)


@pytest.mark.parametrize(("x", "legal"), [(27, True), (28, False)])
def test_a_charge_goes_six_inches_to_contact(x, legal):
    fight = Fight().put(0, (20, 20)).put(1, (x, 20))
    assert ("charge_enemy_0" in fight.options(0, Phase.ASSAULT)) == legal


def test_a_charge_is_measured_round_bulkheads():
    fight = Fight().walls(column(21, 15, 11)).put(0, (20, 20)).put(1, (23, 20))
    assert fight.options(0, Phase.ASSAULT) == {"pass"}


@pytest.mark.parametrize(("dice", "square"), [((4, 2), (24, 20)), ((3, 3), (20, 20))])
def test_a_charge_through_crates_may_fall_short(dice, square):
    fight = Fight().crates(column(22, 0, 48)).put(0, (20, 20)).put(1, (25, 20))
    fight.order(0, "charge_enemy_0", *dice)
    assert (fight.squares(0), fight.units[0].charged) == ([square], square != (20, 20))


@pytest.mark.parametrize(
    ("model", "attacks"), [("marine", 1), ("brute", 3), ("marine_sergeant", 3)]
)
def test_a_charge_adds_an_attack_in_its_first_round_and_so_does_a_pistol_with_a_blade(
    model, attacks
):
    fight = Fight(model).put(0, (20, 20)).put(1, (24, 20))
    fight.order(0, "charge_enemy_0")
    fight.end_phase(Phase.ASSAULT, 0, *[MISS] * (attacks + 1 + 1))
    fight.end_phase(Phase.ASSAULT, 1, *[MISS] * (attacks + 1))


def test_models_within_three_inches_make_one_plain_attack_and_the_rest_pile_in():
    fight = Fight("3 breacher", "1 marine").put(0, (20, 20), (20, 18), (20, 15)).put(1, (20, 21))
    # At Initiative 4 the second breacher wounds as Strength 4, and armour saves. Then the fist.
    fight_out(fight, 4, 4, 3, MISS, MISS, MISS)
    assert all(abs(x - 20) <= 1 and abs(y - 21) <= 1 for x, y in fight.squares(0))


def test_the_higher_initiative_strikes_first():
    fight = locked("1 marine", "1 armsman")
    fight_out(fight, 3, 3, 4)
    assert fight.left() == [1, 0]


def test_equal_initiatives_strike_together():
    fight = locked("1 marine", "1 marine")
    fight_out(fight, 4, 4, 2, 4, 4, 2)
    assert fight.left() == [0, 0]


def test_a_power_fist_strikes_last_at_twice_the_strength_through_armour():
    fight = locked("1 marine + power_fist", "1 brute_boss")
    fight_out(fight, *[MISS] * 4, 4, 2)
    assert fight.left() == [1, 0]


@pytest.mark.parametrize(
    ("victim", "dice", "left"), [("marine", (MISS,), 0), ("breacher", (5, MISS, MISS), 1)]
)
def test_a_power_weapon_leaves_only_an_invulnerable_save(victim, dice, left):
    fight = locked("1 marine + power_weapon", victim)
    fight_out(fight, 4, 4, *dice)
    assert fight.left() == [1, left]


def test_a_rending_six_wounds_with_no_armour_save_and_cover_is_no_help():
    fight = locked("1 stalker", "1 marine").crates([(20, 21)])
    fight_out(fight, 5, 4, 3, 6)
    assert fight.left() == [1, 0]


def test_the_penalty_for_being_outnumbered():
    enemies = (2, 3, 4, 6, 9, 12, 30)
    assert [melee.outnumbering_penalty(3, enemy) for enemy in enemies] == [0, 0, 1, 2, 3, 4, 4]


def test_the_loser_tests_at_a_penalty_and_fights_on_if_it_passes():
    fight = locked("2 marine", "2 armsman")
    fight_out(fight, 3, 3, 1, MISS, MISS, 2, 3)
    assert [(e.actor, e.b) for e in fight.events(Kind.MORALE)] == [(1, 7 - 2)]
    assert fight.units[1].contacts


KILL_ONE = (3, 3, 1, MISS)  # a marine against two armsmen


def test_a_pursuer_that_beats_the_roll_destroys_the_loser_and_stays():
    fight = locked("1 marine", "2 armsman")
    fight.objective(30, 20)
    fight_out(fight, *KILL_ONE, *FAILS, 3, 3, 3, 4)
    assert (fight.left(), fight.squares(0)) == ([1, 0], [(20, 20)])


@pytest.mark.parametrize(("crates", "end"), [([], (23, 20)), ([(20, 20)], (20, 20))])
def test_a_winner_that_catches_nobody_consolidates_unless_it_has_cover(crates, end):
    fight = locked("1 marine", "2 armsman").crates(crates)
    fight.objective(30, 20)
    fight_out(fight, *KILL_ONE, *FAILS, 3, 3, 3, 3)
    assert (fight.left(), fight.squares(0)) == ([1, 1], [end])


def test_otherwise_the_loser_falls_back_by_its_roll():
    fight = locked("1 marine", "2 armsman")
    fight_out(fight, *KILL_ONE, *FAILS, 3, 3, 3, 3)
    assert fight.units[1].falling_back
    assert list(fight.squares(1)) == [(21 - 6, 21)]


def test_a_steadfast_unit_that_is_caught_stays_in_the_melee():
    fight = locked("1 marine", "2 marine")
    fight_out(fight, 4, 4, 1, MISS, MISS, *FAILS, 1, 1, 6, 6)
    assert (fight.left(), fight.units[1].falling_back, fight.units[1].contacts) == (
        [1, 1],
        False,
        1,
    )


def test_units_that_touch_fight_one_melee_and_each_loser_tests():
    fight = Fight("1 marine", ["2 armsman", "1 armsman"]).put(0, (20, 20))
    fight.put(1, (19, 21), (21, 21)).put(2, (19, 19))
    fight_out(fight, 3, 3, 1, MISS, MISS, *PASSES, *PASSES)
    assert [event.actor for event in fight.events(Kind.MORALE)] == [1, 2]
