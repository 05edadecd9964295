"""A run's folder and its manifest. This needs no torch."""

from pathlib import Path

from ..agents.runs import MANIFEST, Manifest
from ..envs.core.errors import UsageError
from ..evaluation.files import check_empty, write_json


def check_unused(folder: Path) -> None:
    if (folder / MANIFEST).exists():
        raise UsageError(f"{folder} already holds a run. Give --resume to go on with it")
    check_empty(folder)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_json(folder / MANIFEST, manifest.model_dump(mode="json"))
