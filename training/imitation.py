"""A warm start: the learner plays, and is taught what `scripted` would have done in its place."""

import numpy as np
from stable_baselines3.common.callbacks import BaseCallback

from ..agents.loading import make_agent
from ..envs.kit.records import Ints
from .vec_env import MissionVecEnv


class Lesson(BaseCallback):
    """Notes the script's action in each slot, for each step of a rollout."""

    def __init__(self, env: MissionVecEnv, steps: int) -> None:
        super().__init__()
        self._env, self._steps = env, steps
        self._scripts = [make_agent("scripted", batch.spec) for batch in env.batches]
        self.advice: list[Ints] = []

    def _on_rollout_start(self) -> None:
        self.advice = []
        self._on_step()

    def _on_step(self) -> bool:
        if len(self.advice) < self._steps:
            pairs = zip(self._scripts, self._env.views, strict=True)
            self.advice.append(np.concatenate([np.ravel(s.act(view)) for s, view in pairs]))
        return True
