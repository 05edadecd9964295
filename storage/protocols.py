"""The format of a protocol: a folder with its sweep file, and the results of its baselines."""

from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field

from ..envs.kit.errors import UsageError
from ..envs.kit.mission import Mission
from .editions import find_edition
from .evaluations import StoredEvaluation
from .headings import Stored, read_stored
from .runs import Manifest

SWEEP_FILE = "sweep.toml"
BASELINES = "baselines.json"


class StoredTrial(BaseModel):
    """One cell of a sweep, without its weights."""

    run: Manifest
    tests: list[StoredEvaluation] = Field(min_length=1)


class Baseline(BaseModel):
    label: str
    trials: list[StoredTrial] = Field(min_length=1)


class StoredBaselines(Stored):
    kind: str = "baselines"
    source: str  # the text of the sweep file that trained them
    baselines: list[Baseline]


class Protocol(NamedTuple):
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def sweep_file(self) -> Path:
        return self.folder / SWEEP_FILE

    def read_baselines(self) -> StoredBaselines | None:
        file = self.folder / BASELINES
        return read_stored(file, StoredBaselines) if file.exists() else None


def open_protocol(mission: Mission, name: str | None = None) -> Protocol:
    """Without a name, it is the one with the highest version."""
    folder = find_edition("protocol", mission.baselines.protocols, SWEEP_FILE, name)
    if folder is None:
        raise UsageError(f"{mission.id} has no protocol. A sweep compares methods without one")
    return Protocol(folder)
