"""Compiled loops that call kernels through pointers, and so do not compile them again.

This uses private parts of Numba, so its version has an upper bound.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numba
from numba.core import cgutils
from numba.core.types import FunctionType
from numba.experimental.function_type import FunctionModel
from numba.extending import NativeValue, register_model, unbox

from .compiling import compile_kernel


class _Address(FunctionType):
    """A function that is given as its address. Numba takes 60 microseconds a call to find one."""

    @property
    def mangling_args(self) -> tuple[str, tuple[Any, ...]]:
        """Numba would spell out every record in a symbol's name. The loop's digest covers them."""
        return "Address", ()


register_model(_Address)(FunctionModel)


@unbox(_Address)  # type: ignore[no-untyped-call, untyped-decorator]
def _from_number(kind: Any, number: Any, c: Any) -> Any:
    function = cgutils.create_struct_proxy(kind)(c.context, c.builder)  # type: ignore[no-untyped-call]
    function.jit_addr = c.pyapi.long_as_voidptr(number)
    return NativeValue(function._getvalue())  # type: ignore[no-untyped-call]


def link_loop(
    loop: Callable[..., None], kernels: Sequence[Any], arguments: Sequence[Any], subject: str
) -> Callable[..., None]:
    """`loop` takes the compiled kernels first. What is returned takes only its other arguments.

    Nothing checks those, so each call's must be of the same types as `arguments`.
    """
    results = [kernel.overloads[kernel.signatures[0]] for kernel in kernels]
    pointers = [_Address(result.signature) for result in results]
    compiled = compile_kernel(loop, [*pointers, *map(numba.typeof, arguments)], subject)
    addresses = [
        result.library.get_pointer_to_function(result.fndesc.llvm_func_name) for result in results
    ]
    return partial(compiled.overloads[compiled.signatures[0]].entry_point, *addresses)
