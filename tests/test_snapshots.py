import numpy as np
import pytest

from hullbreach.agents import make_agent
from hullbreach.envs import make_batch
from hullbreach.envs.kit.records import record_at
from hullbreach.envs.kit.snapshots import snapshot
from hullbreach.envs.registry import MISSIONS


@pytest.mark.parametrize("mission", MISSIONS, ids=lambda mission: mission.id)
def test_kept_parts_draw_what_the_record_itself_does(mission):
    batch = make_batch(mission.id, seed=2)
    agent = make_agent("scripted", batch.spec)
    view = batch.reset()
    scenario = batch.spec.config.record
    for step in range(30):
        for side in (0, 1):
            kept = mission.draw(snapshot(batch.games.records), snapshot(scenario), side)
            if step % 7 == 1:
                assert kept == mission.draw(
                    record_at(batch.games.records), record_at(scenario), side
                )
        view = batch.step(agent.act(view))


def test_a_snapshot_stays_as_the_game_was():
    batch = make_batch("boarding_action")
    view = batch.reset()
    before = snapshot(batch.games.records)
    batch.step(np.argmax(view.action_mask, axis=2))
    assert (before.steps, snapshot(batch.games.records).steps) == (0, 1)
    assert before != snapshot(batch.games.records)
    with pytest.raises(AttributeError, match="no field 'stepz'"):
        before.stepz  # noqa: B018
