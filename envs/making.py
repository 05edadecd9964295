"""Batches and environments, from a mission's name."""

from typing import Any

from .adapters import factory
from .adapters.aec import MissionAECEnv
from .adapters.parallel import MissionParallelEnv
from .adapters.single import MissionEnv
from .adapters.vector import MissionVectorEnv
from .engine.batch import Batch
from .engine.config import Config
from .engine.opponents import build_batch, from_agents
from .engine.options import BatchOptions
from .kit.errors import UsageError, whole_number
from .kit.mission import Mission
from .registry import find_mission
from .scenarios.files import ScenarioChoice, mission_named_in

_BATCH_OPTIONS = (
    *factory.PLAY_OPTIONS,
    "side",
    "opponent",
    "device",
    "copy",
    "final_observation",
    "state",
)


def make_batch(
    mission: str,
    num_games: int = 1,
    seed: int | None = 0,
    threads: int = 1,
    *,
    scenario: ScenarioChoice = "default",
    **keywords: Any,
) -> Batch:
    """Many games on the compiled engine. Keywords are options, or else override settings."""
    config, options = read_batch_keywords(mission, threads, scenario, keywords)
    return build_batch(config, num_games, seed, options)


def read_batch_keywords(
    mission: str, threads: int, scenario: ScenarioChoice, keywords: dict[str, Any]
) -> tuple[Config, BatchOptions]:
    keywords = dict(keywords)
    version = keywords.pop("version", None)
    found = batch_mission(mission, version, keywords.get("opponent"), scenario)
    config, options = factory.split_keywords(found, scenario, keywords, _BATCH_OPTIONS)
    return config, BatchOptions(threads=threads, **options)


def batch_mission(name: str, version: int | None, opponent: object, scenario: object) -> Mission:
    """A bare name means the version of the opponent's run or the scenario, or else the newest."""
    name = _versioned(name, version)
    if opponent is None:
        return find_mission(name, [mission_named_in(scenario)])
    found: Mission = from_agents("loading:mission_for")(name, [opponent], scenario)
    return found


def _versioned(name: str, version: int | None) -> str:
    if version is None:
        return name
    found = find_mission(name)
    versioned = f"{found.name}-v{whole_number('version', version, 0)}"
    if find_mission(name, [versioned]) is not find_mission(versioned):
        raise UsageError(f"{name} and version={version} name different versions")
    return versioned


def _find(name: str, scenario: ScenarioChoice, keywords: dict[str, Any]) -> Mission:
    return find_mission(
        _versioned(name, keywords.pop("version", None)), [mission_named_in(scenario)]
    )


def aec_env(name: str, scenario: ScenarioChoice, keywords: dict[str, Any]) -> MissionAECEnv:
    mission = _find(name, scenario, keywords)
    return factory.make_aec(mission, scenario, **keywords)


def parallel_env_of(
    name: str, scenario: ScenarioChoice, keywords: dict[str, Any]
) -> MissionParallelEnv:
    mission = _find(name, scenario, keywords)
    return factory.make_parallel(mission, scenario, **keywords)


def single_env(mission: str, **keywords: Any) -> MissionEnv:
    return factory.make_single(find_mission(mission), **keywords)


vars(single_env)["metadata"] = MissionEnv.metadata  # Gymnasium looks for it on the entry point


def vector_env(mission: str, **keywords: Any) -> MissionVectorEnv:
    return factory.make_vector(find_mission(mission), **keywords)
