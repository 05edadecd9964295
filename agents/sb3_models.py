"""What an agent needs of a Stable-Baselines3 model, from the object or from its file.

Reading such a file runs the code that is pickled in it.
"""

import io
import json
import os
import pickle
import random
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3.common.save_util import json_to_data
from stable_baselines3.common.utils import ConstantSchedule
from stable_baselines3.common.vec_env import VecNormalize

from ..envs.kit.errors import UsageError, as_path

FEATURES = "observation"  # the keys of the Gymnasium form's dict
MASK = "action_mask"
_NEEDED = ("policy_class", "policy_kwargs", "observation_space", "action_space")
_USEFUL = ("exploration_rate", "_last_obs", "_last_original_obs")

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Normalizer:
    """What a `VecNormalize` does to observations. It shares that wrapper's running statistics."""

    statistics: Mapping[str, Any]
    clip: float
    epsilon: float

    def apply(self, parts: Arrays) -> Arrays:
        scaled = dict(parts)
        for key, running in self.statistics.items():
            scores = (parts[key] - running.mean) / np.sqrt(running.var + self.epsilon)
            scaled[key] = np.clip(scores, -self.clip, self.clip).astype(np.float32)
        return scaled

    def to_bytes(self) -> bytes:
        moments = [part for own in self.statistics.values() for part in (own.mean, own.var)]
        return np.concatenate([*moments, [self.clip, self.epsilon]]).tobytes()


@dataclass(frozen=True)
class Model:
    policy: Any
    normalizer: Normalizer | None
    exploration_rate: float  # of a Q-learner


def from_object(model: Any, normalize: object) -> Model:
    """Of an algorithm, or of its policy alone. The weights are shared, and not copied."""
    if not hasattr(model, "get_vec_normalize_env"):
        return _with_normalizer(model, {}, normalize)
    if not hasattr(model, "policy"):
        raise UsageError(f"the {type(model).__name__} has no policy yet")
    own = model.get_vec_normalize_env()
    return _with_normalizer(model.policy, vars(model), own if normalize is None else normalize)


def from_file(file: Path, device: torch.device, normalize: object) -> Model:
    """Only the policy is built. SB3's `load` would also seed everything, and make its buffers."""
    with _reading(file, "an SB3 model"), _generators_kept():
        with zipfile.ZipFile(file) as archive:
            stored = json.loads(archive.read("data"))
            weights = torch.load(io.BytesIO(archive.read("policy.pth")), "cpu", weights_only=True)
        wanted = {key: stored[key] for key in (*_NEEDED, *_USEFUL) if key in stored}
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Could not deserialize")
            values = json_to_data(json.dumps(wanted))
        policy_class, keywords, *spaces = (values[key] for key in _NEEDED)
        policy = policy_class(*spaces, ConstantSchedule(0.0), **keywords)
        policy.load_state_dict(weights)
    return _with_normalizer(policy.to(device), values, normalize)


@contextmanager
def _reading(file: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # unpickling may raise anything
        cause = f"{type(error).__name__}: {' '.join(str(error).split())}"
        raise UsageError(f"cannot read {file} as {kind}: {cause}") from error


@contextmanager
def _generators_kept() -> Iterator[None]:
    """A new policy draws its first weights from the process's generators."""
    python_state = random.getstate()
    numpy_state = np.random.get_state()
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def _with_normalizer(policy: Any, attributes: Mapping[str, Any], normalize: object) -> Model:
    """`attributes` are the algorithm's."""
    if normalize is None and _met_vec_normalize(attributes):
        raise UsageError(
            "the SB3 model trained under VecNormalize, whose statistics it does not hold. Give the "
            "option normalize=FILE, as VecNormalize.save wrote it, or normalize=false if the "
            "observations were left as they were"
        )
    normalizer = None if normalize is None or normalize is False else _normalizer(normalize, policy)
    return Model(policy, normalizer, attributes.get("exploration_rate", 0.0))


def _met_vec_normalize(attributes: Mapping[str, Any]) -> bool:
    """An on-policy algorithm keeps an original observation only then. A Q-learner always keeps one.

    There the sign is that its last observation has lost the flags that are exactly 1.
    """
    original = attributes.get("_last_original_obs")
    last = attributes.get("_last_obs")
    if original is None or "exploration_rate" not in attributes:
        return original is not None
    return last is not None and _count_ones(last) < _count_ones(original) / 10


def _count_ones(observation: Any) -> int:
    features = observation.get(FEATURES) if isinstance(observation, Mapping) else observation
    return int(np.count_nonzero(features == 1))


def _normalizer(given: object, policy: Any) -> Normalizer | None:
    wrapper = given
    if isinstance(given, str | os.PathLike):
        file = as_path("normalize", given)
        with _reading(file, "a VecNormalize"):
            wrapper = pickle.loads(file.read_bytes())
    if not isinstance(wrapper, VecNormalize):
        raise UsageError(f"normalize must be a VecNormalize, its file or false, not {given!r}")
    if not wrapper.norm_obs:
        return None
    running = wrapper.obs_rms
    statistics = running if isinstance(running, dict) else {FEATURES: running}
    read = getattr(policy.observation_space, "spaces", {FEATURES: policy.observation_space})
    for key, own in statistics.items():
        expected = read[key].shape if key in read else None
        if own.mean.shape != expected:
            raise UsageError(
                f"the VecNormalize has statistics of shape {own.mean.shape} for {key!r}, "
                f"and the SB3 model reads {expected or 'no such key'}"
            )
    return Normalizer(statistics, wrapper.clip_obs, wrapper.epsilon)
