"""A user's own Python files, loaded from their text under a private name."""

import ast
import builtins
import hashlib
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from experiments.files.errors import BadInput
from experiments.files.text import read_text

_IMPORTS = (
    ". A file of yours can import installed packages and the .py files beside it, "
    "as in `from helper import threshold`; an installed package wins over a file of its name"
)
_loading = threading.RLock()


@dataclass(frozen=True)
class UserFile:
    """Carries its text, so that a run folder or a worker on another machine needs no file."""

    path: str
    source: str
    helpers: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The text of each file beside it that it imports, directly or not, by module name."""

    @classmethod
    def read(cls, path: Path) -> "UserFile":
        source, helpers = read_text(path), {}
        names = list(_imported(source))
        for name in names:
            if name not in helpers and _is_helper(beside := path.parent / f"{name}.py"):
                helpers[name] = read_text(beside)
                names += _imported(helpers[name])
        return cls(str(path.absolute()), source, helpers)

    @property
    def paths(self) -> list[str]:
        return [self.path, *(self._helper(name).path for name in self.helpers)]

    @property
    def texts(self) -> list[str]:
        return [self.source, *self.helpers.values()]

    @property
    def imports(self) -> list[str]:
        return list(_imported(self.source))

    @property
    def module(self) -> ModuleType:
        name = "_balance_user_" + hashlib.sha256(repr(self).encode()).hexdigest()[:16]
        with _loading:
            return sys.modules.get(name) or self._load(name)

    def _load(self, name: str) -> ModuleType:
        module = sys.modules[name] = ModuleType(name)
        own_builtins = vars(builtins) | {"__import__": self._import}
        vars(module).update(__file__=self.path, __source__=self.source, __builtins__=own_builtins)
        try:
            exec(compile(self.source, self.path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            if isinstance(error, BadInput):  # a helper's own mistake
                raise
            reason = error.msg if isinstance(error, SyntaxError) else error
            place = place_of(error, self.paths) or self.path
            cure = _IMPORTS if isinstance(error, ImportError) else ""
            raise BadInput(f"{place}: {type(error).__name__}: {reason}{cure}") from None
        return module

    def _import(self, name: str, *rest: Any, **named: Any) -> ModuleType:
        """Helpers stay off `sys.path`, where two designs' `helper.py` would be taken for one."""
        return (
            self._helper(name).module if name in self.helpers else __import__(name, *rest, **named)
        )

    def _helper(self, name: str) -> "UserFile":
        return UserFile(
            str(Path(self.path).parent / f"{name}.py"), self.helpers[name], self.helpers
        )


def is_python(name: str) -> bool:
    return name.lower().endswith(".py")


def file_and_function(label: str) -> tuple[str, str] | None:
    """The two halves of a label such as `my_bots.py:hoarder`."""
    file, _, function = label.rpartition(":")
    return (file, function) if is_python(file) else None


def _imported(source: str) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # loading the file names the mistake
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def _is_helper(path: Path) -> bool:
    """An installed package wins over a file of the same name."""
    if "." in path.stem or not path.is_file():
        return False
    installed = find_spec(path.stem)
    return installed is None or Path(installed.origin or "").resolve() == path.resolve()


def place_of(error: BaseException, paths: list[str]) -> str | None:
    """The last line of one of these files that an error passed through."""
    if isinstance(error, SyntaxError) and error.filename in paths:
        return f"{error.filename}, line {error.lineno}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in paths]
    return f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else None


def start_of(function: Callable[..., object]) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


def raised_by(function: Callable[..., object], *arguments: object) -> Exception | None:
    """Only uncompiled code can tell on which line it failed, so a failed call is made again."""
    try:
        function(*arguments)
    except Exception as error:
        return error
    return None
