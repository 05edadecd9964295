"""The one list of missions, and their ids in PettingZoo and Gymnasium."""

import re
from functools import partial
from typing import Any

import gymnasium
import pettingzoo

from . import boarding_action, digital_download, ghost_in_the_machine
from .adapters import factory
from .adapters.single import MissionEnv
from .adapters.vector import MissionVectorEnv
from .engine.batch import Batch
from .engine.opponents import build_batch
from .engine.options import BatchOptions
from .kit.errors import UsageError, plain_name, unknown
from .kit.mission import Mission
from .scenarios.files import ScenarioChoice

MISSIONS = [ghost_in_the_machine.MISSION, boarding_action.MISSION, digital_download.MISSION]
_BATCH_OPTIONS = (
    *factory.PLAY_OPTIONS,
    "side",
    "opponent",
    "device",
    "copy",
    "final_observation",
    "state",
)


def find_mission(name: str) -> Mission:
    """A bare name means version 0, for good."""
    for mission in MISSIONS:
        if plain_name(mission.id) in (plain_name(str(name)), plain_name(f"{name}-v0")):
            return mission
    for mission in MISSIONS:
        if other := re.fullmatch(rf"{mission.name}_v(\d+)", plain_name(str(name))):
            raise UsageError(
                f"this release has no rules version {other[1]} of {mission.name}. "
                "It needs a newer hullbreach"
            )
    raise unknown("mission", name, (m.id if m.version else m.name for m in MISSIONS))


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
    config, options = factory.split_keywords(
        find_mission(mission), scenario, keywords, _BATCH_OPTIONS
    )
    return build_batch(config, num_games, seed, BatchOptions(threads=threads, **options))


def single_env(mission: str, **keywords: Any) -> MissionEnv:
    return factory.make_single(find_mission(mission), **keywords)


vars(single_env)["metadata"] = MissionEnv.metadata  # Gymnasium looks for it on the entry point


def vector_env(mission: str, **keywords: Any) -> MissionVectorEnv:
    return factory.make_vector(find_mission(mission), **keywords)


def register_missions() -> None:
    for mission in MISSIONS:
        name = f"hullbreach/{mission.id}"
        pettingzoo.register("aec", name, partial(factory.make_aec, mission))
        pettingzoo.register("parallel", name, partial(factory.make_parallel, mission))
        # By name, since Gymnasium writes specs to JSON.
        gymnasium.register(
            name,
            entry_point=f"{__name__}:single_env",
            vector_entry_point=f"{__name__}:vector_env",
            kwargs={"mission": mission.id},
        )
