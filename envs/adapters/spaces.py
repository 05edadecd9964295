"""Gymnasium spaces, and where the action mask goes."""

from typing import Any

import numpy as np
from gymnasium import spaces

from ..engine.spec import Spec
from ..kit.errors import one_of
from ..kit.features import FEATURE_LIMIT
from ..kit.mission import Mission
from ..kit.observers import feature_count


def mask_is_in_info(mask: str) -> bool:
    return one_of("mask", mask, ("observation", "info")) == "info"


def feature_space(record: type) -> spaces.Box:
    return spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (feature_count(record),), np.float32)


def action_space(mission: Mission) -> spaces.Space[Any]:
    return spaces.Discrete(len(mission.action_names))


def observation_space(spec: Spec, mask_in_info: bool) -> spaces.Space[Any]:
    features = feature_space(spec.observer.record)
    if mask_in_info:
        return features
    mask = spaces.Box(0, 1, (len(spec.action_names),), np.int8)
    return spaces.Dict({"observation": features, "action_mask": mask})


def pack(features: Any, mask: Any, mask_in_info: bool) -> Any:
    return features if mask_in_info else {"observation": features, "action_mask": mask}
