"""NumPy records declared as annotated classes.

The class gives the dtype, and types the rules for mypy. It is never instantiated.
"""

from functools import cache
from typing import Any, NamedTuple, Protocol, SupportsIndex, TypeVar, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from .errors import UsageError

T = TypeVar("T")
Records = NDArray[np.void]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float32]
Mask = NDArray[np.int8]


class Array(Protocol[T]):
    """A field of fixed length: `Annotated[Array[Ship], 6]`."""

    def __getitem__(self, index: SupportsIndex, /) -> T: ...
    def __setitem__(self, index: SupportsIndex, value: T, /) -> None: ...
    def __len__(self) -> int: ...


class Bytes(Array[int], Protocol):
    """`Annotated[Bytes, 100]`, for large tables and for text. Widen what is read with np.int64."""


class Shorts(Array[int], Protocol):
    """As `Bytes`, for numbers up to 65,535."""


class Singles(Array[float], Protocol):
    """As `Bytes`, for floats of single precision."""


_NARROW_TYPES: dict[Any, np.dtype[Any]] = {
    Bytes: np.dtype(np.uint8),
    Shorts: np.dtype(np.uint16),
    Singles: np.dtype(np.float32),
}


class Plane(Protocol):
    """Features for each square, by `[y, x]`: `Annotated[Plane, HEIGHT, WIDTH, Feature("...")]`."""

    def __getitem__(self, index: tuple[int, int], /) -> float: ...
    def __setitem__(self, index: tuple[int, int], value: float, /) -> None: ...


class Feature(NamedTuple):
    """Marks a float32 field that a network reads: `Annotated[float, Feature("meaning")]`.

    `Annotated[Array[float], action_names, Feature("meaning")]` holds one for each action named.
    """

    meaning: str


def _field_dtype(hint: Any) -> np.dtype[Any]:
    if hasattr(hint, "__metadata__"):
        inner, *axes, note = get_args(hint)
        if isinstance(note, Feature):
            return np.dtype((np.float32, tuple(axes if inner is Plane else map(len, axes))))
        element = (
            _NARROW_TYPES[inner] if inner in _NARROW_TYPES else _field_dtype(get_args(inner)[0])
        )
        if element == np.bool_:  # Numba has no arrays of flags inside records
            element = np.dtype(np.int64)
        return np.dtype((element.base, (note, *element.shape)))
    # One integer width, since Numba compiles a rule again for each width that it is called with.
    for python_type, numpy_type in ((bool, np.bool_), (int, np.int64), (float, np.float64)):
        if issubclass(hint, python_type):
            return np.dtype(numpy_type)
    return dtype_of(hint)


@cache
def dtype_of(record: type) -> np.dtype[np.void]:
    hints = get_type_hints(record, include_extras=True)
    if shadowed := [name for name in hints if hasattr(np.recarray, name)]:
        raise UsageError(
            f"rename the fields {shadowed} of {record.__name__}: NumPy's own attributes hide them"
        )
    return np.dtype([(name, _field_dtype(hint)) for name, hint in hints.items()], align=True)


def new_records(record: type, count: int) -> Records:
    return np.zeros(count, dtype_of(record))


def new_record(record: type, **fields: Any) -> Records:
    """An array of one record, as a mission's `build` returns. Other fields are zero."""
    records = new_records(record, 1)
    for name, value in fields.items():
        records[name] = value
    return records


def bytes_of(records: Records) -> NDArray[np.uint8]:
    """A row for each record, in the same memory."""
    return records.view(np.uint8).reshape(len(records), records.dtype.itemsize)


def copy_records(records: Records, rows: Ints) -> Records:
    # NumPy copies nested records field by field, many times slower than their bytes.
    return bytes_of(records).take(rows, axis=0).reshape(-1).view(records.dtype)


def record_at(records: Records, index: int = 0) -> Any:
    """One record, with fields as attributes, for uncompiled code. It shares the array's memory."""
    return records.view(np.recarray)[index]
