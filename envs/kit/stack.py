"""Records for a rule to work in. Rules cannot allocate, but they can use the stack."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic, overload

from .records import dtype_of, record_at

T = TypeVar("T")


def on_stack(record: type[T]) -> Callable[[], T]:
    """Makes a record that lasts until its caller returns. Write each field before reading it."""
    dtype: Any = dtype_of(cast(type, record))
    kind: Any = numba.from_dtype(dtype)

    def make() -> T:
        return cast(T, record_at(np.zeros(1, dtype)))

    @intrinsic
    def allocate(typing_context):  # type: ignore[no-untyped-def]
        def generate(context, builder, signature, arguments):  # type: ignore[no-untyped-def]
            memory = cgutils.alloca_once(builder, context.get_data_type(kind))  # type: ignore[no-untyped-call]
            memory.align = 8
            return memory

        return kind(), generate

    # Inlined, so that the memory is the caller's.
    @overload(make, inline="always")
    def compiled():  # type: ignore[no-untyped-def]
        return lambda: allocate()  # type: ignore[call-arg]

    return make
