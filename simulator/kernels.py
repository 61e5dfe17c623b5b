"""Kernels: plain Python functions that also run compiled, and hashes of all that they use."""

import ast
import dis
import hashlib
import linecache
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, EnumType
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

from simulator.records import Record, dtype_of

F = TypeVar("F", bound=Callable[..., Any])
Kernel = Callable[..., Any]


def kernel(function: F) -> F:
    """Mark a function that compiled code may call. From Python it runs as it is written.

    A function that is only called from its own package needs no mark, so users' files have none.
    """
    function.is_kernel = True  # type: ignore[attr-defined]
    return function


def reachable(*roots: Kernel) -> list[Kernel]:
    """The roots, and every kernel that they call, directly or not."""
    found = list(dict.fromkeys(roots))
    for caller in found:
        for _, value in uses(caller):
            if _is_kernel(value, caller) and value not in found:
                found.append(value)
    return found


def _is_kernel(value: object, caller: Kernel) -> bool:
    if not isinstance(value, FunctionType):
        return False
    same_package = str(value.__module__).split(".")[0] == caller.__module__.split(".")[0]
    wrapped = any(cell.cell_contents is value for cell in caller.__closure__ or ())
    return hasattr(value, "is_kernel") or same_package or wrapped


@cache
def uses(function: Kernel) -> list[tuple[str, Any]]:
    """The globals, module attributes and closure values that a function names."""
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    closure = dict(zip(function.__code__.co_freevars, cells, strict=True))
    return [*closure.items(), *_globals(function.__code__, function.__globals__)]


def _globals(code: CodeType, namespace: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    value = None
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            value = namespace.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = getattr(value, step.argval, None)
        elif step.opname != "EXTENDED_ARG":
            value = None
            if isinstance(step.argval, CodeType):
                yield from _globals(step.argval, namespace)
        if value is not None:
            yield step.argval, value


def cache_key(root: Kernel, *extras: object) -> str:
    """A hash of the loaded code and constants behind a kernel: any edit to them changes it."""
    bodies = (_bytecode(function.__code__) for function in reachable(root))
    return _digest([*bodies, *_constants(reachable(root)), *map(repr, extras)])


@cache
def signature(*roots: Kernel, extra: str = "") -> str:
    """Like `cache_key`, but the same on every Python and blind to comments and layout."""
    functions = reachable(*roots)
    return _digest([*map(_normal_source, functions), *_constants(functions), extra])[:16]


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()


def _bytecode(code: CodeType) -> str:
    constants = [_bytecode(c) if isinstance(c, CodeType) else _text(c) for c in code.co_consts]
    return repr((code.co_name, code.co_argcount, code.co_code, code.co_names, constants))


def _constants(functions: list[Kernel]) -> Iterator[str]:
    for function in functions:
        yield _text(function.__defaults__)
        for name, value in uses(function):
            is_kernel = _is_kernel(value, function)
            yield f"{name}={functions.index(value) if is_kernel else _text(value)}"


def _text(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple):
        return f"({','.join(map(_text, value))})"
    if isinstance(value, frozenset | set):
        return repr(sorted(map(_text, value)))
    if isinstance(value, type) and issubclass(value, Record):
        return repr(dtype_of(value).descr)
    if isinstance(value, Enum | EnumType):
        members = [value] if isinstance(value, Enum) else value.__members__.values()
        return _text([(member.name, member.value) for member in members])
    if isinstance(value, dict | list):
        return _text(tuple(value.items() if isinstance(value, dict) else value))
    if hasattr(value, "py_func"):  # a user's own @njit helper
        return cache_key(value.py_func)
    plain = isinstance(value, int | float | str | bytes | np.generic | None)
    return repr(value) if plain else getattr(value, "__name__", type(value).__name__)


@cache
def _normal_source(function: Kernel) -> str:
    """A kernel's syntax tree, less its docstring and annotations."""
    code = function.__code__
    source = function.__globals__.get("__source__")  # a user's file, as it was when loaded
    node = _definitions(code.co_filename, source or "".join(linecache.getlines(code.co_filename)))
    if code.co_firstlineno not in node:
        return _bytecode(code)
    definition = node[code.co_firstlineno]
    body = definition.body[1:] if ast.get_docstring(definition) else definition.body
    arguments = [argument.arg for argument in definition.args.args]
    return f"{arguments}{[_shape(statement) for statement in body]}"


@cache
def _definitions(name: str, source: str) -> dict[int, ast.FunctionDef]:
    """A file's functions by their first line, decorators counted."""
    nodes = (
        node for node in ast.walk(ast.parse(source, name)) if isinstance(node, ast.FunctionDef)
    )
    return {
        min([node.lineno, *(mark.lineno for mark in node.decorator_list)]): node for node in nodes
    }


def _shape(node: object) -> object:
    """A syntax tree without its empty fields, which differ between Python versions."""
    if isinstance(node, ast.AST):
        fields = [value for _, value in ast.iter_fields(node) if value is not None and value != []]
        return type(node).__name__, _shape(fields)
    return [_shape(item) for item in node] if isinstance(node, list) else node
