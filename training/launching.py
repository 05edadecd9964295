"""`train`: from a user's arguments to a run that is under way."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..agents.devices import find_device
from ..agents.loading import mission_for
from ..agents.networks.own import ModuleBuilder
from ..envs.engine.threads import thread_count
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, as_path
from ..envs.kit.mission import Mission
from ..envs.registry import find_mission
from ..envs.scenarios.files import ScenarioChoice
from ..envs.scenarios.overrides import combined
from ..evaluation.progress import progress_bar
from ..storage.files import claim
from ..storage.headings import command_line
from ..storage.runs import Run, open_run, read_manifest
from .folder import check_idle, check_resumable, check_unused
from .hyperparameters import with_network_named
from .mixtures import as_list, checked_vary
from .plan import Request, checked_budget, plan_new
from .ppo import MissionPPO
from .resuming import plan_resumed
from .torch_settings import torch_settings
from .trainer import Trainer


def train(
    mission: str,
    out: str | os.PathLike[str],
    *,
    steps: int | None = None,
    minutes: float | None = None,
    scenario: ScenarioChoice | Sequence[ScenarioChoice] | None = None,
    settings: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    side: str | None = None,
    opponent: AgentChoice | Sequence[AgentChoice] | None = None,
    partner: AgentChoice | Sequence[AgentChoice] | None = None,
    observation: str | None = None,
    network: str | ModuleBuilder | None = None,
    algorithm: str | type[MissionPPO] | None = None,
    init: str | os.PathLike[str] | None = None,
    preset: str | None = None,
    hp: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    device: str = "cpu",
    resume: bool = False,
    progress: bool = False,
    **more_settings: Any,
) -> Path:
    """Train one policy for all agents of a side or both. Its folder is returned, and names it.

    The budget, `steps` or `minutes`, is for the whole run, so with `resume` it includes what is
    done. `settings` and any further keywords override every scenario that it trains on. Ctrl-C
    saves a checkpoint before it raises `KeyboardInterrupt`.
    """
    folder = as_path("out", out)
    torch_device = find_device(device)
    changes = combined(settings, more_settings)
    hp, network = with_network_named(hp, network)
    request = Request(
        budget=checked_budget(steps, minutes),
        scenarios=as_list(scenario, "scenario"),
        settings=changes,
        vary=checked_vary(vary, changes),
        side=side,
        opponents=as_list(opponent, "opponent"),
        partners=as_list(partner, "partner"),
        observation=observation,
        init=init,
        algorithm=algorithm,
        preset=preset,
        hp=hp,
        network=network,
        seed=seed,
        threads=thread_count(threads),
        device=str(torch_device),
        command=command_line(),
    )
    check_idle(folder)
    if resume:
        check_resumable(folder)
        found = find_mission(mission, [read_manifest(folder).mission_id])
        run = open_run(folder, found)
        manifest = plan_resumed(found, request, run)
    else:
        check_unused(folder)
        found = mission_for(
            mission, [init, *request.opponents, *request.partners], *request.scenarios
        )
        run = None
        manifest = plan_new(found, request)

    with torch_settings(1, torch_device):
        trainer = Trainer(found, folder, manifest, request)
    with (
        torch_settings(trainer.learner.policy.torch_threads, torch_device),
        claim(folder),
        progress_bar(progress) as bar,
    ):
        _check_unchanged(found, folder, run)
        trainer.run(bar)
    return folder


def _check_unchanged(mission: Mission, folder: Path, run: Run | None) -> None:
    """Another training may have come and gone between the plan and the lock."""
    if run is None:
        check_unused(folder)
    elif open_run(folder, mission) != run:
        raise UsageError(f"another run has just written to {folder}. Try again")
