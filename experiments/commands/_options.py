"""The options that several commands share, and what is done with them."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from reports.shell import pasteable

if TYPE_CHECKING:
    from experiments.running.backends import Workers
    from experiments.setup.experiment_file import Changes
    from experiments.setup.study import Study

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
