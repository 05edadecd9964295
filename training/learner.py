"""A run's games, opponents and algorithm, put together."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from ..agents.names import is_self
from ..agents.neural import NeuralAgent
from ..envs.engine.config import Config
from ..envs.engine.opponents import build_batch
from ..envs.engine.options import BatchOptions
from ..storage.runs import Checkpoint
from .hyperparameters import Hyperparameters
from .memory import check_memory
from .plan import FROM_NOTHING
from .ppo import MissionPPO
from .selfplay import SCRIPTED, Pool
from .vec_env import MissionVecEnv, one_for_each


class Learner:
    """It plays an equal share of its games on each of `configs`, and on each of its sides."""

    def __init__(
        self,
        configs: Sequence[Config],
        hp: Hyperparameters,
        seed: int,
        options: BatchOptions,
        start: Checkpoint = FROM_NOTHING,
    ) -> None:
        # The start is part of the seed, so that a resumed run does not repeat its first draws.
        rng = np.random.default_rng([seed, start.steps])
        games_each = max(hp.num_games // len(configs), 2)
        shares = configs[0].mission.games_by_side(str(options.side), games_each)
        lineup = list(product(configs, shares.items()))
        opponents = one_for_each(options.opponent, len(lineup))

        self.batches = []
        self.pools: dict[str, Pool] = {}  # by the learner's side, and any further scenario
        for (config, (side, games)), opponent in zip(lineup, opponents, strict=True):
            if is_self(opponent):
                opponent = partial(Pool, rows=games, hp=hp, rng=rng)
            own = replace(options, side=side, opponent=opponent, reward=hp.reward, copy=False)
            batch = build_batch(config, games, seed, own)
            self.batches.append(batch)
            if isinstance(batch.opponent, Pool):
                name = side if config is configs[0] else f"{side}_on_{config.scenario}"
                self.pools[name] = batch.opponent

        env = MissionVecEnv(self.batches, first_game=start.games)
        check_memory(env.game_spec, hp, env.num_envs)
        self.model = MissionPPO(env, hp, int(rng.integers(2**63)), options.device)
        self.model.num_timesteps = start.steps
        self.network = self.model.policy.network
        self.optimizer = self.model.policy.optimizer
        self._first_game = start.games

    @property
    def steps(self) -> int:
        return self.model.num_timesteps

    @property
    def games(self) -> int:
        """Every game so far has a lower id."""
        return max(self._first_game, *(batch.games_started for batch in self.batches))

    def join_pools(self, steps: int) -> None:
        """In self-play, the network as it is now becomes an opponent."""
        if self.pools:
            past_version = NeuralAgent(copy.deepcopy(self.network), greedy=False)
            for pool in self.pools.values():
                pool.add(steps, past_version)

    def update(self, spent: float) -> dict[str, float]:
        """Play one rollout and learn from it, with that share of the budget gone."""
        for pool in self.pools.values():
            pool.draw()
        measures = self.model.iterate(spent)
        for name, pool in self.pools.items():
            measures[f"self_play/scripted_share_as_{name}"] = pool.chances()[SCRIPTED]
        return measures
