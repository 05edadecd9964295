"""Hidden dials and the dice to come change nothing that a side is given."""

import numpy as np
import pytest

from hullbreach.envs import make_batch
from hullbreach.envs.ghost_in_the_machine import MISSION
from tests.checker import RANDOM
from tests.support import first_legal

GAMES = 6


def all_that_is_given(batch, view):
    """Of the seats that must decide."""
    given = [view.observation[view.active], view.action_mask[view.active], view.seed]
    texts = [view.text(row, seat) for row, seat in enumerate(view.active.argmax(axis=1))]
    simulation = view.simulate(copies=2, seed=0)
    seen = simulation.view
    for _ in range(8):
        given.append(seen.observation.copy())
        seen = simulation.step(first_legal(seen))
    return [array.tobytes() for array in given], texts


@pytest.mark.parametrize("observation", MISSION.observers)
def test_the_players_dials_are_hidden_from_the_hijackers(observation):
    given = []
    dials = []
    for dial in ("straight_1", "bank_left_2"):
        batch = make_batch(
            MISSION.id, GAMES, hijackers="agents", setup="random", observation=observation
        )
        view = batch.reset()
        view = batch.step(np.where(view.active, MISSION.action_names.index(dial), 0))
        assert (view.side[view.active] == 1).all()
        given.append(all_that_is_given(batch, view))
        dials.append(batch.games.records["ships"]["maneuver"].tolist())
    assert dials[0] != dials[1]
    assert given[0] == given[1]


@pytest.mark.parametrize("observation", MISSION.observers)
@pytest.mark.parametrize("steps", [1, 6, 11])
def test_the_dice_to_come_are_hidden_from_both_sides(observation, steps):
    batch = make_batch(MISSION.id, GAMES, hijackers="agents", observation=observation)
    view = batch.reset()
    for _ in range(steps):
        view = batch.step(RANDOM.act(view))
    before = all_that_is_given(batch, view)
    for stream in ("dice", "setup"):
        batch.games.records[stream]["key"] += 1
    assert all_that_is_given(batch, view) == before
    observer = MISSION.observers[observation]
    assert np.array_equal(batch.games.observe(view.agent, observer).observation, view.observation)
