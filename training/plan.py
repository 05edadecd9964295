"""Deciding a new run's manifest from what the user asked for, before anything is written."""

import platform
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from ..agents.loading import label_of
from ..agents.names import is_self
from ..envs.engine.config import Config
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, one_of, plain_name, positive_number, whole_number
from ..envs.kit.mission import BOTH, Mission
from ..envs.scenarios.files import ScenarioChoice, load_config, restore_config, scenario_files
from ..storage.headings import changed_settings, games_of
from ..storage.runs import Checkpoint, Launch, Manifest, run_format
from .hyperparameters import Hyperparameters, load_hyperparameters

DEFAULT_MINUTES = 3.0
FROM_NOTHING = Checkpoint(steps=0, seconds=0.0, games=0)
_PACKAGES = ("hullbreach", "numpy", "numba", "torch", "stable-baselines3", "sb3-contrib")


@dataclass(frozen=True, kw_only=True)
class Request:
    """None means the default, or on resuming what the run has."""

    budget: Mapping[str, Any]
    scenario: ScenarioChoice | None
    settings: Mapping[str, Any]
    side: str | None
    opponent: AgentChoice | None
    observation: str | None
    preset: str | None
    hp: Mapping[str, Any]
    seed: int | None
    threads: int
    device: str
    command: str

    def launch(self, start: Checkpoint, budget: Mapping[str, Any]) -> Launch:
        return Launch(
            at_steps=start.steps,
            at_seconds=start.seconds,
            **budget,
            threads=self.threads,
            device=self.device,
        )


def checked_budget(steps: int | None, minutes: float | None) -> dict[str, Any]:
    """A manifest's `steps` and `minutes`, or nothing if neither is given."""
    if steps is not None and minutes is not None:
        raise UsageError("give --steps or --minutes, not both")
    if steps is not None:
        return {"steps": whole_number("steps", steps, 1), "minutes": None}
    if minutes is not None:
        return {"steps": None, "minutes": positive_number("minutes", minutes)}
    return {}


def side_to_train(mission: Mission, side: str | None, opponent: AgentChoice | None) -> str:
    side = mission.pick_side(side or (BOTH if is_self(opponent) else None))
    if is_self(opponent) and side != BOTH:
        raise UsageError(
            f"self-play must train both sides, since a policy for the {side} alone has no past "
            f"version that can play the {mission.other_side(side)}. Leave out --side"
        )
    return side


def plan_new(mission: Mission, request: Request) -> Manifest:
    config = load_config(mission, request.scenario or "default", request.settings)
    side = side_to_train(mission, request.side, request.opponent)
    preset = request.preset or "default"
    observation = mission.observer_name(request.observation)
    hp = load_hyperparameters(mission, preset, request.hp, observation)
    if hp.imitation and mission.baselines.script is None:
        raise UsageError(f"imitation needs a script, and {mission.id} has none. Set imitation=0")
    also_settings = _also_settings(mission, hp, _overrides(request))
    usual = mission.default_opponent(side)
    opponent = usual if request.opponent is None else opponent_name(request.opponent)
    budget = request.budget or {"steps": None, "minutes": DEFAULT_MINUTES}
    return Manifest(
        format=run_format(observation, also_settings),
        **games_of(config, whole_number("seed", request.seed or 0, 0)),
        also_settings=also_settings,
        observation=observation,
        side=side,
        opponent=opponent,
        validation_opponent=usual if is_self(opponent) else opponent,
        preset=plain_name(preset),
        hyperparameters=hp.model_dump(),
        network=hp.architecture,
        **budget,
        commands=[request.command],
        launches=[request.launch(FROM_NOTHING, budget)],
        versions={"python": platform.python_version()} | {p: version(p) for p in _PACKAGES},
    )


def _overrides(request: Request) -> dict[str, Any]:
    """The changed settings, with those that a sweep or another run has laid over its scenario."""
    config = request.scenario
    if isinstance(config, Config) and config.scenario in scenario_files(config.mission):
        return changed_settings(config) | dict(request.settings)
    return dict(request.settings)


def _also_names(mission: Mission, hp: Hyperparameters) -> list[str]:
    return [one_of("scenario in also", name, scenario_files(mission)) for name in hp.also]


def _also_settings(
    mission: Mission, hp: Hyperparameters, overrides: Mapping[str, Any]
) -> dict[str, dict[str, Any]]:
    """The settings of each further scenario that the overrides change."""
    changed = {}
    for name in _also_names(mission, hp):
        built_in = load_config(mission, name, {})
        try:
            config = built_in.changed(overrides)
        except UsageError as error:
            raise UsageError(f"scenario {name}, which is in also: {error}") from None
        if config.hash != built_in.hash:
            changed[name] = config.values
    return changed


def also_configs(mission: Mission, hp: Hyperparameters, manifest: Manifest) -> list[Config]:
    """The further scenarios that a run trains on."""
    return [
        restore_config(mission, name, manifest.also_settings[name])
        if name in manifest.also_settings
        else load_config(mission, name, {})
        for name in dict.fromkeys(_also_names(mission, hp))
    ]


def opponent_name(opponent: AgentChoice) -> str:
    if isinstance(opponent, str):
        return "self" if is_self(opponent) else opponent
    return label_of(opponent) if hasattr(opponent, "__fspath__") else f"<{label_of(opponent)}>"
