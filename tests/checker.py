"""The masks of a batch, against a test's own plain reading of the rules."""

import numpy as np

from hullbreach.agents.sampling import RandomAgent
from hullbreach.envs.kit.records import record_at
from hullbreach.evaluation.checking.playing import make, require_same_view

RANDOM = RandomAgent(None)


def assert_same_view(first, second):
    require_same_view(first, second, "the views should be equal")


def check_position(batch, view, row, legal_actions, invariants):
    """`legal_actions` is the test's own reading of the rules."""
    game, scenario = record_at(batch.games.records, row), record_at(batch.spec.config.record)
    invariants(game, scenario)
    for agent, mask in zip(view.agent[row], view.action_mask[row], strict=True):
        expected = legal_actions(game, scenario, agent)
        offered = set(np.compress(mask, batch.spec.action_names))
        assert offered == (expected if len(expected) > 1 else {"pass"}), offered ^ expected


def check_masks(config, legal_actions, invariants, steps=40, games=3):
    batch = make(config, games)
    view = batch.reset()
    for _ in range(steps):
        for row in range(games):
            check_position(batch, view, row, legal_actions, invariants)
        view = batch.step(RANDOM.act(view))
