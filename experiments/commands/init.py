from pathlib import Path

import click

from reports.shell import pasteable


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
def command(folder: Path) -> None:
    """Write a folder of starter files to edit.

    They are a commented experiment, the card and challenge sheets, and a strategy. A file that
    is already there is left as it is.

    \b
    Examples:
      balance init my-design
      balance init                      in this folder
    """
    from experiments.starter import write_starter

    for line in write_starter(folder):
        click.echo(line)
    click.echo("Next: " + pasteable("balance", "sweep", folder / "experiment.toml"))
