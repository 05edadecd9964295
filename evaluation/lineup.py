"""The labels of the agents that a user names, and the scenario that they play."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..agents.loading import label_of, run_of
from ..agents.names import is_self
from ..envs.engine.config import Config
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, whole_number
from ..envs.kit.mission import Mission
from ..envs.scenarios.files import ScenarioChoice, load_config
from ..envs.scenarios.overrides import combined

MAX_SCENARIOS = 64

Agents = AgentChoice | Iterable[AgentChoice] | Mapping[str, AgentChoice]


def labelled(agents: Any, kind: str = "agent") -> dict[str, AgentChoice]:
    if isinstance(agents, Mapping):
        found = {str(label): agent for label, agent in agents.items()}
    else:
        several = isinstance(agents, Iterable) and not isinstance(agents, str | os.PathLike)
        found = {}
        for agent in agents if several and not hasattr(agents, "act") else [agents]:
            found[unused_label(label_of(agent), found)] = agent
    if not found:
        raise UsageError(f"name at least one {kind}")
    return found


def unused_label(wanted: str, used: Iterable[str]) -> str:
    taken = set(used)
    label = wanted
    copies = 1
    while label in taken:
        copies += 1
        label = f"{wanted} ({copies})"
    return label


def listed_scenarios(scenarios: Any) -> list[ScenarioChoice | None]:
    if not isinstance(scenarios, list | tuple):
        return [scenarios]
    whole_number("the number of scenarios", len(scenarios), 1, MAX_SCENARIOS)
    return list(scenarios)


def configs_for(
    mission: Mission,
    scenarios: Sequence[ScenarioChoice | None],
    agents: Sequence[AgentChoice],
    settings: Mapping[str, Any] | None,
    more_settings: Mapping[str, Any],
) -> list[Config]:
    """The changes reach every scenario."""
    configs: dict[str, Config] = {}
    for scenario in scenarios:
        config = config_for(mission, scenario, agents, settings, more_settings)
        if config.scenario in configs:
            raise UsageError(f"the scenario {config.scenario} is given twice")
        configs[config.scenario] = config
    return list(configs.values())


def config_for(
    mission: Mission,
    scenario: ScenarioChoice | None,
    agents: Sequence[AgentChoice],
    settings: Mapping[str, Any] | None,
    more_settings: Mapping[str, Any],
) -> Config:
    """Without a scenario, trained runs bring the one that they trained on."""
    if scenario is None:
        scenario = _trained_on(mission, agents) or "default"
    return load_config(mission, scenario, combined(settings, more_settings))


def _trained_on(mission: Mission, agents: Sequence[AgentChoice]) -> Config | None:
    runs = [run for agent in agents if not is_self(agent) and (run := run_of(agent, mission))]
    configs = [run.config(mission) for run in runs]
    if len({config.hash for config in configs}) > 1:
        listed = "; ".join(
            f"{run.folder} on {config.scenario} ({config.hash})"
            for run, config in zip(runs, configs, strict=True)
        )
        raise UsageError(f"these runs trained on different settings, so give --scenario: {listed}")
    return configs[0] if configs else None
