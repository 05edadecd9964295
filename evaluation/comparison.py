"""Setting up an evaluation from what the user asked for."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..agents.loading import identity, label_of
from ..envs.engine.options import BatchOptions
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import whole_number
from ..envs.registry import find_mission
from ..envs.scenarios.files import ScenarioChoice
from .lineup import Agents, config_for, labelled, opponent_for
from .match import Match
from .progress import progress_bar
from .replays.recording import recording
from .results import Entry, Evaluation


def evaluate(
    mission: str,
    agents: Agents,
    *,
    games: int = 1000,
    seed: int = 0,
    side: str | None = None,
    opponent: AgentChoice | None = None,
    scenario: ScenarioChoice | None = None,
    settings: Mapping[str, Any] | None = None,
    threads: int = 1,
    device: str = "cpu",
    record: str | os.PathLike[str] | None = None,
    record_losses: bool = False,
    record_first: int | None = None,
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
    named = labelled(agents)
    config = config_for(found, scenario, [*named.values(), opponent], settings, more_settings)
    seed = whole_number("seed", seed, 0)
    options = BatchOptions(side, opponent, stream="evaluation", threads=threads, device=device)
    # All are built before any plays, so that a mistake in the last is reported at once.
    matches = {}
    for label, agent in named.items():
        own = replace(options, opponent=opponent_for(agent, opponent))
        matches[label] = Match(config, agent, games, seed, own)
    entries = []
    with recording(record, record_losses, record_first) as recorder, progress_bar(progress) as bar:
        for label, match in matches.items():
            task = bar.add_task(label, total=games, note="")
            reel = recorder.reel(label, label_of(opponent)) if recorder else None
            columns = match.play(lambda done: bar.update(task, completed=done), reel)  # noqa: B023
            rival = identity(match.opponent, found)
            entries.append(Entry(label, identity(match.agent), label_of(opponent), rival, columns))
    return Evaluation(config, side, seed, entries)
