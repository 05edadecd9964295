"""Version 0 plays as it did in the first release, from which these values come."""

import zlib

import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import make_batch

MISSION = "boarding_action-v0"
# By scenario and agent: the config_hash, a checksum of masks and actions, and a sum of features.
FIRST_RELEASE = {
    ("default", "scripted"): ("cf32a45bb2bf", 640679970, 1548031.53),
    ("default", "random"): ("cf32a45bb2bf", 1469035756, 1577011.22),
    ("skirmish", "scripted,stance=cautious"): ("fd9ff0222942", 1180597425, 1343696.33),
    ("horde", "scripted,entry=breach"): ("0a6221eaea47", 3190554946, 1600022.41),
    ("swarm", "scripted,focus=objectives"): ("db957bdff887", 4235753379, 1723216.5),
}


def play(scenario, agent):
    batch = make_batch(MISSION, 16, scenario=scenario, seed=3)
    player = make_agent(agent, batch.spec)
    view = batch.reset()
    places = np.arange(view.observation.shape[-1]) % 7 + 1  # so that a swap of features shows
    checksum = 0
    features = 0.0
    for _ in range(120):
        actions = player.act(view)
        checksum = zlib.crc32(view.action_mask.tobytes(), checksum)
        checksum = zlib.crc32(actions.astype("<i8").tobytes(), checksum)
        features += float((view.observation * places).sum())
        view = batch.step(actions)
    return batch.spec.config.hash, checksum, features


@pytest.mark.parametrize(("scenario", "agent"), FIRST_RELEASE)
def test_its_games_observations_and_script_are_unchanged(scenario, agent):
    config_hash, checksum, features = FIRST_RELEASE[scenario, agent]
    assert play(scenario, agent) == (config_hash, checksum, pytest.approx(features, rel=1e-7))


def test_its_spaces_are_unchanged():
    spec = make_batch(MISSION).spec
    names = " ".join([*spec.feature_names, *spec.action_names])
    assert (len(spec.feature_names), len(spec.action_names)) == (1462, 87)
    assert zlib.crc32(names.encode()) == 2276546897
