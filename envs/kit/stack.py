"""Records for a rule to work in. Rules cannot allocate, but they can use the stack."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import lower_builtin, type_callable

from .records import dtype_of, record_at

T = TypeVar("T")


def on_stack(record: type[T]) -> Callable[[], T]:
    """Makes a record that lasts until its caller returns. Write each field before reading it."""
    dtype: Any = dtype_of(cast(type, record))
    kind: Any = numba.from_dtype(dtype)

    def make() -> T:
        return cast(T, record_at(np.zeros(1, dtype)))

    @type_callable(make)
    def signature(context: Any) -> Any:
        return lambda: kind

    # Generated in the caller, so that the memory is the caller's.
    @lower_builtin(make)  # type: ignore[no-untyped-call, untyped-decorator]
    def allocate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():  # Numba's `alloca_once` would also fill it with zeros
            memory = builder.alloca(context.get_data_type(kind))
        memory.align = 8
        return memory

    return make
