"""JSON Lines, answered one line at a time."""

import codecs
import io
import json
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, cast

import click

from experiments.files.errors import BadInput, BalanceError

_LONGEST_LINE = 1_000_000


def answer_each(stream: IO[bytes], name: str, answer: Callable[[Mapping[str, Any]], str]) -> int:
    """Print each line's answer as soon as it is read. Returns how many there were."""
    answers = 0
    for number, line in enumerate(lines_of(stream), 1):
        if line.strip():
            try:
                text = answer(_object(line))
            except BalanceError as error:
                joint = ", " if str(error).startswith("turn ") else ": "
                raise type(error)(f"{name}, line {number}{joint}{error}") from None
            click.echo(text)
            answers += 1
    return answers


def lines_of(stream: IO[bytes]) -> Iterator[str]:
    """However an editor or a shell saved them; files that were joined have a mark in mid-stream."""
    buffered = stream if hasattr(stream, "peek") else io.BufferedReader(cast(Any, stream))
    start = cast(Any, buffered).peek(2)
    utf16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = io.TextIOWrapper(cast(Any, buffered), "utf-16" if utf16 else "utf-8", errors="replace")
    while line := text.readline(_LONGEST_LINE):
        yield line.lstrip("\ufeff")


def _object(line: str) -> dict[str, Any]:
    if len(line) >= _LONGEST_LINE - 1:
        raise BadInput(f"it is longer than {_LONGEST_LINE:,} characters; put one on each line")
    cure = "each line must hold one whole JSON object, in { }"
    try:
        found = json.loads(line.rstrip())
    except json.JSONDecodeError as error:
        raise BadInput(f"it is not JSON ({error.msg}, column {error.colno}); {cure}") from None
    except (ValueError, RecursionError):
        raise BadInput(f"it is too large or too deeply nested to read; {cure}") from None
    if not isinstance(found, dict):
        raise BadInput(cure)
    return found
