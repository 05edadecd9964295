"""Starting a run from the weights of another, as `--init` does."""

import os
from collections.abc import Mapping
from typing import Any

from ..agents.loading import run_of
from ..agents.names import parse_agent
from ..agents.networks.naming import same_class
from ..agents.pretrained import pretrained_run
from ..envs.kit.errors import UsageError, plain_name
from ..envs.kit.mission import Mission
from ..envs.kit.settings import flatten
from ..storage.runs import Run, weights_file, weights_version
from .hyperparameters import Hyperparameters, load_hyperparameters

Init = str | os.PathLike[str]

_OF_THE_NETWORK = ("hidden", "action_width", "only", "ignore")
# A preset's step size is for weights that know nothing yet, and would first undo trained ones.
_STEP_SIZE_SHARE = 0.25


def find_source(mission: Mission, init: Init, side: str | None) -> Run:
    if not isinstance(init, str | os.PathLike):
        raise UsageError(f"init must be a run's folder or 'pretrained', not {init!r}")
    name, options, _ = parse_agent(init)
    if options:
        raise UsageError(f"init takes no options, as in {init}. Name a network with --hp network=")
    source = run_of(init, mission)
    if source is None and plain_name(name) == "pretrained":
        source = pretrained_run(mission, side)
    if source is None:
        raise UsageError(f"init must be a run's folder or 'pretrained', and {name} is neither")
    if source.checkpoint is None:
        raise UsageError(f"{source.folder} has no checkpoint yet")
    return source


def version_of(source: Run) -> str:
    assert source.checkpoint
    return weights_version(weights_file(source.folder, source.checkpoint.steps))


def observation_after(source: Run, asked: str | None) -> str:
    stored = source.manifest.observation
    if asked not in (None, stored):
        raise UsageError(f"the weights of --init read the observation {stored}, not {asked}")
    return stored


def hyperparameters_after(
    source: Run, mission: Mission, preset: str, changes: Mapping[str, Any]
) -> Hyperparameters:
    """The preset's, but with the source's network, no imitation and smaller steps."""
    observation = source.manifest.observation
    network = source.network
    usual = load_hyperparameters(mission, preset, {}, observation)
    inherited = network.model_dump(include={*_OF_THE_NETWORK, "critic"}) | {"network": network.name}
    gentler = {"imitation": 0.0, "learning_rate": usual.learning_rate * _STEP_SIZE_SHARE}
    hp = load_hyperparameters(mission, preset, inherited | gentler | flatten(changes), observation)
    for key in (*_OF_THE_NETWORK, "network"):
        asked = getattr(hp, key)
        if asked != inherited[key] and not (key == "network" and same_class(asked, network.name)):
            raise UsageError(
                f"the weights of --init have {key} = {inherited[key]!r}, and cannot take {asked!r}"
            )
    return hp
