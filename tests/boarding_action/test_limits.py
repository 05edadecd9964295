"""Games at the edge of every stated limit."""

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import make_batch
from hullbreach.envs.kit import FEATURE_LIMIT
from tests.support import BOARDING

GIANT = {
    **dict.fromkeys(("ws", "bs", "strength", "toughness", "initiative", "attacks"), 10),
    **{"wounds": 8, "leadership": 12, "save": 2, "invulnerable": 2, "points": 500},
}
CANNON = {"type": "rapid_fire", "range": 48, "strength": 10, "ap": 1, "shots": 6, "points": 200}


def largest():
    usual = make_batch(BOARDING, 1).spec.settings
    profiles = {f"giant{n}": GIANT for n in range(64 - len(usual["profiles"]))}
    cannon = CANNON | {"penetration_dice": 3, "special": ["rending", "gets_hot"]}
    weapons = {f"cannon{n}": cannon for n in range(64 - len(usual["weapons"]))}
    roster = [f"11 giant0 + pistol + blade, 1 {[*profiles][-1]} + {[*weapons][-1]}"] * 6
    return {
        "deck": {"width": 72, "height": 48, "crate_stacks": 6},
        "objectives": {"count": 3, "points": 1000, "armour": 30},
        "random_game_length": {"turns": 12, "rolls": [1] * 8},
        "rosters": {"attacker": roster, "defender": roster},
        "profiles": profiles,
        "weapons": weapons,
    }


@pytest.mark.parametrize("observation", ["forecast", "entities"])
def test_the_largest_game_is_played_out_within_the_bounds_of_its_features(observation):
    batch = make_batch(BOARDING, 1, 1, observation=observation, state=True, **largest())
    agent = make_agent("scripted", batch.spec)
    view = batch.reset()
    while not view.terminated[0]:
        assert max(np.abs(view.observation).max(), np.abs(view.state).max()) <= FEATURE_LIMIT
        turn = batch.games.records["turn"][0]
        if batch.games.records["steps"][0] == 100:
            assert "cannon" in view.text()
        view = batch.step(agent.act(view))
    assert turn > 12
