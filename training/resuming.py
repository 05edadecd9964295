"""Deciding how a stored run goes on. Only its budget may change."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..agents.loading import run_of
from ..agents.names import names_code, parse_agent
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, plain_name
from ..envs.kit.identity import identity
from ..envs.kit.mission import Mission
from ..envs.kit.settings import check, flatten, merge
from ..envs.scenarios.files import load_config
from ..storage.runs import HASHED, Launch, Manifest, Run, open_run, weights_file, weights_version
from .hyperparameters import Hyperparameters, load_hyperparameters, stored_hyperparameters
from .plan import FROM_NOTHING, Request, also_configs, opponent_name


def plan_resumed(mission: Mission, request: Request, run: Run) -> Manifest:
    """The request may repeat what the run has, as when a command is rerun."""
    manifest = run.manifest.model_copy(update={"network": run.network}, deep=True)
    hp = _check_hyperparameters(mission, request, run)
    _check_settings(mission, request, run, hp)
    if request.side is not None:
        _check_same(run, {"side": manifest.side}, {"side": mission.pick_side(request.side)})
    if request.observation is not None:
        asked = mission.observer_name(request.observation)
        _check_same(run, {"observation": manifest.observation}, {"observation": asked})
    if request.seed is not None:
        _check_same(run, {"seed": manifest.seed}, {"seed": request.seed})

    opponent = _opponent(mission, request.opponent, run)
    if opponent != manifest.opponent:
        manifest.opponent = manifest.validation_opponent = opponent

    stored_budget = {"steps": manifest.steps, "minutes": manifest.minutes}
    budget = request.budget or stored_budget
    if not manifest.launches:
        manifest.launches = [Launch(at_steps=0, at_seconds=0.0, **stored_budget)]
    manifest.launches.append(request.launch(run.checkpoint or FROM_NOTHING, budget))
    manifest.commands.append(request.command)
    return manifest.model_copy(update={**budget, "divergence": None})


def _check_same(run: Run, stored: Mapping[str, Any], asked: Mapping[str, Any]) -> None:
    for key in sorted(stored.keys() | asked.keys()):
        if stored.get(key) != asked.get(key):
            raise UsageError(
                f"{run.folder} was trained with {key} = {stored.get(key)!r}, "
                f"and cannot resume with {asked.get(key)!r}"
            )


def _check_identity(run: Run, stored: BaseModel, asked: BaseModel, prefix: str = "") -> None:
    if identity(stored) != identity(asked):
        dumps = (flatten(model.model_dump(mode="json")) for model in (stored, asked))
        _check_same(run, *({prefix + key: value for key, value in d.items()} for d in dumps))


def _check_hyperparameters(mission: Mission, request: Request, run: Run) -> Hyperparameters:
    stored = stored_hyperparameters(run.manifest)
    # The run's own preset stands for what it held then, which a later release may have tuned.
    if request.preset is None or plain_name(request.preset) == run.manifest.preset:
        asked = check(Hyperparameters, merge(stored.model_dump(), request.hp), "hyperparameter")
    else:
        asked = load_hyperparameters(mission, request.preset, request.hp, run.manifest.observation)
    _check_identity(run, stored, asked)
    return stored


def _check_settings(mission: Mission, request: Request, run: Run, hp: Hyperparameters) -> None:
    stored = run.config(mission)
    asked = load_config(mission, request.scenario or stored, request.settings)
    _check_identity(run, stored.settings, asked.settings)

    launches = run.manifest.launches
    if not launches or launches[0].threads is None:
        return  # its release kept overrides from `also`, and its own command must still resume it
    for config in also_configs(mission, hp, run.manifest):
        changed = config.changed(request.settings)
        _check_identity(run, config.settings, changed.settings, f"{config.scenario}'s ")


def _opponent(mission: Mission, given: AgentChoice | None, run: Run) -> str:
    """The opponent's name from now on. The trainer checks its version once it is built."""
    stored = run.manifest.opponent
    by_weights = (run.manifest.opponent_version or "").startswith(HASHED)
    if given is None:
        if names_code(stored) or stored.startswith("<"):  # reading a run never runs code
            raise UsageError(f"{run.folder} was trained against {stored}: give that opponent again")
        return _find_trained_opponent(mission, run) if by_weights else stored

    name = opponent_name(given)
    if _play_of(name, by_weights) != _play_of(stored, by_weights):
        _check_same(run, {"opponent": stored}, {"opponent": name})
    return name if by_weights else stored


def _play_of(opponent: str, by_weights: bool) -> tuple[str, dict[str, Any]]:
    """What a name says of how the agent plays. A label says nothing, and nor does a run's path."""
    name, options, _ = parse_agent(opponent)
    options = {plain_name(key): value for key, value in options.items()}
    if by_weights:
        return "", {"greedy": options.get("greedy", True)}
    return name if names_code(opponent) else plain_name(name), options


def _find_trained_opponent(mission: Mission, run: Run) -> str:
    """A name for the weights that the run met, though their folder has moved or trained on."""
    stored = run.manifest.opponent
    name, options, _ = parse_agent(stored)
    if plain_name(name) == "pretrained":
        return stored
    with suppress(UsageError, OSError):
        if _holds_opponent(run_of(stored, mission), run):
            return stored
    for folder in _places_to_look(name, run.folder):
        with suppress(UsageError, OSError):
            found = open_run(folder, mission)
            for checkpoint in reversed(found.manifest.checkpoints):
                if _holds_opponent(found.at(str(checkpoint.steps)), run):
                    sampled = "" if options.get("greedy", True) else ",greedy=false"
                    return f"{folder}@{checkpoint.steps}{sampled}"
    raise UsageError(
        f"{run.folder} was trained against {stored} ({run.manifest.opponent_version}), which is "
        "no longer there. Give its new place with --opponent"
    )


def _holds_opponent(candidate: Run | None, run: Run) -> bool:
    if candidate is None or candidate.checkpoint is None:
        return False
    file = weights_file(candidate.folder, candidate.checkpoint.steps)
    return weights_version(file) == run.manifest.opponent_version


def _places_to_look(name: str, run_folder: Path) -> Iterator[Path]:
    """Where it was, and then each tail of its path under each folder that holds the run."""
    before_step, at, step = name.rpartition("@")
    path = Path(os.path.expanduser(before_step if at and step.isdigit() else name))  # noqa: PTH111
    yield path
    for parent in dict.fromkeys([*run_folder.parents, *run_folder.resolve().parents]):
        for first in reversed(range(bool(path.anchor), len(path.parts))):
            yield parent.joinpath(*path.parts[first:])
