"""The machine form of each function in `simulator.jit.vectors`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types

from simulator.jit import vectors
from simulator.jit.compiler.intrinsics import define
from simulator.jit.kernels import Kernel
from simulator.jit.vectors import WIDTH

_LANE = ir.IntType(32)
_FLOATS, _WHOLES = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(_LANE, WIDTH)


def install() -> None:
    _define_update(vectors.add_scaled, lambda b, old, x, k: b.fadd(old, b.fmul(x, k)))
    _define_update(vectors.add_product, _add_product)
    _define_update(vectors.add_to_tally, _add_to_tally)
    _define_update(vectors.keep_where_positive, _keep_where_positive)
    define(vectors.positive_bits, _positive_bits)
    define(vectors.total, _total, returns=lambda _: types.float64)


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
    """Adding 1.5 x 2^23 to a float leaves its nearest whole number in the low bits."""
    shift = _FLOATS([1.5 * 2**23] * WIDTH)
    shifted = builder.bitcast(builder.fadd(builder.fmul(source, factor), shift), _WHOLES)
    return builder.add(old, builder.sub(shifted, builder.bitcast(shift, _WHOLES)))


def _keep_where_positive(builder: Any, _old: Any, source: Any, test: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, _FLOATS(None)), source, _FLOATS(None))


def _positive_bits(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    numbers = _as_vector(context, builder, signature.args[0], values[0])
    return builder.bitcast(builder.fcmp_ordered(">", numbers, _FLOATS(None)), ir.IntType(WIDTH))


def _total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    numbers = _as_vector(context, builder, signature.args[0], values[0])
    while half := numbers.type.count // 2:
        lanes = (ir.VectorType(_LANE, half)([*range(start, start + half)]) for start in (0, half))
        numbers = builder.fadd(*(builder.shuffle_vector(numbers, numbers, each) for each in lanes))
    return builder.fpext(builder.extract_element(numbers, _LANE(0)), ir.DoubleType())
