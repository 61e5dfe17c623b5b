"""What several commands share: their options, and reading JSON Lines."""

import codecs
import io
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar, cast

import click

from experiments.files.errors import BadInput, BalanceError
from reports.shell import pasteable

if TYPE_CHECKING:
    from experiments.running.backends import Workers
    from experiments.setup.experiment_file import Changes
    from experiments.setup.study import Study


# The options that several commands share, and what is done with them.


F = TypeVar("F", bound=Callable[..., Any])


def _help(text: str, metavar: str) -> dict[str, Any]:
    return {"help": text, "metavar": metavar}


def _names(text: str) -> dict[str, Any]:
    def joined(_context: object, _option: object, lists: tuple[str, ...]) -> list[str] | None:
        return [name.strip() for names in lists for name in names.split(",")] or None

    return {"multiple": True, "callback": joined, **_help(text, "A,B")}


_OPTIONS = {
    "out": {
        "type": click.Path(path_type=Path),
        **_help("Where to write; by default in runs/.", "DIR"),
    },
    "games": {"type": int, **_help("Games for each point.", "N")},
    "seed": {"type": int, **_help("The same seed gives the same games.", "N")},
    "strategies": _names("Who plays. A shorter list repeats to fill the seats."),
    "against": _names("Find the best reply to this field."),
    "set": {"multiple": True, **_help("Set a rule. Repeatable.", "KEY=VALUE")},
    "vary": {
        "multiple": True,
        **_help("Try each value, or a range such as 60..100:5. Repeatable.", "KEY=V1,V2"),
    },
    "sample": {"type": int, **_help("Play N points spread over what is varied, not all.", "N")},
    "ask": _names("Questions to answer by experiment; `all`, or `none`."),
    "precision": {
        "multiple": True,
        **_help("Play until a figure is known to this error. Repeatable.", "FIGURE=ERROR"),
    },
    "effort": {"type": float, **_help("How long learned trains; 2 is twice the usual.", "N")},
    "from": _help("learned starts from this run's weights.", "RUN"),
    "jobs": {"type": click.IntRange(1, 4096), **_help("Workers; by default one a core.", "N")},
    "backend": {
        "type": click.Choice(["threads", "processes", "dask"]),
        "default": "threads",
        "help": "Where the workers run; by default threads.",
    },
    "scheduler": _help("A dask scheduler to join, with --backend dask.", "ADDRESS"),
    "no-second-opinions": {
        "is_flag": True,
        "help": "Do not repeat the questions with other players and cards.",
    },
    "no-report": {"is_flag": True, "help": "Write no report."},
}
WORKERS = ("jobs", "backend", "scheduler")


def shared(*names: str) -> Callable[[F], F]:
    """Add these options to a command, which takes them as `**options`."""

    def decorate(function: F) -> F:
        for name in reversed(names):
            function = click.option(f"--{name}", **_OPTIONS[name])(function)
        return function

    return decorate


def changes_of(options: Mapping[str, Any]) -> "Changes":
    from experiments.setup.experiment_file import Changes, read_assignments, read_values

    return Changes(
        games=options.get("games"),
        seed=options.get("seed"),
        strategies=options.get("strategies"),
        set=read_assignments("--set", options.get("set", ())),
        vary=read_assignments("--vary", options.get("vary", ()), read_values),
        questions=[] if options.get("ask") == ["none"] else options.get("ask"),
        effort=options.get("effort"),
        second_opinions=False if options.get("no_second_opinions") else None,
        start_run=options.get("from"),
        sample=options.get("sample"),
        precision=read_assignments("--precision", options.get("precision", ())),
    )


def workers_of(options: Mapping[str, Any]) -> "Workers":
    from experiments.running.backends import Workers

    return Workers(options.get("jobs"), options.get("backend", "threads"), options.get("scheduler"))


def command_line() -> str:
    return pasteable("balance", *sys.argv[1:])


def sweep_and_report(study: "Study", options: Mapping[str, Any], kind: str = "sweep") -> None:
    from experiments.sweeping.sweep import sweep

    run = sweep(study, options["out"], workers_of(options), command_line(), kind)
    if options["no_report"]:
        click.echo(f"Records: {run.folder.path}")
    else:
        from experiments.sweeping.report import write_report

        click.echo(write_report(run, just_played=True))


# JSON Lines, answered one line at a time.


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
