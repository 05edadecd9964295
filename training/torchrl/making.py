"""The public functions, which say what to install if a library is missing."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ...envs.kit.errors import UsageError
from ...envs.scenarios.files import ScenarioChoice

if TYPE_CHECKING:
    from .agent import TorchRLAgent
    from .env import MissionTorchRLEnv
    from .task import MissionTask


def make_torchrl_env(
    mission: str,
    num_games: int = 64,
    seed: int | None = None,
    *,
    scenario: ScenarioChoice = "default",
    state: bool | None = None,
    threads: int = 1,
    device: Any = "cpu",
    **keywords: Any,
) -> "MissionTorchRLEnv":
    """A batched TorchRL environment. Further keywords are those of `make_batch`.

    It has `state` if the mission has one. `device` is for its tensors and a trained opponent.
    """
    _require("torchrl", "make_torchrl_env")
    from .env import build_env

    return build_env(mission, num_games, seed, scenario, state, threads, str(device), keywords)


def make_torchrl_agent(
    policy: Callable[[Any], Any], env: Any, *, greedy: bool = True
) -> "TorchRLAgent":
    """An agent for `evaluate`, from a policy and the environment in which it trained."""
    _require("torchrl", "make_torchrl_agent")
    from .agent import TorchRLAgent

    return TorchRLAgent(policy, env, greedy)


def make_benchmarl_task(
    mission: str, *, max_steps: int | None = None, video: bool = False, **keywords: Any
) -> "MissionTask":
    """A task for BenchMARL's `Experiment`. Further keywords are those of `make_torchrl_env`.

    BenchMARL plays `max_steps` steps in each of its evaluations, and films them if `video`.
    """
    _require("benchmarl", "make_benchmarl_task")
    from .task import build_task

    return build_task(mission, max_steps, video, keywords)


def _require(library: str, function: str) -> None:
    if not find_spec(library):
        raise UsageError(f"{function} needs an extra: pip install 'hullbreach[{library}]'")
