"""joblib and Ray hand arrays to their workers read-only, and the engine writes to its own."""

from typing import Any

import numpy as np


def writable(value: Any) -> Any:
    """An array, or a named tuple of them, that may be written to. Anything else is unchanged."""
    if isinstance(value, np.ndarray):
        return np.require(value, requirements=["WRITEABLE", "ALIGNED", "ENSUREARRAY"])
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map(writable, value))
    return value


class WritableWhenUnpickled:
    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: writable(value) for name, value in state.items()})
