"""The format of a training run's folder. Reading one never runs code from it."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from ..envs.core.config import Config, restore_config
from ..envs.core.errors import UsageError
from ..envs.core.mission import Mission

RUN_FORMAT = 1
MANIFEST = "run.json"


Widths = Annotated[list[Annotated[int, Field(ge=1, le=4096)]], Field(min_length=1, max_length=8)]


class Architecture(BaseModel):
    """All that is needed, with the mission, to build a run's network."""

    hidden: Widths
    ignore: list[str]


class Score(BaseModel):
    games: int
    wins: int

    @property
    def rate(self) -> float:
        return self.wins / self.games


class Checkpoint(BaseModel):
    steps: int
    seconds: float
    games: int  # every training game so far has a lower id
    validation: dict[str, Score] = {}  # by side; empty if the run was interrupted here


class Manifest(BaseModel):
    format: int = RUN_FORMAT
    mission: str
    rules_version: int
    scenario: str
    settings: dict[str, Any]
    config_hash: str
    side: str  # or "both"
    opponent: str  # or "self"
    validation_opponent: str
    opponent_version: str | None = None  # of that one
    seed: int
    preset: str
    hyperparameters: dict[str, Any]
    network: Architecture
    steps: int | None  # the budget is one of these two
    minutes: float | None
    warm_start: str | None = None
    commands: list[str]  # the first, then each that resumed it
    versions: dict[str, str]
    scripted_validation: dict[str, Score] = {}  # how `scripted` does in the same games
    checkpoints: list[Checkpoint] = []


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

    def config(self, mission: Mission) -> Config:
        try:
            return restore_config(mission, self.manifest.scenario, self.manifest.settings)
        except UsageError as error:
            raise UsageError(f"{self.folder / MANIFEST}: {error}") from None


def weights_file(folder: Path, steps: int) -> Path:
    return folder / "checkpoints" / f"{steps}.safetensors"


def open_run(folder: Path, mission: Mission) -> Run:
    file = folder / MANIFEST
    if not file.is_file():
        raise UsageError(f"{folder} is not a run folder: it has no {MANIFEST}")
    try:
        content = json.loads(file.read_bytes())
        if isinstance(content, dict) and content.get("format", RUN_FORMAT) != RUN_FORMAT:
            raise UsageError(f"format {content['format']!r}, and this release reads {RUN_FORMAT}")
        manifest = Manifest.model_validate(content)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(str(part) for part in fault["loc"])
        raise UsageError(f"cannot read {file}: {place}: {fault['msg']}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"cannot read {file}: {error}") from None
    trained_on = f"{manifest.mission}-v{manifest.rules_version}"
    if trained_on != mission.id:
        raise UsageError(f"{folder} holds a policy for {trained_on}, not for {mission.id}")
    return Run(folder, manifest, manifest.checkpoints[-1] if manifest.checkpoints else None)
