"""One side shared by an agent and its partner."""

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.agents.teams import Team, only_seats, own_seats
from hullbreach.envs import make_batch
from hullbreach.envs.engine.options import BatchOptions
from hullbreach.envs.engine.view import whole_side
from hullbreach.envs.kit.errors import UsageError
from hullbreach.envs.registry import find_mission
from hullbreach.envs.scenarios.files import load_config
from hullbreach.evaluation.match import Match
from tests.support import BOARDING, DOWNLOAD, GHOST, first_legal

SIDES = [(GHOST, "players"), (GHOST, "hijackers"), (BOARDING, "defender"), (DOWNLOAD, "red")]


def config_of(mission, **settings):
    usual = {"players": 3} if mission == GHOST else {}
    return load_config(find_mission(mission), "default", usual | settings)


def play(mission, side, agent, partner, games=12):
    return Match(config_of(mission), agent, games, 1, BatchOptions(side=side), partner).play()


class Diarist:
    """Notes the pieces that it moves, and where `first` is set."""

    def __init__(self, observation=None):
        self.observation = observation
        self.pieces = {}
        self.seen = set()

    def act(self, view):
        assert view.active.any()
        assert view.state is None
        assert (view.action_mask[~view.active].nonzero()[1] == 0).all()
        self.seen.add((view.spec.observation, view.observation.shape[-1], len(view.active)))
        for row, game in enumerate(view.game_id.tolist()):
            deciding = view.agent[row, view.active[row]].tolist()
            assert view.first[row] == (bool(deciding) and game not in self.pieces)
            if deciding:
                self.pieces.setdefault(game, set()).update(deciding)
        actions = first_legal(view)
        view.observation[:] = np.nan
        view.action_mask[:] = 0
        return actions


@pytest.mark.parametrize(("mission", "side"), SIDES)
def test_the_agent_takes_each_piece_in_turn_under_its_own_observer(mission, side):
    agent, partner = Diarist("entities"), Diarist()
    columns = play(mission, side, agent, partner)
    config = config_of(mission).seated
    own = [n for n, s in enumerate(config.seating.sides) if config.mission.sides[s] == side]
    assert len(agent.pieces) > 6
    for game, pieces in agent.pieces.items():
        assert pieces == {own[game % len(own)]}
        assert columns["piece"][game] == config.seating.names[own[game % len(own)]]
        assert not pieces & partner.pieces.get(game, set())
    assert agent.seen == {("entities", config.mission.observer("entities").size, 12)}
    assert partner.seen == {("forecast", config.mission.observer().size, 12)}
    assert not columns["illegal_actions"].any()
    assert not columns["partner_illegal_actions"].any()


@pytest.mark.parametrize("agent", ["random", "scripted"])
@pytest.mark.parametrize(("mission", "side"), SIDES)
def test_an_agent_without_memory_plays_with_itself_as_it_plays_alone(mission, side, agent):
    alone, paired = play(mission, side, agent, None), play(mission, side, agent, "self")
    for key, column in alone.items():
        np.testing.assert_array_equal(paired[key], column)


@pytest.mark.parametrize(("mission", "side"), SIDES)
def test_illegal_actions_are_put_down_to_whoever_chose_them(mission, side):
    def stubborn(view):
        return view.action_mask.argmin(axis=-1)

    columns = play(mission, side, stubborn, "random")
    assert columns["illegal_actions"].any()
    assert not columns["partner_illegal_actions"].any()
    columns = play(mission, side, "random", stubborn)
    assert not columns["illegal_actions"].any()
    assert columns["partner_illegal_actions"].any()


def test_a_side_of_one_piece_has_no_room_for_a_partner():
    config = config_of(BOARDING, rosters={"attacker": ["3 breacher"]})
    with pytest.raises(UsageError, match=r"two or more pieces.* attacker has only boarder_0"):
        Match(config, "random", 4, 0, BatchOptions(side="both"), "scripted")


def test_members_miss_no_start_and_no_reward_in_a_batch_that_restarts():
    class Accountant(Diarist):
        total = 0.0

        def act(self, view):
            self.total += view.reward.sum()
            self.expected = paid
            return super().act(view)

    batch = make_batch(DOWNLOAD, 2, side="red", opponent="random", seed=0, state=True)
    agent = Accountant()
    team = Team(agent, Diarist())
    view = batch.reset()
    paid = 0.0
    while len(agent.pieces) < 6:
        view = batch.step(team.act(view))
        paid += view.reward.sum()
    assert agent.total == pytest.approx(agent.expected, abs=1e-4)


def test_a_planner_expects_its_partner_to_play_like_the_script():
    batch = make_batch(GHOST, 9, side="players", seed=0, players=3)
    view = batch.reset()
    search = make_agent("search,budget=32", batch.spec)
    first_seat = np.broadcast_to(np.arange(3) == 0, view.active.shape)
    for _ in range(4):
        together = search.act(view)
        alone = search.act(only_seats(view, first_seat))
        np.testing.assert_array_equal(alone, together * first_seat)
        assert (own_seats(view).nonzero()[1] == view.game_id % 3).all()
        view = batch.step(together)
    restored = whole_side(only_seats(view, first_seat))
    asked = view.active[:, 0]
    assert view.active[asked, 1:].any()
    np.testing.assert_array_equal(restored.action_mask[asked], view.action_mask[asked])
