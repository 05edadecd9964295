"""Observers by name, in every form."""

import gymnasium
import numpy as np
import pettingzoo
import pytest

from hullbreach.envs import UsageError, make_batch
from hullbreach.envs.registry import MISSIONS
from hullbreach.evaluation import evaluate
from tests.checker import RANDOM
from tests.support import BOARDING, DOWNLOAD, GHOST

every_observer = pytest.mark.parametrize(
    ("mission", "name"), [(mission.id, name) for mission in MISSIONS for name in mission.observers]
)


def name_of(group, part, index):
    """From the layout that the manual describes."""
    if len(index) == 1:
        field = part.fields[index[0]]
        return [f"{group}.{field}", field]
    if len(index) == 3:
        return [f"{group}.{part.fields[index[0]]}.y_{index[1]}.x_{index[2]}"]
    owner = part.actions[index[0]] if part.actions else f"{group}_{index[0]}"
    return [f"{owner}.{part.fields[index[1]]}"]


@every_observer
def test_unpack_gives_every_feature_once_under_its_name_and_copies_nothing(mission, name):
    spec = make_batch(mission, observation=name).spec
    numbers = np.tile(np.arange(len(spec.feature_names), dtype=np.float32), (2, 3, 1))
    found = []
    for group, values in spec.unpack(numbers).items():
        assert np.shares_memory(values, numbers)
        assert values.shape == (2, 3, *spec.groups[group].shape)
        for index, number in np.ndenumerate(values[1, 2]):
            assert spec.feature_names[int(number)] in name_of(group, spec.groups[group], index)
            found.append(number)
    assert sorted(found) == list(numbers[0, 0])
    with pytest.raises(UsageError, match="last axis"):
        spec.unpack(numbers[..., 1:])


@every_observer
def test_every_form_gives_what_the_batch_does(mission, name):
    view = make_batch(mission, 1, 5, observation=name).reset()
    seat = view.active[0].argmax()
    side = view.spec.config.mission.sides[view.side[0, seat]]
    keywords = {"id": f"hullbreach/{mission}", "observation": name, "mask": "info"}
    aec, parallel = (pettingzoo.make(form, **keywords) for form in ("aec", "parallel"))
    aec.reset(seed=5)
    single = gymnasium.make(side=side, **keywords)
    for seen, space in (
        (aec.last()[0], aec.observation_space(aec.agent_selection)),
        (parallel.reset(seed=5)[0][aec.agent_selection], parallel.observation_space(aec.agents[0])),
        (single.reset(seed=5)[0], single.observation_space),
        (gymnasium.make_vec(side=side, **keywords).reset(seed=5)[0][0], single.observation_space),
        (make_batch(mission, 1, 5).reset().with_observation(name).observation[0, seat], None),
    ):
        np.testing.assert_array_equal(seen, view.observation[0, seat])
        assert space is None or seen in space


@every_observer
def test_some_actions_point_at_pieces(mission, name):
    spec = make_batch(mission, observation=name).spec
    assert len(spec.action_targets) == len(spec.action_names)
    assert spec.action_targets[0] is None
    assert "enemy" in {target.group for target in spec.action_targets if target}


@pytest.mark.parametrize("mission", [GHOST, BOARDING, DOWNLOAD])
def test_entities_holds_no_forecast(mission):
    spec = make_batch(mission, observation="entities").spec
    assert not any(group.actions for group in spec.groups.values())
    assert any(group.actions for group in spec.with_observation("forecast").groups.values())


class Asks:
    def __init__(self, spec):
        self.width = len(spec.feature_names)
        assert spec.observation == self.observation

    def act(self, view):
        assert (view.spec.observation, view.observation.shape[-1]) == (self.observation, self.width)
        return RANDOM.act(view)


def test_agents_with_different_observers_meet():
    facts, board = (type(n, (Asks,), {"observation": n}) for n in ("entities", "board"))
    mixed = evaluate(DOWNLOAD, facts, opponent=board, games=2).results[0]
    assert (
        mixed["means"]
        == evaluate(DOWNLOAD, "random", opponent="random", games=2).results[0]["means"]
    )


def test_an_observer_that_the_mission_lacks():
    with pytest.raises(UsageError, match=r"'board'\. Choose from: forecast, entities, none"):
        make_batch(GHOST, observation="board")
