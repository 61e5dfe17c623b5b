"""Hashes of code: an exact one for the compiler's cache, and a portable one for stored runs."""

import ast
import hashlib
import linecache
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, EnumType
from functools import cache
from types import CodeType, FunctionType
from typing import Any, get_args, get_type_hints

import numpy as np

from simulator.jit.kernels import Kernel, is_shipped, reachable, uses
from simulator.jit.records import Record, dtype_of


def cache_key(root: Kernel, *extras: object) -> str:
    """A hash of the loaded code and constants behind a kernel: any edit to them changes it."""
    functions = reachable(root)
    marks = ((hasattr(f, "is_cold"), getattr(f, "lanes", 0)) for f in functions)
    bodies = (_bytecode(f.__code__) for f in functions)
    return _digest([*bodies, *_constants(functions, _exactly), *map(repr, [*marks, *extras])])


@cache
def signature(*roots: Kernel, extra: str = "") -> str:
    """A hash of a user's code, the same on every Python and blind to comments and layout.

    Shipped code has none: it may be moved and renamed, so it is judged by how it plays.
    """
    functions = reachable(*roots, skip=is_shipped)
    texts = [*map(_normal_source, functions), *_constants(functions, _portably), extra]
    return _digest(texts)[:16] if functions else ""


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode(errors="surrogatepass")).hexdigest()


def _bytecode(code: CodeType) -> str:
    constants = [
        _bytecode(each) if isinstance(each, CodeType) else _text(each, _exactly)
        for each in code.co_consts
    ]
    names = (code.co_name, code.co_names, code.co_varnames)
    return repr((names, code.co_argcount, code.co_code, constants))


def _constants(functions: list[Kernel], other: Callable[[Any], str]) -> Iterator[str]:
    for function in functions:
        yield _text((function.__defaults__, function.__kwdefaults__), other)
        for name, value in uses(function):
            is_listed = isinstance(value, FunctionType) and value in functions
            yield f"{name}={functions.index(value) if is_listed else _text(value, other)}"


def _text(value: Any, other: Callable[[Any], str]) -> str:
    """Plain data in full; any other value as `other` puts it."""
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, dict):
        return _text(list(value.items()), other)
    if isinstance(value, tuple | list):
        return f"{getattr(value, '_fields', '')}({','.join(_text(v, other) for v in value)})"
    if isinstance(value, frozenset | set):
        return repr(sorted(_text(member, other) for member in value))
    if isinstance(value, Enum | EnumType):
        members = [value] if isinstance(value, Enum) else value.__members__.values()
        return _text([(member.name, member.value) for member in members], other)
    plain = isinstance(value, int | float | str | bytes | slice | range | np.generic | None)
    return repr(value) if plain else other(value)


def _exactly(value: Any) -> str:
    """A value of an unknown kind must count, even if its kernel is then compiled every time."""
    if isinstance(value, type) and issubclass(value, Record):
        return repr(dtype_of(value).descr)
    if hasattr(value, "py_func"):  # a user's own @njit helper
        return cache_key(value.py_func)
    home = sys.modules.get(getattr(value, "__module__", None) or "")
    name = getattr(value, "__name__", None)
    return repr(value) if name is None else name + getattr(home, "__source__", "")


def _portably(value: Any) -> str:
    """Without paths, addresses and the layouts of our own records, which may all change."""
    if isinstance(value, type) and issubclass(value, Record) and not is_shipped(value):
        return repr([_field(value, name) for name in value.__annotations__])
    return signature(value.py_func) if hasattr(value, "py_func") else ""


def _field(record: type, name: str) -> object:
    """A record within a record may extend one of ours, so only its own fields count."""
    layout, kind = dtype_of(record)[name], get_type_hints(record)[name]
    while get_args(kind):
        (kind,) = get_args(kind)
    return name, layout.shape, _portably(kind) if layout.base.names else layout.base.str


@cache
def _normal_source(function: Kernel) -> str:
    """A kernel's syntax tree, less its docstring and annotations."""
    code = function.__code__
    source = function.__globals__.get("__source__")  # a user's file, as it was when loaded
    node = _definitions(code.co_filename, source or "".join(linecache.getlines(code.co_filename)))
    if code.co_firstlineno not in node:
        return _bytecode(code)
    return repr(_shape(node[code.co_firstlineno]))


def text_signature(source: str) -> str:
    """Of a whole file, and blind to comments and layout."""
    return _digest([ast.dump(ast.parse(source))])[:16]


def layout_signature(record: type[Record]) -> str:
    """Of the fields that a user declared."""
    return _portably(record)


def source_signature(source: str, function: str) -> str:
    """From a file's text alone, less the other functions that nothing in it names."""
    statements = [node for node in ast.parse(source).body if not _is_docstring(node)]
    unused = {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}
    used: list[ast.AST] = [ast.Name(function, ast.Load())]
    used += [node for node in statements if not isinstance(node, ast.FunctionDef)]
    for node in used:
        names = (name.id for name in ast.walk(node) if isinstance(name, ast.Name))
        used += [unused.pop(name) for name in names if name in unused]
    return _digest([repr(_shape(used))])[:16]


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
    """A syntax tree without docstrings, or empty fields, which differ between Python versions."""
    if isinstance(node, ast.FunctionDef):
        return [argument.arg for argument in node.args.args], _shape(node.args.defaults + node.body)
    if isinstance(node, ast.AST):
        fields = [value for _, value in ast.iter_fields(node) if value is not None and value != []]
        return type(node).__name__, _shape(fields)
    if isinstance(node, list):
        return [_shape(item) for item in node if not _is_docstring(item)]
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
