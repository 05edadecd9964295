"""A run's folder and its manifest. This needs no torch."""

from pathlib import Path

from ..agents.runs import MANIFEST, Manifest, Run, weights_file
from ..envs.core.errors import UsageError
from ..evaluation.files import check_empty, write_atomically, write_json


def check_unused(folder: Path) -> None:
    if (folder / MANIFEST).exists():
        raise UsageError(f"{folder} already holds a run. Give --resume to go on with it")
    check_empty(folder)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_json(folder / MANIFEST, manifest.model_dump(mode="json"))


def copy_policy(run: Run, folder: Path) -> None:
    """A run of only the one checkpoint, which can be played but not resumed."""
    assert run.checkpoint
    steps = run.checkpoint.steps
    write_atomically(weights_file(folder, steps), weights_file(run.folder, steps).read_bytes())
    write_manifest(folder, run.manifest.model_copy(update={"checkpoints": [run.checkpoint]}))
