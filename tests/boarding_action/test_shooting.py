import pytest

from hullbreach.envs.boarding_action.rules import wounds
from hullbreach.envs.boarding_action.state import NEVER, Phase
from tests.boarding_action.board import Fight, column, row

MISS = 1


def duel(attacker, defender, inches, moved=False):
    fight = Fight(attacker, defender)
    fight.put(0, (0, 20)).put(1, *row(inches, 20, fight.scenario.squads[1].count))
    fight.units[0].moved = moved
    return fight


def test_the_tables():
    assert [wounds.to_hit_at_range(bs) for bs in range(1, 8)] == [6, 5, 4, 3, 2, 2, 2]
    assert [wounds.to_wound(s, 5) for s in range(1, 10)] == [NEVER, 6, 6, 5, 4, 3, 2, 2, 2]
    assert [wounds.to_hit_in_melee(3, ws) for ws in range(2, 9)] == [3, 4, 4, 4, 4, 5, 5]


@pytest.mark.parametrize(
    ("model", "inches", "moved", "shots"),
    [
        ("marine", 12, False, 2),
        ("marine", 13, False, 1),
        ("marine", 24, False, 1),
        ("marine", 25, False, 0),
        ("marine", 12, True, 1),
        ("marine", 13, True, 0),
        ("marine + twin_rifle", 24, True, 2),
        ("marine + heavy_gun", 36, False, 3),
        ("marine + heavy_gun", 6, True, 0),
        ("breacher + heavy_gun", 36, True, 3),
        ("brute", 12, True, 1),
        ("brute", 3, False, 1),
        ("stalker", 3, False, 0),
    ],
)
def test_shots_by_weapon_type(model, inches, moved, shots):
    fight = duel(model, "1 armsman", inches, moved)
    assert ("shoot_enemy_0" in fight.options(0, Phase.SHOOTING)) == bool(shots)
    if shots:
        fight.order(0, "shoot_enemy_0", *[MISS] * shots)


@pytest.mark.parametrize(
    ("model", "shots", "may_charge"),
    [
        ("marine", 2, False),
        ("marine + missile", 1, False),
        ("breacher + missile", 1, True),
        ("marine + shotgun", 2, True),
        ("brute", 1, True),
    ],
)
def test_rapid_fire_and_heavy_weapons_bar_a_charge(model, shots, may_charge):
    fight = duel(model, "1 armsman", 4)
    assert "charge_enemy_0" in fight.options(0, Phase.ASSAULT)
    fight.order(0, "shoot_enemy_0", *[MISS] * shots)
    assert ("charge_enemy_0" in fight.options(0, Phase.ASSAULT)) == may_charge


@pytest.mark.parametrize(
    ("gun", "victim", "cover", "dice", "left"),
    [
        ("rifle", "trooper", False, (2,), 1),
        ("rifle", "trooper", False, (3, 2), 1),
        ("rifle", "trooper", False, (3, 3, 4), 1),
        ("rifle", "trooper", False, (3, 3, 3), 0),
        ("rifle", "armsman", False, (3, 3), 0),  # AP 5 against 5+
        ("rifle", "armsman", True, (3, 3, 5), 1),
        ("rifle", "armsman", True, (3, 3, 4), 0),
        ("rifle", "marine", True, (3, 4, 2), 0),  # one save only
        ("laser_cannon", "breacher", False, (3, 2, 5), 1),
        ("laser_cannon", "breacher", False, (3, 2, 4), 0),
        ("missile", "breacher", False, (3, 2, 2), 1),
        ("rifle", "brute_boss", False, (3, 4), 1),
        ("plasma_gun", "brute_boss", False, (3, 2), 1),
        ("missile", "brute_boss", False, (3, 2), 0),  # twice its Toughness
    ],
)
def test_from_a_shot_to_a_casualty(gun, victim, cover, dice, left):
    fight = duel(f"marine + {gun}", victim, 20).crates([(20, 20)] * cover)
    fight.order(0, "shoot_enemy_0", *dice)
    assert fight.left() == [1, left]


def test_casualties_are_the_cheapest_in_range_and_sight():
    fight = Fight("1 marine", "2 armsman, 1 armsman + flamer, 1 armsman + missile").put(0, (0, 20))
    fight.walls([(19, 19)]).put(1, (20, 19), (25, 21), (21, 22), (20, 21))
    fight.order(0, "shoot_enemy_0", 6, 6)
    assert fight.squares(1) == [(20, 19), (25, 21), (20, 21)]


def test_only_models_with_sight_fire_and_objectives_block_none():
    fight = Fight("2 marine").walls(column(5, 0, 20)).put(0, (4, 20), (4, 18)).put(1, (20, 20))
    fight.objective(12, 20)
    fight.order(0, "shoot_enemy_0", MISS)


def test_nobody_fires_into_a_melee():
    fight = Fight(["1 marine", "1 marine"]).put(0, (10, 20)).put(2, (20, 20))
    assert "shoot_enemy_0" in fight.options(0, Phase.SHOOTING)
    assert fight.put(1, (21, 21)).options(0, Phase.SHOOTING) == {"pass"}


@pytest.mark.parametrize(("dice", "left"), [((2,), 1), ((1, 3), 1), ((1, 2), 0)])
def test_a_plasma_gun_gets_hot_on_a_one(dice, left):
    fight = duel("marine + plasma_gun", "armsman", 20)
    fight.order(0, "shoot_enemy_0", *dice)
    assert fight.left() == [left, 1]


@pytest.mark.parametrize(("die", "hits"), [(2, 2), (6, 3)])
def test_a_flame_hits_a_d6_of_the_models_in_range_whatever_their_cover(die, hits):
    fight = duel("marine + flamer", "5 armsman", 6).crates(row(6, 20, 5))
    fight.order(0, "shoot_enemy_0", die, *[3] * hits)
    assert fight.left() == [1, 5 - hits]
