"""The `balance` command. A subcommand imports what it needs only when it runs, so that `--help`
answers at once."""

import re
from collections import Counter
from typing import Any

import click

from experiments.commands import runs, tools
from experiments.files.errors import BadInput, BalanceError, log
from reports.shell import VERBATIM

_MOST_MISTAKES_SHOWN = 200


class _Commands(click.Group):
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


_COMMANDS = [
    each
    for module in (runs, tools)
    for each in vars(module).values()
    if isinstance(each, click.Command)
]


@click.group(
    cls=_Commands, commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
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
