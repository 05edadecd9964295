import pytest

from hullbreach.envs.boarding_action import rewards
from hullbreach.envs.boarding_action.rules import ending
from hullbreach.envs.boarding_action.state import Phase, Side
from hullbreach.envs.kit.game import NO_WINNER
from tests.boarding_action.board import Fight, row


def points(fight):
    by_rules = [fight.call(ending.victory_points, side) for side in Side]
    report = rewards.report(fight.records, fight.scenario)
    assert by_rules == [report["attacker_points"][0], report["defender_points"][0]]
    return by_rules


def standoff(attacker="1 marine", defender="1 armsman", **settings):
    return Fight(attacker, defender, **settings).put(0, (5, 5)).put(1, (40, 40))


@pytest.mark.parametrize(("turn", "needed"), [(4, 2), (5, 3), (6, 4), (7, 5), (8, 6)])
def test_each_turn_after_the_fourth_needs_a_higher_roll(turn, needed):
    for die in (needed - 1, needed):
        fight = standoff()
        fight.game.turn = turn
        fight.end_phase(Phase.ASSAULT, Side.ATTACKER)
        fight.end_phase(Phase.ASSAULT, Side.DEFENDER, die)
        assert (fight.game.over, fight.game.turn) == (die < needed, turn + (die >= needed))


@pytest.mark.parametrize(
    ("turn", "settings", "over"),
    [(3, {}, False), (9, {}, True), (4, {"random_game_length": False}, True)],
)
def test_no_roll_is_made_before_the_fourth_turn_or_after_the_last(turn, settings, over):
    fight = standoff(**settings)
    fight.game.turn = turn
    fight.end_phase(Phase.ASSAULT, Side.DEFENDER)
    assert fight.game.over == over


@pytest.mark.parametrize("destroyed", range(4))
def test_each_objective_gives_100_points_to_one_side(destroyed):
    fight = standoff()
    for number in range(3):
        objective = fight.objective(15 + 6 * number, 20)
        objective.destroyed, objective.damage = number < destroyed, 2
    assert points(fight) == [100 * destroyed, 100 * (3 - destroyed)]


@pytest.mark.parametrize(
    ("alive", "falling_back", "worth"),
    [(4, False, 0), (2, False, 0), (1, False, 17), (0, False, 34), (4, True, 34)],
)
def test_a_unit_gives_its_cost_or_half(alive, falling_back, worth):
    for enabled in (True, False):
        fight = Fight("1 marine", "3 armsman, 1 armsman + missile", victory_points=enabled)
        fight.put(0, (5, 5)).put(1, *row(20, 20, alive))
        fight.units[1].falling_back = falling_back
        assert points(fight) == [worth * enabled, 0]


@pytest.mark.parametrize(
    ("destroyed", "winner", "paid"),
    [(0, Side.DEFENDER, [-1, 1]), (1, NO_WINNER, [0, 0]), (2, Side.ATTACKER, [1, -1])],
)
def test_more_points_win_and_equal_scores_draw(destroyed, winner, paid):
    fight, totals = standoff(), [9, 9]
    for number in range(2):
        fight.objective(15 + 6 * number, 20).destroyed = number < destroyed
    fight.call(ending.end_game, fight.log)
    fight.call(rewards.score, False, totals)
    assert (fight.game.winner, totals) == (winner, paid)


@pytest.mark.parametrize(
    ("attacker", "destroyed", "over"),
    [
        ("marine + melta_bomb", False, False),
        ("marine + melta_bomb", True, True),
        ("marine", False, True),
    ],
)
def test_with_no_defender_left_a_game_ends_only_if_no_objective_can_fall(attacker, destroyed, over):
    fight = Fight(attacker).put(0, (5, 5)).put(1)
    fight.objective(20, 20).destroyed = destroyed
    fight.end_phase(Phase.ASSAULT, Side.ATTACKER)
    assert fight.game.over == over


@pytest.mark.parametrize("falling_back", [True, False])
def test_with_no_boarder_left_it_goes_on_while_a_defender_may_regroup(falling_back):
    fight = Fight().put(0).put(1, (20, 20))
    fight.units[1].falling_back = falling_back
    fight.end_phase(Phase.ASSAULT, Side.DEFENDER)
    assert fight.game.over != falling_back


def test_each_side_moves_shoots_and_assaults_unit_by_unit():
    fight = (
        Fight(["1 brute", "1 brute"], "1 brute").put(0, (20, 20)).put(1, (20, 22)).put(2, (24, 21))
    )
    fight.options(0, Phase.MOVEMENT)
    order = []
    while fight.game.turn == 2:
        order.append((fight.game.phase, fight.game.acting))
        fight.play()
    phases = Phase.MOVEMENT, Phase.SHOOTING, Phase.ASSAULT
    assert order == [(p, i) for side in ((0, 1), (2,)) for p in phases for i in side]
