"""Version 0 plays as it was released. The figures were recorded with that release."""

import zlib

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import make_batch
from hullbreach.envs.ghost_in_the_machine import MISSION, MISSION_V0
from hullbreach.envs.scenarios.files import load_config

STRICT = {"player_ships": ["explorer", "cruiser"], "retreat": "fleet", "cards_judged": "leaving"}
SEATED = {"hijackers": "agents"}


@pytest.mark.parametrize(
    ("agent", "scenario", "changes", "choices", "numbers"),
    [
        ("scripted", "default", {}, 3255787257, 1942216.471),
        ("scripted", "seasoned", STRICT, 3674795865, 2563839.237),
        ("scripted", "squadron", SEATED, 2846761647, 7350971.299),
        ("random", "fleet", SEATED, 29516489, 17514888.386),
        ("random", "stock", {}, 1185796340, 2898077.062),
    ],
)
def test_it_keeps_its_actions_masks_observations_and_rewards(
    agent, scenario, changes, choices, numbers
):
    batch = make_batch(MISSION_V0.id, 16, scenario=scenario, reward="shaped", **changes)
    player = make_agent(agent, batch.spec)
    view = batch.reset()
    weights = np.sqrt(np.arange(1, 566))
    checksum = total = 0
    for _ in range(60):
        actions = player.act(view)
        view = batch.step(actions)
        chosen = actions.astype(np.int64).tobytes() + view.action_mask.tobytes()
        checksum = zlib.crc32(chosen, checksum)
        total += (view.observation @ weights).sum() + view.reward.sum(dtype=float)
    assert checksum == choices
    assert total == pytest.approx(numbers, abs=0.1)


@pytest.mark.parametrize(
    ("scenario", "released"),
    [
        ("default", "c3f037c7008e"),
        ("fleet", "a1fdf0b48000"),
        ("seasoned", "56997973e57a"),
        ("squadron", "47893e3e78ca"),
        ("stock", "7fffa4dbbb04"),
    ],
)
def test_it_keeps_its_hashes(scenario, released):
    assert load_config(MISSION_V0, scenario, {}).hash == released


def test_version_1_adds_actions_and_features_only_at_the_ends():
    assert MISSION.action_names[:61] == MISSION_V0.action_names
    assert MISSION_V0.observer().size == 565
    for name, observer in MISSION_V0.observers.items():
        assert list(MISSION.observers[name].features)[: observer.size] == list(observer.features)
