"""Saving and loading checkpoints. The manifest is written last, so it names only whole files."""

import re
from pathlib import Path

import safetensors.torch
import torch

from ..agents.network import Network
from ..agents.neural import load_weights, read_tensors
from ..storage.files import write_atomically, writing
from ..storage.runs import Checkpoint, Manifest, weights_file
from .folder import write_manifest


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
    clear_leftovers(folder, manifest)


def clear_leftovers(folder: Path, manifest: Manifest) -> None:
    """Earlier states of the optimiser, and the files of a save that was cut short."""
    kept = {weights_file(folder, point.steps) for point in manifest.checkpoints}
    kept |= {_optimizer_file(folder, point.steps) for point in manifest.checkpoints[-1:]}
    with writing(folder):
        for file in set(weights_file(folder, 0).parent.glob("*")) - kept:
            if re.fullmatch(r"\d+(\.optimizer)?\.safetensors", file.name):
                file.unlink()


def load_checkpoint(
    folder: Path, checkpoint: Checkpoint, network: Network, optimizer: torch.optim.Optimizer
) -> None:
    load_weights(network, weights_file(folder, checkpoint.steps))
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, value in read_tensors(_optimizer_file(folder, checkpoint.steps)).items():
        parameter, _, name = key.partition(".")
        state.setdefault(int(parameter), {})[name] = value
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
