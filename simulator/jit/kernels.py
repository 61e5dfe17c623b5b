"""Kernels: plain Python functions that also run compiled, and what each of them uses."""

import dis
import inspect
import re
from collections.abc import Callable, Iterator
from functools import cache
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, TypeVar

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])
Kernel = Callable[..., Any]


def kernel(function: F) -> F:
    """Mark a function that compiled code may call. From Python it runs as it is written.

    A function in a user's file, or only called from its own package, needs no mark.
    """
    function.is_kernel = True  # type: ignore[attr-defined]
    return function


def cold(function: F) -> F:
    """Mark a kernel that seldom runs. It is compiled apart, so that its callers stay small."""
    function.is_cold = True  # type: ignore[attr-defined]
    return kernel(function)


def in_lanes(count: int) -> Callable[[F], F]:
    """Mark a kernel whose loop should run so many rounds at once, however narrow the registers."""

    def marked(function: F) -> F:
        function.lanes = count  # type: ignore[attr-defined]
        return kernel(function)

    return marked


def takes_whole_numbers(function: F) -> F:
    """Mark a kernel that stores its arguments, so that a user's fraction is refused, not cut."""
    function.takes_whole_numbers = True  # type: ignore[attr-defined]
    return function


def plainly(function: F) -> F:
    """For plain Python to raise where compiled code does: numpy only warns of a division by 0."""

    def write(fault: str) -> None:
        if re.search("(zero|value) .* scalar .*(divide|remainder|divmod)", fault):
            raise ZeroDivisionError("division by zero")

    return np.errstate(all="log", call=SimpleNamespace(write=write))(function)


def annotation_fault(function: Kernel) -> str:
    """From Python 3.14 an annotation is worked out only when it is asked for, and may fail then."""
    try:
        inspect.signature(function)
    except Exception as error:
        return f"in an annotation, {error}; import what it names, or delete it"
    return ""


def reachable(*roots: Kernel, skip: Callable[[object], bool] = lambda _: False) -> list[Kernel]:
    """The roots, and every kernel that they call, directly or not."""
    found = [root for root in dict.fromkeys(roots) if not skip(root)]
    for caller in found:
        for _, value in uses(caller):
            if _is_kernel(value, caller) and value not in found and not skip(value):
                found.append(value)
    return found


def _is_kernel(value: object, caller: Kernel) -> bool:
    if not isinstance(value, FunctionType):
        return False
    wrapped = any(cell.cell_contents is value for cell in caller.__closure__ or ())
    marked = hasattr(value, "is_kernel") or "__source__" in value.__globals__
    return marked or wrapped or _package(value) == _package(caller)


def _package(value: object) -> str:
    return str(getattr(value, "__module__", "")).partition(".")[0]


def is_shipped(value: object) -> bool:
    return _package(value) in ("simulator", "strategies")


@cache
def uses(function: Kernel) -> list[tuple[str, Any]]:
    """The globals, module attributes and closure values that a function names.

    They are sorted, because their order in the bytecode differs between Pythons.
    """
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    closure = dict(zip(function.__code__.co_freevars, cells, strict=True))
    return sorted((dict(_globals(function.__code__, function.__globals__)) | closure).items())


def _globals(code: CodeType, namespace: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    name, value = "", None
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            name, value = step.argval, namespace.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            name, value = f"{name}.{step.argval}", getattr(value, step.argval, None)
        elif step.opname != "EXTENDED_ARG":
            value = None
            if isinstance(step.argval, CodeType):
                yield from _globals(step.argval, namespace)
        if value is not None:
            yield name, value
