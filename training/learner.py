"""A policy that learns, one rollout and update at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import torch
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import FloatSchedule

from ..agents.names import is_self
from ..agents.network import Network, find_device
from ..envs.engine.batch import Batch
from ..envs.engine.config import Config
from ..envs.engine.opponents import build_batch
from ..envs.engine.options import BatchOptions
from ..envs.kit.errors import one_of
from ..envs.scenarios.files import load_config, scenario_files
from ..storage.runs import Checkpoint
from .hyperparameters import Hyperparameters
from .imitation import Lesson
from .ppo import Policy, build_model
from .rollouts import DecisionBuffer, InputsVecEnv
from .selfplay import SCRIPTED, Pool

FROM_NOTHING = Checkpoint(steps=0, seconds=0.0, games=0)


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


class Learner:
    def __init__(
        self,
        config: Config,
        hp: Hyperparameters,
        seed: int,
        options: BatchOptions,
        start: Checkpoint = FROM_NOTHING,
    ) -> None:
        self.hp = hp
        self.steps = start.steps  # unforced decisions, which SB3's own count is not
        entropy = np.random.SeedSequence([seed, start.steps])
        rng = np.random.default_rng(entropy)
        self.batches: list[Batch] = []
        self.pools: dict[str, Pool] = {}  # by the learner's side, and any further scenario
        mission, configs = config.mission, {"": config}
        for name in hp.also:
            name = one_of("scenario in also", name, scenario_files(mission))
            configs[f"_on_{name}"] = load_config(mission, name, {})
        shares = mission.games_by_side(str(options.side), max(hp.num_games // len(configs), 2))
        for (suffix, scenario), (side, rows) in product(configs.items(), shares.items()):
            own = replace(options, side=side, copy=False)
            if is_self(options.opponent):
                own = replace(own, opponent=partial(Pool, rows=rows, hp=hp, rng=rng))
            self.batches.append(batch := build_batch(scenario, rows, seed, own))
            if isinstance(batch.opponent, Pool):
                self.pools[side + suffix] = batch.opponent
        self._first_game = start.games
        env = InputsVecEnv(self.batches, hp.architecture, start.games)
        self._lesson = Lesson(env, hp.n_steps) if hp.imitation else None
        torch_seed = int(entropy.generate_state(1)[0])
        self._model = build_model(env, hp, torch_seed, find_device(options.device))
        self._model.set_logger(Logger(None, []))
        assert isinstance(self._model.policy, Policy)
        self.network, self.optimizer = self._model.policy.network, self._model.policy.optimizer

    @property
    def games(self) -> int:
        """Every game so far has a lower id."""
        return max(self._first_game, *(batch.games_started for batch in self.batches))

    def remember(self, steps: int, network: Network) -> None:
        """In self-play, a past version joins the opponents."""
        for pool in self.pools.values():
            pool.add(steps, network)

    def update(self, budget_left: float) -> dict[str, float]:
        """Play one rollout and learn from it. Gives SB3's measures of both."""
        model, hp = self._model, self.hp
        imitating = budget_left > 1 - hp.imitation or hp.imitation == 1
        # Each of the two stages anneals over its own share of the budget.
        left = (
            1 - (1 - budget_left) / hp.imitation if imitating else budget_left / (1 - hp.imitation)
        )
        scale = left if hp.anneal else 1.0
        rate = hp.imitation_rate if imitating else hp.learning_rate
        model.lr_schedule, model.ent_coef = FloatSchedule(rate * scale), hp.ent_coef * scale
        for pool in self.pools.values():
            pool.draw()
        model.lesson = self._lesson if imitating else None
        model.learn(1, model.lesson, reset_num_timesteps=False, log_interval=1_000_000)
        assert isinstance(model.rollout_buffer, DecisionBuffer)
        self.steps += int(model.rollout_buffer.decided.sum())
        measures = dict(model.logger.name_to_value)
        model.logger.dump()
        if model.ep_info_buffer and model.ep_success_buffer:
            measures["rollout/ep_rew_mean"] = np.mean([game["r"] for game in model.ep_info_buffer])
            measures["rollout/ep_len_mean"] = np.mean([game["l"] for game in model.ep_info_buffer])
            measures["rollout/success_rate"] = np.mean(model.ep_success_buffer)
        for side, pool in self.pools.items():
            measures[f"self_play/scripted_share_as_{side}"] = pool.chances()[SCRIPTED]
        return {name: float(value) for name, value in measures.items()}
