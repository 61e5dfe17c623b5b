"""What can go wrong in a game's or a strategy's code, and how to say so."""

import difflib
from collections.abc import Callable, Iterable
from functools import lru_cache
from types import CodeType
from typing import Any

_NEAR = 0.65  # "Nwe" is near "New", and "Agent" is not near "Event"
_MOST_CHOICES = 20
FRACTION = (
    "a fraction is stored where only a whole number fits; round it with round() or int(), "
    "or count in smaller units, such as half points"
)


def guess_or_choices(word: str, valid: Iterable[str]) -> str:
    """A clause to end a message with: the valid word that is near, or else what the choices are."""
    names = list(valid)
    listed = ", ".join(names[:_MOST_CHOICES]) + (", ..." if len(names) > _MOST_CHOICES else "")
    return did_you_mean(word, names) or (listed and f"; the choices are {listed}")


def did_you_mean(word: str, valid: Iterable[str], likeness: float = _NEAR) -> str:
    """The nearest valid word, as a clause to end a message with; "" if none is near."""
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
        self.function = function
        self.file = function.__code__.co_filename
        self.line = line


class PlayError(ValueError):
    """What a check in a user's compiled code found.

    Machine code is cached across moves of its file and edits to comments, so it knows only its
    place in a function's bytecode. The file and line are those of that function as now loaded.
    """

    loaded: dict[tuple[str, bytes], CodeType] = {}

    def __str__(self) -> str:
        reason, name, bytecode, offset = self.args
        code = self.loaded[name, bytecode]
        line = next(line for _, end, line in code.co_lines() if end > offset and line)
        return f"{code.co_filename}, line {line}: {reason}"


class TooManyCards(ValueError):
    """A card game's set-up brings more cards than there is room for."""


class IllegalMove(Exception):
    """A move that the rules do not allow here."""
