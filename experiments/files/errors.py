"""The errors and warnings that a user sees, without a traceback."""

import logging
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

log = logging.getLogger("balance")


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)


@contextmanager
def messages_printed() -> Iterator[None]:
    """Progress and warnings go to standard error, and nowhere else."""
    handler = _Messages()
    level, log.propagate = log.level, False
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
        log.propagate = True


class BalanceError(Exception):
    """Something went wrong that the message explains."""

    exit_status = 1


class BadInput(BalanceError):
    """Every mistake found, each naming its place and its cure."""

    exit_status = 2

    def __init__(self, *mistakes: str) -> None:
        super().__init__(*dict.fromkeys(mistakes))

    @property
    def mistakes(self) -> tuple[str, ...]:
        return self.args

    def __str__(self) -> str:
        return "\n".join(self.mistakes)


class BadFolder(BadInput):
    """A run cannot go in its folder, which no edit of the design will cure."""


class Mistakes(list[str]):
    """Gathers mistakes, so that the user hears of all at once."""

    @contextmanager
    def gathered(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            self.extend(f"{place}: {text}" if place else text for text in error.mistakes)

    def raise_any(self) -> None:
        if self:
            raise BadInput(*self)


_WANTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "list_type": "a list in square brackets",
    "tuple_type": "a list in square brackets",
    "dict_type": "a table of names and values",
    "model_type": "a table of names and values",
    "greater_than_equal": "at least {ge:,}",
    "less_than_equal": "at most {le:,}",
    "literal_error": "{expected}",
}


def explain(error: Mapping[str, Any], valid_names: Iterable[str] = ()) -> str:
    """One of pydantic's errors in plain words, without its place."""
    from simulator.errors import guess_or_choices  # `--help` imports this module, and must not wait

    kind, given = error["type"], shown(error["input"])
    if kind == "extra_forbidden":
        return f"there is no such name{guess_or_choices(str(error['loc'][-1]), valid_names)}"
    if kind == "missing":
        return "a value is missing here"
    if kind not in _WANTED:
        return str(error["msg"]).removeprefix("Value error, ")
    wanted = _WANTED[kind].format(**error.get("ctx", {}))
    return f"must be {wanted}, not {given}"


def shown(value: object) -> str:
    """A value as the user would have typed it, cut short if it is long."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
