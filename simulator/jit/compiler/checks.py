"""Checks that are added to code as it is compiled, where numba would go wrong in silence."""

import operator
import sys
from contextlib import suppress
from typing import Any

import numpy as np
from llvmlite import ir as llvm_ir
from numba.core import analysis, cgutils, ir, ir_utils, lowering, types

from simulator.errors import FRACTION, CompileError, PlayError
from simulator.jit.primitives import scratch
from simulator.jit.records import IN_USE, ROUNDING, size_fault

# Passes a kernel's marks on to LLVM. They change its speed, and never its result.


class HintedLowering(lowering.Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        function = self.func_ir.func_id.func
        if hasattr(function, "is_cold"):
            self.function.attributes.add("noinline")
        self._lanes = getattr(function, "lanes", 0)

    def lower_block(self, block: Any) -> None:
        super().lower_block(block)
        if self._lanes and self._goes_round_again(block):
            self.builder.block.terminator.set_metadata("llvm.loop", self._loop_hint())

    def _goes_round_again(self, block: Any) -> bool:
        loops = analysis.compute_cfg_from_blocks(self.blocks).loops().values()
        return any(
            loop.header in block.terminator.get_targets()
            and any(self.blocks[label] is block for label in loop.body)
            for loop in loops
        )

    def _loop_hint(self) -> Any:
        """LLVM knows a loop's hints by their naming themselves first."""
        width = ["llvm.loop.vectorize.width", llvm_ir.IntType(32)(self._lanes)]
        hint = llvm_ir.MDValue(self.module, [], name=str(len(self.module.metadata)))
        hint.operands = hint, self.module.add_metadata(width)
        return hint


PLAYERS = "$players"  # a last argument that each of a user's functions is given, unseen

_BY_SEAT = {"scores": "to_move", "seats": "table"}  # each array, and a field of its record
_EMPTY_SEAT = (
    "a negative index counts back from the end of `{}`, to a seat where nobody plays; "
    "the seat before is `(seat - 1) % rules.players`"
)


def players_in(builder: Any) -> Any:
    """The number of players, as the function that is being compiled knows it."""
    given: tuple[Any, dict[str, Any]] = getattr(builder, "given", (None, {}))
    context, arguments = given
    if PLAYERS in arguments:
        return arguments[PLAYERS][1]
    kind, rules = arguments.get("rules", (None, None))
    if "players" not in getattr(kind, "fields", ()):
        return cgutils.intp_t(sys.maxsize)  # unknown, so no seat counts as empty
    players = context.get_getattr(kind, "players")(context, builder, kind, rules, "players")
    return context.cast(builder, players, kind.typeof("players"), types.int64)


class Lowering(HintedLowering):
    """For every kernel, and for no other code that numba compiles."""

    def pre_lower(self) -> None:
        super().pre_lower()
        if not self.generator_info:
            typed = zip(self.fndesc.argtypes, self.fnargs, strict=True)
            self.builder.given = self.context, dict(zip(self.fndesc.args, typed, strict=True))

    def lower_expr(self, kind: Any, expr: Any) -> Any:
        value = super().lower_expr(kind, expr)
        owner = self.typeof(expr.value.name) if expr.op == "getattr" else None
        if not isinstance(owner, types.Record) or expr.attr + IN_USE not in owner.fields:
            return value
        # `len`, loops and the check of bounds all go by the shape, so they see the part in use.
        context, builder, count = self.context, self.builder, expr.attr + IN_USE
        record = self.loadvar(expr.value.name)
        array = context.make_array(kind)(context, builder, value)
        array.nitems = context.get_getattr(owner, count)(context, builder, owner, record, count)
        array.shape = cgutils.pack_array(builder, [array.nitems])
        return array._getvalue()

    def lower_getitem(self, kind: Any, expr: Any, array: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(kind, expr, array, index, self._unsigned(signature))

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(array, index, value, self._unsigned(signature))

    def _unsigned(self, signature: Any) -> Any:
        """In our own kernels a negative index is out of bounds, which is stricter and quicker."""
        array, index, *rest = signature.args
        is_field = isinstance(array, types.NestedArray) and isinstance(index, types.Integer)
        if is_field and hasattr(self.func_ir.func_id.func, "is_kernel"):
            return signature.replace(args=(array, types.uint64, *rest))
        return signature


class CheckedLowering(Lowering):
    """For a user's functions."""

    def lower_inst(self, inst: Any) -> None:
        if isinstance(inst, ir.SetAttr):
            self._check_store(self.fndesc.calltypes[inst].args[1], inst.value)
        elif isinstance(inst, ir.SetItem | ir.StaticSetItem):
            target = self.typeof(inst.target.name)
            if isinstance(target, types.Record):
                field = inst.index
                target = target.typeof(field if field in target.fields else [*target.fields][field])
            self._check_seat(inst.target, getattr(inst, "index_var", inst.index))
            self._check_store(target, inst.value)
        elif isinstance(inst, ir.Assign) and isinstance(inst.value, ir.Expr):
            self._check_expression(inst.value)
        super().lower_inst(inst)

    def _check_expression(self, expr: Any) -> None:
        # An index of OVER is often read and ignored, so only a seat counted backwards is checked.
        if expr.op == "getitem" and self._source(expr.index, "fn") in (operator.sub, operator.isub):
            self._check_seat(expr.value, expr.index)
        elif expr.op == "call":
            callee = self.typeof(expr.func.name)
            function = getattr(callee, "typing_key", None)
            if function is scratch:
                if fault := size_fault(self.fndesc.calltypes[expr].return_type.dtype):
                    raise CompileError(
                        self.func_ir.func_id.func, self.loc.line, f"a record {fault}"
                    )
            elif hasattr(function, "takes_whole_numbers"):
                for value in [*expr.args, *dict(expr.kws).values()]:
                    self._check_store(types.int64, value)
            elif self._source(expr.func, "attr") in ("fill", "append") and expr.args:
                self._check_store(getattr(callee, "this", None), expr.args[0])

    def _check_store(self, target: Any, value: Any) -> None:
        kind = self.typeof(value.name)
        if _holds(target, types.Integer) and _holds(kind, types.Float):
            self._check_whole(kind, self.loadvar(value.name))

    def _check_whole(self, kind: Any, value: Any) -> None:
        if isinstance(kind, types.BaseTuple):
            for each in zip(kind, cgutils.unpack_tuple(self.builder, value), strict=True):
                self._check_whole(*each)
        elif _holds(kind, types.Float):
            test = _is_whole if isinstance(kind, types.Float | types.Optional) else _are_whole
            whole = self.context.compile_internal(self.builder, test, types.boolean(kind), [value])
            self._refuse_if(self.builder.not_(whole), FRACTION)

    def _check_seat(self, array: Any, index: Any) -> None:
        name = self._source(array, "attr")
        if name not in _BY_SEAT or not isinstance(index, ir.Var):
            return
        owner, kind = self.typeof(self._source(array, "value").name), self.typeof(index.name)
        if _BY_SEAT[name] in getattr(owner, "fields", ()) and isinstance(kind, types.Integer):
            builder, length = self.builder, cgutils.intp_t(owner.typeof(name).shape[0])
            place = self.context.cast(builder, self.loadvar(index.name), kind, types.int64)
            with cgutils.if_unlikely(builder, cgutils.is_neg_int(builder, place)):
                empty = builder.icmp_signed(">=", builder.add(place, length), players_in(builder))
                self._refuse_if(empty, _EMPTY_SEAT.format(name))

    def _source(self, variable: Any, part: str) -> Any:
        """A part of the one expression that gives a variable its value, or None."""
        with suppress(ir_utils.GuardException, AttributeError, KeyError):
            return getattr(ir_utils.get_definition(self.func_ir, variable), part)

    def _refuse_if(self, condition: Any, reason: str) -> None:
        code = self.func_ir.func_id.code
        start = next((start for start, _, line in code.co_lines() if line == self.loc.line), 0)
        with cgutils.if_unlikely(self.builder, condition):
            self.return_exception(PlayError, (reason, code.co_name, code.co_code, start))


def _holds(kind: Any, number: type) -> bool:
    """Whether a value is such a number, or is an array, a list or a tuple with one in it."""
    if isinstance(kind, types.BaseTuple):
        return any(_holds(each, number) for each in kind)
    if isinstance(kind, types.Optional):
        return _holds(kind.type, number)
    return isinstance(kind.dtype if isinstance(kind, types.Array | types.List) else kind, number)


def _is_whole(value: Any) -> Any:
    return abs(value - np.trunc(value + 0.0)) < ROUNDING


def _are_whole(values: Any) -> Any:
    return (np.abs(np.asarray(values)) % 1 < ROUNDING).all()
