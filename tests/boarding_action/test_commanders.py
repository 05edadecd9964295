"""The forecasts, and the scripted commanders that weigh them."""

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import make_batch
from hullbreach.envs.boarding_action.actions import NAMES
from hullbreach.envs.boarding_action.forecast import forecast_of
from hullbreach.envs.boarding_action.script import pick
from hullbreach.envs.boarding_action.state import Phase
from hullbreach.envs.boarding_action.styles import V0_COMMANDERS
from hullbreach.evaluation import evaluate
from tests.boarding_action.board import Fight, block, column, row
from tests.support import BOARDING


def forecast(fight, action):
    return fight.call(forecast_of, NAMES.index(action))


def choice(fight, index, phase):
    fight.options(index, phase)
    return NAMES[fight.call(pick, index, *V0_COMMANDERS[1:])]


def means(agent, side="attacker", **keywords):
    (result,) = evaluate(BOARDING, agent, side=side, games=100, **keywords).results
    assert result["illegal_actions"] == result["opponent_illegal_actions"] == 0
    return result["means"]


def test_a_volley_is_forecast_in_points():
    fight = Fight("3 marine", "5 brute").put(0, *row(10, 10, 3)).put(1, *row(10, 18, 5))
    fight.options(0, Phase.SHOOTING)
    assert forecast(fight, "shoot_enemy_0").shot == pytest.approx(6 * (1 / 3) * 9)
    assert forecast(fight, "pass").shot == 0


def test_a_move_is_forecast_from_where_it_ends():
    fight = Fight("1 marine", "5 trooper").put(0, (20, 20)).put(1, *column(10, 26, 5))
    fight.walls(column(22, 10, 8)).objective(20, 6)
    fight.options(0, Phase.MOVEMENT)
    here, north = forecast(fight, "pass"), forecast(fight, "move_north")
    assert (here.objective - north.objective, north.room, north.edge) == (6, 1, 14)
    assert here.fire > north.fire > 0


def test_only_the_deciding_units_legal_actions_have_forecasts():
    batch = make_batch(BOARDING, 32)
    agent, view = make_agent("random", batch.spec), batch.reset()
    first = batch.spec.feature_names.index("pass.shot")
    for _ in range(40):
        table = view.observation[:, 0, first:].reshape(32, -1, len(NAMES))
        np.testing.assert_array_equal(table.any(axis=1), view.action_mask[:, 0])
        view = batch.step(agent.act(view))


def test_the_right_weapon_goes_to_the_right_target():
    fight = Fight(["2 marine + melta_gun", "5 marine"], "6 armsman")
    fight.put(0, *row(20, 20, 2)).put(1, *row(18, 21, 5)).put(2, *row(18, 31, 6)).objective(20, 16)
    assert choice(fight, 0, Phase.SHOOTING) == "shoot_objective_0"
    assert choice(fight, 1, Phase.SHOOTING) == "shoot_enemy_0"

    fight = Fight(["6 stalker", "3 breacher"], ["4 trooper", "3 trooper + plasma_gun"])
    fight.put(0, *row(10, 10, 6)).put(1, *row(20, 10, 3))
    fight.put(2, *row(15, 18, 4)).put(3, *row(15, 19, 3))
    assert choice(fight, 2, Phase.SHOOTING) == "shoot_enemy_0"
    assert choice(fight, 3, Phase.SHOOTING) == "shoot_enemy_1"


@pytest.mark.parametrize(("enemy_row", "order"), [(2, "take_cover"), (10, "pass")])
def test_defenders_make_for_cover_unless_that_costs_a_volley(enemy_row, order):
    fight = Fight("8 marine", "6 armsman").crates(block(19, 32, 4, 3))
    fight.put(0, *row(17, enemy_row, 8)).put(1, *block(19, 30, 3, 2)).objective(25, 33)
    assert choice(fight, 1, Phase.MOVEMENT) == order


def test_options_change_the_strategy():
    assert means("scripted,entry=breach")["deep_strikes"] == 0
    assert means("scripted,entry=Deep-Strike")["deep_strikes"] == 3
    wrecked = [means(f"scripted,focus={f}")["objectives_destroyed"] for f in ("enemies", "both")]
    assert wrecked[0] < wrecked[1]
    lost = [means(f"scripted,stance={s}")["boarders_lost"] for s in ("cautious", "bold")]
    assert lost[0] < lost[1]


@pytest.mark.parametrize("scenario", ["default", "skirmish", "horde", "swarm"])
@pytest.mark.parametrize("side", ["attacker", "defender"])
def test_the_script_outscores_random_play(scenario, side):
    points = means("scripted", side, opponent="random", scenario=scenario)
    assert (points["attacker_points"] > points["defender_points"]) == (side == "attacker")
