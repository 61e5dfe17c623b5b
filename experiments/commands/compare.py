from pathlib import Path

import click

from experiments.commands._options import command_line, shared


@click.command()
@click.argument("before", type=click.Path(path_type=Path))
@click.argument("after", type=click.Path(path_type=Path))
@shared("out")
def command(before: Path, after: Path, out: Path | None) -> None:
    """Show what changed between two runs, playing nothing.

    It lists how their inputs differ, down to a cell of a card list, and which figures moved, are
    negligible or are undecided. Runs with the same seed are compared deal by deal.

    \b
    Examples:
      balance compare runs/before runs/after
      balance compare runs/before runs/after --out reviews/cheaper-hex
    """
    from experiments.store.stored_run import StoredRun
    from experiments.sweeping.comparison import write_comparison

    click.echo(write_comparison(StoredRun.open(before), StoredRun.open(after), out, command_line()))
