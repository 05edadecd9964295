"""Marking rules for Numba, and compiling entry points with a cache that notices every edit."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_CONFIG: Any = numba.config
# Rules allocate nothing, so they do without Numba's reference counting, which is slow.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


def rule(function: F) -> F:
    """Leave a function as plain Python, and let compiled code call it."""
    return register_jitable(**_OPTIONS)(function)
