"""Saving and loading checkpoints. The manifest is written last, so it names only whole files."""

import re
from collections.abc import Mapping
from pathlib import Path

import safetensors.torch
import torch

from ..agents.neural import load_weights, read_tensors
from ..storage.files import write_atomically, writing
from ..storage.runs import Checkpoint, Manifest, Run, weights_file
from .folder import write_manifest
from .policy import Policy

_OF_THE_LAST = ("optimizer", "critic")  # what only the last checkpoint keeps


def _file(folder: Path, steps: int, part: str) -> Path:
    return weights_file(folder, steps).with_suffix(f".{part}.safetensors")


def _write(file: Path, tensors: Mapping[str, torch.Tensor]) -> None:
    """As copies, since safetensors refuses the tied or strided weights that a module may have."""
    copies = {
        name: tensor.clone(memory_format=torch.contiguous_format)
        for name, tensor in tensors.items()
    }
    write_atomically(file, safetensors.torch.save(copies))


def save_checkpoint(
    folder: Path, manifest: Manifest, checkpoint: Checkpoint, policy: Policy
) -> None:
    moments = {
        f"{parameter}.{name}": torch.as_tensor(value)
        for parameter, state in policy.optimizer.state_dict()["state"].items()
        for name, value in state.items()
        if value is not None
    }
    steps = checkpoint.steps
    _write(weights_file(folder, steps), policy.network.state_dict())
    _write(_file(folder, steps, "optimizer"), moments)
    if policy.critic is not None:
        _write(_file(folder, steps, "critic"), policy.critic.state_dict())
    manifest.checkpoints = [*(c for c in manifest.checkpoints if c.steps < steps), checkpoint]
    write_manifest(folder, manifest)
    clear_leftovers(folder, manifest)


def clear_leftovers(folder: Path, manifest: Manifest) -> None:
    """Earlier optimisers and critics, and the files of a save that was cut short."""
    kept = {weights_file(folder, point.steps) for point in manifest.checkpoints}
    for point in manifest.checkpoints[-1:]:
        kept |= {_file(folder, point.steps, part) for part in _OF_THE_LAST}
    with writing(folder):
        for file in set(weights_file(folder, 0).parent.glob("*")) - kept:
            if re.fullmatch(r"\d+(\.optimizer|\.critic)?\.safetensors", file.name):
                file.unlink()


def load_checkpoint(folder: Path, checkpoint: Checkpoint, policy: Policy) -> None:
    load_weights(policy.network, weights_file(folder, checkpoint.steps))
    if policy.critic is not None:
        load_weights(policy.critic, _file(folder, checkpoint.steps, "critic"))
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, value in read_tensors(_file(folder, checkpoint.steps, "optimizer")).items():
        parameter, _, name = key.partition(".")
        state.setdefault(int(parameter), {})[name] = value
    policy.optimizer.load_state_dict(policy.optimizer.state_dict() | {"state": state})


def load_first_weights(source: Run, critic: str, policy: Policy) -> None:
    """The source's critic comes too if it is of that kind, and its checkpoint has kept it."""
    assert source.checkpoint
    load_weights(policy.network, weights_file(source.folder, source.checkpoint.steps))
    file = _file(source.folder, source.checkpoint.steps, "critic")
    if policy.critic is not None and source.network.critic == critic and file.exists():
        load_weights(policy.critic, file)
