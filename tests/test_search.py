"""The planning agent, and the compiled loop that it shares with scripted opponents."""

from unittest.mock import patch

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.agents.search import Search
from hullbreach.envs import make_batch
from hullbreach.envs.engine.view import narrowed
from hullbreach.evaluation import evaluate
from tests.support import BOARDING, DOWNLOAD, GHOST, GHOST_V0

# The side has something hidden from it.
SEATS = [(GHOST, "hijackers"), (BOARDING, "attacker"), (DOWNLOAD, "red")]


class Stepwise:
    """A script that the batch cannot tell from a user's agent."""

    def __init__(self, spec):
        self.act = make_agent("scripted", spec).act


@pytest.mark.parametrize(("mission", "side"), [*SEATS, (GHOST, "players"), (BOARDING, "defender")])
def test_a_script_plays_the_same_games_in_compiled_code(mission, side):
    fast = make_batch(mission, 64, side=side, opponent="scripted", threads=2)
    slow = make_batch(mission, 64, side=side, opponent=Stepwise)
    view, _, agent = fast.reset(), slow.reset(), make_agent("random", fast.spec)
    for _ in range(120):
        actions = agent.act(view)
        view, _ = fast.step(actions), slow.step(actions)
    assert view.game_id.max() > 64
    assert fast.games.records.tobytes() == slow.games.records.tobytes()


@pytest.mark.parametrize(("mission", "side"), [*SEATS, (GHOST, "players")])
def test_hidden_facts_and_future_dice_change_no_choice(mission, side):
    batch = make_batch(mission, 6, side=side, opponent="scripted")
    view, games = batch.reset(), batch.games
    agent, script = make_agent("search,budget=24", batch.spec), make_agent("scripted", batch.spec)
    own, secrets, departures = np.full(6, games.config.mission.sides.index(side)), 0, 0
    for step in range(25):
        chosen, real = agent.act(view), games.records.copy()
        games.resample(games.records, own, np.arange(6) + 99 * step)
        games.records["agent_key"] = real["agent_key"]
        assert (games.records["dice"] != real["dice"]).all()
        np.testing.assert_array_equal(agent.act(view), chosen)
        games.records["dice"], games.records["setup"] = real["dice"], real["setup"]
        secrets += (games.records != real).sum()
        games.records[:] = real
        departures += (chosen != script.act(view)).sum()
        view = batch.step(chosen)
        assert not view.illegal_actions.any()
    assert departures
    assert secrets or side == "players"


def test_a_choice_does_not_depend_on_the_other_games():
    batch = make_batch(GHOST, 8, scenario="seasoned", side="players")
    view, agent = batch.reset(), make_agent("search,budget=40", batch.spec)
    for _ in range(4):
        chosen, rows = agent.act(view), np.array([6, 1])
        np.testing.assert_array_equal(agent.act(narrowed(view, rows)), chosen[rows])
        view = batch.step(chosen)


@pytest.mark.parametrize("budget", [1, 2, 7, 60, 200])
def test_the_budget_counts_simulations(budget):
    batch = make_batch(DOWNLOAD, 1, side="red")
    view, agent = batch.reset(), make_agent(f"search,budget={budget}", batch.spec)
    for _ in range(8):
        with patch.object(Search, "_play", autospec=True, side_effect=Search._play) as play:
            view = batch.step(agent.act(view))
        assert budget // 2 <= sum(len(call.args[2]) for call in play.call_args_list) <= budget


def test_it_improves_on_the_script():
    agents = ["scripted", "search,budget=48"]
    result = evaluate(GHOST_V0, agents, scenario="squadron", games=60)
    assert result.differences[0]["ci95"][0] > 0
