"""Whole-program compilation: many small kernels are translated, then optimised once, together.

Left to itself numba optimises and assembles each function again inside each of its callers.
"""

import contextlib
import dis
import inspect
import platform
import traceback
from collections.abc import Iterator, Sequence
from functools import cache
from types import FunctionType
from typing import Any

from llvmlite import binding as llvm
from numba import from_dtype
from numba.core import codegen, compiler, errors, typed_passes, types
from numba.core.compiler_machinery import register_pass
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.core.typing.npydecl import NumpyRulesInplaceArrayOperator
from numba.extending import lower_builtin

from simulator.errors import FRACTION, CompileError
from simulator.jit.compiler import checks
from simulator.jit.explanations import explained, missing_field, misused
from simulator.jit.kernels import Kernel, annotation_fault, is_shipped, reachable, uses
from simulator.jit.records import Record, dtype_of

# numba's pages of complaint, boiled down to a line number and a reason.


@contextlib.contextmanager
def short_errors(function: Kernel, arguments: Sequence[Any]) -> Iterator[None]:
    code = function.__code__
    try:
        yield
    except CompileError as error:
        if not is_shipped(error.function):
            raise
        if is_shipped(function):
            error.function = function  # the user knows only the kernel that they called
            raise
        raise CompileError(function, _line(function, error), misused(error.function)) from error
    except KeyError as error:  # all that numba says of a field that a record lacks
        name = str(error.args[0])
        uses = (step.positions for step in dis.get_instructions(code) if step.argval == name)
        line = next((use.lineno for use in uses if use and use.lineno), _line(function, error))
        raise CompileError(function, line, missing_field(name, _fields(arguments))) from error
    except Exception as error:
        line = _line(function, error)
        if isinstance(_steps(error)[-1], NumpyRulesInplaceArrayOperator):  # as in `scores += 0.5`
            raise CompileError(function, line, FRACTION) from error
        raise CompileError(function, *explained(function, line, str(error))) from error


def _steps(error: Exception) -> list[Any]:
    return [frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__)]


def _line(function: Kernel, error: Exception) -> int:
    """Where numba itself trips, only the steps that it was taking know the line."""
    code = function.__code__
    places: list[Any] = [getattr(each, "loc", None) for each in (error, *reversed(_steps(error)))]
    lines = (at.line for at in places if getattr(at, "filename", None) == code.co_filename)
    return next(lines, code.co_firstlineno)


def _fields(kinds: Sequence[Any]) -> Iterator[str]:
    for kind in kinds:
        record = kind if hasattr(kind, "members") else getattr(kind, "dtype", None)
        for name, inner in getattr(record, "members", ()):
            if name != "fork_bans":  # the engine's own
                yield from (name, *_fields([inner]))


_SMALL_KERNEL = 800  # bytes of bytecode; up to here a kernel is quicker as part of its caller
_declared: set[object] = set()
_in_progress: set[Kernel] = set()


def type_of(kind: type) -> Any:
    return types.int64 if kind is int else from_dtype(dtype_of(kind))


def options(function: Kernel) -> dict[str, bool]:
    """Every index is checked. Only a user's unmarked functions may allocate arrays and lists."""
    return {"boundscheck": True, "no_cfunc_wrapper": True, "_nrt": _is_users(function)}


def _is_users(function: Kernel) -> bool:
    return not hasattr(function, "is_kernel")


def renamed(function: Kernel, name: str) -> Kernel:
    """A copy under a name of its own, so that machine code loaded from the cache never clashes."""
    code, defaults = function.__code__, function.__defaults__
    copy = FunctionType(code, function.__globals__, name, defaults, function.__closure__)
    copy.__qualname__ = name
    vars(copy).update(vars(function))
    return copy


class _Translated(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A callee's code, kept only to be linked into its callers."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Program(codegen.JITCodeLibrary):  # type: ignore[misc]
    """An entry point with its callees, which are made private so that LLVM may inline them."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr and function.name.startswith("_ZN"):
                function.linkage = llvm.Linkage.internal
        super()._optimize_final_module()

    def finalize(self) -> None:
        """LLVM would turn some selects back into branches, which cards make unpredictable."""
        _turn_selects_into_branches("false")
        try:
            super().finalize()
        finally:
            _turn_selects_into_branches("true")


def _turn_selects_into_branches(setting: str) -> None:
    """The option holds for the whole process, but numba compiles one function at a time."""
    if platform.machine().lower() in ("x86_64", "amd64"):
        llvm.set_option("balance", f"-x86-cmov-converter={setting}")


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "balance_lowering"

    def lowering_class(self, context: Any, library: Any, about: Any, code: Any, **rest: Any) -> Any:
        kind = checks.Lowering if is_shipped(code.func_id.func) else checks.CheckedLowering
        return kind(context, library, about, code, **rest)


class _Pipeline(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        place = [step for step, _ in pipeline.passes].index(typed_passes.NativeLowering)
        pipeline.passes[place] = _LoweringPass, "lowering"
        pipeline.finalize()
        return [pipeline]


class WholeProgram(_Pipeline):
    def __init__(self, typing: Any, target: Any, _library: None, *rest: Any) -> None:
        library = _Program(target.codegen(), "program")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)


def declare_callees(root: Kernel) -> None:
    """Tell numba of every kernel and record class that the root uses."""
    for function in reachable(root):
        if reason := annotation_fault(function) or _outside_luck(function):
            raise CompileError(function, function.__code__.co_firstlineno, reason)
        if claim(function):
            _declare(function)
        for _, value in uses(function):
            if isinstance(value, type) and issubclass(value, Record) and claim(value):
                templates.infer_global(value, types.TypeRef(type_of(value)))


def claim(value: object) -> bool:
    """True the first time: numba must hear of each function and class once."""
    unclaimed = value not in _declared
    _declared.add(value)
    return unclaimed


def _outside_luck(function: Kernel) -> str:
    for _, value in uses(function):
        home = getattr(value, "__module__", None) or getattr(value, "__name__", "")
        if f"{home}.".startswith(("random.", "numpy.random.")):
            return "its random numbers would ignore the seed; use random_below(rng, n)"
    return ""


def _declare(function: Kernel) -> None:
    parameters = inspect.signature(function)

    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, args: Any, kws: Any) -> Any:
            try:
                bound = parameters.bind(*args, **kws)
            except TypeError as error:
                raise errors.TypingError(f"{function.__name__}(): {error}") from None
            given = (
                bound.arguments.get(name, types.Omitted(parameter.default))
                for name, parameter in parameters.parameters.items()
            )
            arguments = tuple(map(_widened, given))
            signature = _translate(function, arguments).signature
            return signature.replace(args=arguments, pysig=parameters)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = _translate(function, signature.args)
        context.add_linking_libs([result.library])
        if checks.PLAYERS in result.fndesc.args:
            values = (*values, checks.players_in(builder))
        return context.call_internal(builder, result.fndesc, result.signature, values)

    templates.infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(lower)


def _widened(argument: Any) -> Any:
    """All whole numbers pass as int64, so that each kernel is translated once."""
    return types.int64 if isinstance(argument, types.Integer) else types.unliteral(argument)


@cache
def _translate(function: Kernel, arguments: tuple[Any, ...]) -> Any:
    if function in _in_progress:
        raise CompileError(
            function, function.__code__.co_firstlineno, "it calls itself; use a loop"
        )
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.boundscheck = True
    flags.nrt = _is_users(function)
    is_small = len(function.__code__.co_code) <= _SMALL_KERNEL
    flags.forceinline = is_small and not hasattr(function, "is_cold")
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _Translated(target.codegen(), function.__name__)
    _in_progress.add(function)
    try:
        with short_errors(function, arguments):
            code = compiler.run_frontend(function)
            if not is_shipped(function) and not code.is_generator:
                code.arg_names = (*code.arg_names, checks.PLAYERS)
                code.arg_count += 1
                arguments += (types.int64,)
            result = _Pipeline(typing, target, library, arguments, None, flags, {}).compile_ir(code)
    finally:
        _in_progress.remove(function)
    library.finalize()
    return result
