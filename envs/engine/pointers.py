"""Compiled loops that call kernels through pointers, and so do not compile them again."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import cgutils
from numba.core.types import FunctionType
from numba.experimental.function_type import FunctionModel
from numba.extending import NativeValue, register_model, unbox


class _Address(FunctionType):
    """A function that is given as its address. Numba takes 60 microseconds a call to find one."""


register_model(_Address)(FunctionModel)


@unbox(_Address)  # type: ignore[no-untyped-call, untyped-decorator]
def _from_number(kind: Any, number: Any, c: Any) -> Any:
    function = cgutils.create_struct_proxy(kind)(c.context, c.builder)  # type: ignore[no-untyped-call]
    function.jit_addr = c.pyapi.long_as_voidptr(number)
    return NativeValue(function._getvalue())  # type: ignore[no-untyped-call]


class Caller:
    """`loop`, an entry point, takes the kernels first. Its other arguments keep their types."""

    def __init__(self, loop: Any, *kernels: Any) -> None:
        self._loop, self._kernels = loop, kernels
        self._call: Callable[..., None] | None = None

    def __call__(self, *values: Any) -> None:
        if self._call is None:
            results = [kernel.overloads[kernel.signatures[0]] for kernel in self._kernels]
            self._addresses = [
                result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
                for result in results
            ]
            pointers = [_Address(result.signature) for result in results]
            kinds = (*pointers, *map(numba.typeof, values))
            self._call = self._loop.compile(kinds)
        self._call(*self._addresses, *values)
