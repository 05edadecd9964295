"""Deciding a new run's manifest from what the user asked for, before anything is written."""

import os
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from ..agents.loading import label_of
from ..agents.names import is_self
from ..agents.networks.naming import name_of
from ..envs.engine.config import Config
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, plain_name, positive_number, whole_number
from ..envs.kit.mission import BOTH, Mission
from ..envs.scenarios.files import ScenarioChoice, load_config, scenario_files
from ..evaluation.lineup import configs_for
from ..storage.headings import changed_settings, games_of
from ..storage.runs import (
    USUAL_ALGORITHM,
    Checkpoint,
    Launch,
    Manifest,
    Mixture,
    Player,
    Run,
    StoredScenario,
)
from . import starting
from .hyperparameters import Hyperparameters, load_hyperparameters
from .mixtures import also_names, check_size, variants_of

DEFAULT_MINUTES = 3.0
FROM_NOTHING = Checkpoint(steps=0, seconds=0.0, games=0)
_PACKAGES = ("hullbreach", "numpy", "numba", "torch", "stable-baselines3", "sb3-contrib")


@dataclass(frozen=True, kw_only=True)
class Request:
    """None, or an empty list, means the default, or on resuming what the run has."""

    budget: Mapping[str, Any]
    scenarios: Sequence[ScenarioChoice]
    settings: Mapping[str, Any]
    vary: Mapping[str, list[Any]]
    side: str | None
    opponents: Sequence[AgentChoice]
    partners: Sequence[AgentChoice]
    observation: str | None
    init: starting.Init | None
    algorithm: object
    preset: str | None
    hp: Mapping[str, Any]  # with any network by its name
    network: object  # as it was given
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


def side_to_train(mission: Mission, side: str | None, *opponents: AgentChoice | None) -> str:
    self_play = any(map(is_self, opponents))
    return mission.pick_side(side or (BOTH if self_play else None))


def plan_new(mission: Mission, request: Request) -> Manifest:
    source = None
    if request.init is not None:
        source = starting.find_source(mission, request.init, request.side)
    side = _side(mission, request, source)
    observation, hp = _way_of_learning(mission, request, source)
    scenarios = request.scenarios or [source.config(mission) if source else "default"]
    check_size(len(scenarios), *map(len, request.vary.values()))
    configs = configs_for(mission, scenarios, [], request.settings, {})
    first = variants_of(configs[0], request.vary)[0]
    usual = mission.default_opponent(side)
    opponent, *more_opponents = _players("opponent", request.opponents) or [Player(name=usual)]
    budget = request.budget or {"steps": None, "minutes": DEFAULT_MINUTES}
    return Manifest(
        **games_of(first, whole_number("seed", request.seed or 0, 0)),
        also_settings=_also_settings(mission, hp, _overrides(request)),
        mixture=_mixture(configs, request.vary),
        observation=observation,
        side=side,
        opponent=opponent.name,
        validation_opponent=usual if is_self(opponent.name) else opponent.name,
        more_opponents=more_opponents,
        partners=_players("partner", request.partners),
        init=_starting_point(request.init, source),
        algorithm=USUAL_ALGORITHM if request.algorithm is None else name_of(request.algorithm),
        preset=plain_name(request.preset or "default"),
        hyperparameters=hp.model_dump(),
        network=hp.architecture,
        **budget,
        commands=[request.command],
        launches=[request.launch(FROM_NOTHING, budget)],
        versions={"python": platform.python_version()} | {p: version(p) for p in _PACKAGES},
    ).in_oldest_format()


def _side(mission: Mission, request: Request, source: Run | None) -> str:
    """A run that starts from another plays that one's side, unless something says otherwise."""
    if source and request.side is None and not any(map(is_self, request.opponents)):
        return source.manifest.side
    return side_to_train(mission, request.side, *request.opponents)


def _way_of_learning(
    mission: Mission, request: Request, source: Run | None
) -> tuple[str, Hyperparameters]:
    """The observation and the hyperparameters."""
    preset = request.preset or "default"
    observation = mission.observer_name(request.observation)
    if source is None:
        hp = load_hyperparameters(mission, preset, request.hp, observation)
    else:
        observation = starting.observation_after(source, request.observation and observation)
        hp = starting.hyperparameters_after(source, mission, preset, request.hp)
    if hp.imitation and mission.baselines.script is None:
        raise UsageError(f"imitation needs a script, and {mission.id} has none. Set imitation=0")
    return observation, hp


def _starting_point(init: starting.Init | None, source: Run | None) -> Player | None:
    if init is None or source is None:
        return None
    return Player(name=os.fspath(init), version=starting.version_of(source))


def _players(role: str, agents: Sequence[AgentChoice]) -> list[Player]:
    labels = [label_of(agent) for agent in agents]
    for place, label in enumerate(labels):
        if label in labels[:place]:
            raise UsageError(
                f"the {role} {label} is given twice. If they differ, give each a label"
            )
    if role == "partner" and any(map(is_self, agents)):
        raise UsageError("without a partner the policy plays all its pieces, so leave out 'self'")
    return [Player(name=player_name(agent)) for agent in agents]


def _mixture(configs: Sequence[Config], vary: Mapping[str, list[Any]]) -> Mixture | None:
    if len(configs) == 1 and not vary:
        return None
    scenarios = [StoredScenario(name=config.scenario, settings=config.values) for config in configs]
    return Mixture(scenarios=scenarios, vary=dict(vary))


def _overrides(request: Request) -> dict[str, Any]:
    """The changed settings, with those that a sweep or another run has laid over its scenario."""
    config = next(iter(request.scenarios), None)
    if isinstance(config, Config) and config.scenario in scenario_files(config.mission):
        return changed_settings(config) | dict(request.settings)
    return dict(request.settings)


def _also_settings(
    mission: Mission, hp: Hyperparameters, overrides: Mapping[str, Any]
) -> dict[str, dict[str, Any]]:
    """The settings of each further scenario that the overrides change."""
    changed = {}
    for name in also_names(mission, hp.also):
        built_in = load_config(mission, name, {})
        try:
            config = built_in.changed(overrides)
        except UsageError as error:
            raise UsageError(f"scenario {name}, which is in also: {error}") from None
        if config.hash != built_in.hash:
            changed[name] = config.values
    return changed


def player_name(agent: AgentChoice) -> str:
    """As a run stores an opponent or a partner. An object's name is in angle brackets."""
    if isinstance(agent, str):
        return "self" if is_self(agent) else agent
    return label_of(agent) if hasattr(agent, "__fspath__") else f"<{label_of(agent)}>"
