"""numba's pages of complaint, boiled down to a line number and a reason."""

import contextlib
import dis
import traceback
from collections.abc import Iterator, Sequence
from typing import Any

from numba.core.typing.npydecl import NumpyRulesInplaceArrayOperator

from simulator.errors import FRACTION, CompileError, guess_or_choices
from simulator.jit.explanations import explained
from simulator.jit.kernels import Kernel


@contextlib.contextmanager
def short_errors(function: Kernel, arguments: Sequence[Any]) -> Iterator[None]:
    code = function.__code__
    try:
        yield
    except CompileError:
        raise
    except KeyError as error:  # all that numba says of a field that a record lacks
        name = str(error.args[0])
        uses = (step.positions for step in dis.get_instructions(code) if step.argval == name)
        line = next((use.lineno for use in uses if use and use.lineno), code.co_firstlineno)
        others = [field for field in _fields(arguments) if field != name]
        reason = f"there is no field {name!r} there{guess_or_choices(name, others)}"
        raise CompileError(function, line, reason) from error
    except Exception as error:
        # Where numba itself trips, only the steps that it was taking know the line.
        steps = [frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__)]
        places: list[Any] = [getattr(each, "loc", None) for each in (error, *reversed(steps))]
        lines = (at.line for at in places if getattr(at, "filename", None) == code.co_filename)
        line = next(lines, code.co_firstlineno)
        if isinstance(steps[-1], NumpyRulesInplaceArrayOperator):  # as in `scores += 0.5`
            raise CompileError(function, line, FRACTION) from error
        raise CompileError(function, *explained(function, line, str(error))) from error


def _fields(kinds: Sequence[Any]) -> Iterator[str]:
    for kind in kinds:
        record = kind if hasattr(kind, "members") else getattr(kind, "dtype", None)
        for name, inner in getattr(record, "members", ()):
            yield from (name, *_fields([inner]))
