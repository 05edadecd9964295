"""Games at the edges of what the settings allow."""

import numpy as np
import pytest
from pydantic import BaseModel

from hullbreach.agents import make_agent
from hullbreach.envs import UsageError, make_batch
from hullbreach.envs.digital_download import MISSION
from hullbreach.envs.kit import FEATURE_LIMIT
from hullbreach.envs.scenarios.files import load_config
from tests.support import DOWNLOAD

# Ten models and five cards against the shortest deck that may meet them.
CROWDED = {
    "collectives.red": ["drones", "avatar", "runner", "warden", "patcher"],
    "collectives.blue": ["drones", "avatar", "runner", "patcher"],
    "programs.drones.models": 6,
}
UNEVEN = {
    "collectives.red": ["drones", "avatar", "runner"],
    "collectives.blue": ["drones", "runner"],
    "programs.drones.models": 8,
}


def bounds(section, prefix=""):
    """The least and the most of each numeric setting."""
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        notes = {type(note).__name__: note for note in field.metadata}
        if isinstance(value, BaseModel):
            yield from bounds(value, f"{prefix}{name}.")
        elif isinstance(value, dict):
            for key, row in value.items():
                yield from bounds(row, f"{prefix}{name}.{key}.")
        elif "Le" in notes and name != "models":
            yield prefix + name, (notes["Ge"].ge, notes["Le"].le)


BOUNDS = dict(bounds(load_config(MISSION, "default", {}).settings))
LEAST = {key: least for key, (least, _) in BOUNDS.items()}
MOST = {key: most for key, (_, most) in BOUNDS.items()}
# With the dearest acts little would happen, so these are the largest games at the lowest prices.
PRICES = {key: LEAST[key] for key in BOUNDS if key.endswith(("cost", "_ram", "interrupt.ram"))}


@pytest.mark.parametrize(
    "settings",
    [MOST | CROWDED, MOST | PRICES | UNEVEN, LEAST | CROWDED],
    ids=["most", "most-and-cheapest", "least"],
)
def test_whole_games_keep_every_feature_within_the_limit(settings):
    config = load_config(MISSION, "default", settings)
    batch = make_batch(DOWNLOAD, 4, scenario=config, reward="shaped", state=True, illegal="raise")
    agents = [make_agent(name, batch.spec) for name in ("scripted,style=racing", "random")]
    view = batch.reset()
    step = 0
    while view.game_id.min() < 4:
        for features in (view.observation, view.with_observation("board").observation, view.state):
            assert np.abs(features).max() <= FEATURE_LIMIT
        assert np.isfinite(view.reward).all()
        if step % 100 == 0:
            assert "Legal actions" in view.text(0)
        step += 1
        view = batch.step(agents[step % 4 == 0].act(view))


def test_a_number_past_its_limit_is_refused():
    config = load_config(MISSION, "default", {})
    for key, (least, most) in BOUNDS.items():
        for value in (least - 1, most + 1):
            with pytest.raises(UsageError, match=key):
                config.changed({key: value})
