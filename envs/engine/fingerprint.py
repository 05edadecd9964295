"""A digest of all that a kernel is compiled from. Numba's cache watches only the kernel's file.

It follows the names that each rule reads, to other rules and to constants. So an edit recompiles
only the kernels that reach it, and an edit to a comment recompiles nothing.
"""

import hashlib
import inspect
from collections.abc import Iterator
from enum import Enum, EnumMeta
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ..kit.jit import is_rule


def fingerprint(kernel: FunctionType, *context: object) -> str:
    digest = hashlib.sha256(repr(context).encode())
    for part in _function(kernel, {}):
        digest.update(repr(part).encode())
    return digest.hexdigest()[:16]


def _function(function: FunctionType, seen: dict[Any, int]) -> Iterator[object]:
    names = sorted(_names_in(function.__code__))
    yield from _value(function.__code__, names, seen)
    yield from _value(function.__defaults__, names, seen)
    for cell in function.__closure__ or ():
        yield from _value(cell.cell_contents, names, seen)
    yield from _members(function.__globals__, names, seen)


def _names_in(code: CodeType) -> set[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*map(_names_in, inner))


def _members(scope: dict[str, Any], names: list[str], seen: dict[Any, int]) -> Iterator[object]:
    for name in names:
        if name in scope:
            yield name
            yield from _value(scope[name], names, seen)


def _value(value: Any, names: list[str], seen: dict[Any, int]) -> Iterator[object]:
    """`names` are those that the function reads, of which some may be a module's attributes."""
    if isinstance(value, FunctionType) or hasattr(value, "py_func"):
        yield from _callee(value, seen)
    elif isinstance(value, ModuleType):
        if (key := (value, *names)) not in seen:
            seen[key] = len(seen)
            yield from _members(vars(value), names, seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames, value.co_freevars
        yield from _value(value.co_consts, names, seen)
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", None)
        for item in value:
            yield from _value(item, names, seen)
    else:
        yield _constant(value)


def _callee(function: Any, seen: dict[Any, int]) -> Iterator[object]:
    if function in seen:
        yield seen[function]
        return
    seen[function] = len(seen)
    if is_rule(function) or hasattr(function, "py_func"):  # the second is Numba's own `njit`
        yield from _function(getattr(function, "py_func", function), seen)
        return
    # It compiles through an extension of Numba, which is somewhere in its file.
    file = Path(inspect.getfile(function))
    yield function.__qualname__, file.read_bytes() if file.is_file() else None
    for cell in function.__closure__ or ():
        yield from _value(cell.cell_contents, [], seen)


def _constant(value: Any) -> object:
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, EnumMeta):
        members: Any = value.__members__
        return [(name, member.value) for name, member in members.items()]
    if isinstance(value, type):
        return value.__name__, getattr(value, "_fields", ()), getattr(value, "_field_defaults", ())
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, Enum | int | float | str | bytes | np.generic | np.dtype | None):
        return value
    return getattr(value, "__name__", type(value).__name__)
