"""The format of a training run's folder. Reading one never runs code from it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ..envs.engine.config import Config
from ..envs.kit.errors import UsageError
from ..envs.kit.mission import Mission
from ..envs.scenarios.files import restore_config
from .headings import OfGames, read_stored

MANIFEST = "run.json"


Width = Annotated[int, Field(ge=1, le=4096)]
Widths = Annotated[list[Width], Field(min_length=1, max_length=8)]


class Architecture(BaseModel):
    """All that is needed, with the mission, to build a run's network."""

    hidden: Widths
    action_width: Width
    only: list[str]
    ignore: list[str]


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


class Manifest(OfGames):
    kind: str = "run"
    settings: dict[str, Any]
    side: str  # or "both"
    opponent: str  # or "self"
    validation_opponent: str
    opponent_version: str | None = None  # of that one
    algorithm: str = "MaskablePPO"
    preset: str | None  # this and `network` are None for a user's own algorithm
    hyperparameters: dict[str, Any]
    network: Architecture | None
    steps: int | None  # the budget is one of these two
    minutes: float | None
    warm_start: str | None = None
    commands: list[str]  # the first, then each that resumed it
    versions: dict[str, str]
    scripted_validation: dict[str, Score] = Field(default_factory=dict)  # in the same games
    checkpoints: list[Checkpoint] = Field(default_factory=list)
    divergence: str | None = None  # why training stopped, if its numbers ceased to be finite

    @property
    def has_budget(self) -> bool:
        """Only a user's own algorithm may have none."""
        return self.steps is not None or self.minutes is not None

    def budget_spent(self, steps: int, seconds: float) -> float:
        """The share of the budget that so much training takes. Without a budget it is 1."""
        if self.steps:
            return steps / self.steps
        return seconds / (60 * self.minutes) if self.minutes else 1.0

    @property
    def finished(self) -> bool:
        """Whether the run has used its budget and validated the result.

        A run that states no budget cannot be seen to stop short, so any result finishes it.
        """
        if not self.checkpoints:
            return False
        last = self.checkpoints[-1]
        return bool(last.validation) and self.budget_spent(last.steps, last.seconds) >= 1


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


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise UsageError(f"{folder} is not a run folder: it has no {MANIFEST}")
    return read_stored(folder / MANIFEST, Manifest)


def open_run(folder: Path, mission: Mission) -> Run:
    manifest = read_manifest(folder)
    if manifest.mission_id != mission.id:
        raise UsageError(f"{folder} holds a policy for {manifest.mission_id}, not for {mission.id}")
    return Run(folder, manifest, manifest.checkpoints[-1] if manifest.checkpoints else None)
