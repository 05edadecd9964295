"""A BenchMARL task on the TorchRL environment."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from benchmarl.environments.common import TaskClass
from tensordict import TensorDictBase
from torchrl.data import Composite
from torchrl.envs import EnvBase

from ...agents.copying import copy_agent
from ...agents.loading import built_in_agents, make_agent
from ...envs.engine.opponents import build_batch
from ...envs.engine.options import BatchOptions
from ...envs.engine.spec import Spec
from ...envs.kit.errors import UsageError, whole_number
from ...envs.kit.observers import NO_FEATURES
from ...storage.headings import changed_settings
from .env import MissionTorchRLEnv
from .making import make_torchrl_env

_SET_BY_THE_EXPERIMENT = ("num_games", "seed", "device", "stream")
_OWN_OPTIONS = ("max_steps", "video")
_SAMPLE_GAMES = 64


class MissionTask(TaskClass):  # type: ignore[misc]
    """`config` holds `max_steps`, `video` and the arguments of `make_torchrl_env`."""

    def get_env_fun(
        self, num_envs: int, continuous_actions: bool, seed: int | None, device: Any
    ) -> Callable[[], EnvBase]:
        keywords = {key: value for key, value in self.config.items() if key not in _OWN_OPTIONS}
        return partial(_make_env, num_games=num_envs, seed=seed, device=device, **keywords)

    def supports_continuous_actions(self) -> bool:
        return False

    def supports_discrete_actions(self) -> bool:
        return True

    def max_steps(self, env: EnvBase) -> int:
        # BenchMARL makes its test environment just like the one that it trains in, seed and all.
        # It asks this only of the first, which is the chance to give that one other games.
        env.games.reseed(env.games.batch.key.seed, "validation")
        return int(self.config["max_steps"])

    def has_render(self, env: EnvBase) -> bool:
        """BenchMARL films by default, which is slow, and fails with a new torchvision."""
        return bool(self.config["video"])

    def group_map(self, env: EnvBase) -> dict[str, list[str]]:
        return dict(env.group_map)

    def observation_spec(self, env: EnvBase) -> Composite:
        """An actor reads every entry of this."""
        return _of_each_group(env, "observation")

    def action_mask_spec(self, env: EnvBase) -> Composite:
        return _of_each_group(env, "action_mask")

    def info_spec(self, env: EnvBase) -> Composite:
        return _of_each_group(env, "info")

    def state_spec(self, env: EnvBase) -> Composite | None:
        if not env.games.has_state:
            return None
        return Composite(state=env.full_observation_spec_unbatched["state"], device=env.device)

    def action_spec(self, env: EnvBase) -> Composite:
        return env.full_action_spec_unbatched

    @staticmethod
    def env_name() -> str:
        return "hullbreach"

    @staticmethod
    def log_info(batch: TensorDictBase) -> dict[str, float]:
        """Each side's share of wins in the games that ended. A truncated game is not won."""
        after = batch["next"]
        ended = after["done"].squeeze(-1)
        rates = {}
        for group, entry in after.items():
            if isinstance(entry, TensorDictBase) and "info" in entry and ended.any():
                won = entry["info", "outcome"][ended] > 0
                rates[f"collection/{group}/win_rate"] = won.float().mean().item()
        return rates


def build_task(
    mission: str, max_steps: int | None, video: bool, keywords: dict[str, Any]
) -> MissionTask:
    for key in _SET_BY_THE_EXPERIMENT:
        if key in keywords:
            raise UsageError(f"a task takes no {key}: BenchMARL's Experiment sets it")
    spec = _make_env(mission=mission, num_games=1, **keywords).game_spec
    if video:
        spec.config.mission.require("draw")
    if max_steps is None:
        max_steps = keywords.get("max_cycles") or 2 * _longest_game(spec)
    config = {"mission": spec.config.mission.id, "video": video, **keywords}
    config["max_steps"] = whole_number("max_steps", max_steps, 1)
    return MissionTask(_task_name(spec), config)


def _make_env(opponent: Any = None, **keywords: Any) -> MissionTorchRLEnv:
    """Each environment gets an opponent of its own, as that may have memory."""
    own = None if opponent is None else copy_agent(opponent)
    return make_torchrl_env(opponent=own, **keywords)


def _of_each_group(env: EnvBase, key: str) -> Composite:
    whole = env.full_observation_spec_unbatched
    groups = {
        group: Composite({key: whole[group, key]}, shape=whole[group].shape)
        for group in env.group_map
    }
    return Composite(groups, device=whole.device)


def _task_name(spec: Spec) -> str:
    """BenchMARL names folders by it, and pools the results that share it."""
    config = spec.config
    changes = config.hash if changed_settings(config) else None
    parts = [config.mission.id, Path(config.scenario).stem, changes, spec.side]
    return "_".join(filter(None, parts)).replace(",", "_")  # marl-eval takes no comma


def _longest_game(spec: Spec) -> int:
    """In a sample of random and scripted play. A mission states no limit of its own."""
    options = BatchOptions(observation=NO_FEATURES, restart=False)
    longest = 0
    for name in {"random", "scripted"}.intersection(built_in_agents(spec.config.mission)):
        batch = build_batch(spec.config, _SAMPLE_GAMES, 0, options)
        agent = make_agent(name, batch.spec)
        view = batch.reset()
        steps = 0
        ended = np.zeros(_SAMPLE_GAMES, np.bool_)
        while not ended.all():
            view = batch.step(agent.act(view))
            ended |= view.terminated
            steps += 1
        longest = max(longest, steps)
    return longest
