"""torch's devices, by the names that users give."""

import torch

from ..envs.kit.errors import UsageError


def find_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:  # torch raises each of these
        cause = str(error).splitlines()[0].partition(". ")[0]
        raise UsageError(f"torch cannot use the device {name!r}: {cause}") from None
    return device
