"""Why a function cannot be compiled, and how to write it, in a designer's words."""

import builtins
import inspect
import re
from collections.abc import Iterable
from dataclasses import is_dataclass
from types import ModuleType

from simulator.errors import did_you_mean, guess_or_choices
from simulator.jit.kernels import Kernel

_FOR_LOOP = "write it as a `for` loop"
_GENERAL = "keep to numbers, records, tuples, `if`, `for` and `while`"
_FIXED = "a record's fields hold numbers, and arrays of a fixed length"
# Each pattern is looked for in numba's complaint, in this order. Its groups fill the reason.
_REASONS = {
    r"yield in a closure": (
        "`(... for ...)`, as in any(...), all(...) or sum(...), cannot be compiled; " + _FOR_LOOP
    ),
    r"Cannot capture the non-constant value": f"a lambda cannot use local variables; {_FOR_LOOP}",
    r"STORE_GLOBAL": "it changes a global variable; keep all that changes in the state's records",
    r"IMPORT_NAME": "it has an `import`; move that to the top of the file",
    r"UNPACK_EX": "`*name` cannot gather the rest; take each item by its index",
    r"[Cc]ontext manager|'with' |exception_match|Exception matching": (
        "`with`, and `except` with a kind of error, cannot be compiled; test with `if` first"
    ),
    r"format spec|print\(\) function": "`print` takes only plain values, as in print('load', load)",
    r"Unknown attribute '(\w+)' of type (?:readonly )?(?:nested)?array": (
        "an array has a fixed length and no `{}`; keep a count beside it, and " + _FOR_LOOP
    ),
    r"Unknown attribute '(\w+)' of type \w*Tuple": "this tuple has no `{}`; " + _FOR_LOOP,
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'": (
        "`{1}.{0}` cannot be used in compiled code; " + _GENERAL
    ),
    r"Unknown attribute '(\w+)' of type (.+)": "it asks for `.{}` of {}, which has no such part",
    r"Cannot infer the type of variable '(\w+)": (
        "`{}` starts empty, and nothing tells what it will hold; start it with a value in it"
    ),
    r"Cannot unify (.+?) and (.+?) for ": (
        "a variable is {} in one case and {} in another; keep to one kind, with -1 for nothing"
    ),
    r"Can't unify return type|No conversion from .* for '\$\w*return": (
        "it must return the same kind of value on every path; return -1 for nothing"
    ),
    r"Cannot cast (.+?) to (nestedarray|array)": (
        "{0} is put in place of an array; fill the array instead, as in `row[0] = 1`"
    ),
    r"Cannot cast (.+?) to (.+?):": "{} is stored where {} belongs; " + _FIXED,
    r">>> (?:static_)?getitem\((?:Tuple|LiteralList)\(": (
        "a tuple that is looked up by a variable must hold one kind of value, all of one length"
    ),
    r">>> (?:static_)?[gs]etitem\(.*, float64[,)]": (
        "an index is a fraction; divide with // in place of /, or use int()"
    ),
    r">>> (?:static_)?setitem\((?:UniTuple|Tuple|readonly)": (
        "it changes a constant; keep all that changes in the state's records"
    ),
    r">>> (?:static_)?delitem\(": "an array has a fixed length, so `del` cannot shorten it",
    r">>> (?:static_)?[gs]etitem\((int64|float64|bool|none)": "[...] is used on {}",
    r"(\w+)\(\): ((?:missing|too many|got an|multiple) .*)": "in the call of {}, {}",
    r">>> \w+\((?:.*, )?none[,)]": "it is given None; does a function that it calls lack `return`?",
    r">>> (?:static_)?(\w+)\((.*)\)": "`{}` cannot be used on {}; " + _GENERAL,
    r"Invalid use of getiter with parameters \((.*)\)": "`for` cannot go through {}; use range()",
    r"Invalid use of (\w+) with parameters": "{} is called as if it were a function",
}
_KINDS = {
    r"(?:readonly )?(?:nested)?array\b": "an array",
    r"Record": "a record",
    r"(?:Literal\[int\]|u?int\d+)": "a whole number",
    r"float\d+": "a fraction",
    r"(?:Literal\[bool\]|bool)": "True or False",
    r"none|Optional": "None",
    r"unicode_type|Literal\[str\]": "text",
    r"(?:reflected )?list|LiteralList": "a list",
    r"\w*Tuple": "a tuple",
    r"\w*Dict": "a dict",
    r"Enum<": "an Enum (make it an IntEnum)",
}
_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "eq": "==", "ne": "!=", "lt": "<", "gt": ">"}
_GLOBAL = re.compile(
    r"Untyped global name '(\w+)'|variable '(\w+)' in globals|name '(\w+)' is not defined"
    r'|lowering "\S+ = global\((\w+):'
)


def explained(function: Kernel, line: int, complaint: str) -> tuple[int, str]:
    """The line at fault, and the reason."""
    complaint = re.sub(r"\x1b\[[0-9;]*m", "", complaint)
    if told := re.search(r"Raised from .* \((\d+)", complaint):  # where the error has no place
        line = int(told[1])
    if named := _GLOBAL.search(complaint):
        return line, _about_global(function, named[named.lastindex or 0])
    for pattern, reason in _REASONS.items():
        if found := re.search(pattern, complaint):
            return line, reason.format(*map(_in_words, found.groups()))
    return line, f"this line uses more of Python than can be compiled; {_GENERAL}"


def missing_field(name: str, fields: Iterable[str]) -> str:
    if name == "__call__":
        return "a record cannot be made by calling its class; write scratch(TheClass)"
    if name == "name":
        return (
            "compiled code gets no text, such as a `name`; give the sheet a column of numbers, "
            "yes and no, or an IntEnum, and test that"
        )
    hint = guess_or_choices(name, dict.fromkeys(field for field in fields if field != name))
    return f"there is no field {name!r} there{hint}"


def misused(ours: Kernel) -> str:
    arguments = ", ".join(inspect.signature(ours).parameters)
    return f"{ours.__name__} is given the wrong kind of value; it takes ({arguments})"


def _about_global(function: Kernel, name: str) -> str:
    if name not in function.__globals__:
        if hasattr(builtins, name):
            return f"Python's `{name}` cannot be used in compiled code; {_FOR_LOOP}, or do without"
        known = [*function.__globals__, *function.__code__.co_varnames]
        return f"`{name}` is not defined{did_you_mean(name, known)}"
    value = function.__globals__[name]
    items = value if isinstance(value, list | tuple) else [value]
    if any(is_dataclass(item) or isinstance(item, dict) for item in items if item is not value):
        kind = "holds dataclasses or dicts"
        cure = "make each a NamedTuple, in a tuple, or keep the list in a sheet"
    elif is_dataclass(value):
        kind, cure = "is a dataclass", "make it a NamedTuple or, if it changes, a Record"
    elif isinstance(value, dict):
        kind = "is a global dict"
        cure = f"number its keys from 0 and make it a tuple, as in {name} = (2, 3, 5)"
    elif isinstance(value, list | set):
        kind = f"is a global {type(value).__name__}"
        cure = f"make it a tuple, as in {name} = (2, 3, 5), or if it changes, an Array in the state"
    elif isinstance(value, tuple):
        kind, cure = "holds lists or other objects", "use only numbers and tuples inside it"
    elif callable(value) and not isinstance(value, type | ModuleType):
        kind, cure = "is a library's function, or a wrapped one", "write it as a plain function"
    else:
        kind, cure = "is a Python object", "use a number, a tuple, a NamedTuple or a Record"
    return f"`{name}` {kind}, which compiled code cannot use; {cure}"


def _in_words(text: str) -> str:
    """One of numba's types, or several between commas, as a designer would call them."""
    bare, before = text, ""
    while bare != before:  # a type's own brackets have commas too
        before, bare = bare, re.sub(r"\([^()]*\)|<iv=.*>", "", bare)
    kinds = [
        next((words for kind, words in _KINDS.items() if re.match(kind, part)), None)
        for part in bare.split(", ")
    ]
    is_type = all(kinds) and re.search(r"[\d(\[]|^(none|bool|unicode_type)$", text)
    return " and ".join(filter(None, kinds)) if is_type else _OPERATORS.get(text, text)
