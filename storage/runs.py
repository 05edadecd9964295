"""The format of a training run's folder. Reading one never runs code from it."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ..envs.engine.config import Config
from ..envs.kit.errors import UsageError
from ..envs.kit.mission import BOTH, Mission
from ..envs.scenarios.files import restore_config
from .headings import OfGames, read_stored

MANIFEST = "run.json"
RIVAL = "rival"  # in a league's run, the folder of another run: that of the best response
LEAGUE_POLICY = "<the policy of its league>"  # the opponent of that run
_FIRST_OBSERVATION = "forecast"  # the only observer of format 1
HASHED = "sha256:"  # starts the version of a trained agent
NETWORKS = ("mlp", "relational", "attention", "conv")  # any other is a user's own module
USUAL_ALGORITHM = "MaskablePPO"
SHARED = "shared"  # the critic that is a head on the policy's network


Width = Annotated[int, Field(ge=1, le=4096)]
Widths = Annotated[list[Width], Field(min_length=1, max_length=8)]


class Architecture(BaseModel):
    """All that is needed, with the mission, to build a run's network."""

    hidden: Widths
    action_width: Width
    only: list[str]
    ignore: list[str]
    name: str = NETWORKS[0]
    critic: str = SHARED

    @property
    def is_own(self) -> bool:
        return self.name not in NETWORKS


class Score(BaseModel):
    games: int = Field(ge=1)
    wins: int = Field(ge=0)

    @property
    def rate(self) -> float:
        return self.wins / self.games


class Checkpoint(BaseModel):
    steps: int
    seconds: float
    games: int  # every training game so far has a lower id
    validation: dict[str, Score] = {}  # by side; empty if the run was interrupted here
    parts: dict[str, dict[str, Score]] = {}  # the same for each part of a mixture, by its label


class Player(BaseModel):
    """An agent as it was named, and its version once it has been built."""

    name: str
    version: str | None = None


class StoredScenario(BaseModel):
    name: str
    settings: dict[str, Any]


class Mixture(BaseModel):
    """A run's scenarios, and the values of the settings that vary in each of them."""

    scenarios: list[StoredScenario] = Field(min_length=1)
    vary: dict[str, list[Any]]


class Launch(BaseModel):
    """One start or resumption of training, and the budget that it set for the whole run."""

    at_steps: int
    at_seconds: float
    steps: int | None
    minutes: float | None
    threads: int | None = None  # None if the release did not record it
    device: str | None = None


def budget_spent(budget: "Launch | Manifest", steps: int, seconds: float) -> float:
    """The share of a budget that so much training takes. Without a budget it is 1."""
    if budget.steps:
        return steps / budget.steps
    return seconds / (60 * budget.minutes) if budget.minutes else 1.0


class Manifest(OfGames):
    kind: str = "run"
    format: int = 2  # the newest; see `in_oldest_format`
    settings: dict[str, Any]
    # Of each scenario in the hyperparameter `also` that an override has changed.
    also_settings: dict[str, dict[str, Any]] = Field(default_factory=dict)
    mixture: Mixture | None = None  # the heading is then that of its first part
    observation: str = _FIRST_OBSERVATION
    side: str  # or "both"
    opponent: str  # or "self"
    validation_opponent: str
    opponent_version: str | None = None  # of that one
    more_opponents: list[Player] = Field(default_factory=list)
    partners: list[Player] = Field(default_factory=list)
    init: Player | None = None  # whose weights it started from
    algorithm: str = USUAL_ALGORITHM
    preset: str | None  # this and `network` are None for a user's own algorithm
    hyperparameters: dict[str, Any]
    network: Architecture | None
    steps: int | None  # the budget is one of these two
    minutes: float | None
    commands: list[str]  # the first, then each that resumed it
    launches: list[Launch] = Field(default_factory=list)  # early releases kept none
    versions: dict[str, str]
    scripted_validation: dict[str, Score] = Field(default_factory=dict)  # in the same games
    scripted_parts: dict[str, dict[str, Score]] = Field(default_factory=dict)
    checkpoints: list[Checkpoint] = Field(default_factory=list)
    divergence: str | None = None  # why training stopped, if its numbers ceased to be finite

    def in_oldest_format(self) -> "Manifest":
        """With the oldest format whose readers get this run right."""
        network = self.network
        usual_network = network is None or (network.name, network.critic) == (NETWORKS[0], SHARED)
        news = self.also_settings, self.mixture, self.more_opponents, self.partners, self.init
        has_rival = self.opponent == "self" and self.side != BOTH
        usual_inputs = self.observation == _FIRST_OBSERVATION
        is_old = usual_network and usual_inputs and not has_rival and not any(news)
        return self.model_copy(update={"format": 1 if is_old else 2})

    @property
    def opponents(self) -> list[Player]:
        return [Player(name=self.opponent, version=self.opponent_version), *self.more_opponents]

    @property
    def has_budget(self) -> bool:
        """Only a user's own algorithm may have none."""
        return self.steps is not None or self.minutes is not None

    @property
    def finished(self) -> bool:
        """Whether the run has used its budget and validated the result.

        A run that states no budget cannot be seen to stop short, so any result finishes it.
        """
        if not self.checkpoints:
            return False
        last = self.checkpoints[-1]
        return bool(last.validation) and budget_spent(self, last.steps, last.seconds) >= 1


@dataclass(frozen=True)
class Run:
    """A run folder, at its last checkpoint or the one that was asked for."""

    folder: Path
    manifest: Manifest
    checkpoint: Checkpoint | None

    def __fspath__(self) -> str:
        return str(self.folder)

    def at(self, step: str) -> "Run":
        saved = {str(checkpoint.steps): checkpoint for checkpoint in self.manifest.checkpoints}
        if step not in saved:
            known = ", ".join(saved) or "none"
            raise UsageError(f"{self.folder} has no checkpoint at step {step!r}. It has: {known}")
        return replace(self, checkpoint=saved[step])

    @property
    def network(self) -> Architecture:
        if self.manifest.network is None:
            raise UsageError(
                f"{self.folder} records the progress of {self.manifest.algorithm}, "
                "and holds no policy that hullbreach can load"
            )
        return self.manifest.network

    def config(self, mission: Mission) -> Config:
        try:
            return restore_config(mission, self.manifest.scenario, self.manifest.settings)
        except UsageError as error:
            raise UsageError(f"{self.folder / MANIFEST}: {error}") from None


def weights_file(folder: Path, steps: int) -> Path:
    return folder / "checkpoints" / f"{steps}.safetensors"


def weights_version(file: Path) -> str:
    """What names a trained agent in results, wherever its folder is."""
    return HASHED + hashlib.sha256(file.read_bytes()).hexdigest()[:12]


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise UsageError(f"{folder} is not a run folder: it has no {MANIFEST}")
    return read_stored(folder / MANIFEST, Manifest)


def open_run(folder: Path, mission: Mission) -> Run:
    manifest = read_manifest(folder)
    if manifest.mission_id != mission.id:
        raise UsageError(f"{folder} holds a policy for {manifest.mission_id}, not for {mission.id}")
    return Run(folder, manifest, manifest.checkpoints[-1] if manifest.checkpoints else None)
