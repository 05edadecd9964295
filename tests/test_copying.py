"""A copy of an agent has a memory of its own."""

import sys
import threading

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

from hullbreach.agents.copying import copy_agent
from hullbreach.envs import UsageError
from hullbreach.training import make_vec_env
from tests.support import GHOST, first_legal


class Holder:
    def __init__(self, **parts):
        self.seen = []
        vars(self).update(parts)

    def act(self, view):
        return first_legal(view)


def test_memory_is_copied_at_any_depth_and_handles_are_shared(tmp_path):
    with (tmp_path / "log").open("w") as log:
        handles = {"lock": threading.Lock(), "log": log, "out": sys.stdout, "library": np}
        agent = Holder(inner=Holder(counts=np.zeros(2), **handles), choose=lambda view: 0)
        twin = copy_agent(agent)
    twin.inner.seen.append(1)
    twin.inner.counts += 1
    assert (agent.inner.seen, agent.inner.counts.sum()) == ([], 0)
    assert all(getattr(twin.inner, name) is handle for name, handle in handles.items())


def test_a_recurrent_module_shares_its_weights_and_not_its_state():
    class Recurrent(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.cell = torch.nn.GRUCell(2, 2)
            self.state = self.cell(torch.ones(1, 2))

    agent = Holder(network=Recurrent())
    twin = copy_agent(agent)
    assert twin.network.cell.weight_hh is agent.network.cell.weight_hh
    assert torch.equal(twin.network.state, agent.network.state)
    twin.network.state += 1
    assert not torch.equal(twin.network.state, agent.network.state)


def test_an_sb3_model_is_shared():
    model = MaskablePPO("MlpPolicy", make_vec_env(GHOST, 2), n_steps=4, batch_size=16, verbose=1)
    agent = Holder(model=model.learn(8))
    twin = copy_agent(agent)
    assert twin.model is model
    assert twin.seen is not agent.seen


@pytest.mark.parametrize("agent", ["scripted", Holder, first_legal, Holder(stateless=True), None])
def test_what_has_no_memory_is_not_copied(agent):
    assert copy_agent(agent) is agent


def test_memory_that_cannot_be_copied_is_refused():
    with pytest.raises(UsageError, match=r"agent Holder .* cannot be copied .*generator"):
        copy_agent(Holder(plan=(action for action in range(9))))
