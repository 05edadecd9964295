"""Compiling every kernel of a mission now, and not on its first use."""

import numpy as np

from ..envs.engine.config import Config
from ..envs.engine.opponents import build_batch
from ..envs.engine.options import BatchOptions
from ..envs.kit.mission import Mission
from ..envs.kit.observers import NO_FEATURES
from ..envs.scenarios.files import load_config
from ..storage.runs import Architecture
from .loading import built_in_agents, make_agent


def compile_mission(mission: Mission) -> None:
    """Kernels do not depend on the scenario, so using each once on `default` compiles them all."""
    config = load_config(mission, "default", {}).seated
    for observation in (*mission.observers, NO_FEATURES):
        options = BatchOptions(observation=observation, state=mission.state_features is not None)
        build_batch(config, 1, 0, options).reset().known_games()
    for agent in built_in_agents(mission):
        if agent not in ("search", "expert", "rung"):  # they use the others' kernels
            _play_a_step(config, agent)
    for name, observer in mission.observers.items():
        if observer.board is None:
            _use_a_network(config, name)


def _use_a_network(config: Config, observation: str) -> None:
    """As it plays and learns. The kernels depend on its depth, and not on its widths."""
    import torch

    from .networks.compiled import CompiledMlp
    from .networks.mlp import Mlp
    from .neural import agent_of

    view = build_batch(config, 1, 0, BatchOptions(observation=observation)).reset()
    network = Mlp(view.spec, Architecture(hidden=[8, 8], action_width=8, only=["*"], ignore=[]))
    view.simulate().play_out(agent_of(network), turns=1)
    inputs = network.preprocessor.read(view).take(np.array([0]))
    with torch.enable_grad():
        outputs = CompiledMlp(network).judge(inputs, torch.as_tensor(inputs.actions[:1]))
        torch.autograd.backward(torch.stack(outputs).sum())


def _play_a_step(config: Config, agent: str) -> None:
    """As the agent, and as the opponent."""
    mission = config.mission
    side = next(iter(mission.games_by_side(mission.pick_side(None), 1)))
    rival = "random" if agent == "pretrained" else agent  # which may have only one side
    batch = build_batch(config, 1, 0, BatchOptions(side, rival))
    player = make_agent(agent, batch.spec)
    batch.observe_for(player)
    batch.step(player.act(batch.reset()))
