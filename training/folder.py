"""A run's folder and its manifest. This needs no torch."""

import os
from pathlib import Path

from ..envs.kit.errors import UsageError
from ..storage.files import check_empty, claim, is_empty, write_atomically, write_json
from ..storage.runs import MANIFEST, Manifest, Run, weights_file


def check_idle(folder: Path) -> None:
    """A run in progress replaces its files, so they must not be read first."""
    if os.path.lexists(folder / MANIFEST):
        with claim(folder):
            pass


def check_unused(folder: Path, advice: str = "Give --resume to go on with it") -> None:
    if os.path.lexists(folder / MANIFEST):
        raise UsageError(f"{folder} already holds a run. {advice}")
    check_empty(folder)


def check_resumable(folder: Path) -> None:
    if not os.path.lexists(folder) or (folder.is_dir() and is_empty(folder)):
        raise UsageError(f"nothing was saved in {folder}. Start the run without --resume")


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_json(folder / MANIFEST, manifest)


def copy_policy(run: Run, folder: Path) -> None:
    """A run of only the one checkpoint, which can be played but not resumed."""
    assert run.checkpoint
    steps = run.checkpoint.steps
    write_atomically(weights_file(folder, steps), weights_file(run.folder, steps).read_bytes())
    write_manifest(folder, run.manifest.model_copy(update={"checkpoints": [run.checkpoint]}))
