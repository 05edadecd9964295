"""Playing a trained policy."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError

from ..envs.engine.autoplay import Autoplayer
from ..envs.engine.games import Games
from ..envs.engine.policy_play import play_policy
from ..envs.engine.spec import Spec
from ..envs.engine.view import View
from ..envs.kit.errors import UsageError
from ..envs.kit.mission import BOTH
from ..envs.kit.records import Floats, Ints
from ..storage.runs import Run, weights_file, weights_version
from .devices import find_device
from .networks.base import Network
from .networks.building import build_network
from .networks.compiled import CompiledMlp, Pass
from .networks.mlp_kernels import GREEDY
from .networks.naming import own_module_of
from .networks.own import ModuleBuilder
from .networks.packing import Compilable, compiles
from .sampling import draws_of, sample_actions


class PolicyAgent:
    stateless = True

    def __init__(self, network: Network, greedy: bool = True, version: str = "") -> None:
        self.network = network
        self.greedy = greedy
        self.version = version
        self.observation = network.preprocessor.observation

    def frozen(self) -> "PolicyAgent":
        """The same agent, but maybe faster, for as long as the weights do not change."""
        return self

    def act(self, view: View) -> Ints:
        log_probs = self._forward(view)[0]
        if not self.greedy:
            return sample_actions(view, log_probs.softmax(dim=1).cpu().numpy())
        actions = np.zeros(view.active.shape, np.int64)
        actions[view.active] = log_probs.argmax(dim=1).cpu().numpy()
        return actions

    def _forward(self, view: View) -> tuple[torch.Tensor, torch.Tensor]:
        inputs = self.network.preprocessor.read(view.with_observation(self.observation))
        with torch.no_grad(), torch.autocast(self.network.device.type, enabled=False):
            log_probs, values = self.network(inputs)
        return log_probs, values


class ActorCriticAgent(PolicyAgent):
    def policy_and_value(self, view: View) -> tuple[Floats, Floats]:
        """For each active seat, the chance of each action, and the value."""
        log_probs, values = self._forward(view)
        return log_probs.softmax(dim=1).cpu().numpy(), values.cpu().numpy()


class CompiledAgent(ActorCriticAgent, Autoplayer):
    """A small `mlp` or `relational`, which plays without torch."""

    network: Compilable
    _frozen: CompiledMlp | None = None

    def frozen(self) -> "CompiledAgent":
        twin = CompiledAgent(self.network, self.greedy, self.version)
        twin._frozen = self._compiled(threads=1)
        return twin

    def act(self, view: View) -> Ints:
        draws = draws_of(view)
        actions = np.zeros(view.active.shape, np.int64)
        done = self._choose(view, np.full(len(draws), GREEDY) if self.greedy else draws)
        actions[view.active] = done.decisions.actions
        return actions

    def policy_and_value(self, view: View) -> tuple[Floats, Floats]:
        rows, decisions, _ = self._choose(view, np.full(view.active.sum(), GREEDY))
        count = len(decisions.counts)
        chances = np.zeros((count, self.network.action_count), np.float32)
        chances[np.arange(count).repeat(decisions.counts), rows.actions] = rows.chances
        return chances, decisions.values

    def play_on(self, games: Games, side: int, turns: Ints) -> None:
        compiled = self._compiled(threads=1)
        observer = games.config.mission.observer(self.observation)
        new_player = partial(compiled.new_player, self.greedy)
        play_policy(games, side, turns, observer, compiled.decide_kernel(), new_player)

    def _choose(self, view: View, draws: NDArray[np.float64]) -> Pass:
        inputs = self.network.preprocessor.read(view.with_observation(self.observation))
        return self._compiled(view._games.threads).choose(inputs, draws)

    @torch.no_grad()
    def _compiled(self, threads: int) -> CompiledMlp:
        """Unless it is frozen, anew for each call, since the network may still be learning."""
        if self._frozen is not None:
            return self._frozen.on_threads(threads)
        return CompiledMlp(self.network, threads)


def agent_of(network: Network, greedy: bool = True, version: str = "") -> PolicyAgent:
    if compiles(network):
        return CompiledAgent(network, greedy, version)
    return (ActorCriticAgent if network.has_value else PolicyAgent)(network, greedy, version)


def all_finite(tensors: Iterable[torch.Tensor]) -> bool:
    return all(tensor.isfinite().all() for tensor in tensors)


def read_tensors(file: Path) -> dict[str, torch.Tensor]:
    try:
        tensors = safetensors.torch.load(file.read_bytes())
    except (OSError, SafetensorError) as error:
        raise UsageError(f"cannot read {file}: {error}") from None
    if not all_finite(tensors.values()):
        raise UsageError(f"{file} holds numbers that are not finite, so its training had diverged")
    return tensors


def load_weights(network: torch.nn.Module, file: Path) -> None:
    try:
        network.load_state_dict(read_tensors(file))
    except RuntimeError as error:
        cause = str(error).splitlines()[1].strip().removesuffix(".")  # the first is a heading
        raise UsageError(f"{file} does not fit the run's network: {cause}") from None


def load_agent(
    run: Run,
    device: str,
    spec: Spec,
    greedy: bool = True,
    network: str | ModuleBuilder | None = None,
) -> PolicyAgent:
    if not isinstance(greedy, bool):
        raise UsageError(f"greedy must be true or false, not {greedy!r}")
    if run.checkpoint is None:
        raise UsageError(f"{run.folder} has no checkpoint yet")
    if run.manifest.side != BOTH and spec.side not in (None, run.manifest.side):
        raise UsageError(
            f"{run.folder} was trained to play the {run.manifest.side}, not the {spec.side}. "
            "Choose the side with --side"
        )
    file = weights_file(run.folder, run.checkpoint.steps)
    own = own_module_of(run, network, advice=f"{run.folder},network=MODULE:CLASS")
    built = build_network(spec.with_observation(run.manifest.observation), run.network, own)
    try:
        load_weights(built, file)
    except UsageError as error:
        raise UsageError(f"{error}. {run.folder}@STEP names another checkpoint") from None
    return agent_of(built.to(find_device(device)).eval(), greedy, weights_version(file))
