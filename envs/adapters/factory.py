"""Building environments from keywords, of which some are options and the rest are settings."""

from collections.abc import Collection
from typing import Any

from ..engine.config import Config
from ..kit.errors import UnknownKeywordError, UsageError
from ..kit.mission import Mission
from ..kit.settings import describe
from ..scenarios.files import ScenarioChoice, load_config
from ..scenarios.overrides import combined
from .aec import MissionAECEnv
from .parallel import MissionParallelEnv
from .single import MissionEnv
from .vector import MissionVectorEnv

PLAY_OPTIONS = ("illegal", "reward", "max_cycles", "stream", "observation")
_PETTINGZOO_OPTIONS = (*PLAY_OPTIONS, "render_mode", "mask", "viewpoint")
_GYMNASIUM_OPTIONS = (*PLAY_OPTIONS, "render_mode", "mask", "side", "opponent", "device")


def split_keywords(
    mission: Mission, scenario: ScenarioChoice, keywords: dict[str, Any], options: Collection[str]
) -> tuple[Config, dict[str, Any]]:
    settings = {key: value for key, value in keywords.items() if key not in options}
    table = settings.pop("settings", None)
    for key in settings:
        if "." not in key and key not in mission.settings.model_fields:
            known = [
                *options,
                "settings",
                *mission.settings.model_fields,
                *describe(mission.settings),
            ]
            raise UnknownKeywordError.of(key, dict.fromkeys(known))
    config = load_config(mission, scenario, combined(table, settings))
    return config, {key: value for key, value in keywords.items() if key in options}


def make_aec(
    mission: Mission, scenario: ScenarioChoice = "default", **keywords: Any
) -> MissionAECEnv:
    config, options = split_keywords(mission, scenario, keywords, _PETTINGZOO_OPTIONS)
    return MissionAECEnv(config, **options)


def make_parallel(
    mission: Mission, scenario: ScenarioChoice = "default", **keywords: Any
) -> MissionParallelEnv:
    config, options = split_keywords(mission, scenario, keywords, _PETTINGZOO_OPTIONS)
    return MissionParallelEnv(config, **options)


def make_single(
    mission: Mission, scenario: ScenarioChoice = "default", **keywords: Any
) -> MissionEnv:
    config, options = split_keywords(mission, scenario, keywords, _GYMNASIUM_OPTIONS)
    return MissionEnv(config, **options)


def make_vector(
    mission: Mission, scenario: ScenarioChoice = "default", **keywords: Any
) -> MissionVectorEnv:
    if keywords.pop("max_episode_steps", None) is not None:
        raise UsageError("for max_episode_steps, give vectorization_mode='sync'. Or use max_cycles")
    names = (*_GYMNASIUM_OPTIONS, "num_envs", "threads")
    config, options = split_keywords(mission, scenario, keywords, names)
    return MissionVectorEnv(config, **options)
