"""Deciding how a stored run goes on. Only its budget may change."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..agents.loading import run_of
from ..agents.names import IMPORT_PATH, names_code, parse_agent
from ..agents.networks.naming import name_of, same_class
from ..envs.engine.view import AgentChoice
from ..envs.kit.errors import UsageError, plain_name
from ..envs.kit.identity import identity
from ..envs.kit.mission import Mission
from ..envs.kit.settings import check, flatten, merge
from ..envs.scenarios.files import load_config
from ..storage.runs import HASHED, USUAL_ALGORITHM, Launch, Manifest, Player, Run, open_run
from .hyperparameters import Hyperparameters, load_hyperparameters, stored_hyperparameters
from .mixtures import also_scenarios, checked_vary, own_scenarios
from .plan import FROM_NOTHING, Request, player_name
from .starting import find_source, version_of

_WITH = {"opponent": "against", "partner": "beside"}


def plan_resumed(mission: Mission, request: Request, run: Run) -> Manifest:
    """The request may repeat what the run has, as when a command is rerun."""
    manifest = run.manifest.model_copy(update={"network": run.network}, deep=True)
    _check_hyperparameters(mission, request, run)
    _check_settings(mission, request, run)
    if request.side is not None:
        _check_same(run, {"side": manifest.side}, {"side": mission.pick_side(request.side)})
    if request.observation is not None:
        asked = mission.observer_name(request.observation)
        _check_same(run, {"observation": manifest.observation}, {"observation": asked})
    if request.seed is not None:
        _check_same(run, {"seed": manifest.seed}, {"seed": request.seed})

    _check_algorithm(request, run)
    _check_init(mission, request, manifest, run)

    opponents = _players(mission, "opponent", request.opponents, manifest.opponents, run)
    opponent, *manifest.more_opponents = opponents
    if opponent.name != manifest.opponent:
        manifest.opponent = manifest.validation_opponent = opponent.name
    manifest.partners = _players(mission, "partner", request.partners, manifest.partners, run)

    stored_budget: dict[str, Any] = {"steps": manifest.steps, "minutes": manifest.minutes}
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


def _check_hyperparameters(mission: Mission, request: Request, run: Run) -> None:
    stored = stored_hyperparameters(run.manifest)
    changes = dict(request.hp)
    if run.network.is_own:
        changes.pop("network", None)  # the trainer compares it, since its module may have moved
    # The run's own preset stands for what it held then, which a later release may have tuned.
    if request.preset is None or plain_name(request.preset) == run.manifest.preset:
        asked = check(Hyperparameters, merge(stored.model_dump(), changes), "hyperparameter")
    else:
        asked = load_hyperparameters(mission, request.preset, request.hp, run.manifest.observation)
    _check_identity(run, stored, asked)


def _check_settings(mission: Mission, request: Request, run: Run) -> None:
    manifest = run.manifest
    run.config(mission)  # it names the file if the settings are damaged
    stored = own_scenarios(mission, manifest)
    scenarios = request.scenarios or stored
    _check_same(
        run, {"the number of scenarios": len(stored)}, {"the number of scenarios": len(scenarios)}
    )
    for config, scenario in zip(stored, scenarios, strict=True):
        asked = load_config(mission, scenario, request.settings)
        prefix = f"{config.scenario}'s " if len(stored) > 1 else ""
        _check_identity(run, config.settings, asked.settings, prefix)
    varied = manifest.mixture.vary if manifest.mixture else {}
    _check_same(run, {"vary": varied}, {"vary": request.vary or varied})
    checked_vary(varied, request.settings)

    if not manifest.launches or manifest.launches[0].threads is None:
        return  # its release kept overrides from `also`, and its own command must still resume it
    for config in also_scenarios(mission, manifest):
        changed = config.changed(request.settings)
        _check_identity(run, config.settings, changed.settings, f"{config.scenario}'s ")


def _check_algorithm(request: Request, run: Run) -> None:
    stored = run.manifest.algorithm
    if request.algorithm is None and stored != USUAL_ALGORITHM:
        raise UsageError(f"{run.folder} was trained by {stored}: give that algorithm again")
    if request.algorithm is not None and not same_class(stored, name_of(request.algorithm)):
        _check_same(run, {"algorithm": stored}, {"algorithm": name_of(request.algorithm)})


def _check_init(mission: Mission, request: Request, manifest: Manifest, run: Run) -> None:
    """Once the run has a checkpoint, it no longer needs the weights that it started from."""
    if request.init is None or (manifest.init and manifest.init.name == os.fspath(request.init)):
        return
    version = version_of(find_source(mission, request.init, manifest.side))
    _check_same(run, {"init": manifest.init and manifest.init.version}, {"init": version})
    manifest.init = Player(name=os.fspath(request.init), version=version)


def _players(
    mission: Mission, role: str, given: Sequence[AgentChoice], stored: list[Player], run: Run
) -> list[Player]:
    """With their names from now on. The trainer checks their versions once they are built."""
    if given:
        counted = f"the number of {role}s"
        _check_same(run, {counted: len(stored)}, {counted: len(given)})
        names = [_renamed(role, new, old, run) for new, old in zip(given, stored, strict=True)]
    else:
        names = [_found_again(mission, role, player, run) for player in stored]
    return [Player(name=name, version=old.version) for name, old in zip(names, stored, strict=True)]


def _known_by_weights(player: Player) -> bool:
    return (player.version or "").startswith(HASHED)


def _renamed(role: str, given: AgentChoice, stored: Player, run: Run) -> str:
    name = player_name(given)
    by_weights = _known_by_weights(stored)
    if _play_of(name, by_weights) != _play_of(stored.name, by_weights):
        _check_same(run, {role: stored.name}, {role: name})
    return name if by_weights else stored.name


def _found_again(mission: Mission, role: str, stored: Player, run: Run) -> str:
    if names_code(stored.name) or stored.name.startswith("<"):  # reading a run never runs code
        raise UsageError(
            f"{run.folder} was trained {_WITH[role]} {stored.name}: give that {role} again"
        )
    return _find_weights(mission, role, stored, run) if _known_by_weights(stored) else stored.name


def _play_of(opponent: str, by_weights: bool) -> tuple[str, dict[str, Any]]:
    """What a name says of how the agent plays. A label says nothing, and nor does a run's path."""
    name, options, _ = parse_agent(opponent)
    options = {plain_name(key): value for key, value in options.items()}
    if by_weights:
        return "", {"greedy": options.get("greedy", True)}
    return name if IMPORT_PATH.fullmatch(name) else plain_name(name), options


def _find_weights(mission: Mission, role: str, stored: Player, run: Run) -> str:
    """A name for the weights that the run met, though their folder has moved or trained on."""
    name, options, _ = parse_agent(stored.name)
    if plain_name(name) == "pretrained":
        return stored.name
    with suppress(UsageError, OSError):
        if _holds(run_of(stored.name, mission), stored):
            return stored.name
    for folder in _places_to_look(name, run.folder):
        with suppress(UsageError, OSError):
            found = open_run(folder, mission)
            for checkpoint in reversed(found.manifest.checkpoints):
                if _holds(found.at(str(checkpoint.steps)), stored):
                    sampled = "" if options.get("greedy", True) else ",greedy=false"
                    return f"{folder}@{checkpoint.steps}{sampled}"
    raise UsageError(
        f"{run.folder} was trained {_WITH[role]} {stored.name} ({stored.version}), which is "
        f"no longer there. Give its new place with --{role}"
    )


def _holds(candidate: Run | None, player: Player) -> bool:
    if candidate is None or candidate.checkpoint is None:
        return False
    return version_of(candidate) == player.version


def _places_to_look(name: str, run_folder: Path) -> Iterator[Path]:
    """Where it was, and then each tail of its path under each folder that holds the run."""
    before_step, at, step = name.rpartition("@")
    path = Path(os.path.expanduser(before_step if at and step.isdigit() else name))  # noqa: PTH111
    yield path
    for parent in dict.fromkeys([*run_folder.parents, *run_folder.resolve().parents]):
        for first in reversed(range(bool(path.anchor), len(path.parts))):
            yield parent.joinpath(*path.parts[first:])
