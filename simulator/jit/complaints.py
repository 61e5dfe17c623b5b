"""numba's pages of complaint, boiled down to a line number and a reason."""

import contextlib
import dis
import re
from collections.abc import Iterator, Sequence
from typing import Any

from simulator.errors import CompileError, guess_or_choices
from simulator.kernels import Kernel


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
        place: Any = getattr(error, "loc", None)
        inside = getattr(place, "filename", None) == code.co_filename
        line = place.line if inside else code.co_firstlineno
        raise CompileError(function, line, _reason(str(error))) from error


def _fields(kinds: Sequence[Any]) -> Iterator[str]:
    for kind in kinds:
        record = kind if hasattr(kind, "members") else getattr(kind, "dtype", None)
        for name, inner in getattr(record, "members", ()):
            yield from (name, *_fields([inner]))


def _reason(complaint: str) -> str:
    lines = re.sub(r"\x1b\[[0-9;]*m", "", complaint).splitlines()
    telling = (line.strip() for line in lines if line.strip() and not line.startswith("Failed in"))
    return re.sub(r"Record\(.*\)", "a record", next(telling, "numba gave no reason"))[:200]
