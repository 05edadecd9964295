"""Gymnasium spaces, and where the action mask goes."""

from typing import Any

import numpy as np
from gymnasium import spaces

from ..kit.errors import one_of
from ..kit.features import FEATURE_LIMIT
from ..kit.mission import Mission
from ..kit.records import dtype_of


def mask_is_in_info(mask: str) -> bool:
    return one_of("mask", mask, ("observation", "info")) == "info"


def feature_space(record: type) -> spaces.Box:
    length = dtype_of(record).itemsize // np.dtype(np.float32).itemsize
    return spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (length,), np.float32)


def action_space(mission: Mission) -> spaces.Space[Any]:
    return spaces.Discrete(len(mission.action_names))


def observation_space(mission: Mission, mask_in_info: bool) -> spaces.Space[Any]:
    features = feature_space(mission.observation)
    if mask_in_info:
        return features
    mask = spaces.Box(0, 1, (len(mission.action_names),), np.int8)
    return spaces.Dict({"observation": features, "action_mask": mask})


def pack(features: Any, mask: Any, mask_in_info: bool) -> Any:
    return features if mask_in_info else {"observation": features, "action_mask": mask}
