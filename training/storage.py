"""Writing a run's folder. The manifest is written last, so it names only whole files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import safetensors.torch
import torch
from filelock import FileLock, Timeout

from ..agents.network import Network
from ..agents.neural import load_weights, read_tensors
from ..agents.runs import MANIFEST, Checkpoint, Manifest, weights_file
from ..envs.core.errors import UsageError
from ..evaluation.files import write_atomically

_LOCK = ".lock"


def check_unused(folder: Path) -> None:
    if (folder / MANIFEST).exists():
        raise UsageError(f"{folder} already holds a run. Give --resume to go on with it")
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give --out a new or empty folder")
    if folder.exists() and any(entry.name != _LOCK for entry in folder.iterdir()):
        raise UsageError(f"{folder} holds other files. Give --out a new or empty folder")


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UsageError(f"another training is writing to {folder}") from None
    except OSError as error:
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / MANIFEST, manifest.model_dump_json(indent=2).encode() + b"\n")


def _optimizer_file(folder: Path, steps: int) -> Path:
    return weights_file(folder, steps).with_suffix(".optimizer.safetensors")


def save_checkpoint(
    folder: Path,
    manifest: Manifest,
    checkpoint: Checkpoint,
    network: Network,
    optimizer: torch.optim.Optimizer,
) -> None:
    """All weights are kept, and the optimiser's state of the last checkpoint."""
    moments = {
        f"{parameter}.{name}": value
        for parameter, state in optimizer.state_dict()["state"].items()
        for name, value in state.items()
    }
    steps = checkpoint.steps
    write_atomically(weights_file(folder, steps), safetensors.torch.save(network.state_dict()))
    write_atomically(_optimizer_file(folder, steps), safetensors.torch.save(moments))
    manifest.checkpoints = [*(c for c in manifest.checkpoints if c.steps < steps), checkpoint]
    write_manifest(folder, manifest)
    for earlier in manifest.checkpoints[:-1]:
        _optimizer_file(folder, earlier.steps).unlink(missing_ok=True)


def load_checkpoint(
    folder: Path, checkpoint: Checkpoint, network: Network, optimizer: torch.optim.Optimizer
) -> None:
    load_weights(network, weights_file(folder, checkpoint.steps))
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, value in read_tensors(_optimizer_file(folder, checkpoint.steps)).items():
        parameter, _, name = key.partition(".")
        state.setdefault(int(parameter), {})[name] = value
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
