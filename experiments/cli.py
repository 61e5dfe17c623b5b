"""The `balance` command. A subcommand imports what it needs, so `--help` answers at once."""

import gc
import importlib
import logging
import os
import pkgutil
import signal
import sys
from typing import Any, NoReturn

import click

from experiments import commands
from experiments.errors import BalanceError
from reports.shell import VERBATIM

INTERRUPTED = 130
_MOST_MISTAKES_SHOWN = 200


class _Commands(click.Group):
    """Each module of `experiments.commands` that is not private is a subcommand."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(commands.__path__))
        return sorted(name for name in names if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in self.list_commands(ctx):
            if name not in self.commands:
                self.add_command(
                    importlib.import_module(f"{commands.__name__}.{name}").command, name
                )
        return self.commands.get(cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BalanceError as error:
            lines = str(error).splitlines()
            if (more := len(lines) - _MOST_MISTAKES_SHOWN) > 0:
                lines[_MOST_MISTAKES_SHOWN:] = [f"... and {more:,} more"]
            click.echo("Error: " + "\n       ".join(lines), err=True)
            ctx.exit(error.exit_status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(VERBATIM, "verbatim", is_flag=True, hidden=True, expose_value=False)
@click.version_option(package_name="balance-sim")
def balance() -> None:
    """A balance simulator for game designers.

    \b
    Examples:
      balance sweep                     the default study: both games, one report
      balance sweep magic-city --vary draft_size=8,10
      balance init my-design            a folder of starter files to edit
      balance list                      games, rules, strategies, questions, studies
    """


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)


def _stop_now(*_: object) -> NoReturn:
    """Files are written whole or not at all, so there is nothing to wait for."""
    cursor = "\x1b[?25h" if os.isatty(2) else ""
    os.write(
        2, f"{cursor}\nInterrupted. A sweep keeps its games; the same command goes on.\n".encode()
    )
    if multiprocessing := sys.modules.get("multiprocessing"):
        for child in multiprocessing.active_children():
            child.terminate()
    os._exit(INTERRUPTED)


def main() -> None:
    os.environ.pop("NUMBA_DISABLE_JIT", None)  # `replay --uncompiled` is the way to debug
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would compete with ours
    gc.set_threshold(200_000)  # imports and compiling make many objects, and little garbage
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    log = logging.getLogger("balance")
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    log.propagate = False
    signal.signal(signal.SIGINT, _stop_now)
    balance(prog_name="balance")
