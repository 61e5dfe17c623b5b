"""The `balance` command. Each module here that is not private is a subcommand, which imports what
it needs only when it runs, so that `--help` answers at once."""

import importlib
import pkgutil
import re
from collections import Counter
from typing import Any

import click

from experiments.files.errors import BadInput, BalanceError, log
from reports.shell import VERBATIM

_MOST_MISTAKES_SHOWN = 200


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> Any:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return sorted(name for name in names if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in self.list_commands(ctx):
            if name not in self.commands:
                self.add_command(importlib.import_module(f"{__name__}.{name}").command, name)
        return self.commands.get(cmd_name)

    def resolve_command(self, ctx: click.Context, args: Any) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        given = Counter(word.partition("=")[0] for word in rest)
        for option in command.params if command else ():
            if given[flag := option.opts[0]] > 1 and flag.startswith("--") and not option.multiple:
                log.warning("%s is given twice; the last counts", flag)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BalanceError as error:
            failure = error
        except UnicodeEncodeError as error:  # Python holds such a name's bytes as lone surrogates.
            words = re.findall(r"[^\s'\"]+", error.object)
            name = next((word for word in words if error.object[error.start] in word), "")
            failure = BadInput(f"a file or folder name is not UTF-8 ({name!a}); rename it")
        lines = str(failure).splitlines()
        if (more := len(lines) - _MOST_MISTAKES_SHOWN) > 0:
            lines[_MOST_MISTAKES_SHOWN:] = [f"... and {more:,} more"]
        click.echo("Error: " + "\n       ".join(lines), err=True)
        raise click.exceptions.Exit(failure.exit_status)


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
