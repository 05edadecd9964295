"""Hyperparameters, and the presets that a mission gives for them."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from ..envs.kit.errors import one_of
from ..envs.kit.mission import Mission
from ..envs.kit.settings import AnyCase, OneOrMore, Section, check, merge
from ..storage.runs import Architecture, Width, Widths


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
        0.3, ge=0, le=1, description="In self-play, the least share of games against `scripted`"
    )

    @property
    def architecture(self) -> Architecture:
        return Architecture(**self.model_dump(include=set(Architecture.model_fields)))


def presets_of(mission: Mission) -> dict[str, dict[str, Any]]:
    """Each preset is laid over `default`. A mission without any has only the defaults above."""
    given = mission.baselines.presets or {}
    named = tomllib.loads(given.read_text("utf-8")) if isinstance(given, Path) else given
    presets: dict[str, dict[str, Any]] = {"default": {}}
    presets |= {name: dict(values) for name, values in named.items()}
    return {name: presets["default"] | values for name, values in presets.items()}


def load_hyperparameters(
    mission: Mission, preset: str, changes: Mapping[str, Any]
) -> Hyperparameters:
    presets = presets_of(mission)
    values = merge(presets[one_of("preset", preset, presets)], changes)
    return check(Hyperparameters, values, "hyperparameter")
