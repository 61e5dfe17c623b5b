"""The machine form of each function in `simulator.jit.primitives`."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types, typing
from numba.core.imputils import impl_ret_borrowed
from numba.extending import lower_builtin, type_callable

from simulator.jit import primitives
from simulator.jit.compiler.linking import claim
from simulator.jit.kernels import Kernel
from simulator.jit.primitives import (
    WIDTH,
    add_product,
    add_scaled,
    add_tally,
    add_to_tally,
    differing_bits,
    keep_where_positive,
    positive_bits,
    total,
)

_WORD = ir.IntType(64)
_ZERO_IS_DEFINED = ir.IntType(1)(0)


def install() -> None:
    define(primitives.count_bits, lambda _c, builder, _s, values: builder.ctpop(values[0]))
    define(primitives.lowest_bit, _lowest_bit)
    define(primitives.highest_bit, _highest_bit)
    define(primitives.wrapping_add, lambda _c, builder, _s, values: builder.add(*values))
    define(primitives.either, _either)
    define(primitives.places_of, _places_of, returns=_if_wide_enough)
    define(primitives.of_one_type, _of_one_type, returns=_widest_type)
    define(primitives.mix, _mix)
    define(primitives.scratch, _scratch, returns=lambda record: record.instance_type)
    define(primitives.uncleared, _uncleared, returns=lambda record: record.instance_type)
    define(primitives.scratch_like, _scratch, returns=lambda record: record)
    define(primitives.copy_record, _copy, returns=lambda a, b: types.none if a == b else None)
    define(primitives.clear_record, _clear, returns=lambda _: types.none)
    define(primitives.checksum, _checksum)
    define(primitives.word_at, _word_at)
    define(primitives.call, _call)


def define(
    function: Kernel,
    lower: Callable[..., Any],
    returns: Callable[..., Any] = lambda *_: types.int64,
) -> None:
    def typer(*arguments: Any) -> Any:
        result = returns(*arguments)
        wide = (types.int64 if isinstance(each, types.Integer) else each for each in arguments)
        return None if result is None else typing.signature(result, *wide)

    # As many parameters as there are arguments, so that numba does not gather them in a tuple.
    parameters = [Parameter(f"_{n}", Parameter.POSITIONAL_ONLY, default=None) for n in range(8)]
    typer.pysig = Signature(parameters)  # type: ignore[attr-defined]
    claim(function)
    type_callable(function)(lambda _context: typer)
    lower_builtin(function, types.VarArg(types.Any))(lower)


def _lowest_bit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.cttz(values[0], _ZERO_IS_DEFINED)


def _highest_bit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.sub(_WORD(63), builder.ctlz(values[0], _ZERO_IS_DEFINED))


def _either(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    chosen = builder.select(*values)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


def _if_wide_enough(card: Any, cards: Any) -> Any:
    """`places_of` has no bounds check, so it compiles only where it needs none."""
    fits = cards.dtype == types.int16 and cards.shape >= (primitives.VECTOR_CARDS,)
    return types.int64 if fits else None


def _places_of(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    count, card = primitives.VECTOR_CARDS, ir.IntType(16)
    cards = context.make_array(signature.args[1])(context, builder, values[1]).data
    lanes = ir.VectorType(card, count)
    first = builder.insert_element(lanes(None), builder.trunc(values[0], card), _WORD(0))
    wanted = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), count)(None))
    held = builder.load(builder.bitcast(cards, lanes.as_pointer()), align=2)
    same = builder.bitcast(builder.icmp_signed("==", held, wanted), ir.IntType(count))
    return builder.zext(same, _WORD)


def _widest_type(row: Any) -> Any:
    """For a tuple of numbers, one whose numbers are all whole or all fractions."""
    if not isinstance(row, types.BaseTuple):
        return row
    has_fraction = any(isinstance(each, types.Float) for each in row)
    return types.UniTuple(types.float64 if has_fraction else types.int64, len(row))


def _of_one_type(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    given, wanted = signature.args[0], signature.return_type
    if not isinstance(given, types.BaseTuple):
        return impl_ret_borrowed(context, builder, given, values[0])
    numbers = []
    for number, kind in zip(cgutils.unpack_tuple(builder, values[0]), given, strict=True):
        stored = kind.dtype if isinstance(kind, types.IntEnumMember) else kind
        numbers.append(context.cast(builder, number, stored, wanted.dtype))
    return context.make_tuple(builder, wanted, numbers)


def _mix(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (word,) = values
    for shift, factor in primitives.MIX_STEPS:
        word = builder.mul(builder.xor(word, builder.lshr(word, _WORD(shift))), _WORD(factor))
    return word


def _uncleared(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    with builder.goto_entry_block():
        space = builder.alloca(context.get_data_type(signature.return_type))
        space.align = 8
    return space


def _scratch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    space = _uncleared(context, builder, signature, values)
    cgutils.memset(builder, space, _WORD(signature.return_type.size), 0)
    return space


def _copy(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    target, source = values
    cgutils.raw_memmove(builder, target, source, _WORD(signature.args[0].size), 1)
    return context.get_dummy_value()


def _clear(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cgutils.memset(builder, values[0], _WORD(signature.args[0].size), 0)
    return context.get_dummy_value()


def _checksum(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    words = builder.bitcast(values[0], _WORD.as_pointer())
    total = cgutils.alloca_once_value(builder, _WORD(0))
    with cgutils.for_range(builder, _WORD(signature.args[0].size // 8)) as loop:
        word = builder.load(builder.gep(words, [loop.index]), align=1)
        weight = builder.add(builder.shl(loop.index, _WORD(1)), _WORD(1))
        builder.store(builder.add(builder.load(total), builder.mul(word, weight)), total)
    return builder.load(total)


def _word_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    last = _WORD(signature.args[0].size // 8 - 1)
    place = builder.select(builder.icmp_unsigned("<", values[1], last), values[1], last)
    return builder.load(builder.gep(builder.bitcast(values[0], _WORD.as_pointer()), [place]))


def _call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Call as numba would, so that the callee's exceptions reach Python."""
    convention, arguments = context.call_conv, signature.args[1:]
    kind = convention.get_function_type(types.int64, arguments)
    callee = builder.inttoptr(values[0], kind.as_pointer())
    status, result = convention.call_function(builder, callee, types.int64, arguments, values[1:])
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


# Arithmetic on whole vectors.


_LANE = ir.IntType(32)
_FLOATS, _WHOLES = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(_LANE, WIDTH)


def install_vectors() -> None:
    _define_update(add_scaled, lambda b, old, x, k: b.fadd(old, b.fmul(x, k)))
    _define_update(add_product, _add_product)
    _define_update(add_to_tally, _add_to_tally)
    _define_update(add_tally, lambda b, old, x, k: b.fadd(old, b.fmul(b.sitofp(x, _FLOATS), k)))
    _define_update(keep_where_positive, _keep_where_positive)
    define(positive_bits, _positive_bits)
    define(differing_bits, _differing_bits)
    define(total, _total, returns=lambda _: types.float64)


def _define_update(function: Kernel, new_value: Callable[..., Any]) -> None:
    """`new_value` gets the builder and every argument as a vector, and its result is stored."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        typed = zip(signature.args, values, strict=True)
        result = new_value(builder, *(_as_vector(context, builder, *each) for each in typed))
        builder.store(result, builder.bitcast(values[0], result.type.as_pointer()), align=4)
        return context.get_dummy_value()

    define(function, lower, returns=lambda *_: types.none)


def _as_vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Record):
        lanes = _FLOATS if kind.typeof("of").dtype == types.float32 else _WHOLES
        return builder.load(builder.bitcast(value, lanes.as_pointer()), align=4)
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(None), number, _LANE(0))
    return builder.shuffle_vector(first, first, _WHOLES(None))


def _add_product(builder: Any, old: Any, first: Any, second: Any, factor: Any) -> Any:
    return builder.fadd(old, builder.fmul(builder.fmul(first, second), factor))


def _add_to_tally(builder: Any, old: Any, source: Any, factor: Any) -> Any:
    rint = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_FLOATS, [_FLOATS]), f"llvm.rint.v{WIDTH}f32"
    )
    rounded = builder.call(rint, [builder.fmul(source, factor)])
    return builder.add(old, builder.fptosi(rounded, _WHOLES))


def _keep_where_positive(builder: Any, _old: Any, source: Any, test: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, _FLOATS(None)), source, _FLOATS(None))


def _positive_bits(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    numbers = _as_vector(context, builder, signature.args[0], values[0])
    return builder.bitcast(builder.fcmp_ordered(">", numbers, _FLOATS(None)), ir.IntType(WIDTH))


def _differing_bits(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    typed = zip(signature.args, values, strict=True)
    first, second = (_as_vector(context, builder, *each) for each in typed)
    return builder.bitcast(builder.icmp_signed("!=", first, second), ir.IntType(WIDTH))


def _total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    numbers = _as_vector(context, builder, signature.args[0], values[0])
    while half := numbers.type.count // 2:
        lanes = (ir.VectorType(_LANE, half)([*range(start, start + half)]) for start in (0, half))
        numbers = builder.fadd(*(builder.shuffle_vector(numbers, numbers, each) for each in lanes))
    return builder.fpext(builder.extract_element(numbers, _LANE(0)), ir.DoubleType())
