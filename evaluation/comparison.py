"""Setting up an evaluation from what the user asked for."""

import copy
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..agents.loading import identity, label_of, run_of
from ..agents.names import is_self
from ..envs.core.batch import BatchOptions
from ..envs.core.config import Config, ScenarioChoice, load_config
from ..envs.core.errors import UsageError, whole_number
from ..envs.core.mission import Mission
from ..envs.core.view import AgentChoice
from ..envs.registry import find_mission
from .match import Match
from .progress import progress_bar
from .results import Entry, Evaluation


def evaluate(
    mission: str,
    agents: AgentChoice | Iterable[AgentChoice] | Mapping[str, AgentChoice],
    *,
    games: int = 1000,
    seed: int = 0,
    side: str | None = None,
    opponent: AgentChoice | None = None,
    scenario: ScenarioChoice | None = None,
    settings: Mapping[str, Any] | None = None,
    threads: int = 1,
    device: str = "cpu",
    progress: bool = False,
    **more_settings: Any,
) -> Evaluation:
    """Let each agent play the same games. A mapping gives the agents their labels.

    Without a `scenario`, trained runs bring the one that they trained on. `settings` and any
    further keywords override its settings.
    """
    found = find_mission(mission)
    side = found.pick_side(side)
    opponent = found.default_opponent(side) if opponent is None else opponent
    labelled = _label(agents)
    if scenario is None:
        scenario = (
            _trained_on(found, [*labelled.values(), *([] if is_self(opponent) else [opponent])])
            or "default"
        )
    config = load_config(found, scenario, settings or {}).changed(more_settings)
    seed = whole_number("seed", seed, 0)
    options = BatchOptions(side, opponent, stream="evaluation", threads=threads, device=device)
    # All are built before any plays, so that a mistake in the last is reported at once.
    matches = {}
    for label, agent in labelled.items():
        # A copy, since an agent that was given as an object may have memory.
        own = replace(options, opponent=copy.deepcopy(agent)) if is_self(opponent) else options
        matches[label] = Match(config, agent, games, seed, own)
    entries = []
    with progress_bar(progress) as bar:
        for label, match in matches.items():
            task = bar.add_task(label, total=games, note="")
            columns = match.play(lambda done: bar.update(task, completed=done))  # noqa: B023
            rival = identity(match.opponent, f"rules-v{found.version}")
            entries.append(Entry(label, identity(match.agent), label_of(opponent), rival, columns))
    return Evaluation(config, side, seed, entries)


def _label(agents: Any) -> dict[str, AgentChoice]:
    if isinstance(agents, Mapping):
        labelled = {str(label): agent for label, agent in agents.items()}
    else:
        several = isinstance(agents, Iterable) and not isinstance(agents, str | os.PathLike)
        labelled = {}
        for agent in agents if several and not hasattr(agents, "act") else [agents]:
            label, copies = label_of(agent), 1
            while label in labelled:
                copies += 1
                label = f"{label_of(agent)} ({copies})"
            labelled[label] = agent
    if not labelled:
        raise UsageError("name at least one agent")
    return labelled


def _trained_on(mission: Mission, agents: Sequence[AgentChoice]) -> Config | None:
    runs = [run for agent in agents if (run := run_of(agent, mission))]
    configs = [run.config(mission) for run in runs]
    if len({config.hash for config in configs}) > 1:
        listed = "; ".join(
            f"{run.folder} on {config.scenario} ({config.hash})"
            for run, config in zip(runs, configs, strict=True)
        )
        raise UsageError(f"these runs trained on different settings, so give --scenario: {listed}")
    return configs[0] if configs else None
