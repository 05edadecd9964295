"""Marking rules, so that they run both as plain Python and compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba.extending import register_jitable

from .pruning import PruningCompiler

F = TypeVar("F", bound=Callable[..., Any])

# Rules allocate nothing, so they do without Numba's reference counting, which is slow.
NUMBA_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def rule(function: F) -> F:
    """Leave a function as plain Python, and let compiled code call it."""
    vars(function)["is_rule"] = True
    return register_jitable(pipeline_class=PruningCompiler, **NUMBA_OPTIONS)(function)


def is_rule(function: object) -> bool:
    return hasattr(function, "is_rule")
