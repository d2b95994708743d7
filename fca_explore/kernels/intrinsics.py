"""Single machine instructions for kernels, as portable LLVM."""

from collections.abc import Callable, Sequence

from llvmlite import ir
from llvmlite.ir import IRBuilder, Value
from numba import types
from numba.core.base import BaseContext
from numba.core.types import Type
from numba.core.typing import Context, Signature
from numba.extending import intrinsic
from numpy import uint64

GOLDEN = uint64(0x9E3779B97F4A7C15)  # the multiplier of Fibonacci hashing
_WORD = ir.IntType(64)
_FALSE = ir.Constant(ir.IntType(1), 0)

type Values = Sequence[Value]
type Typed = tuple[Signature, Callable[[BaseContext, IRBuilder, Signature, Values], Value]]


def _address(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
    """The address of ``array[index]``, for calls that start with those two arguments."""
    array = context.make_array(call.args[0])(context, builder, args[0])
    return builder.gep(array.data, [args[1]])


@intrinsic
def popcount(typing: Context, word: Type) -> Typed:
    """The number of set bits."""

    def emit(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
        return builder.ctpop(args[0])

    return types.int64(types.uint64), emit


@intrinsic
def lowest_bit(typing: Context, word: Type) -> Typed:
    """The position of the lowest set bit; 64 for zero."""

    def emit(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
        return builder.cttz(args[0], _FALSE)

    return types.int64(types.uint64), emit


@intrinsic
def highest_bit(typing: Context, word: Type) -> Typed:
    """The position of the highest set bit; -1 for zero."""

    def emit(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
        return builder.sub(_WORD(63), builder.ctlz(args[0], _FALSE))

    return types.int64(types.uint64), emit


@intrinsic
def bit(typing: Context, position: Type) -> Typed:
    """The word with only bit ``position % 64`` set."""

    def emit(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
        return builder.shl(_WORD(1), builder.and_(args[0], _WORD(63)))

    return types.uint64(types.int64), emit


@intrinsic
def without_lowest(typing: Context, word: Type) -> Typed:
    """The word with its lowest set bit cleared."""

    def emit(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
        return builder.and_(args[0], builder.sub(args[0], _WORD(1)))

    return types.uint64(types.uint64), emit


def _meets(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Values:
    """For calls ``(words, start, word)``: 64 words, each met with ``word``; and 64 ``word``s."""
    vector = ir.VectorType(_WORD, 64)
    address = builder.bitcast(_address(context, builder, call, args), vector.as_pointer())
    first = builder.insert_element(vector(None), args[2], ir.IntType(32)(0))
    repeated = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 64)(None))
    return builder.and_(builder.load(address, align=8), repeated), repeated


@intrinsic
def supersets(typing: Context, words: Type, start: Type, word: Type) -> Typed:
    """Bit i tells whether ``words[start + i]`` contains ``word``, for 64 words at once."""

    def emit(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
        common, repeated = _meets(context, builder, call, args)
        return builder.bitcast(builder.icmp_unsigned("==", common, repeated), _WORD)

    return types.uint64(words, types.int64, types.uint64), emit


@intrinsic
def disjoint(typing: Context, words: Type, start: Type, word: Type) -> Typed:
    """Bit i tells whether ``words[start + i]`` shares no bit with ``word``."""

    def emit(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
        common, _ = _meets(context, builder, call, args)
        return builder.bitcast(builder.icmp_unsigned("==", common, common.type(None)), _WORD)

    return types.uint64(words, types.int64, types.uint64), emit


@intrinsic
def transpose(typing: Context, words: Type, start: Type) -> Typed:
    """Transpose the 64 x 64 bit matrix at ``words[start:]`` in place, by swapping halves."""

    def emit(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
        vector, lanes = ir.VectorType(_WORD, 64), ir.VectorType(ir.IntType(32), 64)
        address = builder.bitcast(_address(context, builder, call, args), vector.as_pointer())
        square = builder.load(address, align=8)
        for step in 32, 16, 8, 4, 2, 1:
            low = sum(1 << p for p in range(64) if not p & step)
            partner = builder.shuffle_vector(square, square, lanes([k ^ step for k in range(64)]))
            moved = builder.shuffle_vector(
                builder.shl(partner, vector([step] * 64)),
                builder.lshr(partner, vector([step] * 64)),
                lanes([k + 64 if k & step else k for k in range(64)]),
            )
            stays = vector([low << step if k & step else low for k in range(64)])
            square = builder.xor(moved, builder.and_(builder.xor(square, moved), stays))
        builder.store(square, address, align=8)
        return context.get_dummy_value()

    return types.none(words, types.int64), emit


@intrinsic
def prefetch(typing: Context, array: Type, index: Type) -> Typed:
    """Start loading the element at a flat ``index``, which may lie outside the array."""

    def emit(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        address = builder.bitcast(_address(context, builder, call, args), pointer)
        builder.call(function, [address, flag(0), flag(3), flag(1)])
        return context.get_dummy_value()

    return types.none(array, types.int64), emit


@intrinsic
def fetch_add(typing: Context, cells: Type, index: Type, amount: Type) -> Typed:
    """Add to an int64 that threads share, and return its old value."""

    def emit(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
        address = _address(context, builder, call, args)
        return builder.atomic_rmw("add", address, args[2], "monotonic")

    return types.int64(cells, types.int64, types.int64), emit


@intrinsic
def peek(typing: Context, cells: Type, index: Type) -> Typed:
    """Read an int64 that another thread may change."""

    def emit(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
        return builder.load_atomic(_address(context, builder, call, args), "monotonic", 8)

    return types.int64(cells, types.int64), emit
