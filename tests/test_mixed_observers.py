"""Agents that read different observations meet in tournaments and datasets."""

import numpy as np
import pytest

from hullbreach.envs import UsageError, make_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.registry import find_mission
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation import tournament, write_dataset
from hullbreach.evaluation.cast import Cast
from hullbreach.evaluation.match import plan_legs
from tests.support import BOARDING, DOWNLOAD, first_legal

GAME = {"scenario": "duel", "games": 2}


def reader(observation):
    def play(view):
        assert view.spec.observation == (observation or "forecast")
        assert view.observation.shape[-1] == len(view.spec.feature_names)
        return first_legal(view)

    play.observation = observation
    return play


def test_each_entrant_is_given_its_own():
    agents = {str(name): reader(name) for name in (None, "entities", "board")}
    standings = tournament(DOWNLOAD, agents, **GAME).standings
    assert (standings.forfeits, len(standings.by_side)) == ([], 6)


@pytest.mark.parametrize(
    ("agent", "asked", "stored"),
    [
        (reader("entities"), None, "entities"),
        (reader(None), "Board", "board"),
        (reader("board"), "entities", "entities"),
        ("random", None, "forecast"),
    ],
)
def test_a_dataset_stores_the_agents_own_or_the_one_asked_for(agent, asked, stored, tmp_path):
    data = write_dataset(DOWNLOAD, agent, tmp_path, observation=asked, side="red", **GAME)
    batch = make_batch(DOWNLOAD, side="red", scenario="duel", observation=stored)
    assert data.index["observation"] == stored
    assert data.index["feature_names"] == list(batch.spec.feature_names)
    np.testing.assert_array_equal(data.arrays()["observation"][0], batch.reset().observation[0, 0])


def test_an_unknown_observation_is_refused_before_the_folder_is_made(tmp_path):
    with pytest.raises(UsageError, match="Did you mean 'board'"):
        write_dataset(DOWNLOAD, "random", tmp_path / "data", observation="bord")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("players", [(reader("board"), "random"), ("random", reader("board"))])
def test_fewer_games_are_played_at_once_on_a_large_board(players):
    config = load_config(find_mission(BOARDING), "default", {})
    (leg,) = plan_legs(config, *players, "attacker", 10_000, Cast("cpu"))
    rows = leg.batch(0, BatchOptions()).num_games
    assert 2**25 < 4 * rows * config.mission.observer("board").size <= 2**26
