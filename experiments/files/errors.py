"""The errors that a user sees, and the reading of a file that may cause them."""

import logging
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from simulator.errors import did_you_mean

# The errors and warnings that a user sees, without a traceback.


log = logging.getLogger("balance")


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


# Reading a user's text files, however their editor saved them.


MAX_FILE_BYTES = 20_000_000
WESTERN = "cp1252"

_CLOSE_NAME = 0.75
_UNICODE = ("utf_8", "utf_16", "utf_32")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise BadInput(f"{path}: there is no such file{_neighbour(path)}") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"{path}: it cannot be read as a file ({reason})") from None
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{path}: it is over the file size limit of {MAX_FILE_BYTES // 10**6} MB")
    return data


def _neighbour(path: Path) -> str:
    """Names are compared without their ending, which would make any two look alike."""
    beside = (p for p in islice(path.parent.glob("*"), 1000) if p.suffix == path.suffix)
    close = [p.name for p in beside if did_you_mean(path.stem, [p.stem], _CLOSE_NAME)]
    return did_you_mean(path.name, close)


def read_text(path: Path) -> str:
    return decoded(str(path), read_bytes(path))[0]


def decoded(file: str, data: bytes, encoding: str = WESTERN, cure: str = "") -> tuple[str, str]:
    """The text, and the encoding that it was read in: Unicode if it is that, or the one given."""
    # With next to no sample, the first encoding that decodes every byte wins. How much a file
    # looks like prose is a poor guide: "Hex™" in UTF-8 scores better as Windows-1252.
    found = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=[encoding] if encoding.startswith("utf") else [*_UNICODE, encoding],
        preemptive_behaviour=False,
    ).best()
    # Some programs end a file with Ctrl-Z or pad it with zeros.
    if found is None or "\0" in (text := str(found).lstrip("\ufeff").rstrip("\x1a\0")):
        raise BadInput(
            f"{file}: it is not text in an encoding that is read; save it as UTF-8{cure}"
        )
    return text, found.encoding
