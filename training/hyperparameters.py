"""Hyperparameters, and the presets that a mission gives for them."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from ..agents.names import IMPORT_PATH
from ..agents.networks.naming import name_of
from ..envs.kit.errors import UsageError, one_of, plain_name, unknown
from ..envs.kit.identity import Implied, with_implied
from ..envs.kit.mission import Mission
from ..envs.kit.settings import AnyCase, OneOrMore, Section, check, merge
from ..envs.scenarios.overrides import as_table
from ..storage.runs import NETWORKS, Architecture, Manifest, Width, Widths


def _network_name(name: str) -> str:
    if IMPORT_PATH.fullmatch(name):
        return name
    if plain_name(name) not in NETWORKS:
        raise ValueError(f"{unknown('network', name, NETWORKS)} Name your own as module:Class.")
    return plain_name(name)


class Hyperparameters(Section):
    num_games: int = Field(256, ge=2, le=8192, description="Games played at once")
    n_steps: int = Field(32, ge=2, le=4096, description="Steps of each game between updates")
    batch_size: int = Field(1024, ge=2, description="Decisions in a minibatch")
    n_epochs: int = Field(2, ge=1, le=100, description="Passes over each rollout")
    optimizer: Annotated[Literal["soap", "adam"], AnyCase] = Field(
        "soap", description='"soap", or "adam", which learns less from each game'
    )
    learning_rate: float = Field(3e-3, gt=0, le=1, description="Its step size at the start")
    anneal: bool = Field(True, description="Lower it and `ent_coef` to 0 over the budget")
    gamma: float = Field(0.995, ge=0, le=1, description="Discount for each decision")
    gae_lambda: float = Field(0.9, ge=0, le=1, description="GAE's trade of bias for variance")
    clip_range: float = Field(0.2, gt=0, description="PPO's clipping")
    ent_coef: float = Field(0.01, ge=0, description="Weight of the entropy bonus")
    vf_coef: float = Field(0.5, ge=0, description="Weight of the value loss")
    max_grad_norm: float = Field(0.5, gt=0, description="Gradient clipping")
    network: Annotated[str, AfterValidator(_network_name), Implied("mlp")] = Field(
        "mlp", description='"mlp", "relational", "attention", "conv", or your own `module:Class`'
    )
    critic: Annotated[Literal["shared", "separate", "state"], AnyCase, Implied("shared")] = Field(
        "shared", description='"shared", "separate", or "state" for a central one, as in MAPPO'
    )
    hidden: Annotated[Widths, OneOrMore] = Field(
        [128, 128], description="Widths of the trunk's ReLU layers"
    )
    action_width: Width = Field(32, description="Width of the layer that reads each action")
    only: Annotated[list[str], OneOrMore] = Field(
        ["*"], description="Patterns of the features that the network reads"
    )
    ignore: Annotated[list[str], OneOrMore] = Field(
        [], description="And of those among them that it leaves out"
    )
    reward: Annotated[Literal["outcome", "shaped"], AnyCase] = Field(
        "shaped", description='"shaped", or "outcome" for the final reward alone'
    )
    team_spirit: Annotated[float, Implied(0.0)] = Field(
        0.0, ge=0, le=1, description="The share of an agent's reward that is its side's mean"
    )
    also: Annotated[list[str], OneOrMore] = Field(
        [], description="More built-in scenarios, each with an equal share of the games"
    )
    imitation: float = Field(
        0.0, ge=0, le=1, description="The first share of the budget, spent imitating `scripted`"
    )
    imitation_rate: float = Field(1e-2, gt=0, le=1, description="The step size for that")
    validate_every: int = Field(
        250_000, ge=1, description="Steps between validations, each with a checkpoint"
    )
    validation_games: int = Field(1000, ge=2, le=100_000, description="Games in a validation")
    pool_size: int = Field(10, ge=1, le=200, description="In self-play, the latest checkpoints met")
    scripted_share: float = Field(
        0.3, ge=0, le=1, description="In self-play, the least share of games against the scripts"
    )
    rival_share: Annotated[float, Implied(0.0)] = Field(
        0.0, ge=0, le=0.9, description="In self-play, the share of all steps that a rival takes"
    )

    @property
    def architecture(self) -> Architecture:
        shared = self.model_dump(include=set(Architecture.model_fields))
        return Architecture(name=self.network, **shared)


def presets_of(mission: Mission, observation: str | None = None) -> dict[str, dict[str, Any]]:
    """Each preset is laid over `default`. A mission without any has only the defaults above."""
    name = mission.observer_name(observation)
    presets = {
        preset: _for_observer(mission, values, name)
        for preset, values in _written_presets(mission).items()
    }
    if mission.observer(name).board:
        presets["default"] = {"network": "conv"} | presets["default"]
    return {preset: presets["default"] | values for preset, values in presets.items()}


def _written_presets(mission: Mission) -> dict[str, Mapping[str, Any]]:
    given = mission.baselines.presets or {}
    named = tomllib.loads(given.read_text("utf-8")) if isinstance(given, Path) else given
    return {"default": {}, **named}


def _for_observer(mission: Mission, preset: Mapping[str, Any], observation: str) -> dict[str, Any]:
    """A preset's patterns are for the first observer. A table named after one has its changes."""
    left_out = set(mission.observers)
    if observation != mission.observer_name(None):
        left_out |= {"only", "ignore"}
    shared = {key: value for key, value in preset.items() if key not in left_out}
    return shared | dict(preset.get(observation, {}))


def with_network_named(hp: object, network: Any) -> tuple[dict[str, Any], Any]:
    """The changes, with any network by its name, and that network as it was given."""
    changes = dict(as_table("hp", hp))
    for key in [key for key in changes if plain_name(str(key)) == "network"]:
        if network is not None:
            raise UsageError("'network' is given twice")
        network = changes.pop(key)
    if network is not None:
        changes["network"] = name_of(network) if callable(network) else network
    return changes, network


def load_hyperparameters(
    mission: Mission, preset: str, changes: Mapping[str, Any], observation: str | None = None
) -> Hyperparameters:
    presets = presets_of(mission, observation)
    preset = one_of("preset", preset, presets)
    values = merge(presets[preset], changes)
    # Without its `only`, a control such as `blind` would see everything.
    if preset != "default" and "only" in _written_presets(mission)[preset] and "only" not in values:
        raise UsageError(
            f"the preset {preset} picks features of the observation "
            f"{mission.observer_name(None)}. For {observation}, give --hp only=PATTERN as well"
        )
    hp = check(Hyperparameters, values, "hyperparameter")
    check_fit(hp, mission, observation)
    return hp


def check_fit(hp: Hyperparameters, mission: Mission, observation: str | None) -> None:
    """A network must not leave a part of its observation unread without a word."""
    name = mission.observer_name(observation)
    has_board = mission.observer(name).board is not None
    if hp.network == "conv" and not has_board:
        boards = [other for other, observer in mission.observers.items() if observer.board]
        advice = (
            f"Add --observation {boards[0]}" if boards else f"No observer of {mission.name} has"
        )
        raise UsageError(f"the network conv reads a board, and {name} has none. {advice}")
    if has_board and hp.network in NETWORKS and hp.network != "conv":
        raise UsageError(
            f"the network {hp.network} cannot read the planes of the observation {name}. "
            "Use network=conv, or another observation"
        )
    if hp.critic == "state":
        mission.require("state_features")


def stored_hyperparameters(manifest: Manifest) -> Hyperparameters:
    """One that came after the run has the value that the run implies, and not today's default."""
    values = with_implied(Hyperparameters, manifest.hyperparameters)
    return check(Hyperparameters, values, "hyperparameter")
