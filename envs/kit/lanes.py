"""A few numbers that compiled code holds in vector registers, and works on all at once.

In plain Python they are a small NumPy array. Whole numbers take `& | << >> ~`, and floats `+ *`.
The right side is lanes of the same kind, or one Python number for all: NumPy's would widen them.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Lanes = NDArray[Any]

_INDEX = ir.IntType(32)
_typing: Any = type_callable
_lowering: Any = lower_builtin
_utilities: Any = cgutils


class _LanesType(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype = dtype
        self.count = count
        super().__init__(f"Lanes({dtype} x {count})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        vector = ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.count)
        super().__init__(manager, kind, vector)  # type: ignore[no-untyped-call]


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    """To the lanes in a contiguous array, from the first two arguments: that array and an index."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    start = context.cast(builder, arguments[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        for index in (start, builder.add(start, start.type(kind.count - 1))):
            _utilities.do_boundscheck(context, builder, index, array.nitems)
            with _utilities.if_unlikely(builder, builder.icmp_signed("<", index, index.type(0))):
                context.call_conv.return_user_exc(builder, IndexError, ("index is negative",))
    vector = context.get_value_type(kind)
    return builder.bitcast(builder.gep(array.data, [start]), vector.as_pointer())


def _is_row(array: Any) -> bool:
    return isinstance(array, types.Array) and array.ndim == 1 and array.layout == "C"


def loader(count: int) -> Callable[[Any, int], Lanes]:
    """A function that reads so many lanes from an array, at an index that is not negative."""

    def load(array: Any, start: int) -> Lanes:
        return np.asarray(array)[np.arange(start, start + count)]

    @_typing(load)  # type: ignore[untyped-decorator]
    def signature(context: Any) -> Any:
        return lambda array, start: _LanesType(array.dtype, count) if _is_row(array) else None

    @_lowering(load, types.Array, types.Integer)  # type: ignore[untyped-decorator]
    def compiled(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _pointer(context, builder, signature, arguments, signature.return_type)
        return builder.load(pointer, align=1)

    return load


def store(array: Any, start: int, lanes: Lanes) -> None:
    array[start : start + len(lanes)] = lanes


def moved_up(lanes: Lanes) -> Lanes:
    """Each lane takes the number of the one before it, and the first takes 0."""
    return np.concatenate([np.zeros_like(lanes[:1]), lanes[:-1]])


def moved_down(lanes: Lanes) -> Lanes:
    return np.concatenate([lanes[1:], np.zeros_like(lanes[:1])])


def any_set(lanes: Lanes) -> bool:
    """Of whole numbers."""
    return bool(lanes.any())


def total(lanes: Lanes) -> float:
    """Of floats, whose count is a power of two."""
    return lanes.sum()  # type: ignore[no-any-return]


def where_positive(gate: Lanes, lanes: Lanes) -> Lanes:
    """Of floats. A lane becomes 0 where its gate is 0 or less."""
    return np.where(gate <= 0, 0, lanes)


def low_shorts(lanes: Lanes) -> Lanes:
    """The lowest 16 bits of each whole number."""
    return lanes.astype(np.uint16)


def word_of(lanes: Lanes, index: int) -> int:
    """Of the 64-bit words that the lanes fill. It is unsigned, and earlier lanes are lower bits."""
    return int(lanes.view(np.uint64)[index])


def _compiles(function: Any, *kinds: Any, result: Callable[..., Any]) -> Any:
    """Register how LLVM builds a function, for arguments of these kinds."""

    def signature(*arguments: Any) -> Any:
        return result(*arguments) if all(map(isinstance, arguments, kinds)) else None

    # Numba matches the parameters of the function that it is given.
    typers = (
        lambda a: signature(a),
        lambda a, b: signature(a, b),
        lambda a, b, c: signature(a, b, c),
    )
    _typing(function)(lambda context: typers[len(kinds) - 1])
    return _lowering(function, *kinds)


def _same(lanes: Any, *others: Any) -> Any:
    return lanes


def _picked(builder: Any, vector: Any, indices: Any) -> Any:
    """The lanes at some indices. Those past the end are 0."""
    order = ir.Constant(ir.VectorType(_INDEX, len(indices)), list(indices))
    return builder.shuffle_vector(vector, ir.Constant(vector.type, None), order)


@_compiles(store, types.Array, types.Integer, _LanesType, result=lambda *_: types.none)  # type: ignore[untyped-decorator]
def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    assert _is_row(signature.args[0])
    assert signature.args[0].dtype == signature.args[2].dtype
    pointer = _pointer(context, builder, signature, arguments, signature.args[2])
    builder.store(arguments[2], pointer, align=1)
    return context.get_dummy_value()


@_compiles(moved_up, _LanesType, result=_same)  # type: ignore[untyped-decorator]
def _moved_up(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    count = signature.return_type.count
    return _picked(builder, arguments[0], [count, *range(count - 1)])


@_compiles(moved_down, _LanesType, result=_same)  # type: ignore[untyped-decorator]
def _moved_down(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _picked(builder, arguments[0], range(1, signature.return_type.count + 1))


@_compiles(any_set, _LanesType, result=lambda lanes: types.boolean)  # type: ignore[untyped-decorator]
def _any_set(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (kind,) = signature.args
    whole = ir.IntType(kind.count * kind.dtype.bitwidth)
    return builder.icmp_unsigned("!=", builder.bitcast(arguments[0], whole), whole(0))


@_compiles(total, _LanesType, result=lambda lanes: lanes.dtype)  # type: ignore[untyped-decorator]
def _total(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (vector,) = arguments
    while half := vector.type.count // 2:
        low = _picked(builder, vector, range(half))
        vector = builder.fadd(low, _picked(builder, vector, range(half, 2 * half)))
    return builder.extract_element(vector, _INDEX(0))


@_compiles(where_positive, _LanesType, _LanesType, result=_same)  # type: ignore[untyped-decorator]
def _where_positive(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    gate, lanes = arguments
    zeros = ir.Constant(lanes.type, None)
    return builder.select(builder.fcmp_ordered("<=", gate, zeros), zeros, lanes)


@_compiles(low_shorts, _LanesType, result=lambda lanes: _LanesType(types.uint16, lanes.count))  # type: ignore[untyped-decorator]
def _low_shorts(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.trunc(arguments[0], context.get_value_type(signature.return_type))


@_compiles(word_of, _LanesType, types.Integer, result=lambda *_: numba.int64)  # type: ignore[untyped-decorator]
def _word_of(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    words = ir.VectorType(ir.IntType(64), kind.count * kind.dtype.bitwidth // 64)
    return builder.extract_element(builder.bitcast(arguments[0], words), arguments[1])


@_compiles(operator.invert, _LanesType, result=_same)  # type: ignore[untyped-decorator]
def _invert(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.not_(arguments[0])


def _binary(function: Any, build: Callable[..., Any]) -> None:
    def compiled(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind, other_kind = signature.args
        lanes, other = arguments
        if other_kind != kind:
            number = context.cast(builder, other, other_kind, kind.dtype)
            first = builder.insert_element(ir.Constant(lanes.type, None), number, _INDEX(0))
            other = _picked(builder, first, [0] * kind.count)
        return build(builder, kind.dtype, lanes, other)

    _compiles(function, _LanesType, types.Type, result=_same)(compiled)


def _shift_right(builder: Any, dtype: Any, lanes: Any, places: Any) -> Any:
    return (builder.ashr if dtype.signed else builder.lshr)(lanes, places)


_FUSED = ("contract",)  # a product and a sum may become one instruction
_binary(operator.and_, lambda builder, dtype, a, b: builder.and_(a, b))
_binary(operator.or_, lambda builder, dtype, a, b: builder.or_(a, b))
_binary(operator.lshift, lambda builder, dtype, a, b: builder.shl(a, b))
_binary(operator.rshift, _shift_right)
_binary(operator.add, lambda builder, dtype, a, b: builder.fadd(a, b, flags=_FUSED))
_binary(operator.mul, lambda builder, dtype, a, b: builder.fmul(a, b, flags=_FUSED))
