import math

import pytest

from hullbreach.envs.boarding_action.rules.units import main_body
from hullbreach.envs.boarding_action.state import Phase
from tests.boarding_action import oracle
from tests.boarding_action.board import Fight, block, column, row

FAR_AWAY = (45, 45)


def alone(square=(20, 20)):
    return Fight().put(0, square).put(1, FAR_AWAY)


@pytest.mark.parametrize(
    ("order", "square"),
    [
        ("pass", (20, 20)),
        ("move_north", (20, 14)),
        ("move_east", (26, 20)),
        ("move_south_west", (16, 24)),
    ],
)
def test_infantry_move_six_inches(order, square):
    fight = alone()
    fight.order(0, order)
    assert (fight.squares(0), fight.units[0].moved) == ([square], order != "pass")


@pytest.mark.parametrize(("dice", "square"), [((2, 4), (24, 20)), ((5, 1), (25, 20))])
def test_through_crates_they_move_the_higher_of_two_dice(dice, square):
    fight = alone().crates(column(21, 0, 48))
    fight.order(0, "move_east", *dice)
    assert fight.squares(0) == [square]


def test_crates_that_cost_little_are_walked_round_without_a_roll():
    fight = alone().crates([(23, 20)])
    fight.order(0, "move_east")
    assert fight.squares(0) == [(25, 20)]


def test_taking_cover_needs_crates_within_six_inches_and_a_roll():
    assert "take_cover" not in alone().crates([(27, 20)]).options(0, Phase.MOVEMENT)
    fight = alone().crates([(24, 20)])
    fight.order(0, "take_cover", 4, 1)
    assert (fight.squares(0), fight.units[0].models_in_cover) == ([(24, 20)], 1)


@pytest.mark.parametrize("order", ["approach_objective_0", "approach_enemy_0"])
def test_an_approach_takes_the_shortest_route_round_bulkheads(order):
    fight = Fight().walls(column(22, 0, 24)).put(0, (21, 20)).put(1, (30, 10))
    fight.objective(30, 20)
    fight.order(0, order)
    assert fight.squares(0) == [(23, 24)]


def test_no_model_passes_a_bulkhead_an_enemy_or_the_edge():
    fight = alone().walls(column(23, 0, 48))
    fight.order(0, "move_east")
    assert fight.squares(0) == [(22, 20)]
    fight = Fight().walls(row(0, 19, 48) + row(0, 21, 48)).put(0, (20, 20)).put(1, (23, 20))
    fight.order(0, "move_east")
    assert fight.squares(0) == [(21, 20)]
    fight = alone((2, 20))
    fight.order(0, "move_west")
    assert fight.squares(0) == [(0, 20)]


def test_a_unit_files_through_a_doorway_in_coherency_and_stops_short_of_the_enemy():
    fight = Fight("12 brute").walls(column(24, 0, 19) + column(24, 22, 26))
    fight.put(0, *block(14, 12, 4, 3)).put(1, (30, 20))
    floor = oracle.squares_in(fight.game.deck.floor)
    for _ in range(4):
        before = fight.squares(0)
        fight.order(0, "approach_enemy_0")
        after = fight.squares(0)
        assert len(set(after)) == 12
        assert all(b in oracle.distances([a], floor, 6) for a, b in zip(before, after, strict=True))
        assert main_body(fight.game.deck, fight.units[0]) == fight.units[0].on_deck
    assert all(x > 24 for x, _ in after)
    assert min(math.dist(square, (30, 20)) for square in after) == 2


@pytest.mark.parametrize(("start", "moved"), [((24, 20), 0b000), ((30, 20), 0b100)])
def test_a_model_more_than_three_inches_from_its_unit_rejoins_it(start, moved):
    fight = Fight("3 marine").put(0, (20, 20), (21, 20), start).put(1, FAR_AWAY)
    fight.order(0, "pass")
    assert (fight.squares(0)[2], fight.units[0].moved) == ((24, 20), moved)


@pytest.mark.parametrize("phase", [Phase.MOVEMENT, Phase.SHOOTING, Phase.ASSAULT])
def test_a_unit_in_melee_or_falling_back_takes_no_orders(phase):
    fight = Fight("1 brute", ["1 armsman", "1 armsman"]).put(0, (20, 20)).put(2, (24, 20))
    assert len(fight.options(0, phase)) > 1
    fight.units[0].falling_back = True
    assert fight.options(0, phase) == {"pass"}
    fight.units[0].falling_back = False
    assert fight.put(1, (19, 19)).options(0, phase) == {"pass"}


@pytest.mark.parametrize("east", [21, 22])
def test_a_unit_that_a_bulkhead_splits_still_moves_and_joins_up(east):
    fight = Fight("5 marine").walls(column(20, 14, 12))
    fight.put(0, *column(19, 20, 3), *column(east, 20, 2))
    fight.order(0, "move_north")
    assert max(y for _, y in fight.squares(0)[:3]) <= 16
    for _ in range(2):
        fight.order(0, "pass")
    assert main_body(fight.game.deck, fight.units[0]) == fight.units[0].on_deck


def test_models_round_a_corner_are_in_coherency():
    fight = Fight("2 marine").walls(column(20, 14, 7)).put(0, (19, 20), (21, 20))
    fight.order(0, "pass")
    assert not fight.units[0].moved


def test_a_unit_follows_a_route_of_any_length():
    fight = Fight()
    for y in range(5, 45, 4):  # a corridor that winds across the deck ten times
        fight.walls(row(0 if y % 8 == 1 else 3, y, 45))
    fight.put(0, (20, 3)).put(1, (20, 46)).objective(30, 47)
    for order, x in (("approach_objective_0", 14), ("approach_enemy_0", 8)):
        fight.order(0, order)
        assert fight.squares(0)[0][0] == x
