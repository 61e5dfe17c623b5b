"""A user's own Python files, loaded from their text under a private name."""

import hashlib
import sys
import threading
import traceback
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from experiments.errors import BadInput
from experiments.text import read_text

_loading = threading.RLock()


@dataclass(frozen=True)
class UserFile:
    """Carries its text, so that a run folder or a worker on another machine needs no file."""

    path: str
    source: str

    @classmethod
    def read(cls, path: Path) -> "UserFile":
        return cls(str(path.absolute()), read_text(path))

    @property
    def module(self) -> ModuleType:
        name = "_balance_user_" + hashlib.sha256(repr(self).encode()).hexdigest()[:16]
        with _loading:
            return sys.modules.get(name) or self._load(name)

    def _load(self, name: str) -> ModuleType:
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(__file__=self.path, __source__=self.source)
        try:
            exec(compile(self.source, self.path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            reason = error.msg if isinstance(error, SyntaxError) else error
            place = place_of(error, [self.path]) or self.path
            raise BadInput(f"{place}: {type(error).__name__}: {reason}") from None
        return module


def place_of(error: BaseException, paths: list[str]) -> str | None:
    """The last line of one of these files that an error passed through."""
    if isinstance(error, SyntaxError) and error.filename in paths:
        return f"{error.filename}, line {error.lineno}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in paths]
    return f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else None
