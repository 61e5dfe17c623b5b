from pathlib import Path

import click

from reports.shell import pasteable


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
@click.option(
    "--game",
    type=click.Choice(["magic-city", "night-ferry", "penny-circus"]),
    default="magic-city",
    help="What to start from: Magic City's sheets, or a game in one file to make your own.",
)
def command(folder: Path, game: str) -> None:
    """Write a folder of starter files to edit.

    They are a commented experiment, and what it plays: Magic City's sheets and a strategy, or
    the rules of a small game. A file that is already there is left as it is.

    \b
    Examples:
      balance init my-design                     your own cards for Magic City
      balance init my-game --game night-ferry    a game of your own
      balance init my-game --game penny-circus   a card game of your own, with its sheet
    """
    from experiments.starter import starter_files, write_starter

    files = starter_files(game)
    for line in write_starter(files, folder):
        click.echo(line)
    click.echo("Next: " + pasteable("balance", "sweep", folder / files[0].name))
