"""A digest of an agent that names no version, so that a changed one is noticed."""

import hashlib
import inspect
from contextlib import suppress
from typing import Any

from .copying import weights_in
from .functions import owner_of


def fingerprint_of(agent: object) -> str:
    """Of its classes' source and its torch weights. Any other attribute might be its memory."""
    owner: Any = owner_of(agent)
    digest = hashlib.sha256()
    for code in [owner] if inspect.isfunction(owner) else type(owner).__mro__:
        if code.__module__.partition(".")[0] not in ("builtins", "hullbreach", "torch"):
            digest.update(_source_of(code).encode())
    for weights in weights_in(agent):
        digest.update(weights.detach().cpu().float().numpy().tobytes())
    return digest.hexdigest()[:12]


def _source_of(code: Any) -> str:
    with suppress(OSError, TypeError, SyntaxError):  # it may have been typed at a prompt
        return inspect.getsource(code)
    return str(code.__qualname__)
