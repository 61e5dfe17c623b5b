"""What can go wrong in a game's or a strategy's code, and how to say so."""

import difflib
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any


def did_you_mean(word: str, valid: Iterable[str], likeness: float = 0.0) -> str:
    """The nearest valid word, as a clause to end a message with; "" if none has that likeness."""
    return _nearest(word, tuple(valid), likeness)


@lru_cache(maxsize=256)  # a misspelt name is met again at every point of a sweep
def _nearest(word: str, valid: tuple[str, ...], likeness: float) -> str:
    by_case = {name.lower(): name for name in valid}
    found = difflib.get_close_matches(word.lower()[:200], by_case, 1, likeness)
    return f"; did you mean {by_case[found[0]]!r}?" if found else ""


class CompileError(Exception):
    """A function that numba cannot compile."""

    def __init__(self, function: Callable[..., Any], line: int, reason: str) -> None:
        super().__init__(f"{function.__name__} cannot be compiled: {reason}")
        self.file = function.__code__.co_filename
        self.line = line


class IllegalMove(Exception):
    """A move that the rules do not allow here."""
