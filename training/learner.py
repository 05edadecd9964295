"""A run's games, opponents, partners and algorithm, put together."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from ..agents.copying import copy_agent
from ..agents.loading import identity, label_of
from ..agents.names import is_self
from ..agents.networks.base import Network
from ..agents.networks.own import ModuleBuilder
from ..agents.neural import agent_of
from ..envs.engine.batch import Batch
from ..envs.engine.opponents import build_batch
from ..envs.engine.options import BatchOptions
from ..storage.runs import Checkpoint
from .hyperparameters import Hyperparameters
from .mixtures import Part
from .plan import FROM_NOTHING
from .ppo import MissionPPO
from .selfplay import Pool
from .vec_env import MissionVecEnv, partner_in


class Learner:
    """Each of `parts` has an equal share of the games that are in play, and so has each side."""

    def __init__(
        self,
        parts: Sequence[Part],
        hp: Hyperparameters,
        seed: int,
        options: BatchOptions,
        start: Checkpoint = FROM_NOTHING,
        algorithm: type[MissionPPO] = MissionPPO,
        network: ModuleBuilder | None = None,
    ) -> None:
        # The start is part of the seed, so that a resumed run does not repeat its first draws.
        rng = np.random.default_rng([seed, start.steps])
        games_each = max(hp.num_games // len(parts), 2)
        shares = parts[0].config.mission.games_by_side(str(options.side), games_each)
        options = replace(options, reward=hp.reward, copy=False, state=hp.critic == "state")

        self.batches: list[Batch] = []
        self.pools: dict[str, Pool] = {}  # by the learner's side, and the number of a later part
        self.opponent_versions: dict[str, str | None] = {}  # by label
        self.partner_versions: dict[str, str | None] = {}
        partners = []
        for (number, part), (side, games) in product(enumerate(parts), shares.items()):
            # An object plays in the first batch itself, and elsewhere as a copy.
            opponent = copy_agent(part.opponent) if self._has_met(part) else part.opponent
            if is_self(opponent):
                opponent = partial(Pool, rows=games, hp=hp, rng=rng)
            own = replace(options, side=side, opponent=opponent)
            batch = build_batch(part.config, games, _seed_of(part, seed), own)
            self.batches.append(batch)
            self.opponent_versions.setdefault(label_of(part.opponent), _version(batch.opponent))
            if isinstance(batch.opponent, Pool):
                self.pools[f"{side}_in_part_{number + 1}" if number else side] = batch.opponent
            if part.partner is not None:
                partners.append(partner_in(batch, part.partner, options.device))
                self.partner_versions.setdefault(label_of(part.partner), _version(partners[-1]))

        env = MissionVecEnv(self.batches, first_game=start.games, partners=partners)
        self.model = algorithm(env, hp, int(rng.integers(2**63)), options.device, network)
        self.model.num_timesteps = start.steps
        self.policy = self.model.policy
        self.network = self.policy.network
        self._first_game = start.games

    def _has_met(self, part: Part) -> bool:
        return label_of(part.opponent) in self.opponent_versions

    @property
    def steps(self) -> int:
        return self.model.num_timesteps

    @property
    def games(self) -> int:
        """Every game so far has a lower id."""
        return max(self._first_game, *(batch.games_started for batch in self.batches))

    def join_pools(self, steps: int, network: Network) -> None:
        """In self-play, the network as it is now becomes an opponent."""
        if self.pools:
            past_version = agent_of(copy.deepcopy(network), greedy=False).frozen()
            for pool in self.pools.values():
                pool.add(steps, past_version)

    def update(self, spent: float) -> dict[str, float]:
        """Play one rollout and learn from it, with that share of the budget gone."""
        for pool in self.pools.values():
            pool.draw()
        measures = self.model.iterate(spent)
        for name, pool in self.pools.items():
            measures[f"self_play/scripted_share_as_{name}"] = pool.scripted_share
        return measures


def _seed_of(part: Part, seed: int) -> int:
    if not part.stream:
        return seed
    return int(np.random.SeedSequence([seed, part.stream]).generate_state(1, np.uint64)[0])


def _version(agent: object) -> str | None:
    version: str | None = identity(agent)["version"]
    return version
