"""The kernels of `mlp` and `relational` against torch's own reading of the same network."""

import numpy as np
import pytest
import torch

from hullbreach.agents import make_agent
from hullbreach.agents.networks.building import build_network
from hullbreach.agents.networks.compiled import CompiledMlp
from hullbreach.agents.networks.packing import compiles
from hullbreach.agents.neural import ActorCriticAgent, CompiledAgent, agent_of
from hullbreach.envs import make_batch
from hullbreach.envs.kit.errors import UsageError
from hullbreach.training.hyperparameters import Hyperparameters

MISSIONS = ["ghost_in_the_machine", "boarding_action", "digital_download"]


def midgame(mission, games=24, **keywords):
    batch = make_batch(mission, games, seed=3, **keywords)
    agent = make_agent("random", batch.spec)
    view = batch.reset()
    for _ in range(21):
        view = batch.step(agent.act(view))
    return view


def network_for(spec, **hp):
    generator = torch.Generator().manual_seed(0)
    network = build_network(spec, Hyperparameters(**hp).architecture, generator=generator)
    for parameter in network.parameters():
        parameter.data += 0.05 * torch.randn(parameter.shape, generator=generator)
    return network


def gradients(network, outputs):
    factors = torch.linspace(-1, 2, len(outputs[0]))
    loss = sum((output * factors.roll(turn * 7)).mean() for turn, output in enumerate(outputs))
    return torch.autograd.grad(loss, list(network.parameters()))


@pytest.mark.parametrize(
    ("mission", "observation", "hp"),
    [
        *((mission, "forecast", {}) for mission in MISSIONS),
        ("boarding_action", "entities", {"hidden": [40, 24], "action_width": 48}),
        ("digital_download", "forecast", {"critic": "separate", "action_width": 64}),
        ("ghost_in_the_machine", "forecast", {"only": ["game.round_number"], "hidden": [70]}),
        *((mission, "forecast", {"network": "relational"}) for mission in MISSIONS),
        ("ghost_in_the_machine", "forecast", {"network": "relational", "action_width": 40}),
    ],
)
def test_outputs_and_gradients_are_torchs_on_any_number_of_threads(mission, observation, hp):
    view = midgame(mission, 700, observation=observation)
    network = network_for(view.spec, **hp)
    assert compiles(network)
    inputs = network.preprocessor.read(view)
    actions = torch.as_tensor(make_agent("random", view.spec).act(view)[view.active])
    log_probs, values = network(inputs)
    entropies = -(log_probs.exp() * log_probs.clamp(min=-1e4)).sum(dim=1)
    wanted = log_probs.gather(1, actions[:, None])[:, 0], entropies, values
    alone, shared = (CompiledMlp(network, threads).judge(inputs, actions) for threads in (1, 3))

    torch.testing.assert_close(alone, wanted, atol=1e-4, rtol=1e-4)
    own_gradients = gradients(network, alone)
    if hp.get("only"):  # no action has a feature, so torch has no gradient for those weights
        wanted = (wanted[0] + 0 * network.row.weight.sum(), *wanted[1:])
    torch.testing.assert_close(own_gradients, gradients(network, wanted), atol=1e-4, rtol=1e-3)
    torch.testing.assert_close(shared, alone, atol=0, rtol=0)
    torch.testing.assert_close(gradients(network, shared), own_gradients, atol=0, rtol=0)


@pytest.mark.parametrize("hp", [{"network": "attention"}, {"hidden": [512, 512]}])
def test_other_networks_stay_in_torch(hp):
    network = network_for(make_batch(MISSIONS[0]).spec, **hp)
    assert not isinstance(agent_of(network), CompiledAgent)


@pytest.mark.parametrize("greedy", [True, False])
def test_it_picks_what_torch_picks(greedy):
    view = midgame("boarding_action", 200)
    network = network_for(view.spec)
    actions = agent_of(network, greedy).act(view)
    assert len(np.unique(actions)) > 10
    np.testing.assert_array_equal(actions, ActorCriticAgent(network, greedy).act(view))


def test_a_mask_that_allows_nothing_is_refused():
    view = midgame("boarding_action")
    view.action_mask[-1] = 0
    with pytest.raises(UsageError, match="allows no action"):
        agent_of(network_for(view.spec)).act(view)


class Stepwise:
    """The same agent, which a batch must ask at each step."""

    def __init__(self, agent):
        self.act = agent.act
        self.observation = agent.observation


@pytest.mark.parametrize("mission", MISSIONS)
@pytest.mark.parametrize("greedy", [True, False])
def test_a_simulation_goes_the_same_in_the_compiled_loop(mission, greedy):
    view = midgame(mission, 6)
    agent = agent_of(network_for(view.spec, network="relational" if greedy else "mlp"), greedy)
    ends = [
        view.simulate(3, seed=1, reward="shaped").play_out(player, turns=np.arange(18) % 4)
        for player in (agent, Stepwise(agent))
    ]
    assert np.any(ends[0].reward)
    np.testing.assert_array_equal(ends[0].observation, ends[1].observation)
    np.testing.assert_allclose(ends[0].reward, ends[1].reward, atol=1e-6)


@pytest.mark.parametrize(
    ("mission", "side"), [*zip(MISSIONS, ["players", "defender", "red"], strict=True)]
)
def test_an_opponent_plays_the_same_in_the_compiled_loop(mission, side):
    agent = agent_of(network_for(make_batch(mission).spec), greedy=False)
    views = [
        midgame(mission, 50, side=side, opponent=o, threads=2) for o in (agent, Stepwise(agent))
    ]
    np.testing.assert_array_equal(views[0].observation, views[1].observation)
