"""The rival of a self-play run: a second policy, which learns a best response to the first.

Its checkpoints join the pool. So a side can play itself although the other side is unlike it, and
a policy meets opponents that were trained to find its weaknesses.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ..agents.names import is_self
from ..agents.neural import agent_of, load_weights
from ..envs.engine.view import Agent
from ..envs.kit.mission import BOTH, Mission
from ..storage.runs import (
    LEAGUE_POLICY,
    MANIFEST,
    RIVAL,
    Checkpoint,
    Manifest,
    Run,
    open_run,
    weights_file,
)
from . import checkpoints
from .hyperparameters import Hyperparameters
from .learner import Learner
from .mixtures import Part
from .plan import FROM_NOTHING

_SHARE_FOR_ONE_SIDE = 0.5
_OUTGROWN = 0.4  # a rival that wins less would do better as a copy of the policy

LearnerBuilder = Callable[[Sequence[Part], str, Checkpoint, int], Learner]  # side, start, seed


def rival_share(manifest: Manifest, hp: Hyperparameters) -> float:
    """It is 0 for a run without a rival. One side alone has no other opponent that learns."""
    if not any(is_self(player.name) for player in manifest.opponents):
        return 0.0
    return hp.rival_share or (0.0 if manifest.side == BOTH else _SHARE_FOR_ONE_SIDE)


def facing(mission: Mission, side: str) -> str:
    return BOTH if side == BOTH else mission.other_side(side)


class Rival:
    """It is kept as a run of its own, in a folder of the policy's. Building one writes nothing."""

    def __init__(
        self,
        run: Run,
        parts: Sequence[Part],
        policy: Learner,
        share: float,
        build: LearnerBuilder,
    ) -> None:
        self._mission = parts[0].config.mission
        self._policy = policy
        self._steps_per_step = share / (1 - share)
        self._wins = 0.0
        self.folder = run.folder / RIVAL
        self.manifest = _manifest_for(self._mission, run.manifest)
        if run.manifest.checkpoints and (self.folder / MANIFEST).exists():
            self.manifest.checkpoints = open_run(self.folder, self._mission).manifest.checkpoints
        start = self.manifest.checkpoints[-1] if self.manifest.checkpoints else FROM_NOTHING

        target: Agent = agent_of(policy.network)  # as it learns, and as it will be played
        configs = {part.config.hash: part.config for part in parts if is_self(part.opponent)}
        own = [Part(config, target, stream=n) for n, config in enumerate(configs.values())]
        seed = int(np.random.SeedSequence([run.manifest.seed, 0, 1]).generate_state(1)[0])
        self.learner = build(own, self.side, start, seed)
        if self.manifest.checkpoints:
            for point in self.manifest.checkpoints[-policy.model.hp.pool_size :]:
                load_weights(self.learner.network, weights_file(self.folder, point.steps))
                self._join_pools(point, run.manifest)
            checkpoints.load_checkpoint(self.folder, start, self.learner.policy)

    @property
    def side(self) -> str:
        return self.manifest.side

    def start_from(self, source: Run) -> None:
        """Of `--init`: the source's weights if they play its side, or those of its rival."""
        if source.manifest.side not in (self.side, BOTH):
            if not (source.folder / RIVAL / MANIFEST).exists():
                return
            source = open_run(source.folder / RIVAL, self._mission)
        checkpoints.load_first_weights(source, self.learner.model.hp.critic, self.learner.policy)

    def keep_up(self, spent: float) -> dict[str, float]:
        """Learn until it has had its share of the steps."""
        while (steps := self.learner.steps) < self._steps_per_step * self._policy.steps:
            self._wins = self.learner.update(spent).get("rollout/success_rate", 0.0)
            if self.learner.steps == steps:  # its side has nothing to decide
                break
        return {"self_play/rival_win_rate": self._wins}

    def save(self, manifest: Manifest, seconds: float) -> None:
        """Before the policy is saved, so that a run that resumes always finds its rival."""
        learner = self.learner
        point = Checkpoint(steps=learner.steps, seconds=seconds, games=learner.games)
        earlier = self.manifest.checkpoints
        self.manifest = _manifest_for(self._mission, manifest)
        self.manifest.checkpoints = earlier
        checkpoints.save_checkpoint(self.folder, self.manifest, point, learner.policy)
        self._policy.join_pools(self._policy.steps + 1, learner.network)
        if self.side == BOTH and self._wins < _OUTGROWN:
            learner.policy.load_state_dict(self._policy.policy.state_dict())

    def _join_pools(self, point: Checkpoint, manifest: Manifest) -> None:
        """Just after the policy's checkpoint of the same time."""
        before = [own.steps for own in manifest.checkpoints if own.seconds <= point.seconds]
        self._policy.join_pools(max(before, default=0) + 1, self.learner.network)


def _manifest_for(mission: Mission, manifest: Manifest) -> Manifest:
    """Without checkpoints. It is not validated, and trains on only when the policy does."""
    changes: dict[str, object] = {
        "side": facing(mission, manifest.side),
        "opponent": LEAGUE_POLICY,
        "validation_opponent": LEAGUE_POLICY,
        "opponent_version": None,
        "more_opponents": [],
        "partners": [],
        "scripted_validation": {},
        "scripted_parts": {},
        "checkpoints": [],
    }
    return manifest.model_copy(update=changes)
