"""numba's pages of complaint, boiled down to a line number and a reason."""

import contextlib
import dis
import traceback
from collections.abc import Iterator, Sequence
from typing import Any

from numba.core.typing.npydecl import NumpyRulesInplaceArrayOperator

from simulator.errors import FRACTION, CompileError
from simulator.jit.explanations import explained, missing_field, misused
from simulator.jit.kernels import Kernel, is_shipped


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
